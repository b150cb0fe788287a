import re

from tests.support.project import ROOT


def offered(project, *words):
    line = " ".join(f"'{word}'" for word in ("turbo", *words))
    call = f"COMP_WORDS=({line}); COMP_CWORD={len(words)}; _patchwork_turbo turbo; echo ${{COMPREPLY[*]}}"
    return project.shell(f". {ROOT}/turbo/templates/completion/turbo; {call}").stdout.split()


def test_the_drivers_commands_offer_the_flags_of_their_pages(project):
    for command in ("once", "check", "accept"):
        flags = re.findall(r"\.Op Fl (\S+)", (ROOT / f"man/man1/turbo-{command}.1").read_text())
        assert set(offered(project, command, "--")) == {"--help", *(f"-{flag}" for flag in flags)}


def test_help_offers_every_page(project):
    pages = {path.stem.removeprefix("turbo-") for path in ROOT.glob("man/man?/turbo*")}
    assert set(offered(project, "help", "")) == pages | {"help"}


def test_tracks_come_from_the_named_file_though_they_are_paused(project):
    project.configure({"name": "terms", "data": "./terms.json", "paused": True})
    (project.root / "turbo.yaml").rename(project.root / "other.yaml")
    assert offered(project, "log", "-config", "other.yaml", "") == ["terms"]
    assert offered(project, "serve", "-config", "other.yaml", "") == []
