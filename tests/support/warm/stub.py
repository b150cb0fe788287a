"""Stands in for a command, which a server runs. Only built-in modules are used, since others take long to import."""

import _signal
import _socket
import marshal
import posix
import sys

# The servers. Two have two hash seeds, so that the order of a set differs from run to run, as with cold starts.
FOR_ALL = ("first", "second")
FOR_MESSAGES = "messages"  # it has Apprise too, which is large
WIDTH = 12  # of each number that a server answers: the command's process id or 0, and then its exit status

_LASTING = (b"Umask", b"Uid", b"Gid", b"CapEff", b"Cpus_allowed:")


def inherited():
    """Return what a fork takes from the server and cannot be sent: its rights, limits, mounts and network."""
    with open("/proc/self/status", "rb") as status, open("/proc/self/limits", "rb") as limits:
        lines = [line for line in status if line.startswith(_LASTING)] + limits.readlines()
    return lines + [posix.readlink(f"/proc/self/ns/{name}") for name in ("mnt", "net")]


def main(real_bin):
    folder, _, name = sys.argv[0].rpartition("/")
    real = f"{real_bin}/{name}"
    descriptors = sorted(number for number in map(int, posix.listdir("/proc/self/fd")) if _is_open(number))
    request = {
        "real": real,
        "argv": sys.argv,
        "folder": posix.getcwd(),
        "environment": posix.environ,
        "descriptors": descriptors,
        "ignored": [number for number in range(1, 32) if _signal.getsignal(number) == _signal.SIG_IGN],
        "inherited": inherited(),
    }
    server = FOR_MESSAGES if name in ("turbo-notify", "turbo-publish") else FOR_ALL[posix.urandom(1)[0] % 2]
    status = _ask(f"{folder}/../{server}", request) if descriptors[:3] == [0, 1, 2] else None
    if status is None:
        posix.execv(real, [real, *sys.argv[1:]])
    if status < 0:
        if -status != _signal.SIGKILL:
            _signal.signal(-status, _signal.SIG_DFL)
        posix.kill(posix.getpid(), -status)
    posix._exit(status)


def _is_open(descriptor):
    """The listing of descriptors includes the one that was opened to read it."""
    return posix.access(f"/proc/self/fd/{descriptor}", posix.F_OK)


def _ask(address, request):
    """Return the command's exit status, or None if a fork would differ from a new process."""
    server = _socket.socket(_socket.AF_UNIX)
    server.connect(address)
    numbers = b"".join(number.to_bytes(4, sys.byteorder) for number in request["descriptors"])
    server.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, numbers)])
    server.sendall(marshal.dumps(marshal.dumps(request)))  # as one string, which is read in one piece
    if not (command := _number_from(server)):
        return None
    for descriptor in request["descriptors"]:  # whoever waits for a pipe to close must not wait for this process
        posix.close(descriptor)
    for number in {_signal.SIGTERM, _signal.SIGINT, _signal.SIGHUP}.difference(request["ignored"]):
        _signal.signal(number, lambda caught, _: _pass_on(caught, command))
    return _number_from(server)


def _number_from(server):
    return int(server.recv(WIDTH, _socket.MSG_WAITALL))


def _pass_on(number, command):
    try:
        posix.kill(command, number)
    except ProcessLookupError:
        return
