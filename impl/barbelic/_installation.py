"""`barbelic` and `barbelic-runtime` install the same files, and no installer notices that."""

from pathlib import Path


def mixed_installation() -> str | None:
    """What is wrong, if both are installed here and one has overwritten the other's code."""
    site = Path(__file__).parents[1]
    runtime = next(site.glob("barbelic_runtime-*.dist-info/RECORD"), None)
    full = runtime and next(site.glob("barbelic-*.dist-info/RECORD"), None)
    if not runtime or not full or _sources(runtime) <= _sources(full):
        return None
    names = " and ".join(each.parent.name.removesuffix(".dist-info") for each in (full, runtime))
    return (
        f"{names} are both installed, and their code differs. Run"
        " `pip uninstall barbelic barbelic-runtime`, then install just one of them."
    )


def _sources(record: Path) -> set[str]:
    """A line of RECORD holds a file's path, hash and size."""
    return {line for line in record.read_text("utf-8").splitlines() if ".py," in line}
