"""A disk that is really full is `storage`, and the store stays whole."""

import resource
import subprocess

import pytest

from barbelic import ReferenceServer, prepare_command
from tests.crash.processes import queued_notes
from tests.support.cli import as_lines, barbelic, json_lines
from tests.support.devices import Device, create, held

ROOM = 512 * 1024
COMMANDS = [create(f"{number} {'x' * 4000}", number) for number in range(200)]
NOTES = [command["session"]["note"] for command in COMMANDS]


class Disk:
    """A small tmpfs, or where none can be mounted, a limit on this process's file sizes."""

    def __init__(self, folder, tmpfs):
        self.folder, self.tmpfs = folder, tmpfs
        self.limits = resource.getrlimit(resource.RLIMIT_FSIZE)

    def fill(self):
        if self.tmpfs:
            with (self.folder / "ballast").open("wb", buffering=0) as ballast:
                assert ballast.write(bytes(8 * ROOM)) < 8 * ROOM
        else:
            resource.setrlimit(resource.RLIMIT_FSIZE, (1, self.limits[1]))

    def make_room(self):
        (self.folder / "ballast").unlink(missing_ok=True)
        resource.setrlimit(resource.RLIMIT_FSIZE, self.limits)


def succeeds(*words):
    try:
        return subprocess.run(words, capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


@pytest.fixture
def disk(tmp_path):
    mounted = succeeds("mount", "-t", "tmpfs", "-o", f"size={4 * ROOM}", "tmpfs", tmp_path)
    small = Disk(tmp_path, mounted)
    yield small
    small.make_room()
    assert not mounted or succeeds("umount", tmp_path)


def test_a_save_on_a_full_disk_is_storage_and_can_be_retried(disk):
    phone = Device(disk.folder, ReferenceServer())
    with phone.outbox:
        phone.save(create("before", 1000))
        disk.fill()
        outcome = phone.save(COMMANDS[0])
        batch = phone.outbox.enqueue_all(prepare_command(each).unwrap() for each in COMMANDS)
        listed = [row.mine.note for row in phone.outbox.rows()]
        disk.make_room()
        assert {outcome, *(result.error.kind for result in batch)} == {"storage"}
        assert listed == ["before"]
        assert phone.save(COMMANDS[0]) == "queued"
    assert queued_notes(disk.folder) == ["before", NOTES[0]]


def test_nothing_is_sent_that_a_full_disk_cannot_mark(disk):
    phone = Device(disk.folder, ReferenceServer())
    with phone.outbox:
        phone.save(create("A"))
        disk.fill()
        report = phone.flush()
        disk.make_room()
        assert (report.stop, phone.network.writes) == ("storage", [])


def test_a_receipt_that_a_full_disk_cannot_hold_is_asked_for_again(disk):
    phone = Device(disk.folder, ReferenceServer())
    with phone.outbox:
        phone.save(create("A"))
        phone.network.script(lambda send: (send(), disk.fill())[0])
        report = phone.flush()
        disk.make_room()
        assert (report.stop, phone.states()) == ("storage", ["waiting"])
        assert phone.flush().delivered == 1
        assert held(phone.server) == [("A", 1)]


@pytest.mark.parametrize("room", [0, ROOM])
def test_barbelic_save_says_which_saves_found_no_room(disk, room):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    store, lines = disk.folder / "store", as_lines(COMMANDS)
    if disk.tmpfs:
        (disk.folder / "ballast").write_bytes(bytes(4 * ROOM - room))
    done = barbelic("save", "--store", store, stdin=lines, preexec_fn=None if disk.tmpfs else limit)
    disk.make_room()
    said = json_lines(done.stdout)
    if room:
        assert (done.returncode, said[0]["ok"], len(said)) == (1, True, len(COMMANDS))
        assert {line["error"]["kind"] for line in said if not line["ok"]} == {"storage"}
    else:
        assert (done.returncode, said, "storage" in done.stderr) == (2, [], True)
    accepted = [note for note, line in zip(NOTES, said, strict=False) if line["ok"]]
    assert queued_notes(store) == accepted
    assert barbelic("save", "--store", store, stdin=as_lines(COMMANDS[-1:])).returncode == 0
    assert queued_notes(store) == [*accepted, NOTES[-1]]
