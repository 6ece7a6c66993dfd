"""Words for a fix, in the names of the user's own contract."""

from barbelic._checker import Vocabulary
from barbelic._gate.rules.rule import short


def how_to_get(name: str | None, vocabulary: Vocabulary) -> str:
    if not name:
        return "build the value, or narrow it with isinstance or match"
    if name in vocabulary.parsers:
        return f"parse the value with {short(vocabulary.parsers[name])}"
    if makers := vocabulary.makers.get(name):
        return f"get the {short(name)} from {' or '.join(makers[:3])}"
    return f"check the value, and make the {short(name)} where it enters the program"


def pass_a_real(name: str, vocabulary: Vocabulary) -> str:
    return f"pass a real {short(name)}: {how_to_get(name, vocabulary)}"
