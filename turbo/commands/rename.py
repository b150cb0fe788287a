"""Give a track another name, and keep its pages and its history."""

from turbo import config
from turbo.commands._arguments import Parser
from turbo.config import Config, editor
from turbo.config.values import suggestion
from turbo.model import places, tracks
from turbo.store import Store, track_rename
from turbo.store.history import History
from turbo.store.out import Out
from turbo.system.errors import Fatal
from turbo.system.messages import complain


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("old", help="the name that the track has had")
    parser.add_argument("new", help="the name that it is to have")
    options = parser.parse()
    old, new = options.old, options.new
    _check_names(old, new)
    configuration = _load(options.config, old, new)
    store = Store(configuration.places)
    _check_tracks(configuration, store, old, new)
    text = editor.with_name(configuration.text, old, new)
    config.check_selectors(config.parse(text, configuration.path))

    def edit_config() -> None:
        if text != configuration.text:
            editor.save(configuration.path, text)

    out = Out(store, complain)
    track_rename.rename(store, out, (old, new), configuration.settings["timezone"], edit_config)
    for name, error in out.errors.items():
        complain(name, f"{error}; `turbo verify --rebuild` tries again")
    return 1 if out.errors else 0


def _check_names(old: str, new: str) -> None:
    if old.startswith(tracks.ADDED):
        raise Fatal(f"{old} was added through the web pages, and is named after its URL")
    if not tracks.is_name(new) or new.startswith(tracks.ADDED):
        raise Fatal(
            f'"{new}" cannot name a file; use up to {tracks.MAX_NAME} letters, digits, "-", "_" and ".",'
            ' with a letter or digit first and no ".md" last'
        )
    if old.casefold() == new.casefold():
        raise Fatal(f"{old} and {new} are one name on some disks; to change its letter case, go through a third name")


def _load(flag: str | None, old: str, new: str) -> Config:
    """Load the configuration.

    If the user has changed the name but not yet its mentions, it is loaded as if they had.
    """
    try:
        return config.load(flag)
    except Fatal as error:
        if f'there is no track "{old}"' not in str(error):
            raise
        path = places.config_path(flag)
        text = path.read_bytes().decode("utf-8-sig", "replace")
        if "\ufffd" in text:
            raise
        return config.parse(editor.with_name(text, old, new), path)._replace(text=text)


def _check_tracks(configuration: Config, store: Store, old: str, new: str) -> None:
    written, past = [track.name for track in configuration.tracks], History(store).tracks()
    known = sorted({*written, *past})
    if old not in known and not (tracks.is_name(old) and track_rename.successor(store, old) == new):
        raise Fatal(f'there is no track "{old}"; {suggestion(old, known)}')
    if old not in written and new not in written:
        raise Fatal(f"{configuration.path} has neither {old} nor {new}; {suggestion(new, written)}")
    if old in written:
        for name in known:
            if name.casefold() == new.casefold():
                where = configuration.path if name in written else "the history"
                raise Fatal(f'{where} already has a track "{name}"; choose another name')
