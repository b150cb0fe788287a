"""A contract of realistic length: 14 parts of numbered clauses, with nested lists, a table and links."""

from tests.support.site import html

PARTS = [
    "Definitions", "Accounts", "Orders", "Delivery", "Support", "Security", "Payment", "Warranties", "Liability",
    "Insurance", "Audits", "Disputes", "Termination", "Notices",
]  # fmt: skip
_DUTIES = [
    "The supplier keeps a written record of all that concerns {}, and shows it to the customer on request.",
    "Where {} is in doubt, the parties meet within ten working days, and each sends someone who may decide.",
    "A cost that arises from {} is borne by the party that caused it, unless both have agreed otherwise in writing.",
    "Nothing that is said here of {} limits a right that the law gives to a consumer.",
]
NOTICE = "We may close an account after giving 30 days of notice."
BACKUPS = "<li>Backups are kept in two countries for one month.</li>"
_MORE = {
    "Security": BACKUPS,
    "Termination": f"<li>These reasons end the agreement:<ol><li>A party is insolvent.</li><li>{NOTICE}</li></ol></li>",
    "Notices": '<li>Notices follow the <a href="https://example.com/privacy">privacy policy</a>.</li>',
}
_PLANS = (
    "<h3>Plans</h3><table><tr><th>Plan</th><th>Seats</th><th>Monthly price</th></tr>"
    + "".join(
        f"<tr><td>Plan {name}</td><td>{n + 1}</td><td>{n + 4}9 euros</td></tr>" for n, name in enumerate("ABCDEF")
    )
    + "</table>"
)


def contract(*replacements, title="Service agreement"):
    """Return the page, with each pair of old and new text applied."""
    body = "<h1>Service agreement</h1>"
    for part in PARTS:
        clauses = "".join(f"<li>{duty.format(part.lower())}</li>" for duty in _DUTIES)
        body += f"<h2>{part}</h2><ol>{clauses}{_MORE.get(part, '')}</ol>{_PLANS if part == 'Payment' else ''}"
    for old, new in replacements:
        assert old in body, old
        body = body.replace(old, new)
    return html(body, title=title)
