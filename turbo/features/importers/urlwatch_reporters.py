"""The reporters of urlwatch and webchanges, as addresses for Apprise."""

from urllib.parse import quote, urlencode

from turbo.features.importers.jobs import Foreign, Recipient, mapping_of, text_of, texts_of

# Each ${word} is a secret option of the reporter, and each {word} an open one.
_ADDRESSES = {
    "telegram": "tgram://${bot_token}/{chat_id}",
    "slack": "${webhook_url}",
    "discord": "${webhook_url}",
    "pushover": "pover://${user}@${app}",
    "pushbullet": "pbul://${api_key}",
    "prowl": "prowl://${api_key}",
    "ifttt": "ifttt://${key}/{event}",
}


def read(report: Foreign) -> tuple[list[Recipient], list[str]]:
    """Return the recipients for the enabled reporters, and the names of those that have none."""
    recipients, left = [], []
    for name, written in report.items():
        options = mapping_of(written)
        if not options.get("enabled") or name == "stdout":
            continue
        if address := _mail_address(options) if name == "email" else _address(name, options):
            recipients.append(Recipient(address, f"the reporter {name}"))
        else:
            left.append(f"the reporter {name}")
    return recipients, left


def _address(name: str, options: Foreign) -> str:
    address = _ADDRESSES.get(name, "")
    for key in ("chat_id", "event"):
        address = address.replace(f"{{{key}}}", "/".join(quote(text, "@") for text in texts_of(options.get(key))))
    return address


def _mail_address(options: Foreign) -> str:
    if options.get("method", "smtp") != "smtp":
        return ""
    smtp, sender = mapping_of(options.get("smtp")), text_of(options.get("from"))
    host, port = text_of(smtp.get("host")) or "localhost", text_of(smtp.get("port")) or "25"
    has_login = smtp.get("auth", smtp.get("keyring", True))
    login = quote(text_of(smtp.get("user")) or sender, "") + ":${password}@" if has_login else ""
    query = urlencode(
        {"smtp": host, "from": sender, "to": ",".join(texts_of(options.get("to")))}, safe="@", quote_via=quote
    )
    return f"{'mailtos' if smtp.get('starttls', True) else 'mailto'}://{login}{quote(host)}:{quote(port)}?{query}"
