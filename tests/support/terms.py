"""Tracks with a short history."""

import os
import pty
from contextlib import suppress

from tests.support.prepared import prepared
from tests.support.site import html


def terms(days, *more):
    return html("<h2>Fees</h2>", "It is free.", "<h2>Termination</h2>", f"We give {days} days of notice.", *more)


@prepared
def edited(project, site, *bodies, **top):
    """The track t, run once for each body. Returns its file after each run."""
    project.configure({"url": f"{site.url}/terms"}, **top)
    files = []
    for body in bodies:
        site.serve("/terms", body)
        project.turbo("once")
        files.append(project.files()["t.md"])
    return files


def sitemap(site, *names):
    for name in names:
        site.serve(f"/{name}", html(f"About {name}."), ETag=f'"{name}"')
    listed = "".join(f"<url><loc>{site.url}/{name}</loc></url>" for name in names)
    return site.serve("/sitemap.xml", f"<urlset>{listed}</urlset>", content_type="application/xml")


def on_terminal(project, *arguments):
    ours, theirs = pty.openpty()
    project.env.setdefault("NO_COLOR", "")
    project.env["TERM"] = "xterm"
    project.start("turbo", *arguments, stdout=theirs)
    os.close(theirs)
    seen = b""
    with suppress(OSError):
        while chunk := os.read(ours, 4096):
            seen += chunk
    os.close(ours)
    return seen.decode()
