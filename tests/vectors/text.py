"""Text: what JSON writers escape, and what string libraries trim, fold or normalise."""

from collections.abc import Iterator

from tests.vectors.builder import EXERCISE, KEY, SET, Json, accepted, refused
from tests.vectors.writer import RawJson

_KEPT = {
    "copyright-sign": "\u00a9",
    "hangul": "\uc2a4\ucffc\ud2b8",
    "emoji": "\U0001f4aa",
    "joined-emoji": "\U0001f3cb\ufe0f\u200d\u2640\ufe0f",
    "quote-and-backslash": '"a" \\ \\n \\u0041',
    "slash": "3/5 </b>",
    "html": "<a> & 'b' = +`",
    "short-escapes": "a\b\t\n\f\rb",
    "other-controls": "".join(
        chr(code) for code in range(1, 0x20) if chr(code) not in "\b\t\n\f\r"
    ),
    "delete-control": "a\x7fb",
    "c1-controls": "a\x80\x85\x9fb",
    "line-and-paragraph-separators": "a\u2028b\u2029c",
    "crlf": "a\r\nb\rc\nd",
    "outer-spaces": "  a  b  ",
    "final-newline": "a\n",
    "only-a-space": " ",
    "unicode-spaces": "\u00a0a\u200b\u00ad\u3000",
    "leading-bom": "\ufeffa",
    "composed": "\u00e9\ud55c",
    "decomposed": "e\u0301\u1112\u1161\u11ab",
    "compatibility-forms": "\ufb01\u338f\uff21\u212b",
    "letter-case": "Ii\u0130\u0131\u00df\u03a3",
    "right-to-left": "\u202e\u05d0\u05d1",
    "replacement-character": "\ufffd",
    "edges-of-unicode": "\ud7ff\ue000\ufffe\uffff\U00010000\U0010ffff",
    "format-marks": "100% %s $& ${a} {0}",
    "looks-like-json": '{"b": 10.0, "a": null}',
    "looks-like-a-number": "10.0",
    "looks-like-null": "null",
    "looks-like-an-instant": "2026-03-01T18:30:00+09:00",
}
_FIELDS = {
    "title": "session.title",
    "exerciseId": f"{EXERCISE}.exerciseId",
    "exercise-note": f"{EXERCISE}.note",
    "set-note": f"{SET}.note",
}
_NOTE = "session.note"


def text() -> Iterator[Json]:
    for name, kept in _KEPT.items():
        yield accepted(name, "create", {_NOTE: kept})
    escaped = RawJson('"\\u0041\\u00A9\\ud83d\\uDCAA\\/\\u000a\\u001F"')
    yield accepted("escapes-in", "create", {_NOTE: escaped}, {_NOTE: "A\u00a9\U0001f4aa/\n\x1f"})
    awkward = " Ae\u0301\u00e9/<\r\n\U0001f4aa "
    for field, path in (_FIELDS | {"sourceRef": "sourceRef"}).items():
        yield accepted(f"{field}-is-kept", "create", {path: awkward})
        yield accepted(f"{field}-only-a-space", "create", {path: " "})
    yield accepted("plan-title-is-kept", "plan_edit", {"plan.title": awkward})
    for field, path in (_FIELDS | {"note": _NOTE}).items():
        yield refused(f"{field}-nul", "create", {path: "a\0b"})
    yield refused("plan-note-nul", "plan_edit", {"plan.note": "\0"})


def surrogates() -> Iterator[Json]:
    for name, broken in {"high": "a\ud83d", "low": "\udcaaa", "swapped": "\udcaa\ud83d"}.items():
        yield refused(name, "create", {_NOTE: broken})
    for field, path in _FIELDS.items():
        yield refused(field, "create", {path: "\ud83d"})
    yield refused("plan-title", "plan_edit", {"plan.title": "\ud83d"})
    yield refused("sourceRef", "delete", {"sourceRef": "\ud83d"}, "source_ref_invalid")
    yield refused("operationId", "create", {"operationId": f"\ud83d:{KEY}"}, "id_not_uuid")
