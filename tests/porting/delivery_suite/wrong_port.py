"""`barbelic delivery-port` with mistakes, or with what `ON_A_DELETE` says to do at a delete."""

import atexit
import json
import os
import shutil
import sys
import time

from tests.porting.delivery_suite.wrong_outboxes import MISTAKES, WrongOutbox


def say(line):
    print(json.dumps(line), flush=True)


def ask(question):
    say(question)
    return json.loads(input())


def ask_for_ever():
    while True:
        ask({"ask": "refresh"})


ON_A_DELETE = {
    "crash": lambda: sys.exit("out of cheese"),
    "hang": lambda: time.sleep(60),
    "rubbish": lambda: os.write(1, b"\x1b[31mdebug \xff\n"),
    "log": lambda: say({"level": "info"}),
    "loop": ask_for_ever,
}

device = WrongOutbox(*(MISTAKES[name] for name in sys.argv[1:] if name in MISTAKES))
for line in sys.stdin:
    command = json.loads(line)
    if sys.argv[1] in ON_A_DELETE and "delete" in command.get("command", {}).get("command", ""):
        ON_A_DELETE[sys.argv[1]]()
    if sys.argv[1] == "writes late" and command["do"] == "open":
        folder, command["folder"] = command["folder"], f"{command['folder']}-{os.getpid()}"
        shutil.copytree(folder, command["folder"])
        atexit.register(shutil.copytree, command["folder"], folder, dirs_exist_ok=True)
    say(device.do(command, ask))
