"""Send each address of `notify` the news and failures that it has not had yet."""

from concurrent.futures import ThreadPoolExecutor

from turbo.commands._arguments import Parser
from turbo.pipeline import track_choice
from turbo.publish import notify
from turbo.publish.notify import addresses
from turbo.store import Store
from turbo.system.errors import Fatal
from turbo.system.messages import cause_of, complain

_AT_ONCE = 16  # addresses, so that a slow one holds no other back


def main() -> int:
    parser = Parser(__doc__)
    parser.flag("--test", "send each address a test message, and no news")
    parser.flag("--quiet", "do not say what was sent")
    parser.flag("--news", "tell a failure only when it starts, changes or ends")
    options = parser.parse()
    configuration = track_choice.load(options.config)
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

    def tell(address: addresses.Address) -> notify.Outcome:
        try:
            return notify.send_test(address) if options.test else notify.catch_up(address, store, configuration)
        except OSError as error:
            return notify.Outcome("", cause_of(error), "")

    status = 0
    for address, outcome in zip(chosen, ThreadPoolExecutor(_AT_ONCE).map(tell, chosen), strict=True):
        if outcome.error:
            status = 1
            if not options.news or outcome.error != outcome.last_error:
                complain(address.label, outcome.error + ("" if options.test else "; its news is kept for the next run"))
        elif outcome.last_error and (options.news or not options.quiet):
            complain(address.label, f"recovered from: {outcome.last_error}")
        if outcome.sent and not options.quiet:
            print(f'{address.label}: sent "{outcome.sent}"')
    return status
