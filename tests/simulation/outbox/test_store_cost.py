"""The work for one row does not grow with the store, by SQLite's own count of its steps."""

import pytest

from barbelic import ReferenceServer, prepare_command
from barbelic_contracts import Failed
from tests.support.devices import Device, create, edit, lose_request, pending_edit
from tests.support.samples import command, uid


def steps(folder, size, state):
    server = ReferenceServer()
    device = Device(folder, server)
    with device.outbox:
        connection = device.outbox._database._file.connection
        connection.execute("PRAGMA synchronous = OFF")
        detail = device.synced("old")
        fill = [create("filler", number) for number in range(10, 10 + size)]
        fill += [
            command("create", operationId=uid(10**6 + n), sourceRef=f"x{n}") for n in range(size)
        ]
        device.outbox.enqueue_all(prepare_command(each).unwrap() for each in fill)
        if state != "queued":
            device.network.script(*[Failed(code="42501")] * len(fill) * (state == "parked"))
            device.flush()
        counted = []
        connection.set_progress_handler(lambda: counted.append(1), 1)
        for save in create("new", 2), pending_edit("merged", 2), edit(detail, "A"):
            device.save(save)
        device.network.script(lambda send: send(), Failed(code="LG422"), lose_request)
        device.save(create("last", 3))
        report = device.flush()
        assert (report.delivered, report.parked, report.stop) == (1, 1, "transient")
        return len(counted)


@pytest.mark.parametrize("state", ["queued", "parked", "delivered"])
def test_a_save_and_a_send_take_no_more_steps_in_a_large_store(tmp_path, state):
    assert steps(tmp_path / "large", 200, state) <= 1.1 * steps(tmp_path / "small", 5, state)
