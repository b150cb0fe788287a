"""Check the journal, the objects, the tracks' states and out/ against each other."""

from turbo import config
from turbo.commands._arguments import Parser
from turbo.model import places
from turbo.pipeline import locate
from turbo.store import Store, verification
from turbo.store.out import Out
from turbo.system.messages import complain, printable


def main() -> int:
    parser = Parser(__doc__)
    parser.flag("--rebuild", "first write out/ and the tracks' states again from the history")
    options = parser.parse()
    found = locate.places_for(options.config)
    if not places.has_config(options.config) and not found.state.is_dir():
        found = config.load().places  # which says what is missing; a wrong folder must not pass for a sound one
    if options.rebuild:
        store = Store(found)
        out = Out(store, complain)
        for name in verification.rebuild(store, out):
            complain(name, "a run is reading the track, and mends its pages itself")
        for name, error in out.errors.items():
            complain(name, error)
    status = 0
    for finding in verification.verify(Store(found)):
        if finding.is_fault:
            print(printable(finding.message))
            status = 1
        else:
            complain(finding.message)
    return status
