"""A revision as the bytes of its file in out/, and which paths a track may write."""

import re
from pathlib import PurePosixPath

from turbo.model import tracks
from turbo.model.journal_lines import Line, standing_of

# These are slow to compile, so that waits until a page is written.
# Plain only where every YAML reader, of version 1.1 or 1.2, takes it for a string.
_PLAIN = r"(?!(?i:true|false|yes|no|on|off|null|y|n)$)[^\W\d_](?:[\w.,/()?&=%+~@-]| (?=\w)|:(?=/|\d))*"
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]+"
_SEGMENT = r"[^./\\\x00-\x1f\x7f\ud800-\udfff][^/\\\x00-\x1f\x7f\ud800-\udfff]*"


def title_of(line: Line) -> str:
    return line.get("title") or PurePosixPath(line["path"]).stem


def render(line: Line, text: str) -> bytes:
    """Return a revision's file. A minor one keeps the note before it, so that Patchwork stays silent."""
    standing = standing_of(line)
    fields = {
        "title": title_of(line),
        "source": line["source"],
        "revision": standing["note"],
        "detail": standing["detail"],
        "minor": minor_of(line),
    }
    front = "".join(f"{name}: {_scalar(value)}\n" for name, value in fields.items() if value)
    return f"---\n{front}---\n\n".encode() + text.encode("utf-8", "replace")


def minor_of(line: Line) -> str:
    """Return the `minor` of a revision's file. A revision that leaves the text alone leaves the file alone."""
    if "file_minor" in line:
        return line["file_minor"]
    is_shown = line.get("minor") and line["cause"] != "rules"
    return f"{line['note'].removesuffix('.')} ({line['minor']})." if is_shown else ""


def belongs_to(path: str, name: str, kind: str) -> bool:
    if tracks.kind_named(kind).has_one_page:
        return path == f"{name}.md"
    segments = path.removeprefix(f"{name}/").split("/")
    return (
        path.startswith(f"{name}/")
        and path.endswith(".md")
        and all(re.fullmatch(_SEGMENT, segment) and len(segment.encode()) <= 255 for segment in segments)
    )


def _scalar(text: str) -> str:
    text = re.sub(_UNPRINTABLE, " ", text)
    if re.fullmatch(_PLAIN, text) and not text.endswith("."):
        return text
    return "'" + text.replace("'", "''") + "'" if '"' in text or "\\" in text else f'"{text}"'
