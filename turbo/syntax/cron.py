"""Times in cron's five fields, such as `0 9 * * mon-fri`."""

from datetime import UTC, datetime, tzinfo
from functools import lru_cache


@lru_cache(maxsize=1024)
def next_after(expression: str, timezone: str, seconds: float) -> float:
    """Return the first time after a moment that the expression names, both in seconds since 1970.

    An empty time zone is the machine's. As in Debian's cron, a time that a change of daylight saving time skips comes
    right after the change, and one that it repeats comes once. Raises ValueError, with a message for the user.
    """
    from cronsim import CronSim, CronSimError

    if len(expression.split()) != 5:
        raise ValueError("it has not five fields")
    try:
        times = CronSim(expression, datetime.fromtimestamp(seconds, _zone(timezone)))
        # Within the repeated hour, the library may start with a time of its first passing.
        return next(time.timestamp() for time in times if time.timestamp() > seconds)
    except CronSimError as error:
        raise ValueError(str(error).lower()) from None
    except StopIteration:
        raise ValueError("that time never comes") from None


def _zone(timezone: str) -> tzinfo:
    from zoneinfo import ZoneInfo

    from tzlocal import get_localzone

    try:
        return ZoneInfo(timezone) if timezone else get_localzone()
    except KeyError:  # TZ holds a rule such as UTC+3, and no name
        return datetime.now().astimezone().tzinfo or UTC
