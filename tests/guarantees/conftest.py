import pytest

from barbelic import prepare_command, prepare_plan_create
from barbelic_contracts import PlanCreateIntent
from tests.support.samples import COMMAND_NAMES, USER, command, plan


@pytest.fixture
def prepared():
    """What each assembler gives, by the name of its command."""
    new_plan = prepare_plan_create(user_id=USER, plan=plan(), intent=PlanCreateIntent())
    values = {name: prepare_command(command(name)).unwrap() for name in COMMAND_NAMES}
    return values | {"plan_create": new_plan.unwrap()}
