"""Made-up pages in the themes that sites have."""

MENU = "<header><nav>" + "".join(f'<a href="/{n}">Section {n}</a>' for n in range(30)) + "</nav></header>"
FOOT = "<footer>" + "".join(f'<a href="/{n}">About part {n}</a> ' for n in range(60)) + "<p>© Acme Ltd</p></footer>"
LOGIN = '<form>Name <input name="u"> Password <input type="password"><button>Go</button></form>'
PROSE = "<p>The rest of this text goes through the causes one at a time and gives an example of each of them.</p>"


def bare(title, body):
    return f"<!doctype html><html><head><title>{title}</title></head><body>{body}</body></html>"


def themed(title, body):
    return bare(title, f"{MENU}<main>{body}</main>{FOOT}")


def plain(title, body):
    """In a theme from before `nav`, `main` and `footer`."""
    return themed(title, body).replace("nav>", "div>").replace("main>", "div>").replace("footer>", "div>")
