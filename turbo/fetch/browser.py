"""The system's Chromium, driven through Playwright. One serves a whole run.

Playwright may be used from one thread only, so it gets a thread with an event loop, to which the hosts' lanes hand
their pages. If this process is killed, Playwright's driver sees its input end, and closes Chromium.
"""

import asyncio
import os
import shutil
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING

from turbo.fetch.exchange import Answer
from turbo.system import cores
from turbo.system.errors import Failure

if TYPE_CHECKING:
    import playwright.async_api as playwright

Builder = Callable[["playwright.Page"], Awaitable[Answer]]

MAX_TABS = 4  # at once

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "chrome")
_FLAGS = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--block-new-web-contents",
]
_NO_SANDBOX = "its sandbox does not work on this machine; see turbo-sites(7)"
_CLOSING = 10  # seconds


def program() -> str:
    """Return the path of Chromium, or fail with the way to install what is missing."""
    named = os.environ.get("TURBO_CHROMIUM")
    path = next(filter(None, map(shutil.which, [named] if named else _PROGRAMS)), None)
    lacking = []
    if not find_spec("playwright"):
        lacking.append("Playwright (`pip install playwright`, or `pipx inject patchwork-turbo playwright`)")
    if not path:
        lacking.append("Chromium (install your system's package `chromium`, or set TURBO_CHROMIUM to the program)")
    if lacking:
        raise Failure(f"browser needs {' and '.join(lacking)}")
    return str(path)


class Browser:
    def __init__(self) -> None:
        self._program = program()
        self._driver: playwright.Playwright | None = None
        self._chromium: playwright.Browser | None = None
        self._failure = ""  # why Chromium cannot be had in this run
        self._starting, self._tabs = asyncio.Lock(), asyncio.Semaphore(MAX_TABS)
        self._loop = asyncio.new_event_loop()
        # A page may be closed with requests under way, whose errors concern nobody.
        self._loop.set_exception_handler(lambda *_: None)
        threading.Thread(target=self._serve, daemon=True).start()

    def build(self, builder: Builder, user_agent: str, *, is_private: bool) -> Answer:
        """Return what the builder makes in a fresh tab. A page at a private address may load from others."""
        return asyncio.run_coroutine_threadsafe(self._build(builder, user_agent, is_private), self._loop).result()

    def close(self) -> None:
        with suppress(TimeoutError):
            asyncio.run_coroutine_threadsafe(self._close(), self._loop).result(_CLOSING)

    def _serve(self) -> None:
        cores.use_all()
        self._loop.run_forever()

    async def _build(self, builder: Builder, user_agent: str, is_private: bool) -> Answer:
        from playwright.async_api import Error

        async with self._tabs:
            chromium = await self._started()
            try:
                context = await chromium.new_context(
                    user_agent=user_agent, service_workers="block", accept_downloads=False
                )
                try:
                    # Chromium takes a document that it is handed for a public one, and keeps it from private addresses.
                    if is_private:
                        with suppress(Error):  # an older one has neither that guard nor the permission
                            await context.grant_permissions(["local-network-access"])
                    return await builder(await context.new_page())
                finally:
                    await context.close()
            except Error as error:
                raise Failure(f"the browser failed: {_first_line(error)}", transient=True) from None

    async def _started(self) -> "playwright.Browser":
        """Return Chromium, which is started at the first page, and again if a page has crashed it."""
        from playwright.async_api import Error, async_playwright

        async with self._starting:
            if not self._failure and not (self._chromium and self._chromium.is_connected()):
                try:
                    self._driver = self._driver or await async_playwright().start()
                    self._chromium = await self._driver.chromium.launch(
                        executable_path=self._program,
                        args=_FLAGS,
                        ignore_default_args=["--disable-popup-blocking"],
                        chromium_sandbox=os.geteuid() != 0,  # Chromium has no sandbox for root
                    )
                except (Error, OSError) as error:
                    cause = _NO_SANDBOX if "sandboxing failed" in str(error) else _first_line(error)
                    self._failure = f"{self._program} does not start: {cause}"
            if self._failure or not self._chromium:
                raise Failure(self._failure, transient=True)
            return self._chromium

    async def _close(self) -> None:
        async with self._starting:
            self._failure = "the run is ending"
            if self._driver:
                await self._driver.stop()  # which closes Chromium, and waits for that


def _first_line(error: Exception) -> str:
    """Return the cause in one of Playwright's errors, without the name of the call and the log that follows."""
    return str(error).partition("\n")[0].split(": ", 1)[-1]
