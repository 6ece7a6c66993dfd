"""What a file or a configuration can say to silence mypy, and the same without it."""

import re
from dataclasses import dataclass
from pathlib import Path

from mypy.config_parser import parse_mypy_comments
from mypy.options import PER_MODULE_OPTIONS, Options
from mypy.util import DecodeError, decode_python_encoding, get_mypy_comments

from barbelic._gate import GateError

_IGNORE = re.compile(r"#[ \t]*(?:type|mypy)[ \t]*:[ \t]*ignore(?![-\w])(?:[ \t]*\[([^]\n]*)\])?")
_DIRECTIVE = re.compile(r"#[ \t]*mypy[ \t]*:")
_NO_TYPE_CHECK = re.compile(r"\bno_type_check\b")

# Nothing switched off, and none of an app's own strictness, whose errors are not the contract's.
_STRICTNESS = ("disallow_", "warn_", "strict_equality", "extra_checks", "strict_concatenate")
_DEFAULTS = Options()
PLAIN_REPORTING: dict[str, object] = {
    **{key: getattr(_DEFAULTS, key) for key in PER_MODULE_OPTIONS if key.startswith(_STRICTNESS)},
    "allow_redefinition": True,  # a variable that is used again is judged where it is read
    "allow_redefinition_old": False,
    "local_partial_types": True,
    "check_untyped_defs": True,
    "disable_error_code": [],
    "ignore_errors": False,
}


@dataclass(frozen=True)
class Silencers:
    bare_text: str  # the source with all of them blanked out, on the same lines
    ignores: dict[int, tuple[str, ...]]  # by line, with its codes; none means every code
    no_type_checks: frozenset[int]
    settings: dict[str, object]  # the file's own mypy settings
    comments: list[tuple[int, str]]  # where those come from


def read_silencers(path: Path, options: Options) -> Silencers:
    try:
        text = re.sub(r"\r\n?", "\n", decode_python_encoding(path.read_bytes()))
    except (UnicodeDecodeError, DecodeError) as fault:
        raise GateError(f"{path}: not UTF-8, nor an encoding that it declares: {fault}") from None
    lines = dict(enumerate(text.split("\n"), 1))
    ignores = {
        number: tuple(re.findall(r"[\w-]+", found[1] or ""))
        for number, line in lines.items()
        if (found := _IGNORE.search(line))
    }
    directives = [
        (number, said) for number, said in get_mypy_comments(text) if number not in ignores
    ]
    settings = parse_mypy_comments(directives, options)[0] if directives else {}
    comments = [(number, lines[number].strip()) for number, _ in directives]
    for number, line in lines.items():
        if line.strip() and not line.lstrip().startswith("#"):
            break
        if ignores.get(number) == ():  # above the first statement, it covers the whole file
            settings["ignore_errors"] = True
            comments.append((number, line.strip()))
    bare = _DIRECTIVE.sub("#", _IGNORE.sub("#", text))
    return Silencers(
        # typing.final comes from the same module, and leaves a function's types alone.
        bare_text=_NO_TYPE_CHECK.sub("final", bare),
        ignores=ignores,
        no_type_checks=frozenset(n for n, line in lines.items() if _NO_TYPE_CHECK.search(line)),
        settings=settings,
        comments=comments,
    )
