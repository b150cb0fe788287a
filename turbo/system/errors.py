"""The two ways in which work stops short. Any other exception is a bug of ours."""


class Failure(Exception):
    """One source or track could not be handled; the others go on. The message names the cause in one line."""

    def __init__(self, message: str, *, transient: bool = False, missing: bool = False) -> None:
        super().__init__(message)
        self.transient = transient  # it may pass, so an early retry is worth its cost
        self.missing = missing  # the server said that the page does not exist


class Wall(Failure):
    """The answer is not the page, but something like a captcha. `turbo accept` can overrule that."""

    def __init__(self, message: str) -> None:
        super().__init__(message, transient=True)


class Fatal(Exception):
    """Wrong usage, a wrong configuration or a broken stream: the command ends with status 2."""
