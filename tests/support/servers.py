"""System programs that serve on loopback for the length of a test."""

import socket
import subprocess
import time
from contextlib import contextmanager


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(port, *command):
    """Run the command, and go on once it listens on the port."""
    with subprocess.Popen(command, start_new_session=True) as server:
        try:
            while True:
                assert server.poll() is None, f"{command[0]} has ended"
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.02)
            yield
        finally:
            server.terminate()
