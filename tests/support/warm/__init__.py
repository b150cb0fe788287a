"""Warm starts: commands that are forked from an interpreter which has imported turbo already.

Four fifths of what a small run costs is the imports of its four interpreters, and the tests make thousands of runs.
So they get a copy of bin/ with other stubs. Each hands its arguments, environment and open files to a server, which
forks and runs the real stub. The driver, the pipes and the code are the real ones, and each command has a process.

That process is not the one that its caller started. So a test that sends a signal, measures a process or asks what it
imports needs a cold start; see `Project`. With TURBO_COLD=1, all starts are cold.
"""

import atexit
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from tests.support.warm import stub

ROOT = Path(__file__).resolve().parents[3]

_ENVIRONMENT = dict(os.environ)  # before any test has changed it
_STUB = f"""\
#!/usr/bin/env -S python3 -I -S
import sys
sys.path.insert(0, {os.path.dirname(__file__)!r})
import stub
stub.main({str(ROOT / "bin")!r})
"""


@cache
def commands():
    """Start the servers, and return the folder that stands for bin/."""
    home = Path(tempfile.mkdtemp(prefix="turbo-warm-"))
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    shutil.copytree(ROOT / "bin", home / "bin", symlinks=True)
    for command in home.glob("bin/turbo-*"):
        command.write_text(_STUB)
    for name in (*stub.FOR_ALL, stub.FOR_MESSAGES):
        with socket.create_server(str(home / name), family=socket.AF_UNIX) as listener:
            server = subprocess.Popen(
                [sys.executable, "-P", Path(__file__).with_name("server.py"), name, str(listener.fileno())],
                stdin=subprocess.PIPE,
                pass_fds=[listener.fileno()],
                env=_ENVIRONMENT,
                start_new_session=True,
            )
        atexit.register(server.communicate)  # it ends with its input
    return home / "bin"
