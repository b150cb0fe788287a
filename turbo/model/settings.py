"""The settings of a track, of a repository, of an address and of the web pages; turbo.yaml(5) describes each key."""

from typing import Literal, NotRequired, TypedDict

from turbo import VERSION


class RuleKeys(TypedDict, total=False):
    """The keys of a track that decide what its pages say."""

    select: list[str]  # selectors or field paths of the parts to keep
    ignore: list[str]  # selectors or field paths of the parts to drop
    ignore_text: list[str]  # regular expressions whose matches are dropped
    key: list[str]  # the fields that identify the elements of a list
    encoding: str  # of the text, in place of what the source declares
    quiet: bool  # False turns the built-in rules against noise off
    raw: bool  # every change of the bytes is a revision


class Scope(TypedDict, total=False):
    """The keys that decide which pages a track has.

    A stored scope also holds the address, under the kind's name, and the track's `view`, if it has one.
    """

    include: list[str]  # patterns for the listed URLs to read
    exclude: list[str]  # patterns for the listed URLs to leave out
    max_pages: int  # how many of the listed URLs are read, or of the parts that `next` leads to
    follow: list[str]  # selectors of the links on an index page that become pages


Form = dict[str, list[str]]  # the values of each field, by its name


class Post(TypedDict, total=False):
    """What a track sends to its address. It has one of `form`, `json` and `body`."""

    form: Form  # sent as a browser sends a form
    json: str  # JSON text
    body: str  # any text
    type: str  # the Content-Type, in place of the usual one


class Steps(TypedDict):
    """What the browser does before it takes a page."""

    click: list[str]  # selectors of what to click, in this order
    wait: NotRequired[str]  # a selector to wait for after that


class Login(TypedDict):
    """How a track signs in."""

    url: str  # the page with the form
    form: dict[str, list[str] | None]  # the ${NAME}s for each field; None where the values must be read from `file`
    file: NotRequired[str]  # the configuration, which alone holds the values that are written out


class Condition(TypedDict, total=False):
    """One entry of `when`, all of whose keys must hold. Patterns are regular expressions, in any letter case."""

    contains: str  # a pattern that the page has come to hold
    lacks: str  # a pattern that it has come to lack
    added: str  # a pattern for a block, row or item that has come
    removed: str  # a pattern for one that has gone
    field: str  # a field path, or a field of an offer; alone, it asks for any change of that field
    below: str  # a decimal number that the field has fallen under
    above: str  # one that it has risen over
    moves: str  # how far it must be from the value last told: a decimal number, with % or without
    rises: str  # the same, but only upwards
    falls: str  # and only downwards
    breaking: bool  # the change can break a program that uses the API or the dependency


DISTANCES: tuple[Literal["moves", "rises", "falls"], ...] = ("moves", "rises", "falls")
NUMBER_KEYS = ("below", "above", *DISTANCES)  # the keys of a condition that need a field with a number


class Settings(RuleKeys, Scope, total=False):
    """All that is set for a track. The keys of DEFAULTS are always present in `Track.settings`."""

    every: float  # seconds between two runs
    cron: str  # the times of its runs, in place of `every`
    when: list[Condition]  # a change that meets none of these is minor
    recheck: float  # seconds after which a page is read whatever its validators and lastmod say
    paused: bool  # runs leave the track out
    private: bool  # it is kept out of feeds, web pages, and repositories and addresses that do not name it
    confirm: bool  # a change is held until the next run sees it too
    verify_type: bool  # a 304 is followed by a HEAD, and a new media type is a revision
    host_gap: float  # seconds between two requests to one host
    timeout: float  # seconds for a whole answer
    max_size: int  # bytes of an answer, after unpacking
    robots: bool  # whether robots.txt is obeyed
    user_agent: str  # the User-Agent header
    headers: dict[str, str]  # further headers, for the track's own origin
    via: list[str]  # a command whose output is the body
    post: Post  # the track's address is asked with POST
    login: Login  # a form to sign in with before anything is asked
    browser: bool | str | Steps  # Chromium builds each web page; a string is a selector to wait for
    next: bool | str  # a selector or field path for the link to the next part; True for rel=next
    timezone: str  # for the times in notes; empty for the machine's
    folder: str  # where relative paths start
    own: list[str]  # the paths of what turbo itself writes or keeps, which a files track leaves out
    jobs: int  # how many processes convert
    packed: bool  # bodies travel through the stream as gzip
    added: bool  # a stranger added the URL through the web pages
    public_only: bool  # no request may reach a private address


MAX_PARTS = 20  # the default of `max_pages` for a track with `next`
DEFAULTS: Settings = {
    "every": 6 * 3600,
    "host_gap": 5,
    "timeout": 60,
    "robots": True,
    "max_pages": 500,
    "recheck": 7 * 86400,
    "user_agent": f"patchwork-turbo/{VERSION}",
    "timezone": "",
}


class RepositorySettings(TypedDict, total=False):
    """One entry of `repositories`. It has a name, and either `svn` or `git`."""

    name: str  # names its folder in the state folder, and its feed
    svn: str  # a folder or URL
    git: str  # a folder or URL
    username: str  # for the login
    password: str  # for the login; mostly a ${NAME}
    store: Literal["source", "markdown"]  # what is committed of a revision
    browse: str  # the pattern of a link to a commit
    timeout: float  # seconds for one run of svn or git
    tracks: list[str]  # the tracks that it takes; without this, all that are not private


class AddressSettings(TypedDict):
    """One entry of `notify`."""

    to: str  # an Apprise address
    tracks: NotRequired[list[str]]  # the tracks that it is told of; without this, all that are not private
    cron: NotRequired[str]  # when it gets a digest; without this, it gets a message after each run


class FeedSettings(TypedDict, total=False):
    """The keys of `feeds`."""

    folder: str  # where the static feeds are written
    base_url: str  # the address at which that folder is served


class ServeSettings(TypedDict, total=False):
    """The keys of `serve`."""

    base_url: str  # the server's address as its users know it
    allow_private: bool  # added URLs may reach private addresses
    add: bool  # False makes the web pages read-only
    every: float  # seconds between two runs of an added URL
    max_urls: int  # for one user
    max_users: int  # in all
    adds_per_minute: int  # for all users together
    users_per_minute: int  # new ones


class TopSettings(TypedDict, total=False):
    """The top-level keys that no track carries."""

    wayback: str  # the address of the Internet Archive
    heartbeat: str  # for turbo-heartbeat
    repositories: list[RepositorySettings]  # for turbo-commit
    notify: list[AddressSettings]  # for turbo-notify
    feeds: FeedSettings  # for turbo-feeds
    serve: ServeSettings  # for turbo-serve
