"""What a file can say to silence mypy, and its text without that."""

import re
from dataclasses import dataclass

_GAP = r"[^\S\n]*"  # mypy takes any space, such as the no-break one that a Mac types after `#`
_IGNORE = re.compile(rf"#{_GAP}(?:type|mypy){_GAP}:{_GAP}ignore(?![-\w])(?:{_GAP}\[([^]\n]*)\])?")
_DIRECTIVE = re.compile(rf"#{_GAP}mypy{_GAP}:")
_NO_TYPE_CHECK = re.compile(r"\bno_type_check\b")
_ENCODING = re.compile(r"\A((?:.*\n)??[ \t\f]*#.*?coding)[:=]")
_SETTINGS = re.compile(r"# mypy: .*")


@dataclass(frozen=True)
class FileComment:
    """A comment that holds mypy settings for its whole file."""

    line: int
    text: str

    @property
    def settings(self) -> str:
        return "ignore-errors" if _IGNORE.match(self.text) else self.text.partition(":")[2]


def ignores(text: str) -> dict[int, tuple[str, ...]]:
    """Finds the codes of each `type: ignore` comment, by line. No code means every code."""
    return {
        number: tuple(re.findall(r"[\w-]+", found[1] or ""))
        for number, line in enumerate(text.split("\n"), 1)
        if "ignore" in line and (found := _IGNORE.search(line))
    }


def no_type_checks(text: str) -> set[int]:
    lines = enumerate(text.split("\n"), 1)
    return {n for n, line in lines if "no_type_check" in line and _NO_TYPE_CHECK.search(line)}


def file_wide_comments(text: str) -> list[FileComment]:
    comments = [
        FileComment(text.count("\n", 0, found.start()) + 1, found[0].strip())
        for found in _SETTINGS.finditer(text)
        if text[found.start() - 1 : found.start()] in ("", "\n") and not _IGNORE.match(found[0])
    ]
    head = re.match(r"(?:[ \t\f]*(?:#.*)?\n)*", text)
    for number, line in enumerate(head[0].split("\n") if head else (), 1):
        # Above the first statement, an ignore without codes covers the whole file.
        if (found := _IGNORE.match(line.strip())) and not found[1]:
            comments.append(FileComment(number, line.strip()))
    return comments


def without_silencers(text: str) -> str:
    """Removes the silencers, keeping line numbers, and the encoding, since mypy gets UTF-8."""
    text = _ENCODING.sub(r"\1 ", _DIRECTIVE.sub("#", _IGNORE.sub("#", text)))
    if "no_type_check" in text:
        # typing.final comes from the same module, and leaves a function's types alone.
        text = _NO_TYPE_CHECK.sub("final", text)
    return text
