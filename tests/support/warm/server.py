"""Imports turbo, and then forks a command for each stub that asks. It ends with its input."""

import fcntl
import gc
import marshal
import os
import re
import select
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
TRIPWIRE = ROOT / "tests/faults/tripwire"
# Those that turbo imports only inside a function. One that is missing here costs time, and nothing else.
LIBRARIES = """
    backports.zstd brotli concurrent.futures.thread cronsim cssselect difflib encodings.ascii encodings.idna
    encodings.utf_8_sig html2text idna isal.isal_zlib jsonlines locale netrc orjson protego publicsuffixlist
    pybase64 rapidfuzz.distance w3lib.encoding zoneinfo _strptime
"""
# Their libraries would make every fork dearer, by more than they cost the few commands that import them.
SELDOM_USED = re.compile(r"commands/serve|publish/web|add/web_|xlsx|pdf|odt")
READ_AT_START = (b"PYTHON", b"LC_", b"LANG", b"TZ", b"LD_", b"SSL_", b"OPENSSL_")


def load(name):
    """A step that fails is left to the commands that need it, which then fail as they should."""
    files = sorted(path.relative_to(ROOT).with_suffix("") for path in ROOT.glob("turbo/**/*.py"))
    ours = [".".join(file.parts).removesuffix(".__init__") for file in files if not SELDOM_USED.search(str(file))]
    for module in [*ours, *LIBRARIES.split()]:
        with suppress(Exception):
            import_module(module)
    if name == stub.FOR_MESSAGES:
        import_module("apprise").Apprise().add("json://127.0.0.1")  # the first address makes it load its plugins
    with suppress(Exception):
        compile_patterns()
    gc.freeze()  # a collection in a fork would copy every page


def compile_patterns():
    """Most of turbo's patterns are compiled on first use, so two pages are converted and compared."""
    from tests.support.pages import change

    change(*((ROOT / f"tests/demo/{edition}/terms.html").read_bytes() for edition in ("before", "after")))
    change("<title>Terms</title><p>Give notice 30 days ahead.", "<title>Terms</title><p>Give notice 7 days ahead.")
    change("<p>Tea", "<p>Cake")


def settings_of(environment):
    """Return the variables that an interpreter reads only when it starts, but for the way to the tripwire."""
    pairs = {pair for pair in environment.items() if pair[0].startswith(READ_AT_START)}
    return pairs - {(b"PYTHONPATH", bytes(TRIPWIRE))}


def serve(listener):
    """Return only in a fork, with the request that it is to carry out and the descriptors that came with it."""
    own = stub.inherited(), settings_of(os.environb)
    ended, waker = socket.socketpair()
    waker.setblocking(False)
    signal.set_wakeup_fd(waker.fileno())
    signal.signal(signal.SIGCHLD, lambda *_: None)
    running = {}  # each command's connection to its stub, by the command's process id
    while True:
        ready, _, _ = select.select([0, listener, ended, *running.values()], [], [])
        for command, connection in list(running.items()):
            if connection in ready or 0 in ready:  # a stub sends nothing more, so it has been killed
                kill(command)
        if 0 in ready:
            os._exit(0)
        if ended in ready:
            ended.recv(4096)
        tell_the_ends(running)
        if listener not in ready:
            continue
        connection, _ = listener.accept()
        request, descriptors = receive(connection)
        if not request or (request["inherited"], settings_of(request["environment"])) != own:
            answer(connection, 0)
            connection.close()
        elif command := os.fork():
            running[command] = connection
            answer(connection, command)
        else:
            signal.set_wakeup_fd(-1)
            for ours in (listener, ended, waker, connection, *running.values()):
                ours.close()
            return request, descriptors
        for descriptor in descriptors:
            os.close(descriptor)


def receive(connection):
    """The request is None if the stub was killed before it had sent it."""
    _, descriptors, _, _ = socket.recv_fds(connection, 1, 64)
    with connection.makefile("rb") as incoming, suppress(EOFError, ConnectionError):
        return marshal.loads(marshal.load(incoming)), descriptors
    return None, descriptors


def answer(connection, number):
    with suppress(ConnectionError):
        connection.sendall(str(number).rjust(stub.WIDTH).encode())


def kill(command):
    os.kill(command, signal.SIGKILL)
    with suppress(ProcessLookupError):
        os.killpg(command, signal.SIGKILL)


def tell_the_ends(running):
    for command in list(running):
        has_ended, status = os.waitpid(command, os.WNOHANG)
        if has_ended:
            with running.pop(command) as connection:
                answer(connection, os.waitstatus_to_exitcode(status))


def become(request, descriptors):
    """Take on all that the command would have had from its caller."""
    os.setsid()
    os.chdir(request["folder"])
    wanted = request["descriptors"]
    out_of_the_way = [fcntl.fcntl(one, fcntl.F_DUPFD, max(*wanted, *descriptors) + 1) for one in descriptors]
    for descriptor in descriptors:
        os.close(descriptor)
    for descriptor, number in zip(out_of_the_way, wanted, strict=True):
        os.dup2(descriptor, number)
        os.close(descriptor)
    sys.stdin = sys.__stdin__ = open(0, closefd=False, errors=sys.stdin.errors)  # noqa: SIM115
    sys.stdout = sys.__stdout__ = open(1, "w", closefd=False, errors=sys.stdout.errors)  # noqa: SIM115
    sys.stderr = sys.__stderr__ = open(2, "w", 1, closefd=False, errors=sys.stderr.errors)  # noqa: SIM115
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for number in request["ignored"]:
        signal.signal(number, signal.SIG_IGN)
    for name in os.environb.keys() - request["environment"].keys():
        del os.environb[name]
    os.environb.update(request["environment"])
    sys.argv, sys.orig_argv = request["argv"], [sys.executable, *request["argv"]]


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    from tests.support.warm import stub

    listener = socket.socket(fileno=int(sys.argv[2]))
    if 0 in select.select([0, listener], [], [])[0]:  # nobody has needed this server
        sys.exit()
    load(sys.argv[1])
    request, descriptors = serve(listener)
    become(request, descriptors)
    if os.environ.get("PYTHONPATH") == str(TRIPWIRE):
        import_module("tests.faults.tripwire.sitecustomize")
    exec(compile(Path(request["real"]).read_bytes(), request["real"], "exec"), {"__name__": "__main__"})
