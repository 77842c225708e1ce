"""E-mail messages."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import cast

from ...errors import RclusError
from ..record import Record
from ..streams import SURROGATE
from .encoding import decode_text

_QUOTED_LINE = re.compile(r"^(?:[^>\n].*:\n+(?=>))?>.*\n?", re.MULTILINE)
"""Includes the attribution line before a quotation."""
_QUOTE_MARKERS = re.compile(r"^>[> ]*", re.MULTILINE)
_EMBEDDED_HEADERS = re.compile(r"^(?:[-_]{2}.*\n+)?From: .*\n(?:Sent|Date|To|Subject): ", re.MULTILINE)
"""The start of a forwarded message, or of an earlier one that is included without quote markers."""
_INVERTED_NAME = re.compile(r"([\w'-]+), ([\w-]+)")


def convert_document(content: bytes) -> Iterator[Record]:
    """Yield the message, the earlier messages that it quotes, and its attachments.

    Quoted text is a separate record with no "author" or "date", because its "I" and "today" are not the sender's.
    """
    message = message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy.default)
    if not any(header in message for header in ("From", "To", "Date", "Subject", "Content-Type")):
        raise RclusError("is corrupt, or is not an e-mail: it has no headers. Save or copy it again.")
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise RclusError("is encrypted. Save a decrypted copy.")
    text = _read_body(message)
    split_index = match.start() if (match := _EMBEDDED_HEADERS.search(text)) else len(text)
    text, earlier_text = text[:split_index], text[split_index:]
    quoted_text = "".join(match[0] for match in _QUOTED_LINE.finditer(text)) + "\n" + earlier_text
    fields = _read_headers(message)
    heading = f"# {fields['subject']}\n\n" if "subject" in fields else ""
    if own_text := (heading + _QUOTED_LINE.sub("", text).strip()).strip():
        yield {"text": own_text, **fields}
    if quoted_text := _QUOTE_MARKERS.sub("", quoted_text).strip():
        yield {"id": "#quoted", "text": quoted_text}
    yield from _read_attachments(message)


def _read_body(part: EmailMessage) -> str:
    """Return all inline text, which an image or a list's footer may split into several parts."""
    subtype = part.get_content_subtype()
    if part.is_attachment() or (part.get_filename() and subtype != "plain"):
        return ""
    if part.get_content_maintype() == "multipart":
        children = cast("list[EmailMessage]", list(part.iter_parts()))
        if subtype != "alternative":
            return "\n\n".join(filter(None, map(_read_body, children)))
        children.sort(key=lambda child: child.get_body(("plain",)) is None)
        return next(filter(None, map(_read_body, children)), "")
    if part.get_content_type() not in ("text/plain", "text/html"):
        return ""
    text = decode_text(cast("bytes", part.get_payload(decode=True)), part.get_content_charset())
    if subtype == "html":
        from .html_text import parse_html, render_text

        text = render_text(body) if (body := parse_html(text).body) else ""
    return "\n".join(text.splitlines()) if text.strip() else ""


def _read_headers(message: EmailMessage) -> dict[str, str]:
    """The date is the day in the sender's time zone, which the message's relative dates refer to."""
    sent = getattr(message["Date"], "datetime", None)
    fields = {
        "author": _get_author(message),
        "date": sent.date().isoformat() if sent else "",
        "subject": " ".join(str(message["Subject"] or "").split()),
    }
    return {key: _decode_header(value) for key, value in fields.items() if value}


def _get_author(message: EmailMessage) -> str:
    """Return the sender's name, or else address. "Lee, Ada" is inverted if the address confirms a person."""
    for sender in getattr(message["From"], "addresses", ()):
        match = _INVERTED_NAME.fullmatch(sender.display_name)
        if match and match[1].casefold() in sender.username.casefold():
            return f"{match[2]} {match[1]}"
        return sender.display_name or sender.addr_spec
    return ""


def _decode_header(value: str) -> str:
    """The parser leaves the bytes of an unencoded header as surrogates."""
    return decode_text(value.encode(errors="surrogateescape"), None) if SURROGATE.search(value) else value


def _read_attachments(message: EmailMessage) -> Iterator[Record]:
    filename = _decode_header(message.get_filename(""))
    if message.get_content_type() == "message/rfc822":
        name = filename.removesuffix(".eml") or "message"
        yield {"attachment": f"{name}.eml", "content": message.get_content().as_bytes()}
    elif message.is_multipart():
        # Not `iter_attachments`, which omits the files inside an alternative part.
        for part in message.iter_parts():
            yield from _read_attachments(cast("EmailMessage", part))
    elif filename:
        yield {"attachment": filename, "content": message.get_payload(decode=True)}
