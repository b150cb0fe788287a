"""Adding a file's versions in git to a track's history."""

import mimetypes
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from turbo.features.git_import.repository import Repository, Version
from turbo.features.past import Copy, Past
from turbo.fetch import sizes
from turbo.model import digests
from turbo.model.journal_lines import Line
from turbo.model.tracks import Track
from turbo.system.errors import Failure

_TYPES = mimetypes.types_map | {".yaml": "application/yaml", ".yml": "application/yaml", ".toml": "application/toml"}
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


def add(
    past: Past, track: Track, repository: Repository, versions: Sequence[Version]
) -> Iterator[tuple[Version, Line | Failure | None]]:
    """Add the versions that the history lacks. Yields each with its revision, why it has none, or None if it is known.

    Many commits may share a second. So of each second, all up to the last version that the history has are passed over.
    """
    known: dict[str, list[str]] = {}  # by their second, the digests of the imported bodies that are yet to be passed
    for line in past.archived():
        known.setdefault(line["time"], []).append(line["objects"]["source"])
    for version in versions:
        try:
            copy = _copy(track, repository, version)
            if awaited := known.get(version.time):
                if awaited[0] == digests.of_bytes(copy.data):
                    del awaited[0]
                yield version, None
            else:
                yield version, past.add(past.converted(copy))
        except Failure as failure:
            yield version, failure


def _copy(track: Track, repository: Repository, version: Version) -> Copy:
    """Read a version as if the track's address had served it, within the limits of a run."""
    max_size = track.settings.get("max_size")
    if version.size > (max_size or sizes.FILE):
        raise sizes.too_large(max_size or sizes.FILE)
    data, suffix = repository.read(version), PurePosixPath(version.path).suffix.lower()
    content_type = _TYPES.get(suffix, "text/plain" if suffix else "")
    is_page = track.traits.reads_anything and sizes.is_page(content_type, version.path, data)
    sizes.check(data, as_page=is_page, max_size=max_size)
    if data.startswith(_LFS_POINTER):
        raise Failure("git holds only a pointer to a file in Git LFS")
    return Copy(version.time, track.key, content_type, data)
