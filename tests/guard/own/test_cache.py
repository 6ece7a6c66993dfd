"""An edit behind a contract shows on a warm cache, where mypy's own would miss it."""

import pytest

pytestmark = pytest.mark.slow

BEHIND_ITS_PACKAGE = """\
=== pyproject.toml
[project]
name = "shop"
version = "1.0"
[tool.barbelic.contract]
packages = ["shop.ids", "shop.orders"]
=== shop/__init__.py
from shop.ids import OrderId
Key = OrderId
=== shop/ids.py
from typing import NewType
OrderId = NewType("OrderId", str)
UserId = NewType("UserId", str)
=== shop/_keys.py
from shop import Key as Key
=== shop/orders.py
from shop._keys import Key
def cancel(order: Key) -> None: pass
"""


@pytest.mark.parametrize(
    "settings", ["", "=== typecheck_fixtures/mypy.ini\n[mypy]\nstrict = True\n"]
)
def test_the_proof_and_the_guard_see_an_edit_to_a_parent_package(empty, settings):
    empty.write(BEHIND_ITS_PACKAGE + settings)
    assert [empty.run(each)[0] for each in ("init", "check", "guard")] == [0, 0, 0]
    empty.edit("shop/__init__.py", "Key = OrderId", "Key = str")
    assert [empty.run(each)[0] for each in ("check", "guard")] == [1, 1]
