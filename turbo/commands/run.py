"""Keep running each track when it is due, until a signal says to stop."""

import signal
import tempfile
import time
from pathlib import Path

from turbo.commands._arguments import Parser
from turbo.pipeline.scheduler import Scheduler

_LOOK = 0.5  # seconds between two looks at turbo.yaml
_SIGNALS = {signal.SIGTERM, signal.SIGINT, signal.SIGHUP}


def main() -> int:
    parser = Parser(__doc__)
    parser.add_argument("track", nargs="*", help="only these tracks")
    parser.flag("--json", "print records, not lines")
    options = parser.parse()
    stopping: list[int] = []
    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN or number != signal.SIGHUP:  # nohup is respected
            signal.signal(number, lambda number, _: stopping.append(number))
    with tempfile.TemporaryDirectory(prefix="turbo-") as copies:
        scheduler = Scheduler(options.config, options.track, ["--json"] * options.json, Path(copies))
        try:
            while not stopping:
                scheduler.step(time.time())
                time.sleep(_LOOK)
        finally:
            scheduler.stop()
    return 0
