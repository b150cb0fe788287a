"""Finding the state folder and out/ for a command that needs no other setting."""

import os
from pathlib import Path

from turbo.model import places
from turbo.model.places import Places


def places_for(flag: str | None) -> Places:
    """Return the state folder and out/. The driver sets both variables, which spares each stage reading turbo.yaml."""
    if (os.environ.get("TURBO_STATE") and os.environ.get("TURBO_OUT")) or not places.has_config(flag):
        return places.overridden(Path())
    from turbo import config

    return config.load(flag).places
