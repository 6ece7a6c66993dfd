"""Apps whose lines are marked with the findings that they must get."""

from pathlib import Path

APPS = Path(__file__).parent / "apps"


def app_files(*names):
    return {f"{name}.py": (APPS / f"{name}.txt").read_text("utf-8") for name in names}


def marked(source):
    """A line that ends in `# -> rule` must get that finding, and no other line may get any."""
    lines = enumerate(source.split("\n"), 1)
    return {
        (at, rule, line.strip())
        for at, line in lines
        for rule in line.partition("  # -> ")[2].split()
    }


def found(findings, name, source):
    lines = source.split("\n")
    return {
        (place["line"], each["rule"], lines[place["line"] - 1].strip())
        for each in findings
        for place in (each, *each["others"])
        if place["path"] == name
    }
