"""Compare each page with its last version, and add its path, its change and its note."""

from turbo.commands._arguments import Parser
from turbo.pipeline import locate, stage
from turbo.pipeline.annotate import annotate
from turbo.pipeline.stream import Input
from turbo.store import Store


def main() -> int:
    options = Parser(__doc__).parse()
    return stage.send(annotate(Input(), Store(locate.places_for(options.config))), quiet=True)
