"""A git repository, written with fast-import. A remote one is reached through a bare copy in the state folder."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from turbo.publish.repositories import access, programs
from turbo.publish.repositories.access import Access
from turbo.publish.repositories.changes import Change, Logged
from turbo.publish.repositories.programs import Refusal
from turbo.store.paths import RepositoryFiles
from turbo.syntax import urls
from turbo.system import clock, files
from turbo.system.errors import Failure

_INCOMING = "refs/turbo/incoming"  # where commits are made before the branch takes them
_SETTINGS = ("core.hooksPath=/dev/null", "core.fsmonitor=false", "gc.autoDetach=false", "core.fsync=committed")
_HELPER = """!f() { printf 'username=%s\\npassword=%s\\n' "$TURBO_GIT_USERNAME" "$TURBO_GIT_PASSWORD"; }; f"""
_FOR_NETWORK = ("GIT_SSH", "GIT_SSL", "GIT_PROXY", "GIT_HTTP", "GIT_CONFIG", "GIT_ASKPASS", "GIT_EXEC_PATH")


class Git:
    batch = 200
    keeps_types = False

    def __init__(self, where: Access, kept: RepositoryFiles, lock: int) -> None:
        self._where, self._lock = where, lock
        self._root = kept.clone(where.address) if where.remote else Path(where.address)
        self._has_files = False
        self._branch = self.head = ""

    def open(self) -> str:
        if access.is_vacant(self._root):
            access.create(self._root, self._clone if self._where.remote else self._create)
        self._has_files = (self._root / ".git").exists()
        if not self._has_files and not (self._root / "objects").is_dir():
            raise Failure(f"{self._root} is neither empty nor a git repository; name a new folder")
        self._folder = Path(self._text("rev-parse", "--absolute-git-dir"))
        self._branch = self._find_branch()
        self._drop_stale_locks()
        self._finish()
        return self._branch

    def log(self, since: str) -> list[Logged] | None:
        self.head = self._fetch() if self._where.remote else self._ask("rev-parse", "-q", "--verify", self._branch)
        if self.head == since:
            return []
        if since and (not self.head or self._ask("merge-base", since, self.head) != since):
            return None
        span = f"{since}..{self.head}" if since else self.head
        output = self._text("log", "-z", "--reverse", "--topo-order", "--encoding=UTF-8", "--format=%H%n%B", span, "--")
        return [Logged(*entry.split("\n", 1)) for entry in output.split("\0") if entry]

    def paths(self) -> list[str]:
        entries = self._text("ls-tree", "-rtz", self.head).split("\0") if self.head else []
        return [entry.partition("\t")[2] + "/" * (entry.split()[1] == "tree") for entry in entries if entry]

    def read(self, path: str) -> bytes:
        return self._git("cat-file", "blob", f"{self.head}:{path}")

    def commit(self, changes: Sequence[Change]) -> list[str]:
        self._mark("")
        try:
            made = programs.text(self._git("fast-import", "--quiet", "--force", data=b"".join(self._stream(changes))))
            new = made.split()[-1]
            if self._where.remote:
                plain = ("--no-signed", "--no-follow-tags", "--no-recurse-submodules")
                self._network("push", "--quiet", *plain, "--", self._where.address, f"{new}:{self._branch}")
            elif self._is_checked_out():
                self._check_out(new)
            self._git("update-ref", self._branch, new, *[self.head] * (not self._where.remote))
        except Refusal:
            self._finish()
            raise
        (self._folder / "turbo-busy").unlink()
        self.head = new
        return made.split()

    def close(self) -> None:
        with suppress(Failure):  # packing can wait for another day
            self._git("gc", "--auto", "--quiet")

    def _stream(self, changes: Sequence[Change]) -> Iterator[bytes]:
        yield f"feature done\nreset {_INCOMING}\n".encode() + (f"from {self.head}\n" if self.head else "").encode()
        for mark, change in enumerate(changes, 1):
            moment = max(0, int(clock.seconds(change.time)))
            yield f"commit {_INCOMING}\nmark :{mark}\ncommitter turbo <turbo@localhost> {moment} +0000\n".encode()
            yield _counted(change.message.encode())
            yield from (f"R {_quoted(old)} {_quoted(new)}\n".encode() for old, new in change.moves)
            if change.content:
                yield f"M 100644 inline {_quoted(change.path)}\n".encode() + _counted(change.content.data)
            if change.dropped:
                yield f"D {_quoted(change.dropped)}\n".encode()
            yield f"\nget-mark :{mark}\n".encode()
        yield b"done\n"

    def _check_out(self, new: str) -> None:
        """Check a commit out, the files first and the branch last, so that the user never sees it as undone."""
        old = self.head or self._text("mktree")
        self._git("update-index", "-q", "--refresh")
        try:
            self._git("read-tree", "--dry-run", "-m", "-u", old, new)
        except Refusal as refusal:
            raise Refusal(f"uncommitted work in {self._root} is in the way ({refusal}); commit or undo it") from None
        self._mark(f"{old} {new} {self.head}")
        self._git("read-tree", "-m", "-u", old, new)

    def _mark(self, step: str) -> None:
        """Note for the next run that git's lock files are ours, and which checkout is to be finished."""
        files.replace(self._folder / "turbo-busy", step.encode(), self._folder / "turbo-busy.new")

    def _drop_stale_locks(self) -> None:
        for name in (_INCOMING, self._branch, "HEAD", "index"):
            lock = self._folder / f"{name}.lock"
            with suppress(FileNotFoundError):
                if (self._folder / "turbo-busy").stat().st_mtime_ns <= lock.stat().st_mtime_ns:
                    lock.unlink()

    def _finish(self) -> None:
        mark = self._folder / "turbo-busy"
        if mark.exists() and (step := mark.read_text("ascii")):
            old, new, head = step.split(" ")
            if self._is_checked_out() and self._ask("rev-parse", "-q", "--verify", self._branch) == head:
                self._git("read-tree", "--reset", "-u", old, new)
                self._git("update-ref", self._branch, new, head)
        mark.unlink(missing_ok=True)

    def _is_checked_out(self) -> bool:
        return self._has_files and self._ask("symbolic-ref", "-q", "HEAD") == self._branch

    def _find_branch(self) -> str:
        """Return the branch to commit to: the one that was checked out at first, so the user may look at others."""
        kept = self._ask("config", "turbo.branch")
        if kept and self._ask("rev-parse", "-q", "--verify", kept):
            return kept
        branch = self._ask("symbolic-ref", "-q", "HEAD")
        if not branch:
            raise Failure(f"{self._root} is on no branch; check out the one to commit to")
        if branch != kept:
            self._git("config", "turbo.branch", branch)
        return branch

    def _fetch(self) -> str:
        listed = programs.text(self._network("ls-remote", "--", self._where.address, self._branch)).split()
        head = dict(zip(listed[1::2], listed[::2], strict=True)).get(self._branch, "")
        if head and not self._ask("rev-parse", "-q", "--verify", f"{head}^{{commit}}"):
            self._mark("")
            plain = ("--no-tags", "--no-recurse-submodules", "--no-auto-gc")
            self._network("fetch", "--quiet", *plain, "--", self._where.address, f"+{self._branch}:{self._branch}")
            self._finish()
            return self._text("rev-parse", self._branch)
        return head

    def _create(self, path: Path) -> None:
        bare = ["--bare"] * (self._root.suffix == ".git")
        self._run(["init", "--quiet", "--template=", "--initial-branch=main", *bare, str(path)], _isolated())

    def _clone(self, path: Path) -> None:
        for old in path.parent.glob("*.git"):  # of an earlier address
            shutil.rmtree(old)
        # git before 2.39 refuses --origin beside --bare.
        settings = ("-c", "init.defaultBranch=main", "-c", "clone.defaultRemoteName=origin")
        clone = ("clone", "--quiet", "--bare", "--template=", "--single-branch", "--no-tags")
        self._network(*settings, *clone, "--", self._where.address, str(path), inside=False)
        # The remote's address may hold a secret.
        self._run([f"--git-dir={path}", "config", "--remove-section", "remote.origin"], _isolated())

    def _network(self, *words: str, inside: bool = True) -> bytes:
        """Run git against the remote, with the user's configuration, which knows their proxy and passwords."""
        where = self._where
        environment = _environment(*_FOR_NETWORK) | {"GIT_TERMINAL_PROMPT": "0"}
        flags = [f"--git-dir={self._root}"] * inside
        if where.username or where.password:
            environment |= {"TURBO_GIT_USERNAME": where.username or "turbo", "TURBO_GIT_PASSWORD": where.password}
            flags += ["-c", "credential.helper=", "-c", f"credential.{urls.origin_of(where.address)}.helper={_HELPER}"]
        return self._run([*flags, *words], environment, hold=False)  # a lasting ssh connection would keep the lock

    def _git(self, *words: str, data: bytes = b"") -> bytes:
        place = ["-C", str(self._root), "--git-dir=.git" if self._has_files else "--git-dir=."]
        return self._run([*place, *words], _isolated(), data)

    def _text(self, *words: str) -> str:
        return programs.text(self._git(*words)).removesuffix("\n")

    def _ask(self, *words: str) -> str:
        """Return git's answer to a question, or an empty string where git says no with an error."""
        try:
            return self._text(*words)
        except Refusal:
            return ""

    def _run(self, words: list[str], environment: dict[str, str], data: bytes = b"", *, hold: bool = True) -> bytes:
        command = ["git", *(word for setting in _SETTINGS for word in ("-c", setting)), *words]
        return programs.run(command, self._where.timeout, data, environment, [self._lock] * hold)


def _isolated() -> dict[str, str]:
    own = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_NO_REPLACE_OBJECTS": "1"}
    return _environment("GIT_EXEC_PATH") | own


def _environment(*wanted: str) -> dict[str, str]:
    """Leave out git's other variables: in a git hook, GIT_INDEX_FILE and the like name another repository."""
    return {name: value for name, value in os.environ.items() if not name.startswith("GIT_") or name.startswith(wanted)}


def _counted(data: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(data), data)


def _quoted(path: str) -> str:
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"') + '"'
