"""Run the track records on stdin across machines: they fetch and convert, and the state stays at home."""

import csv
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from turbo.commands._arguments import Parser
from turbo.model import digests
from turbo.model.records import is_track, track_of
from turbo.model.tracks import Track
from turbo.pipeline import track_choice
from turbo.pipeline.stream import Input
from turbo.syntax import urls
from turbo.system.errors import Fatal
from turbo.system.messages import complain
from turbo.system.programs import sibling

HOME = ":"  # GNU parallel's name for this machine

_SSH_OPTIONS = ["-o", "BatchMode=yes", "-o", "ConnectTimeout=30", "-o", "ServerAliveInterval=15"]
_DIED = 100


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("--on", required=True, metavar="MACHINE,...", help="[user@]host[:port], an ssh command, or :")
    parser.flag("--text", "as for turbo-write")
    parser.flag("--news", "as for turbo-write")
    options = parser.parse()
    machines = list(dict.fromkeys(filter(None, map(str.strip, options.on.split(",")))))
    if not machines or any(machine.startswith("-") for machine in machines):
        raise Fatal("--on takes machines, like host1,host2")
    if not shutil.which("parallel"):
        raise Fatal("--on needs GNU parallel, which is not installed")
    configuration = track_choice.load(options.config)
    bound = hosts_at_home(configuration.tracks)
    store = f"{_command('turbo-diff-note')} --quiet | {_command('turbo-write')}"
    store += " --text" * options.text + " --news" * options.news
    environment = {"TURBO_STATE": str(configuration.places.state), "TURBO_OUT": str(configuration.places.out)}
    with tempfile.TemporaryDirectory(prefix="turbo-") as folder:
        shares, counts = {name: Path(folder, str(n)) for n, name in enumerate({HOME, *machines})}, Counter[str]()
        for record in filter(is_track, Input()):
            track = track_of(record)
            machine = machine_for(track, machines, bound | hosts_at_home([track]))
            counts[machine] += 1
            with shares[machine].open("a") as share:
                print(json.dumps(record), file=share)
        jobs = [_job(machine, shares[machine], store) for machine in counts]
        statuses = _parallel(jobs, Path(folder, "log"), environment) if jobs else []
    for machine, status in zip(counts, statuses, strict=True):
        if status == _DIED:
            complain(machine, f"the worker failed; the next run reads what is left of its {counts[machine]} tracks")
    return max((1 if status == _DIED else min(status, 2) for status in statuses), default=0)


def hosts_at_home(tracks: Iterable[Track]) -> set[str]:
    """Return the hosts that this machine reads itself.

    One track that must stay keeps all of its host's at home, or two machines would each keep only their own gap.
    """
    return {urls.host_of(track.address) for track in tracks if _must_stay(track)}


def machine_for(track: Track, machines: list[str], at_home: set[str]) -> str:
    """Choose a machine by the track's host alone, whatever the order of the machines.

    Adding a machine then moves only the hosts that it takes.
    """
    host = urls.host_of(track.address)
    return HOME if host in at_home else max(machines, key=lambda machine: digests.short(machine, host))


def _must_stay(track: Track) -> bool:
    """Say whether the track needs this machine's files, secrets, guard or Chromium."""
    needs_us = "added" in track.settings or "browser" in track.settings
    return needs_us or track.has_credentials or not urls.is_web(track.address)


def _job(machine: str, share: Path, store: str) -> str:
    if machine == HOME:
        read = f"{_command('turbo-fetch')} --quiet - | {_command('turbo-convert')} --quiet"
    else:
        # A login without a terminal has a short PATH; try where pipx installs, then where turbo is at home.
        ours = shlex.quote(f"{os.path.dirname(sys.executable)}:{os.path.dirname(sibling('turbo-fetch'))}")
        remote = (
            f'command -v turbo-fetch >/dev/null || PATH="$HOME/.local/bin":{ours}:"$PATH"; '
            'export TURBO_STATE="${TURBO_STATE:-$HOME/.local/state/turbo}" TURBO_OUT=out; '
            "turbo-fetch --quiet - | turbo-convert --quiet"
        )
        read = shlex.join([*_ssh(machine), f"bash -o pipefail -c {shlex.quote(remote)}"])
    return (
        f"set -o pipefail; {{ {read}; }} < {shlex.quote(str(share))} | {store}; "
        f'ended=("${{PIPESTATUS[@]}}"); ((ended[0] == 0 || ended[0] == 141)) || exit {_DIED}; exit "${{ended[2]}}"'
    )


def _ssh(machine: str) -> list[str]:
    if " " in machine:
        return shlex.split(machine)
    program, *flags = shlex.split(os.environ.get("PARALLEL_SSH") or "ssh")
    with_port = re.fullmatch(r"([^:]+):(\d+)", machine)
    return [program, *flags, *_SSH_OPTIONS, *(["-p", with_port[2], with_port[1]] if with_port else [machine])]


def _parallel(jobs: list[str], log: Path, environment: dict[str, str]) -> list[int]:
    """Run the jobs through GNU parallel, and return the exit status of each."""
    command = ["parallel", "--will-cite", "--plain", "--jobs", "0", "--line-buffer", "--joblog", str(log), ":::", *jobs]
    process = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, env=os.environ | environment | {"PARALLEL_SHELL": "bash"}
    )
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    process.wait()
    rows = csv.DictReader(log.read_text().splitlines() if log.exists() else [], delimiter="\t", quoting=csv.QUOTE_NONE)
    ended = {int(row["Seq"]): int(row["Exitval"]) if row["Signal"] == "0" else _DIED for row in rows}
    return [ended.get(number, _DIED) for number in range(1, len(jobs) + 1)]


def _command(name: str) -> str:
    return shlex.quote(sibling(name))
