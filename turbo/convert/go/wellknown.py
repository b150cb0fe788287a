"""The few facts about other packages that are worth knowing without reading them. Go promises not to change them."""

from collections.abc import Iterator, Sequence

from turbo.model.declarations import Declaration

_METHODS = {
    "Close": ("() error", "()(error)"),
    "Error": ("() string", "()(string)"),
    "Read": ("(p []byte) (n int, err error)", "([]uint8)(int, error)"),
    "String": ("() string", "()(string)"),
    "Write": ("(p []byte) (n int, err error)", "([]uint8)(int, error)"),
}
INTERFACES = {
    "interface{}": (),
    "error": ("Error",),
    "fmt.Stringer": ("String",),
    "io.Closer": ("Close",),
    "io.Reader": ("Read",),
    "io.Writer": ("Write",),
    "io.ReadCloser": ("Read", "Close"),
    "io.ReadWriter": ("Read", "Write"),
    "io.WriteCloser": ("Write", "Close"),
    "io.ReadWriteCloser": ("Read", "Write", "Close"),
}
COMPARABLE = {*INTERFACES, "any", "context.Context", "sync.Mutex", "sync.RWMutex", "time.Duration", "time.Time"}


def methods_embedded(owner: str, members: Sequence[Declaration]) -> Iterator[Declaration]:
    """Yield the methods that an interface gets from the well-known ones that it embeds.

    So `Close` may become `io.Closer` without a break.
    """
    names = {name for member in members if member.kind == "embedded" for name in INTERFACES.get(member.meaning, ())}
    for name in sorted(names - {member.name for member in members}):
        written, meaning = _METHODS[name]
        yield Declaration("method", name, owner, name + written, f"func{meaning}", traits=("inherited",))
