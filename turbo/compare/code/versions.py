"""Which of two versions, or of two ranges, is the later one: for Go, npm, Cargo and Python alike."""

import re

from packaging.version import Version

_VERSION = re.compile(r"(?a)(?<![\w.])(?:v|go)?(?:(\d{1,9})!)?(\d{1,18}(?:\.\d{1,18})*)(?!\d)(?:\.[xX*])*([\w.+-]*)")
_FIRST_YEAR = 1990
_RANGE_SIGNS = re.compile(r"[\s<>=!~^,|*-]*")
# Extras, options and markers follow the version.
_REST = re.compile(r" [(\[;]")


def direction(old: str, new: str, *, of_go: bool = False) -> int:
    """Return 1 for an update, -1 for a downgrade, and 0 for versions that have no order.

    Ranges are compared by their bounds, from the left.
    """
    old, new = _REST.split(old, 1)[0], _REST.split(new, 1)[0]
    old_frame, new_frame = _VERSION.sub("", old), _VERSION.sub("", new)
    if old_frame != new_frame:
        are_ranges = _RANGE_SIGNS.fullmatch(old_frame + new_frame)
        if not are_ranges or old_frame.startswith(("<", "!")) or new_frame.startswith(("<", "!")):
            return 0
    is_range = _RANGE_SIGNS.fullmatch(old_frame)
    for was, now in zip(_VERSION.finditer(old), _VERSION.finditer(new), strict=False):
        if was[0] == now[0]:
            continue
        before, after = _key(was, of_go), _key(now, of_go)
        # In an address, a bare number may as well be a commit.
        if before is None or after is None or not (is_range or ("." in was[2] and "." in now[2])):
            return 0
        if before != after:
            return 1 if before < after else -1
    return 0


def series(version: str) -> tuple[int, ...] | None:
    """Return the numbers that compatible versions share: (2,) for 2.5.1, (0, 3) for 0.3.1, (0, 0, 7) for 0.0.7.

    A range goes by its first bound. There are none for an upper bound, or for a version that is a date.
    """
    found = _VERSION.search(_REST.split(version, 1)[0])
    if not found or version.startswith(("<", "!")):
        return None
    release = [int(part) for part in found[2].split(".")]
    if release[0] >= _FIRST_YEAR:
        return None
    zeros = next((at for at, part in enumerate(release) if part), None)
    return (0,) if zeros is None else tuple(release[: zeros + 1])


def _key(version: re.Match[str], of_go: bool) -> tuple[Version, list[tuple[int, int, str]]] | None:
    """Return what a version is sorted by, or None for one in an unknown spelling."""
    release, suffix = f"{version[1] or 0}!{version[2]}", version[3].partition("+")[0]
    is_language = of_go and release.count(".") == 1 and not suffix  # Go has 1.21 before 1.21rc1 before 1.21.0
    if suffix.startswith("-") or is_language:  # as in semver, it comes before the release, and its labels order it
        parts = suffix[1:].split(".")
        labels = [(0, int(part), "") if part.isdecimal() and len(part) < 19 else (1, 0, part) for part in parts]
        return Version(f"{release}.dev0"), labels
    try:
        return Version(release + suffix), []
    except ValueError:
        return None
