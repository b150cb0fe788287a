import email.policy
import socket

import pytest
from aiosmtpd.controller import Controller

from tests.support.addresses import Hook
from tests.support.project import PATIENCE


@pytest.fixture
def hook(other_site):
    return Hook(other_site, "/hook/token-1234")


@pytest.fixture
def second(other_site):
    return Hook(other_site, "/second")


@pytest.fixture
def mailbox():
    class Box(list):
        refused = ()

        async def handle_RCPT(self, server, session, envelope, address, options):
            if address in self.refused:
                return "550 No such user"
            envelope.rcpt_tos.append(address)
            return "250 OK"

        async def handle_DATA(self, server, session, envelope):
            self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            self[-1].recipients = envelope.rcpt_tos
            return "250 OK"

        def subjects(self, name):
            return [mail["Subject"] for mail in self if f"{name}@example.com" in mail.recipients]

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    box = Box()
    box.to = f"mailto://127.0.0.1:{port}?from=turbo@example.com&to=reader@example.com"
    controller = Controller(box, hostname="127.0.0.1", port=port, server_hostname="localhost", ready_timeout=PATIENCE)
    controller.start()
    yield box
    controller.stop()
