"""Runs the real `barbelic` command."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BARBELIC = [sys.executable, "-m", "barbelic"]


def barbelic(*words, stdin=b"", **options):
    """The finished process, with its output as text."""
    data = stdin if isinstance(stdin, bytes) else stdin.encode()
    done = subprocess.run([*BARBELIC, *map(str, words)], input=data, capture_output=True, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def as_lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)
