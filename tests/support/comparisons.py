"""Short ways to ask a comparison for one of its views."""


def views(compare):
    """Return a function for the summary of two versions' units, and one for the list of their changes."""
    return lambda old, new: compare(old, new).summary(), lambda old, new: list(compare(old, new).changes())


def drawn(comparison):
    """Return the edits that are not "same", each as its kind and the cells, or the text, of both sides."""
    return [
        (edit.kind, *(unit and unit.get("cells", unit["text"]) for unit in (edit.old, edit.new)))
        for edit in comparison.edits()
        if edit.kind != "same"
    ]
