"""A go track: the folders of a module's packages, and then the files of each."""

from functools import partial

from turbo.fetch import gomodule
from turbo.fetch.reader import Read, Reader
from turbo.fetch.sources import Steps, source
from turbo.model import digests
from turbo.model.records import Known, Source, TrackRecord, body_of, end
from turbo.model.tracks import Track


def steps(record: TrackRecord, track: Track, reader: Reader) -> Steps:
    known = record.pop("known", {})
    root = reader.path()
    folders = gomodule.packages(root)
    if ignored := [folder for folder in sorted(known.keys() - folders) if gomodule.is_ignored(root, folder)]:
        record["relisted"] = ignored
    yield record | {"listing": folders, "complete": True}

    def package(folder: str, _: Known) -> Read:
        path = track.key if folder == "." else f"{track.key.rstrip('/')}/{folder}"
        return Read(path, gomodule.read_package(root, folder))

    for folder in folders:
        found = source(track, folder, known.get(folder, {}), partial(package, folder))
        yield found | {"widened": True} if _is_widened(found, known.get(folder, {})) else found
    yield end(track.name, len(folders))


def _is_widened(found: Source, known: Known) -> bool:
    """Whether the internal packages are all that is new in a body, as on the first run after an upgrade."""
    if "digest" not in known or found.get("digest") == known["digest"] or not (body := body_of(found)):
        return False
    return digests.of_bytes(gomodule.own_part(body)) == known["digest"]
