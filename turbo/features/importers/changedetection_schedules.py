"""The interval and the weekly schedule of a changedetection.io watch, as `every` or `cron`."""

from turbo.features.importers.jobs import Foreign, Job, mapping_of, text_of

KEYS = ("time_between_check", "time_between_check_use_default", "time_schedule_limit")

_SECONDS = {"weeks": 604800, "days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}
_USUAL_INTERVAL = 3 * 3600
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WHOLE_DAY = (0, 24 * 60)


def apply(job: Job, watch: Foreign, shared: Foreign) -> None:
    owner = shared if watch.get("time_between_check_use_default") else watch
    intervals = (_seconds(one.get("time_between_check")) for one in (owner, shared))
    interval = max(next(filter(None, intervals), _USUAL_INTERVAL), 60)
    limit = mapping_of(owner.get("time_schedule_limit"))
    days = {day: mapping_of(limit.get(day)) for day in _DAYS}
    windows = {day: _window(written) for day, written in days.items() if written.get("enabled")}
    if not limit.get("enabled") or list(windows.values()) == [_WHOLE_DAY] * 7:
        job.settings["every"] = next(
            f"{interval // unit}{name[0]}" for name, unit in _SECONDS.items() if not interval % unit
        )
    elif not windows:
        job.settings["paused"] = True
        job.notes.append("it is paused, since its time_schedule_limit allows no day")
    else:
        job.settings["cron"] = _cron(windows, interval)
        zone = text_of(limit.get("timezone") or shared.get("scheduler_timezone_default")) or "UTC"
        job.notes.append(f"check its cron, whose times were meant for the timezone {zone}")


def _seconds(duration: object) -> int:
    parts = mapping_of(duration)
    return sum(_count(parts.get(name)) * unit for name, unit in _SECONDS.items())


def _count(value: object) -> int:
    return int(text) if (text := text_of(value).strip()).isdecimal() and len(text) < 10 else 0


def _window(day: Foreign) -> tuple[int, int]:
    """Return the minutes of the day at which checking starts and ends. The tracker stops at midnight too."""
    hour, _, minute = text_of(day.get("start_time")).partition(":")
    start = _count(hour) * 60 + _count(minute)
    return start, min(start + max(_seconds(day.get("duration")) // 60, 1), _WHOLE_DAY[1])


def _cron(windows: dict[str, tuple[int, int]], interval: int) -> str:
    """Return times at this interval within the windows. Cron gives all days the same hours, so they get the widest."""
    start, end = min(start for start, _ in windows.values()), max(end for _, end in windows.values())
    is_hourly = interval >= 3600
    first, last = start // 60, (end - 1 - (start % 60 if is_hourly else 0)) // 60
    step = max(interval // 3600, 1)
    hours = str(first) if first + step > last else f"{first}-{last}" + (f"/{step}" if step > 1 else "")
    minutes = str(start % 60) if is_hourly else f"*/{interval // 60}"
    return f"{minutes} {hours} * * {'*' if len(windows) == 7 else ','.join(day[:3] for day in windows)}"
