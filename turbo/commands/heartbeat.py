"""Tell the monitor at `heartbeat` that a run has ended."""

from turbo import config
from turbo.commands._arguments import Parser
from turbo.fetch import heartbeat
from turbo.system.errors import Failure, Fatal


def main() -> int:
    configuration = config.load(Parser(__doc__).parse().config)
    if "heartbeat" not in configuration.top:
        raise Fatal(f"{configuration.path} has no `heartbeat`; see turbo help heartbeat")
    try:
        heartbeat.send(configuration.top["heartbeat"], configuration.settings)
    except Failure as failure:
        raise Failure(f"heartbeat: {failure}") from None
    return 0
