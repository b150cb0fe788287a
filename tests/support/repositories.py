"""Real repositories, seen and changed as a colleague would, and histories to fill them from."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from tests.support.project import wait_for
from turbo.model.places import Places
from turbo.store import Store
from turbo.system import clock

PASSWORD = "s3cret p@ss/wörd"

_COLLEAGUE = {"LC_ALL": "C.UTF-8", "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"} | {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "colleague"), ("EMAIL", "colleague@example.com"))
}


def call(*words, **options):
    done = subprocess.run(
        list(map(str, words)), capture_output=True, check=False, env=os.environ | _COLLEAGUE, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def files_in(folder):
    found = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in found.items() if not name.startswith((".svn/", ".git/"))}


class Repository:
    def __init__(self, kind, path):
        self.kind, self.path, self.url = kind, path, path.as_uri()
        self.entry = {"name": "r", kind: str(path)}

    def checkout(self):
        folder = Path(tempfile.mkdtemp(dir=self.path.parent))
        call(self.kind, "checkout" if self.kind == "svn" else "clone", self.url, folder)
        return folder

    def files(self):
        return files_in(self.checkout())

    def log(self):
        """Each commit's id, time and message, oldest first."""
        if self.kind == "svn":
            entries = ElementTree.fromstring(call("svn", "log", "--xml", self.url))
            return [(one.get("revision"), one.findtext("date")[:19] + "Z", one.findtext("msg")) for one in entries][
                ::-1
            ]
        entries = call("git", "-C", self.path, "log", "--reverse", "-z", "--format=%H %ct %B").split("\0")[:-1]
        return [(id, clock.from_seconds(int(at)), text) for id, at, text in (one.split(" ", 2) for one in entries)]

    def revisions(self):
        return [int(number) for *_, text in self.log() for number in re.findall(r"(?m)^Turbo-Revision: (\d+)$", text)]

    def edit(self, path, data):
        """Commit a file as someone else; None removes it."""
        folder = self.path if (self.path / ".git").exists() else self.checkout()
        if data is None:
            call(self.kind, "rm", path, cwd=folder)
        else:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
            call(self.kind, "add", "--force", ".", cwd=folder)
        call(self.kind, "commit", "-m", "By hand", cwd=folder)
        if self.kind == "git" and folder != self.path:
            call("git", "push", "origin", "HEAD", cwd=folder)

    def remove(self):
        shutil.rmtree(self.path)


def svnserve(project, path):
    """Serve a new repository to the user turbo alone, until the test ends. Returns its URL."""
    call("svnadmin", "create", path)
    (path / "conf/svnserve.conf").write_text("[general]\nanon-access=none\nauth-access=write\npassword-db=passwd\n")
    (path / "conf/passwd").write_text(f"[users]\nturbo={PASSWORD}\n", "utf-8")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    project.start(
        "svnserve", "-d", "--foreground", "--listen-host=127.0.0.1", f"--listen-port={port}", "-r", path.parent
    )

    def listens():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    wait_for(listens)
    return f"svn://127.0.0.1:{port}/{path.name}"


class History:
    """Writes revisions straight into a state folder, a minute apart."""

    def __init__(self, root):
        self.store = Store(Places(root / ".turbo", root / "out"))
        self.store.prepare()

    def add(self, data, url="https://example.com/terms", track="t", type="text/html", **more):
        """None for `data` removes the page."""
        time = clock.from_seconds(1_700_000_000 + 60 * self.store.journal.last_revision())
        line = {"time": time, "track": track, "kind": "url", "path": f"{track}.md", "cause": "source", "source": url}
        line |= {"change": "removed", "baseline": False, "note": "Changed.", "key": "", "origin": {"key": url}}
        if data is not None:
            name = self.store.objects.put(data, self.store.temporary("t"))
            self.store.objects.sync()
            line |= {"change": "changed", "objects": {"source": name, "text": name}}
            line["origin"] |= {"content_type": type, "bytes": len(data)}
        with self.store.journal.locked():
            return self.store.journal.append([line | more])[0]


class Scraper:
    """Someone's git repository, into which a job has committed files over the years."""

    def __init__(self, project):
        self._project, self.folder = project, project.root / "scraper"
        self.folder.mkdir()
        self.git("init")

    def git(self, *words, **variables):
        who = ("-c", "user.name=job", "-c", "user.email=job@example.com", "-c", "commit.gpgSign=false")
        self._project.run("env", *map("=".join, variables.items()), "git", "-C", "scraper", *who, *words)

    def commit(self, day, files, committed=None):
        """A file whose text is None is removed."""
        for name, text in files.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).unlink() if text is None else (self.folder / name).write_text(text)
        self.git("add", "-A")
        dates = {"GIT_AUTHOR_DATE": f"{day}T12:00:00Z", "GIT_COMMITTER_DATE": f"{committed or day}T12:00:00Z"}
        self.git("commit", "-m", "Latest data", **dates)
