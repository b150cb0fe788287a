"""Times in cron's five fields, such as `0 9 * * mon-fri`, or by a nickname such as `@daily`."""

from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache

_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


@lru_cache(maxsize=1024)
def next_after(expression: str, timezone: str, seconds: float) -> float:
    """Return the first time after a moment that the expression names, both in seconds since 1970.

    An empty time zone is the machine's. As in Debian's cron, a time that a change of daylight saving time skips comes
    right after the change, and one that it repeats comes once. Raises ValueError, with a message for the user.
    """
    from zoneinfo import ZoneInfo

    from cronsim import CronSim, CronSimError

    expression = _NICKNAMES.get(expression.lower(), expression)
    if expression.startswith("@"):
        raise ValueError(f"the nicknames are {', '.join(_NICKNAMES)}")
    if len(expression.split()) != 5:
        raise ValueError("it has not five fields")
    zone = ZoneInfo(timezone) if timezone else _MachineZone()
    try:
        times = CronSim(expression, datetime.fromtimestamp(seconds, zone))
        # Within the repeated hour, the library may start with a time of its first passing.
        return next(time.timestamp() for time in times if time.timestamp() > seconds)
    except CronSimError as error:
        raise ValueError(str(error).lower()) from None
    except StopIteration:
        raise ValueError("that time never comes") from None


class _MachineZone(tzinfo):
    """The time zone as the C library has it. zoneinfo cannot read a TZ that is a rule, such as CET-1CEST."""

    def utcoffset(self, moment: datetime | None) -> timedelta | None:
        if moment is None:
            return None
        return moment.replace(tzinfo=UTC) - datetime.fromtimestamp(moment.replace(tzinfo=None).timestamp(), UTC)

    def fromutc(self, moment: datetime) -> datetime:
        return datetime.fromtimestamp(moment.replace(tzinfo=UTC).timestamp()).replace(tzinfo=self)

    def dst(self, moment: datetime | None) -> None:
        return None

    def tzname(self, moment: datetime | None) -> None:
        return None
