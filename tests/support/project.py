"""A user's folder, in which the real commands run."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import yaml

from tests.support import warm

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 120  # seconds; only a hang ever meets it


def environment(commands=ROOT / "bin", **more):
    kept = {
        name: value
        for name, value in os.environ.items()
        if not re.fullmatch(r"(?i)TURBO_.*|.*_proxy|M(AKE|FLAGS).*", name)
    }
    return kept | {"PATH": f"{commands}:{Path(sys.executable).parent}:{os.environ['PATH']}"} | more


def wait_for(condition):
    """For what another process will bring about, with no event to wait on."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class Project:
    """What `start` starts is a new process, which a test may signal or measure.

    What `run`, `turbo` and `shell` wait for starts warm (see tests/support/warm), unless `cold` is set, or a program
    other than the shell stands between the test and the command.
    """

    cold = True  # as the benchmarks need it; conftest.py changes it for the tests

    def __init__(self, root):
        self.root, self.out, self.state = root, root / "out", root / ".turbo"
        self.env = {}
        self._started = []
        root.mkdir(parents=True, exist_ok=True)

    def configure(self, *tracks, **top):
        """A track without a name is called t."""
        config = {"host_gap": "0s", "timezone": "UTC", **top, "tracks": [{"name": "t", **track} for track in tracks]}
        (self.root / "new.yaml").write_text(yaml.safe_dump(config, allow_unicode=True, sort_keys=False), "utf-8")
        (self.root / "new.yaml").replace(self.root / "turbo.yaml")

    def start(self, *command, cold=True, **options):
        """In the background, in a process group that ends with the test."""
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        env = environment(ROOT / "bin" if cold or self.cold else warm.commands(), **self.env)
        process = subprocess.Popen(command, cwd=self.root, env=env, encoding="utf-8", start_new_session=True, **streams)
        self._started.append(process)
        return process

    def run(self, *command, status=0, input=None):
        """Fails the test on a traceback, or on another exit status; None takes any."""
        is_wrapped = not re.fullmatch(r"bash|turbo(-.*)?", str(command[0]))
        process = self.start(*command, cold=is_wrapped, stdin=subprocess.DEVNULL if input is None else subprocess.PIPE)
        stdout, stderr = process.communicate(input, timeout=PATIENCE)
        assert "Traceback" not in stderr, stderr
        assert status is None or process.returncode == status, f"status {process.returncode}: {stderr}"
        return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)

    def turbo(self, *arguments, **options):
        return self.run("turbo", *arguments, **options)

    def shell(self, script, **options):
        return self.run("bash", "-o", "pipefail", "-c", script, **options)

    def journal(self):
        path = self.state / "journal.jsonl"
        return records(path.read_text("utf-8")) if path.exists() else []

    def files(self):
        """Every file under out/, by its path."""
        paths = sorted(path for path in self.out.rglob("*") if path.is_file())
        return {path.relative_to(self.out).as_posix(): path.read_text("utf-8") for path in paths}

    def page(self, path="t.md"):
        """The front matter, with the Markdown under "text"."""
        _, front, text = (self.out / path).read_text("utf-8").split("---\n", 2)
        return yaml.safe_load(front) | {"text": text.removeprefix("\n")}

    def age(self, seconds, name="t"):
        """Make the track's last run seem that much older."""
        path = self.state / f"tracks/{name}.jsonl"
        older = re.sub(
            r'"(started|ended|read|checked)": ([\d.]+)',
            lambda m: f'"{m[1]}": {float(m[2]) - seconds}',
            path.read_text(),
        )
        path.write_text(older)

    def close(self):
        for process in self._started:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def records(text):
    return [json.loads(line) for line in text.split("\n") if line]
