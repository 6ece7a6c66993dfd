"""Finds where an answer first differs from the right one. Error messages are not compared."""

import hashlib
import json
import re
from collections.abc import Callable

from barbelic._save.codec import Json, canonical_bytes
from barbelic_contracts import describe

_HASHED = ("kind", "userId", "sourceRef", "payload")
_ERROR_FIELDS = ("kind", "code", "path", "missing")
_CONTEXT_BYTES = 24


def compare(wanted: Json, answer: Json) -> list[str]:
    """Returns lines that explain the difference, or none if the answer is right."""
    if not wanted["ok"] or not answer["ok"]:
        if outcome(wanted) == outcome(answer):
            return []
        return [f"expected {outcome(wanted)}", f"got      {outcome(answer)}"]
    right, value = wanted["value"], answer.get("value")
    if not isinstance(value, dict):
        return [f"value: expected an object, got {describe(value)}"]
    for name in (*_HASHED, "requestHash", "clientMutationId", "attempt", "baseUpdatedAt"):
        if difference := _difference(right.get(name), value.get(name), name):
            return _wrong_hash(right, answer, difference) if name == "requestHash" else [difference]
    return []


def outcome(answer: Json) -> str:
    """Describes an answer as accepted, or by the fields of its error that are compared."""
    if answer["ok"]:
        return "a prepared request"
    error = answer.get("error")
    fields = error if isinstance(error, dict) else {}
    known = {name: fields[name] for name in _ERROR_FIELDS if fields.get(name) is not None}
    return f"the error {json.dumps(known)[:400]}"


def _difference(wanted: object, got: object, path: str) -> str | None:
    if isinstance(wanted, dict) and isinstance(got, dict):
        for name in sorted(wanted.keys() | got.keys()):
            if name not in got:
                return f"{path}.{name}: expected {_shown(wanted[name])}, got no such field"
            if name not in wanted:
                return f"{path}.{name[:60]}: expected no such field, got {_shown(got[name])}"
            if found := _difference(wanted[name], got[name], f"{path}.{name}"):
                return found
        return None
    if isinstance(wanted, list) and isinstance(got, list):
        if len(wanted) != len(got):
            return f"{path}: expected a list of {len(wanted)}, got one of {len(got)}"
        pairs = enumerate(zip(wanted, got, strict=True))
        return next(filter(None, (_difference(*pair, f"{path}[{n}]") for n, pair in pairs)), None)
    if wanted == got and isinstance(wanted, bool) == isinstance(got, bool):
        return None
    if isinstance(wanted, str) and isinstance(got, str):
        at = _first_difference(wanted, got)
        if at > 40:
            return f"{path}, from character {at}: {_both(wanted[at:], got[at:])}"
    return f"{path}: {_both(wanted, got)}"


def _both(wanted: object, got: object) -> str:
    return f"expected {_shown(wanted)}, got {_shown(got)}"


def _shown(value: object) -> str:
    """Formats a value. Text is escaped, since two spellings of one letter look alike."""
    if isinstance(value, str):
        return json.dumps(value[:64]) + ("..." if len(value) > 64 else "")
    return "null" if value is None else describe(value)


def _first_difference(wanted: str | bytes, got: str | bytes) -> int:
    pairs = enumerate(zip(wanted, got, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(wanted), len(got)))


def _escaping(characters: str) -> Callable[[str], str]:
    return lambda text: re.sub(f"[{characters}]", lambda found: f"\\u{ord(found[0]):04x}", text)


def _with_point_zero(text: str) -> str:
    return re.sub(r'("(?:weight|rpe|distanceMeters)":\d+)(?=[,}])', r"\1.0", text)


# How common JSON writers differ from RFC 8785. One is named only if it gives the port's hash.
_COMMON_SPELLINGS: dict[str, Callable[[str], str]] = {
    "escapes characters that are not ASCII": lambda text: json.dumps(
        json.loads(text), separators=(",", ":")
    ),
    "writes spaces": lambda text: json.dumps(json.loads(text), ensure_ascii=False),
    "escapes /": lambda text: text.replace("/", "\\/"),
    "escapes characters for HTML": _escaping("<>&\u2028\u2029"),
    "escapes characters for HTML, as Gson does": _escaping("<>&='\u2028\u2029"),
    "escapes U+2028 and U+2029": _escaping("\u2028\u2029"),
    "writes a whole number with .0": _with_point_zero,
    "hashes a final newline": lambda text: f"{text}\n",
}


def _wrong_hash(right: Json, answer: Json, difference: str) -> list[str]:
    lead = "the payload is right and the hash is wrong"
    canonical = canonical_bytes(*(right[name] for name in _HASHED))
    if isinstance(text := answer.get("canonical"), str):
        theirs = text.encode(errors="backslashreplace")
        if theirs == canonical:
            return [f"{lead}: the text is right too, so check its encoding and SHA-256", difference]
        return [lead, _byte_difference(canonical, theirs)]
    for spelling, rewrite in _COMMON_SPELLINGS.items():
        theirs = rewrite(canonical.decode()).encode()
        if hashlib.sha256(theirs).hexdigest() == answer["value"].get("requestHash"):
            return [f"{lead}: the port {spelling}", _byte_difference(canonical, theirs)]
    hint = 'to see the first wrong byte, answer with "canonical": the text that you hashed'
    return [lead, difference, hint]


def _byte_difference(wanted: bytes, got: bytes) -> str:
    at = _first_difference(wanted, got)
    window = slice(max(0, at - _CONTEXT_BYTES), at + _CONTEXT_BYTES)
    right, wrong = (each[window].decode(errors="ignore") for each in (wanted, got))
    return f"byte {at}: expected ...{right}..., got ...{wrong}..."
