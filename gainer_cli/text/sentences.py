"""Splitting a text into sentences by its punctuation, which needs no model."""

import regex

_ABBREVIATION = r"\b(?:\p{Lu}|Mrs?|Ms|Dr|Prof|St|Jr|Sr|Gen|Gov|Sen|Rep|vs|e\.g|i\.e|[ap]\.m)\."
_CLOSERS = r"[\"'”’)\]」』]{0,3}"
_BOUNDARY = regex.compile(
    rf"(?<=[.!?।؟]{_CLOSERS})(?<!{_ABBREVIATION})\s"
    rf"|(?<=[。！？]{_CLOSERS})(?![。！？”’」』])"
    r"|\n[ \t\r]*+\n"
)


def split_sentences(text: str) -> list[str]:
    """A blank line ends a sentence. A single line break does not, as e-mails are wrapped."""
    return [sentence for part in _BOUNDARY.split(text) if (sentence := part.strip())]
