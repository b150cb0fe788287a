"""Every name in the state folder; turbo-state(5) says what each file holds.

Each function takes the state folder, and returns a path in it.
"""

from pathlib import Path

from turbo.model import digests


def format_number(state: Path) -> Path:
    return state / "format"


def journal(state: Path) -> Path:
    return state / "journal.jsonl"


def applied(state: Path) -> Path:
    return state / "applied"


def index(state: Path) -> Path:
    return state / "index.sqlite"


def search_index(state: Path) -> Path:
    return state / "search.sqlite"


def values(state: Path) -> Path:
    return state / "values"


def objects(state: Path) -> Path:
    return state / "objects"


def purged(state: Path) -> Path:
    return state / "purged.jsonl"


def private(state: Path) -> Path:
    return state / "private.json"


def events(state: Path) -> Path:
    return state / "events.jsonl"


def tracks(state: Path) -> Path:
    return state / "tracks"


def track(state: Path, name: str) -> Path:
    return state / f"tracks/{_flat(name)}.jsonl"


def track_names(state: Path) -> list[str]:
    return sorted(path.stem.replace("+", "/") for path in tracks(state).glob("*.jsonl"))


def bodies(state: Path, name: str) -> Path:
    return state / f"bodies/{_flat(name)}"


def body(state: Path, name: str, key: str) -> Path:
    return bodies(state, name) / f"{digests.short(key)}.gz"


def edited(state: Path, page: str, data: bytes) -> Path:
    return state / "edited" / f"{page.removesuffix('.md')}.{digests.short(data)[:8]}.md"


def hosts(state: Path) -> Path:
    return state / "hosts"


def wayback(state: Path, name: str) -> Path:
    return state / "wayback" / name


def added(state: Path) -> Path:
    return state / "added.jsonl"


def users(state: Path) -> Path:
    return state / "users"


def previews(state: Path) -> Path:
    return state / "previews"


def published(state: Path) -> Path:
    return state / "published"


def feed_id(state: Path) -> Path:
    return state / "feed-id"


def feeds_mark(state: Path) -> Path:
    return state / "feeds.json"


def address(state: Path, key: str) -> Path:
    return state / f"notify/{key}.json"


def address_keys(state: Path) -> list[str]:
    return [path.stem for path in state.glob("notify/*.json")]


def addresses(state: Path) -> Path:
    return state / "addresses.json"


def temporary(state: Path, owner: str) -> Path:
    """Return the file that whoever holds the owner's lock writes before it renames it.

    The owner is a track, or a word that starts with a dot, which no track's name does.
    """
    return state / f"tmp/{_flat(owner)}"


def lock(state: Path, what: str) -> Path:
    return state / f"locks/{_flat(what)}"


def import_lock(state: Path, name: str) -> Path:
    return lock(state, f"wayback-{name}")


def import_locks(state: Path) -> list[Path]:
    return sorted(state.glob("locks/wayback-*"))


class RepositoryFiles:
    """The files that are kept for one of the configured repositories."""

    def __init__(self, state: Path, name: str) -> None:
        self.folder = state / "repositories" / name
        self.ledger = self.folder / "ledger.sqlite"
        self.failure, self.new_failure = self.folder / "failure", self.folder / "failure.new"
        self.lock, self.queue = self.folder / "lock", self.folder / "queue"

    def clone(self, address: str) -> Path:
        return self.folder / f"{digests.short(address)[:8]}.git"

    def scratch(self, name: str) -> Path:
        return self.folder / f"{name}.tmp"

    def all_scratch(self) -> list[Path]:
        return list(self.folder.glob("*.tmp"))


def _flat(name: str) -> str:
    return name.replace("/", "+")
