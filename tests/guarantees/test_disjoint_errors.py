"""An error's class and its kind each say which side it is from."""

from itertools import product
from typing import get_args

from barbelic_contracts import OutboxEnqueueError, SavePreparationError


def test_no_class_and_no_kind_is_in_both_unions():
    pairs = list(product(get_args(SavePreparationError), get_args(OutboxEnqueueError)))
    assert len(pairs) >= 15
    for preparation, enqueue in pairs:
        assert not issubclass(preparation, enqueue)
        assert not issubclass(enqueue, preparation)
        assert preparation.kind != enqueue.kind
