import builtins
import copy
import io
import os
import socket
import sqlite3
import time
from datetime import datetime

import pytest

import barbelic
from barbelic import Deps, StandardIdentity, prepare_command
from barbelic._save.prepare import deps as default_deps
from barbelic_contracts import Ok
from tests.support.samples import COMMAND_NAMES, KEY, NOW, USER, command, session


class Fixed(StandardIdentity):
    def random_client_mutation_id(self):
        return KEY

    def now(self):
        return NOW


DEPS = Deps(identity=Fixed(), clock=Fixed())


def forbidden(*arguments, **options):
    raise AssertionError("an assembler reached outside")


def sealed_off(work):
    with pytest.MonkeyPatch.context() as patch:
        for module, name in [
            (socket, "socket"),
            (builtins, "open"),
            (io, "open"),
            (os, "open"),
            (os, "urandom"),
            (sqlite3, "connect"),
            (time, "time"),
            (time, "time_ns"),
            (time, "monotonic"),
        ]:
            patch.setattr(module, name, forbidden)
        patch.setattr(default_deps, "datetime", type("datetime", (datetime,), {"now": forbidden}))
        return work()


@pytest.mark.parametrize("name", COMMAND_NAMES)
def test_an_assembler_needs_no_socket_file_database_or_clock(name):
    inside = sealed_off(lambda: prepare_command(command(name), DEPS))
    assert isinstance(inside, Ok)
    assert inside == prepare_command(command(name), DEPS)


@pytest.mark.parametrize("deps", [Deps(clock=Fixed()), Deps(identity=Fixed())])
def test_the_seal_does_stop_the_default_clock_and_random_source(deps):
    result = sealed_off(lambda: prepare_command(command("merged_create"), deps))
    assert result.error.kind == "identity_unavailable"


@pytest.mark.parametrize("name", COMMAND_NAMES)
def test_the_input_is_not_changed(name):
    given = command(name, deps={"randomUuids": [KEY], "catalog": {"squat": ["weight", "reps"]}})
    before = copy.deepcopy(given)
    prepare_command(given).unwrap()
    assert repr(given) == repr(before)


def test_changing_the_input_later_does_not_change_the_request():
    content = session()
    prepared = barbelic.prepare_completed_session_create(user_id=USER, session=content).unwrap()
    before = barbelic.request_json(prepared.request)
    content.exercises[0].sets.clear()
    content.exercises.clear()
    assert barbelic.request_json(prepared.request) == before
