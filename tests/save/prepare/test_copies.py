import json

import pytest

import barbelic
from barbelic import ReferenceServer, adopt_receipt, decode_receipt, request_json
from barbelic_contracts import Credentials, Err, PlanCreateIntent, base_of, intent_of
from tests.support.samples import USER, plan, session


def call(server, function, **arguments):
    reply = server.call(
        function, json.dumps(arguments).encode(), Credentials(user_id=USER), timeout=5
    )
    return json.loads(reply.body)


def saved(server, request):
    return decode_receipt(call(server, "save_session_v5", p_request=request_json(request))).unwrap()


def new_workout():
    return (
        barbelic.prepare_completed_session_create(user_id=USER, session=session()).unwrap().request
    )


def test_an_adopted_receipt_equals_the_detail_but_for_its_source():
    server, request = ReferenceServer(), new_workout()
    adopted = adopt_receipt(request, saved(server, request)).unwrap()
    detail = call(server, "get_completed_session_detail", p_session_id=adopted.session_id)
    read = barbelic.decode_session_detail(detail).unwrap()
    assert (base_of(adopted).write_source, base_of(read).write_source) == ("receipt", "detail")
    assert vars(adopted) | {"write_source": "detail"} == vars(read)


def test_a_plans_receipt_and_detail_give_the_same_intent():
    server = ReferenceServer()
    request = barbelic.prepare_plan_create(
        user_id=USER, plan=plan(), intent=PlanCreateIntent()
    ).unwrap()
    adopted = adopt_receipt(request, saved(server, request)).unwrap()
    detail = call(server, "get_planned_session_detail", p_session_id=adopted.session_id)
    assert intent_of(adopted) == intent_of(barbelic.decode_plan_detail(detail).unwrap())


def test_another_requests_receipt_cannot_be_adopted():
    receipt = saved(ReferenceServer(), new_workout())
    assert adopt_receipt(new_workout(), receipt).error.path == "receipt"


@pytest.mark.parametrize(
    "decode", [barbelic.decode_session_detail, barbelic.decode_plan_detail, decode_receipt]
)
@pytest.mark.parametrize("reply", [None, [], {}, {"sourceRef": "a", "revision": 0}])
def test_a_malformed_reply_is_an_error(decode, reply):
    assert isinstance(decode(reply), Err)
