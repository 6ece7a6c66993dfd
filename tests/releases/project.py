"""A small project with a contract of its own, which each release sets up in its own formats."""

import json
import subprocess
import tempfile
from pathlib import Path

FILES = {
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1.0.0"\n',
    "src/shop/__init__.py": """\
from dataclasses import dataclass
from enum import Enum
from typing import Literal, NewType, Protocol, TypeAlias, TypedDict

OrderId = NewType("OrderId", str)
CustomerId = NewType("CustomerId", str)
Status: TypeAlias = Literal["open", "paid"]


class Size(Enum):
    SMALL = 1
    LARGE = 2


class Line(TypedDict):
    size: Size


@dataclass(frozen=True)
class Order:
    id: OrderId
    status: Status = "open"


class Orders(Protocol):
    def get(self, order: OrderId) -> Order | None: ...


def notify(customer: CustomerId, times: int = 1) -> None: ...
""",
    "app.py": """\
import json
from typing import cast

from shop import CustomerId, Order, notify


def remind(order: Order, body: str) -> None:
    notify(order.id)
    notify(order.id, 2)  # type: ignore
    notify(cast(CustomerId, order.id))
    notify(CustomerId(order.id))
    notify(json.loads(body)["customer"])
""",
}


def write(files, root):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")


def dump(barbelic, target):
    """Stores the project's table, fixtures, lock and baseline, as that command writes them."""
    with tempfile.TemporaryDirectory() as folder:
        write(FILES, root := Path(folder))
        for words in ["init"], ["check", "app.py", "--write-baseline"]:
            subprocess.run([*barbelic, *words], cwd=root, check=True, stdout=subprocess.DEVNULL)
        files = {
            name: path.read_text("utf-8")
            for path in sorted(root.rglob("*"))
            if path.is_file() and not (name := path.relative_to(root).as_posix()).startswith(".")
        }
    target.write_text(json.dumps(files, indent=1) + "\n", "utf-8")
