"""A go track: the folders of a module's packages, and then the files of each."""

from functools import partial

from turbo.fetch import gomodule
from turbo.fetch.reader import Read, Reader
from turbo.fetch.sources import Steps, opening, source
from turbo.model.records import Known, TrackRecord, end
from turbo.model.tracks import Track
from turbo.system.errors import Failure


def steps(record: TrackRecord, track: Track, reader: Reader) -> Steps:
    try:
        root = reader.path()
        folders = gomodule.packages(root)
    except Failure as failure:
        yield from (opening(record), end(track.name, 0, failure))
        return
    known = record.pop("known", {})
    yield record | {"listing": folders, "complete": True}

    def package(folder: str, _: Known) -> Read:
        path = track.key if folder == "." else f"{track.key.rstrip('/')}/{folder}"
        return Read(path, gomodule.read_package(root, folder))

    yield from (source(track, folder, known.get(folder, {}), partial(package, folder)) for folder in folders)
    yield end(track.name, len(folders))
