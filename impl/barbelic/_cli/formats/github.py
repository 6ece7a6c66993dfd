"""GitHub Actions' annotations, which show on the lines of a pull request."""

from collections.abc import Iterable

from barbelic._cli.formats.record import ReportEntry, repository_root, shown
from barbelic._cli.terminal import defused, say_ci_command


def say_annotations(records: Iterable[ReportEntry]) -> None:
    root = repository_root()
    for record in records:
        file = _property(shown(record.path, root))
        title = _property(f"barbelic {record.rule}")
        say_ci_command(
            "notice" if record.level == "note" else record.level,
            f"file={file},line={max(record.line, 1)},title={title}::{_escaped(record.text)}",
        )


def _escaped(text: str, marks: str = "%\r\n") -> str:
    text = text.translate({ord(mark): f"%{ord(mark):02X}" for mark in marks})
    return text if text.isprintable() else defused(text)


def _property(text: str) -> str:
    return _escaped(text, "%\r\n:,")
