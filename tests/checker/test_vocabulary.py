"""Reading a contract's table, and resolving its names."""

import pytest

from barbelic._checker.contract import CannotCheck, builtin_contract, read_contract
from barbelic._checker.vocabulary import read_vocabulary

FILES = {
    "shop/__init__.py": "",
    "shop/_ids.py": 'from typing import NewType\nOrderId = NewType("OrderId", str)\nKept = 1\n',
    "shop/contract/__init__.py": (
        "from .._ids import OrderId\nfrom .errors import *\nfrom .cart import Cart\n"
    ),
    "shop/contract/errors.py": (
        "class Late: ...\nclass Gone: ...\nStockError = Union[Late, 'Gone']\n"
    ),
    "shop/contract/cart.py": (
        "from shop.contract import OrderId\n"
        "class _Base:\n    def add(self) -> 'Cart': ...\n"
        "class Cart(_Base): ...\n"
        "def new_cart() -> Cart: ...\n"
        "def parse_order_id(text: str) -> OrderId | None: ...\n"
        "def latest_order(name: str) -> OrderId: ...\n"
    ),
}


@pytest.fixture
def read(tmp_path):
    def read(lines="", packages="shop.contract", root="src", **files):
        for name, text in (FILES | files).items():
            (tmp_path / root / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        table = tmp_path / "pyproject.toml"
        table.write_text(f'[tool.barbelic.contract]\npackages = ["{packages}"]\n{lines}\n')
        return read_vocabulary([builtin_contract(), read_contract(table)])

    return read


@pytest.mark.parametrize("root", [".", "src"])
def test_names_lead_to_where_they_are_defined(read, root):
    words = read('must-use = ["shop.contract.StockError", "shop.contract.Cart.add"]', root=root)
    assert {name for name in words.must_use if name.startswith("shop")} == {
        *(f"shop.contract.errors.{name}" for name in ("StockError", "Late", "Gone")),
        "shop.contract.cart._Base.add",
    }
    assert words.parsers["shop._ids.OrderId"] == "shop.contract.cart.parse_order_id"
    assert "new_cart" in words.makers["shop.contract.cart.Cart"]


def test_what_a_contract_exports_is_its_own_and_the_rest_of_that_module_is_not(read):
    words = read()
    assert (words.owns("shop._ids.OrderId"), words.owns("shop._ids.Kept")) == (True, False)
    assert words.contract_of("shop._ids.OrderId") != words.contract_of("barbelic.Client")


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (
            {"packages": "shop.contrat"},
            "packages: shop.contrat does not exist; did you mean shop.contract?",
        ),
        ({"packages": "shopp.contract"}, "did you mean shop.contract?"),
        ({"packages": "shop.contract.Cart"}, "shop.contract.Cart is not a module"),
        ({"lines": 'factory-only = ["shop.contract.Kart"]'}, "did you mean shop.contract.Cart?"),
        ({"lines": 'must-use = ["Cart"]'}, "did you mean shop.contract.cart.Cart?"),
        ({"lines": 'edits = ["shop.contract.Cart.ad"]'}, "did you mean shop.contract.Cart.add?"),
        ({"lines": 'disjoint = [["shop.contract.Lat"]]'}, "did you mean shop.contract.Late?"),
        ({"lines": 'must-use = ["shop.contract.cart"]'}, "shop.contract.cart is a module"),
        ({"lines": 'must_use = ["shop.contract.Cart"]'}, "did you mean must-use?"),
        ({"lines": 'must-use = "shop.contract.Cart"'}, "expected a list"),
        ({"shop/contract/cart.py": "def broken(:"}, "cart.py: this Python cannot parse it"),
    ],
)
def test_a_table_that_names_nothing_is_refused_with_the_nearest_match(read, given, said):
    with pytest.raises(CannotCheck) as refusal:
        read(**given)
    assert said in str(refusal.value)


def test_only_a_change_of_meaning_changes_the_digest(read):
    saved_by_windows = FILES["shop/contract/cart.py"].replace("\n", "\r\n").encode("utf-8-sig")
    plain = read().digest
    assert read(**{"shop/contract/cart.py": saved_by_windows}).digest == plain
    assert read('factory-only = ["shop.contract.Cart"]').digest != plain


def test_it_tells_which_paths_its_result_depends_on():
    looked_at = set()
    read_vocabulary([contract := builtin_contract()], looked_at=looked_at)
    package = contract.file.parent / "barbelic_contracts"
    assert {str(package / name) for name in ("", "_ids.py", "_ids.pyi")} <= looked_at
