"""Finds the new message in a mail: its visible text, without the thread that it quotes.

The rules ask for clear signs of a mail, so that plain text with <, > or code in it stays as it is.
"""

import re
from html.parser import HTMLParser

BLOCKS = {"p", "div", "br", "tr", "li", "table", "hr", "pre", "blockquote", "h1", "h2", "h3", "h4"}
INVISIBLE = {"head", "style", "script", "title", "template"}
_TAG = "|".join([*sorted(BLOCKS), "span|font|ul|ol|center|img|style|meta|link|head|body"])
_DOCUMENT = re.compile(r"\s*<(?:!doctype html[^<>]*>\s*<|html[^<>]*>\s*<)", re.IGNORECASE)
_OPENS = re.compile(
    rf"\s*<(?:!--|\?xml|(?:html|{_TAG})[\s>/])|[^<]*[\w.,!?]<div[\s>]", re.IGNORECASE
)
_CLOSES = re.compile(r"<(?:/\w+|br\s*/?|img[^<>]*)>\s*\Z", re.IGNORECASE)
_BREAK = re.compile(r"[\w.,!?:;>]<br\s*/?>", re.IGNORECASE)
_ENDLESS_NUMBER = re.compile(r"&#\w{20}")  # Python refuses to convert thousands of digits
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)

# These are the words of the common mail programs in English, German, French, Spanish, Italian,
# Dutch and Portuguese.
_WROTE = re.compile(r"\b(?:wrote|écrit|escribió|scritto|escreveu|(?:schrieb|schreef) .{,99}) ?:\Z")
_STARTS_WITH_A_DATE = re.compile(r"(?:On|Am|Le|El|Il|Op|Em) ")
_ORIGINAL = re.compile(r"-{2,} ?(?:original|ursprüngliche|message d'origine|mensaje original)")
_FORWARDED = re.compile(r"forwarded|weitergeleitet|transféré|reenviado|inoltrato|doorgestuurd")
_FROM = re.compile(r"\W{0,2}(?:from|von|de|da|van) ?:")
_SENT = re.compile(
    r"\W{0,2}(?:sent|date|gesendet|datum|envoyé|enviado(?: el)?|inviato|verzonden) ?:"
)
_TO = re.compile(r"\W{0,2}(?:to|an|à|para|a|aan) ?:")
_MAIL_FIELD = re.compile(
    r"(?:subject|to|cc|date|received|reply-to|return-path|x-[\w-]+|[\w-]+-id): "
)
_FORWARDS = re.compile(r"\W{0,2}\w+ ?:\W* (?:fwd?|wg|tr|rv):")
_REPLY_ABOVE = re.compile(r"##-.*-##")  # as Zendesk marks it
HEADER_LINES = 6  # From, Sent, To, Cc and Subject, one of which may be wrapped


def may_hold_mail(text: str) -> bool:
    return "<" in text or "\n" in text


def new_message(text: str) -> str:
    if "<" in text and _is_html(text):
        text = _visible(text) or ("" if _DOCUMENT.match(text) else text)
    return _without_thread(text) if "\n" in text else text


def _is_html(text: str) -> bool:
    """Whether markup frames the text or breaks its lines. Text about markup does neither."""
    if _DOCUMENT.match(text) or (_OPENS.match(text) and _CLOSES.search(text[-2000:])):
        return True
    return "\n" not in text.strip() and len(_BREAK.findall(text)) > 1


def _visible(html: str) -> str:
    # The parser is not closed, because it takes quadratic time over tags that never end.
    page = _Page({tag for tag in INVISIBLE if tag != "title" or "</title" in html.lower()})
    page.feed(_ENDLESS_NUMBER.sub("", html).replace("<![", "<!-[") + "<br>")
    lines = ("> " * depth + " ".join("".join(parts).split()) for depth, parts in page.lines)
    return "\n".join(line for line in lines if line.strip("> "))


class _Page(HTMLParser):
    """Collects the visible lines, each with the number of quotations that it lies in."""

    def __init__(self, invisible: set[str]) -> None:
        super().__init__()
        self._invisible = invisible
        self.lines: list[tuple[int, list[str]]] = [(0, [])]
        self._quotes, self._hidden_by, self._nested = 0, "", 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        is_void = tag in ("br", "hr", "img", "input", "meta", "link")
        if tag == "body":  # which ends a head that was left open
            self._hidden_by = ""
        elif self._hidden_by:
            self._nested += tag == self._hidden_by
        elif tag in self._invisible or (
            not is_void and _HIDDEN.search(dict(attrs).get("style") or "")
        ):
            self._hidden_by, self._nested = tag, 0
        else:
            self._pass(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        if not self._hidden_by:
            self._pass(tag, -1)
        elif tag == self._hidden_by:
            self._hidden_by, self._nested = tag if self._nested else "", self._nested - 1

    def handle_data(self, data: str) -> None:
        if not self._hidden_by:
            self.lines[-1][1].append(data)

    def _pass(self, tag: str, step: int) -> None:
        if tag == "blockquote":
            self._quotes = max(self._quotes + step, 0)
        if tag in BLOCKS:
            self.lines.append((min(self._quotes, 1), []))
        elif tag in ("td", "th"):
            self.handle_data(" ")


def _without_thread(text: str) -> str:
    """Drop the earlier mail. A text that has nothing else is left whole, and so is a forward."""
    lines = [line.strip() for line in text.split("\n")]
    filled = [line for line in lines if line]
    for place, line in enumerate(filled):
        before, after = filled[max(place - 1, 0) : place], filled[place + 1 : place + HEADER_LINES]
        if _FORWARDED.search(line.lower()) and line.endswith(("-", ":")):
            break
        if _starts_a_header(line, before, after):
            if any(_FORWARDS.match(each.lower()) for each in after):
                break
            return "\n".join(filled[:place]).rstrip("_-\n") or text
        if line.endswith(":") and (start := _attribution(line, before, after)) is not None:
            # Below a marked quotation, the writer may go on. Nothing ends an unmarked one.
            rest = filled[place + 1 :] if after[0].startswith(">") else []
            own = [*filled[: place - start], *(each for each in rest if not each.startswith(">"))]
            return "\n".join(own) or text
    return text


def _starts_a_header(line: str, before: list[str], after: list[str]) -> bool:
    line = line.lower()
    if (_ORIGINAL.match(line) and line.endswith("--")) or (before and _REPLY_ABOVE.fullmatch(line)):
        return True
    if not _FROM.match(line) or not before or _MAIL_FIELD.match(before[0].lower()):
        return False
    return all(any(field.match(each.lower()) for each in after) for field in (_SENT, _TO))


def _attribution(line: str, before: list[str], after: list[str]) -> int | None:
    """Return how many lines earlier "On Monday, Ann wrote:" starts, or None if this is none."""
    line = line.removeprefix("> ")  # Apple Mail quotes this line too
    is_wrapped = before and _STARTS_WITH_A_DATE.match(before[0]) and not before[0].endswith(".")
    start = int(bool(is_wrapped and not _STARTS_WITH_A_DATE.match(line)))
    whole = " ".join([*before[:start], line])
    is_dated, wrote = _STARTS_WITH_A_DATE.match(whole), _WROTE.search(whole)
    if after and after[0].startswith(">") and not after[0].startswith(">>> "):
        has_address = "@" in whole and (wrote or whole.endswith(">:"))
        return start if has_address or (is_dated and wrote) else None
    is_exact = "@" in whole or (re.search(r"\d:\d\d", whole) and re.search(r"\d{4}|/\d", whole))
    return start if after and is_dated and wrote and is_exact else None
