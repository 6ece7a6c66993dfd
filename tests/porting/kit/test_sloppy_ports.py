"""Each port here is the reference with one habit of JavaScript, Kotlin, Swift or Go."""

import hashlib
import json
import re
import struct
import unicodedata
import uuid
from datetime import datetime, timedelta
from decimal import Decimal

import pytest

from barbelic import Deps, StandardIdentity, prepare_command
from barbelic._porting.conform.cases import load_vectors
from barbelic._porting.conform.compare import compare
from barbelic._save.codec import content
from barbelic._save.codec.wire import result_json
from barbelic._save.prepare import seal
from barbelic_contracts import _parsers

CASES = sorted(
    (case for case in load_vectors() if case.line.lstrip().endswith("}")),
    key=lambda case: len(case.line) > 5_000,
)
TEXTS = ("title", "note", "exerciseId", "sourceRef")
AMOUNTS = ("weight", "rpe", "distanceMeters")
WHOLES = ("reps", "durationSeconds", "supersetGroup")
INSTANTS = ("startedAt", "endedAt", "expectedUpdatedAt")
UUIDS = ("userId", "sessionId", "plannedSessionId", "existingExerciseId", "existingSetId")
DROP = object()


def first_failure(prepare):
    answers = ((case, result_json(prepare(json.loads(case.line)))) for case in CASES)
    return next((case.name for case, answer in answers if compare(case.answer, answer)), None)


def compact(text, **options):
    return json.dumps(json.loads(text), separators=(",", ":"), **options)


def escaping(characters):
    return lambda text: re.sub(f"[{characters}]", lambda m: f"\\u{ord(m[0]):04x}", text)


def respelling(names, spell):
    pattern = f'("(?:{"|".join(names)})":)([0-9.]+)'
    return lambda text: re.sub(pattern, lambda m: m[1] + spell(m[2]), text)


def float32(number):
    return struct.unpack("f", struct.pack("f", min(number, 1e38)))[0]


def with_exponent(text, least):
    return f"{Decimal(text).normalize():e}" if float(text) >= least else text


WRITERS = {
    "escapes non-ASCII": compact,
    "escapes only emoji": lambda t: re.sub("[^\0-\uffff]", lambda m: json.dumps(m[0])[1:-1], t),
    "escapes / (Swift)": lambda text: text.replace("/", "\\/"),
    "escapes </ (org.json)": lambda text: text.replace("</", "<\\/"),
    "escapes HTML (Go)": escaping("<>&"),
    "escapes = and ' (Gson)": escaping("='"),
    "escapes U+2028 (Go, Moshi)": escaping("\u2028\u2029"),
    "escapes DEL": escaping("\x7f"),
    "escapes C1 controls": escaping("\x80-\x9f"),
    "escapes U+FFFD": escaping("\ufffd"),
    "upper-case hex (Jackson)": lambda t: re.sub(r"(?<=\\u00)1[a-f]", lambda m: m[0].upper(), t),
    "long escape for backspace (Go)": lambda text: text.replace("\\b", "\\u0008"),
    "ends with a newline (Go's Encoder)": lambda text: text + "\n",
    "sorts sets by content": lambda t: json.dumps(
        json.loads(
            t,
            object_hook=lambda o: (
                o | {k: sorted(o[k], key=str, reverse=True) for k in o if k == "sets"}
            ),
        ),
        separators=(",", ":"),
        ensure_ascii=False,
    ),
    "writes 10.0 (Kotlin)": respelling(AMOUNTS, lambda text: repr(float(text))),
    "writes 17 digits (Swift)": respelling(AMOUNTS, lambda text: f"{float(text):.17g}"),
    "writes 15 digits": respelling(AMOUNTS, lambda text: f"{float(text):.15g}"),
    "writes 16 digits": respelling(AMOUNTS, lambda text: f"{float(text):.16g}"),
    "writes 1e+6 (Go's %g)": respelling(AMOUNTS, lambda text: with_exponent(text, 1e6)),
    "writes a revision as 1e+15": respelling(
        ["expectedRevision"], lambda t: with_exponent(t, 1e15)
    ),
    "leaves out a null": lambda text: text.replace('"plannedSessionId":null,', ""),
    "leaves out the default type": lambda text: text.replace('{"type":"normal"}', "{}"),
    "leaves out .000": lambda text: text.replace(".000Z", "Z"),
    "trims a fraction's zeros (Go)": lambda text: text.replace(".500Z", ".5Z"),
    "does not pad the year": lambda text: text.replace('At":"00', 'At":"'),
    "has a 12-hour clock": lambda text: text.replace("T21:", "T09:"),
}


