"""What is told of a page although the user has just edited its track's address, or the way in which it asks."""

import re
from itertools import pairwise

from turbo.compare import compare
from turbo.compare.judge.stored_version import StoredVersion
from turbo.compare.prose import match
from turbo.model.pages import Version
from turbo.model.settings import Settings
from turbo.model.units import is_content


def is_same_document(old: Version, new: Version) -> bool:
    """Whether most of each version is in the other. The margin proves nothing, since a site's pages all share it."""
    before, after = _phrases(old), _phrases(new)
    return 2 * len(before & after) > max(len(before), len(after))


def meets_condition(last: StoredVersion, new: Version, settings: Settings) -> bool:
    """Whether a condition of `when` has come to hold since the last version."""
    if not settings.get("when"):
        return False
    from turbo.compare.judge import conditions

    old = last.load()
    return bool(conditions.met(settings["when"], old, new, compare(old, new), last.told))


def _phrases(version: Version) -> set[tuple[str, str]]:
    """Return the pairs of neighbouring words. Single words are shared by any two texts on one subject."""
    blocks = [unit.get("text", "") for unit in version.units if is_content(unit)] if version.shape == "blocks" else []
    return set(pairwise(re.findall(match.WORD, ("\n".join(blocks) or version.text).casefold())))
