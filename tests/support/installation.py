"""turbo, installed outside the checkout. Its dependencies are borrowed from the tests' own environment."""

import atexit
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

from tests.support.project import ROOT, Project

PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


def install(origin, home):
    """Make a virtual environment with turbo in it. Only an editable install keeps its source."""
    shop, source = Project(home.parent / "shop"), home.parent / "source"
    shutil.copytree(
        ROOT, source, symlinks=True, ignore=shutil.ignore_patterns(".*", "tests", "build", "*.egg-info", "__pycache__")
    )
    if origin == "wheel":
        shop.run(sys.executable, *PIP, "wheel", *OFFLINE, "--wheel-dir", shop.root, source)
        package = list(shop.root.glob("*.whl"))
    elif origin == "git":
        shop.shell(
            f"cd {source} && git init -q && git add . && git -c user.name=T -c user.email=t@example.com commit -qm T"
        )
        package = [f"git+file://{source}"]
    else:
        package = ["--editable", source]
    shop.run(sys.executable, "-m", "venv", "--without-pip", home)
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(folder for folder in sys.path if folder.endswith("-packages")))
    shop.run(home / "bin/python", *PIP, "install", *OFFLINE, "--ignore-installed", *package)
    if origin != "editable":
        shutil.rmtree(source)
    return home


@cache
def installed_wheel():
    """Build and install the wheel once for all tests. The folder's name has a space, as a user's may."""
    folder = Path(tempfile.mkdtemp(prefix="turbo-wheel-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return install("wheel", folder / "my tools")
