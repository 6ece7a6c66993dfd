"""JUnit XML, which most CI services show as a list of tests."""

from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from barbelic._cli.formats.record import ReportEntry, shown
from barbelic._cli.terminal import defused, say_xml


def say_junit(tool: str, records: Sequence[ReportEntry]) -> None:
    """Prints each error as a failed test, and each other record as a passed one."""
    counts = {
        "tests": str(len(records) or 1),
        "failures": str(sum(record.level == "error" for record in records)),
        "errors": "0",
    }
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", counts, name=tool)
    seen: Counter[str] = Counter()
    for record in records:
        file = _legal(shown(record.path))
        name = f"{file}:{record.line}: {_legal(record.rule)}"
        seen[name] += 1
        name += f" ({seen[name]})" if seen[name] > 1 else ""  # GitLab keeps one test of a name
        case = SubElement(
            suite, "testcase", name=name, classname=tool, file=file, line=str(record.line)
        )
        if record.level == "error":
            summary = _legal(record.message.partition("\n")[0])
            detail = SubElement(case, "failure", type=_legal(record.rule), message=summary)
        else:
            detail = SubElement(case, "system-out")
        detail.text = "\n".join(map(_legal, record.text.split("\n")))
    if not records:  # some services fail a report that holds no test
        SubElement(suite, "testcase", name="no findings", classname=tool)
    indent(root)
    say_xml(f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, "unicode")}')


def _legal(text: str) -> str:
    """Escapes control characters, which XML cannot hold."""
    return text if text.isprintable() else defused(text)
