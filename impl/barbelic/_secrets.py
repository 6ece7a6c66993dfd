"""Hides passwords, tokens and keys. All text from outside passes here before it is shown or kept.

A secret is found in two ways: by its place, as in a DSN, and by its value, where that is known.
"""

import base64
import html
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from urllib.parse import quote, unquote

_HIDDEN = "[hidden]"
_PIECE = 10  # so many letters and digits in a row give a secret away
# A path made from a URL has one slash, and a URL that was cut short may have lost its @.
_IN_URL = re.compile(
    r"(?i)(?P<place>(?<![a-z0-9+])[a-z][a-z0-9+]{1,30}:[/\\]{1,2}[^\s:/@\\]{0,200}:)"
    r"(?P<secret>\S{1,2000}(?=@)|(?!\d*(?:[/,?\s'\"]|$))(?=[^\s'\"]*['\"]\.\.\.)[^\s'\"]+)"
)
_NAMES = "password|passwd|pwd|api[-_]?key|token|secret"
_AFTER_NAME = re.compile(
    rf"(?i)(?P<place>(?:{_NAMES})\s{{0,9}}=\s{{0,9}}"
    r"|\bbearer(?:\s|%20)(?=\S{16}))"
    r"(?P<secret>'(?:[^'\\]|\\.)*'|(?:[^\s&,\\]|\\.|[&,](?=[^\s=]*(?:\s|$))(?!\s|$))+)"
)
_JWT = re.compile(r"(?P<place>)(?P<secret>eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)")
_WORD = re.compile(r"[^\s,=:\"'()<>\[\]{}]+")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\x([0-9a-fA-F]{2})")


def hide(text: str, *known: str | None) -> str:
    """The text without what looks like a secret, and without any spelling of the known ones."""
    for secret in filter(None, known):
        spellings = "|".join(map(re.escape, {secret, quote(secret, safe="")}))
        text = re.sub(
            rf"(?:(?<![A-Za-z0-9])|(?<=%..))(?:{spellings})(?![A-Za-z0-9])", _HIDDEN, text
        )
        text = _without_pieces(text, secret)
    for pattern in (_AFTER_NAME, _JWT, _IN_URL):
        text = pattern.sub(_hidden, text)
    return text


def secrets_in(arguments: Sequence[str]) -> Iterator[str]:
    """Finds the secrets in a command's arguments, where a password may hold spaces too."""
    for previous, word in pairwise(["", *arguments]):
        if re.fullmatch(f"(?i)--?[a-z-]*(?:{_NAMES})", previous):
            yield word
        if found := re.search(r"(?s)(?:://|^)[^\s:/@]*:(?!//)(.+)@", word):
            yield found[1]
        for pattern in (_AFTER_NAME, _JWT):
            yield from (found["secret"].strip("'") for found in pattern.finditer(word))


def _hidden(found: re.Match[str]) -> str:
    is_harmless = found["secret"].startswith(_HIDDEN) or found["secret"] == "password"  # an example
    return found[0] if is_harmless else found["place"] + _HIDDEN


def _without_pieces(text: str, secret: str) -> str:
    """Hides each word that holds a piece of the secret, however it is escaped or cut."""
    pieces = _pieces_of_spellings(secret)

    def hidden(word: re.Match[str]) -> str:
        return word[0] if pieces.isdisjoint(_pieces(word[0])) else _HIDDEN

    return _WORD.sub(hidden, text) if pieces else text


@lru_cache(maxsize=4)
def _pieces_of_spellings(secret: str) -> frozenset[str]:
    raw = secret.encode(errors="replace")
    # Base64 spells a text in three ways, by how many bytes come before it.
    encoded = [base64.b64encode(raw[skip:]).decode() for skip in range(3)]
    return frozenset(piece for each in (secret, raw.hex(), *encoded) for piece in _pieces(each))


def _pieces(word: str) -> Iterator[str]:
    word = _ESCAPE.sub(lambda found: chr(int(found[1] or found[2], 16)), word)
    plain = re.sub("[^a-z0-9]", "", html.unescape(unquote(unquote(word))).lower())
    return (plain[start : start + _PIECE] for start in range(len(plain) - _PIECE + 1))
