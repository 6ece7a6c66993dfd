import subprocess
import sys

from tests.support.cli import ROOT, barbelic

APP = ROOT / "examples" / "logbook"


def logbook(folder, *words):
    command = [sys.executable, APP / "logbook.py", *words]
    return subprocess.check_output(command, cwd=folder, text=True)


def test_the_example_app_passes_the_gate():
    done = barbelic("check", APP)
    assert done.returncode == 0, done.stdout


def test_the_example_app_logs_edits_offline_and_deletes(tmp_path):
    assert logbook(tmp_path, "log", "squat", "100", "5") == "Saved.\n"
    assert "catalog" in logbook(tmp_path, "log", "curl", "10", "5")
    assert "on this device" in logbook(tmp_path, "--offline", "note", "1", "Felt light")
    assert "squat 100 x 5 'Felt light' [sync_pending]" in logbook(tmp_path, "--offline", "list")
    assert "squat 100 x 5 'Felt light' [synced]" in logbook(tmp_path, "list")
    assert logbook(tmp_path, "delete", "1") == "Saved.\n"
    assert logbook(tmp_path, "list") == "\n"