def hashing(rewrite):
    class Sloppy(StandardIdentity):
        def request_hash_of(self, canonical):
            return hashlib.sha256(rewrite(canonical.decode()).encode()).hexdigest()

    return Deps(identity=Sloppy())


@pytest.mark.parametrize("habit", WRITERS)
def test_a_port_that_hashes_other_bytes_is_caught(habit):
    assert first_failure(lambda command: prepare_command(command, hashing(WRITERS[habit])))


def lenient(parse):
    def read(value):
        try:
            return parse(value)
        except (ValueError, OverflowError):
            return value

    return read


def rounded(text):
    if not re.search(r"\.\d{4}", text):
        return text
    return (datetime.fromisoformat(text) + timedelta(microseconds=500)).isoformat()


def rolled_over(text):
    year, month, day = map(int, re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)|", text).groups("1"))
    return (datetime(year, month, 1) + timedelta(days=day - 1)).date().isoformat()


def julian_leap_day(text):
    return "1500-03-01" if text.endswith("00-02-29") and text < "1582" else text


def as_utc(text):
    return f"{text}Z" if re.fullmatch(r".{10}T[\d:]{8}", text) else text


NUMBER = (int, float)
READERS = {
    "trims text": (TEXTS, str, str.strip),
    "trims a final newline": (TEXTS, str, lambda text: text.rstrip("\n")),
    "takes blank for empty": (TEXTS, str, lambda text: text if text.strip() else ""),
    "composes": (TEXTS, str, lambda text: unicodedata.normalize("NFC", text)),
    "decomposes": (TEXTS, str, lambda text: unicodedata.normalize("NFD", text)),
    "turns CRLF into LF": (TEXTS, str, lambda text: text.replace("\r\n", "\n")),
    "drops a BOM": (TEXTS, str, lambda text: text.removeprefix("\ufeff")),
    "stops at U+0000": (TEXTS, str, lambda text: text.split("\0")[0]),
    "replaces a lone surrogate": (TEXTS, str, lambda text: text.encode(errors="replace").decode()),
    "lower-cases sourceRef": (["sourceRef"], str, str.lower),
    "lower-cases operationId whole": (["operationId"], str, str.lower),
    "lower-cases exerciseId": (["exerciseId"], str, str.lower),
    "ignores the case of words": (["type", "weightUnit"], str, str.lower),
    "ignores the case of writeSource": (["writeSource"], str, str.lower),
    "promotes a display copy": (["writeSource"], str, lambda t: t.replace("display", "detail")),
    "takes a number for text": (TEXTS, NUMBER, str),
    "uses 32-bit floats": (AMOUNTS, NUMBER, float32),
    "rounds to 3 decimals": (AMOUNTS, NUMBER, lambda number: round(number, 3)),
    "rounds to 10 decimals": (AMOUNTS, NUMBER, lambda number: round(number, 10)),
    "drops zero (omitempty, ||)": (AMOUNTS + WHOLES, NUMBER, lambda number: number or DROP),
    "reads null as zero (Go)": (AMOUNTS + WHOLES, type(None), lambda _: 0),
    "refuses null": (TEXTS + INSTANTS, type(None), lambda _: []),
    "takes true for 1 (NSNumber)": (AMOUNTS + WHOLES, bool, int),
    "takes true for revision 1": (["expectedRevision"], bool, int),
    "takes quoted numbers (Gson)": (AMOUNTS + WHOLES, str, lenient(float)),
    "cuts fractions off": (WHOLES, float, int),
    "refuses 8.0 as a count": (WHOLES, float, str),
    "refuses 3.0 as a revision": (["expectedRevision"], float, str),
    "wraps counts at 32 bits": (WHOLES, int, lambda n: (n + 2**31) % 2**32 - 2**31),
    "wraps revisions at 32 bits": (
        ["expectedRevision"],
        int,
        lambda n: (n + 2**31) % 2**32 - 2**31,
    ),
    "wraps revisions at 64 bits": (["expectedRevision"], int, lambda number: number % 2**64),
    "uses a lenient UUID parser": (UUIDS, str, lenient(lambda text: str(uuid.UUID(text)))),
    "ends a UUID with $": (UUIDS, str, lambda text: text.removesuffix("\n")),
    "wants a version 4 UUID": (UUIDS, str, lambda text: text if text[14:15] in "4" else "no"),
    "takes an empty id for absent": (["operationId", "plannedSessionId"], str, lambda t: t or DROP),
    "rounds instants": (INSTANTS, str, lenient(rounded)),
    "cuts towards 1970": (INSTANTS, str, lenient(lambda t: rounded(t) if t < "1970" else t)),
    "assumes UTC": (INSTANTS, str, as_utc),
    "takes any ISO 8601": (INSTANTS, str, lenient(lambda t: datetime.fromisoformat(t).isoformat())),
    "ignores the offset": (INSTANTS, str, lambda text: re.sub(r"[+-]\d\d:\d\d$", "Z", text)),
    "adds a west offset's minutes": (INSTANTS, str, lambda text: text.replace("-00:", "+00:")),
    "stops at 18 hours (Java)": (INSTANTS, str, lambda text: text.replace("+23:", "+99:")),
    "wants an upper-case T": (INSTANTS, str, lambda text: text.replace("t", "?")),
    "lets a leap second in": (INSTANTS, str, lambda text: text.replace(":60Z", ":59Z")),
    "maps year 99 to 1999 (Date.UTC)": (INSTANTS, str, lambda text: re.sub("^0099", "1999", text)),
    "rolls 29 February over": (["date"], str, lenient(rolled_over)),
    "is Julian before 1582 (Swift)": (["date"], str, julian_leap_day),
    "ignores unknown fields": (["wieght", "extra"], object, lambda _: DROP),
    "ignores unknown nulls": (["wieght", "extra"], type(None), lambda _: DROP),
    "loses __proto__": (["__proto__"], dict, lambda _: DROP),
    "takes an empty catalog for none": (["catalog"], dict, lambda catalog: catalog or DROP),
    "inherits from Object": (["catalog"], dict, lambda c: {"constructor": ["weight", "reps"]} | c),
    "draws the last UUID": (["randomUuids"], list, lambda uuids: uuids[::-1]),
}


