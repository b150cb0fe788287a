"""Moments: RFC 3339 in UTC in records and state, the user's time zone in notes."""

from datetime import UTC, datetime


def now() -> str:
    return written(datetime.now(UTC))


def written(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def seconds(time: str) -> float:
    return datetime.fromisoformat(time).timestamp()


def from_seconds(epoch: float) -> str:
    return written(datetime.fromtimestamp(epoch, UTC))


def local(time: str, timezone: str) -> datetime:
    """Return a moment in a time zone, or in the machine's if that is empty. An unknown zone is a ValueError."""
    moment = datetime.fromisoformat(time)
    if timezone in ("", "UTC"):
        return moment.astimezone(UTC if timezone else None)
    from zoneinfo import ZoneInfo

    try:
        return moment.astimezone(ZoneInfo(timezone))
    except (KeyError, OSError):
        raise ValueError(f"unknown time zone {timezone}") from None


def shown(time: str, timezone: str, *, with_seconds: bool = False) -> str:
    return local(time, timezone).strftime("%Y-%m-%d %H:%M:%S %Z" if with_seconds else "%Y-%m-%d %H:%M %Z")
