"""The fields of a data file that move on their own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from turbo.features.tune import values
from turbo.features.tune.evidence import IS_MONEY, MAY_BE_REAL, MONEY, Evidence, Proposal, changes, shown
from turbo.syntax import fieldpaths
from turbo.syntax.fieldpaths import USUAL_KEYS

SENTENCE_WORDS = 4

_MONEY_NAME = re.compile(r"(?i)price|cost|amount|balance|(?<![a-z])(?:fee|rate|usd|eur|bid|ask)s?(?![a-z])")
_NOISE_NAME = re.compile(
    r"(?i)generated|fetched|retrieved|server.?time|etag|nonce|csrf|(?:request|trace|correlation).?id|elapsed|^took|^now$"
)


def proposals(evidence: Evidence) -> Iterator[Proposal]:
    versions = [version.fields for version in evidence.versions]
    columns: defaultdict[str, list[str]] = defaultdict(list)
    for path in versions[-1]:
        columns[fieldpaths.column_of(path)].append(path)
    renamed = False
    for column, paths in columns.items():
        lasting = [path for path in paths if all(path in version for version in versions)]
        moving = [path for path in lasting if evidence.moves(version[path] for version in versions)]
        if evidence.live and not lasting and not renamed and "[*]" in column:
            renamed = True  # a key that moves renames every field of its element; converting again tells which it is
            elements = column[: column.rindex("[*]") + 3]
            yield from (Proposal("ignore", f"{elements}.{key}", "names the elements anew") for key in USUAL_KEYS)
        # A field is taken from every element only when it moves in most of them.
        rules = {column: paths} if len(moving) * 2 > len(paths) else {path: [path] for path in moving[:5]}
        for rule, covered in rules.items():
            example = covered[0] if covered[0] in moving else moving[0]
            seen = [version[example] for version in versions]
            if _is_sentence(seen):
                own = [versions[-1][path] for path in covered]
                yield from (one for one in values.proposals(evidence) if any(re.search(one.rule, text) for text in own))
            elif _is_path(rule):
                doubt = _doubt(evidence, column, lasting, set(covered) - set(moving), seen)
                yield Proposal("ignore", rule, shown(seen), doubt)


def named_like_noise(paths: Iterable[str]) -> list[str]:
    """Return the paths, with * for every label, whose names suggest that they change on every request."""
    noisy = (path for path in paths if _NOISE_NAME.search(path.rpartition(".")[2]))
    columns = dict.fromkeys(fieldpaths.column_of(path) for path in noisy if not fieldpaths.NUMBERED.fullmatch(path))
    return list(filter(_is_path, columns))


def _is_sentence(seen: list[str]) -> bool:
    shared = set.intersection(*(set(re.findall(r"\b[^\W\d]{2,}\b", value)) for value in seen))
    return len(shared) >= SENTENCE_WORDS and " " in seen[0]


def _is_path(rule: str) -> bool:
    try:
        return bool(fieldpaths.parse(rule)) and rule != fieldpaths.ROOT
    except ValueError:
        return False


def _doubt(evidence: Evidence, column: str, lasting: list[str], still: set[str], seen: list[str]) -> str:
    name = column.rpartition(".")[2]
    if not changes(sorted(version.fields[path] for path in lasting) for version in evidence.versions):
        return "only the order moves; `key` can name the field that tells the elements apart"
    if _MONEY_NAME.search(name) or MONEY.search(seen[-1]):
        return IS_MONEY
    if _NOISE_NAME.search(name):
        return ""
    now = evidence.versions[-1].fields
    if any(other.fields.get(path, now[path]) != now[path] for other in evidence.others for path in still):
        return "in some elements it was edited in the past"
    return "" if evidence.live else MAY_BE_REAL
