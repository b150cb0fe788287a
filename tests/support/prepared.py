"""Set-up that many tests share runs once, since each `turbo once` costs half a second of starting interpreters."""

import atexit
import shutil
import tempfile
from copy import deepcopy
from functools import wraps


def prepared(set_up):
    """Decorate a function of a project and a site, so that a repeated call gets a copy of what the first one left.

    Only a call without keywords, on an untouched project and site, is a repeat. The site then moves to the port that
    the copied folder names, so ask for its address afterwards. It does not suit a set-up that writes feeds: a copy
    makes those anew.
    """
    kept = {}

    @wraps(set_up)
    def copying(project, site, *arguments, **keywords):
        is_touched = project.env or any(project.root.iterdir()) or site.answers or site.requests
        if keywords or is_touched:
            return set_up(project, site, *arguments, **keywords)
        if arguments in kept:
            folder, port, rest = kept[arguments]
            if site.move_to(port):
                shutil.copytree(folder, project.root, symlinks=True, dirs_exist_ok=True)
                site.answers, site.requests, result = deepcopy(rest)
                return result
        result = set_up(project, site, *arguments)
        folder = tempfile.mkdtemp(prefix="turbo-prepared-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        shutil.copytree(project.root, folder, symlinks=True, dirs_exist_ok=True)
        kept[arguments] = folder, site.port, deepcopy((site.answers, site.requests, result))
        return result

    return copying
