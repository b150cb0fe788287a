"""Send each address of `notify` the news and failures that it has not had yet."""

from concurrent.futures import ThreadPoolExecutor

from turbo.commands._arguments import Parser
from turbo.pipeline import published, track_choice
from turbo.publish import notify
from turbo.publish.notify import addresses, handover
from turbo.store import Store
from turbo.system.errors import Fatal
from turbo.system.messages import cause_of, complain

_AT_ONCE = 16  # addresses, so that a slow one holds no other back


def main() -> int:
    parser = Parser(__doc__)
    parser.flag("--now", "send the digests without waiting for their time")
    parser.add_argument("--check", nargs="*", metavar="TRACK", help="only name the private tracks that reach nobody")
    parser.flag("--test", "send each address a test message, and no news")
    parser.flag("--quiet", "do not say what was sent")
    parser.flag("--news", "tell a failure only when it starts, changes or ends")
    options = parser.parse()
    configuration = track_choice.load(options.config)
    if options.test or options.check is not None:
        published.warn_of_unreached(configuration, configuration.named(options.check or []))
    if options.check is not None:
        return 0
    store, chosen = Store(configuration.places), addresses.of(configuration.top.get("notify", []))
    if not chosen:
        lack = f"{configuration.path} has no address under `notify`; see turbo help notify"
        if options.test:
            raise Fatal(lack)
        if not options.quiet:
            complain(lack)
        return 0
    if not options.test:
        store.prepare()
        handover.settle(store, chosen)

    def tell(address: addresses.Address) -> notify.Outcome:
        try:
            if options.test:
                return notify.send_test(address)
            return notify.catch_up(address, store, configuration, at_once=options.now)
        except OSError as error:
            return notify.Outcome(error=cause_of(error))

    status = 0
    for address, outcome in zip(chosen, ThreadPoolExecutor(_AT_ONCE).map(tell, chosen), strict=True):
        if outcome.error:
            status = 1
            if not options.news or outcome.error != outcome.last_error:
                complain(address.label, outcome.error + ("" if options.test else "; its news is kept for the next run"))
        elif outcome.last_error and (options.news or not options.quiet):
            complain(address.label, f"recovered from: {outcome.last_error}")
        if outcome.warning:
            complain(address.label, outcome.warning)
        if outcome.sent and not options.quiet:
            print(f'{address.label}: sent "{outcome.sent}"')
    return status
