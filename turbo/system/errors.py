"""The two ways in which work stops short. Any other exception is a bug of ours."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from turbo.system.advice import Code


class Failure(Exception):
    """One source or track could not be handled; the others go on. The message names the cause in one line."""

    def __init__(self, message: str, *, code: "Code" = "other", transient: bool = False, missing: bool = False) -> None:
        super().__init__(message)
        self.code = code  # what sort of failure it is, which decides the advice
        self.transient = transient  # it may pass, so an early retry is worth its cost
        self.missing = missing  # the server said that the page does not exist

    def reworded(self, message: str) -> "Failure":
        """Return the failure of something that needed what failed here. That does not count as missing itself."""
        return Failure(message, code=self.code, transient=self.transient)


class Wall(Failure):
    """The answer is not the page, but something like a captcha. `turbo accept` can overrule that."""

    def __init__(self, message: str, code: "Code" = "wall") -> None:
        super().__init__(message, code=code, transient=True)


class Fatal(Exception):
    """Wrong usage, a wrong configuration or a broken stream: the command ends with status 2."""


def unexpected(what: str, error: Exception) -> Failure:
    """Return the failure of one page for a bug of ours or a library's, with enough in its line to report the bug."""
    import traceback

    place = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{os.path.basename(place.filename)}:{place.lineno}"
    return Failure(f"{what} failed on it ({type(error).__name__} in {where}: {str(error)[:100]})")


@contextmanager
def contained(what: str) -> Iterator[None]:
    """Turn a bug in the work on one page into that page's Failure, so that it costs no other page."""
    try:
        yield
    except (Failure, Fatal):
        raise
    except Exception as error:
        raise unexpected(what, error) from error
