"""An added URL that was not seen before it was tracked starts as a url track. Its answer may show that it is a feed."""

from contextlib import suppress

from turbo.convert import feed
from turbo.convert.body import Body
from turbo.model.journal_lines import Line
from turbo.store import Store
from turbo.store.users import Users
from turbo.system.errors import Failure


def recognise(store: Store, line: Line) -> None:
    """Make a line's track a feed track if its body is a feed. The next run replays that body, which is no news."""
    with suppress(Failure):
        body = Body(store.objects.get(line["objects"]["source"]), line["source"], line["origin"]["content_type"])
        if feed.recognise(body):
            Users(store.folder).make_feed(line["track"])