def changed(value, names, types, change):
    if isinstance(value, list):
        return [changed(item, names, types, change) for item in value]
    if not isinstance(value, dict):
        return value

    def read(name, field):
        is_bool_as_number = isinstance(field, bool) and types not in (bool, object)
        if name in names and isinstance(field, types) and not is_bool_as_number:
            return change(field)
        return changed(field, names, types, change)

    return {name: new for name, field in value.items() if (new := read(name, field)) is not DROP}


@pytest.mark.parametrize("habit", READERS)
def test_a_port_that_misreads_its_input_is_caught(habit):
    assert first_failure(lambda command: prepare_command(changed(command, *READERS[habit])))


def counting(measure):
    return lambda value: measure(value) if isinstance(value, str) else len(value)


def utf16_units(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def utf8_bytes(text):
    return len(text.encode(errors="surrogatepass"))


def graphemes(text):
    return sum(not unicodedata.combining(character) for character in text)


def key_with_one_variant(self, digest):
    return f"{digest[:8]}-{digest[8:12]}-5{digest[13:16]}-a{digest[17:20]}-{digest[20:32]}"


INSIDES = {
    "counts UTF-16 units (JavaScript, Kotlin)": (content, "len", counting(utf16_units)),
    "counts bytes (Go)": (content, "len", counting(utf8_bytes)),
    "counts graphemes (Swift)": (content, "len", counting(graphemes)),
    "counts an id's UTF-16 units": (_parsers, "len", counting(utf16_units)),
    "counts an id's graphemes": (_parsers, "len", counting(graphemes)),
    "counts the size in characters": (seal, "len", lambda data: len(data.decode())),
    "fixes the key's variant": (
        StandardIdentity,
        "client_mutation_id_from_hash",
        key_with_one_variant,
    ),
}


@pytest.mark.parametrize("habit", INSIDES)
def test_a_port_with_another_inner_rule_is_caught(habit, monkeypatch):
    monkeypatch.setattr(*INSIDES[habit], raising=False)
    assert first_failure(prepare_command)


def test_a_port_that_keeps_minus_zero_is_caught():
    def prepare(command):
        zero = '"weight":-0,' if '"weight": -0.0' in json.dumps(command) else '"weight":0,'
        return prepare_command(command, hashing(lambda text: text.replace('"weight":0,', zero)))

    assert first_failure(prepare) == "numbers/-0.0"


def test_without_a_habit_nothing_is_caught():
    assert (
        first_failure(lambda c: prepare_command(changed(c, TEXTS, str, str), hashing(str))) is None
    )
