"""The form of a note on an API: `Breaking: removed func Old. Added: type Option, func New`."""

from collections.abc import Iterable

from turbo.compare.summary import NOTE_LENGTH


def headed(parts: Iterable[tuple[str, str]], total: int, room: int | None = NOTE_LENGTH) -> str:
    """Join parts under their heads: as many as fit, and at least one, then "and N more"."""
    note = last_head = ""
    for shown, (head, words) in enumerate(parts):
        opening = ", " if head == last_head else f". {head}: " if note else f"{head}: "
        if note and room and len(note) + len(opening + words) > room:
            return f"{note} and {total - shown} more"
        note, last_head = note + opening + words, head
    return note
