"""Verdicts on commands and flags."""

import argparse

import pytest

from barbelic._porting.promises import commands


def locked(*arguments, name="save", rivals=()):
    parser = argparse.ArgumentParser()
    command = parser.add_subparsers().add_parser(name)
    group = command.add_mutually_exclusive_group()
    for *flags, options in arguments:
        (group if flags[0] in rivals else command).add_argument(*flags, **options)
    return commands.read(parser, [])


def verdicts(old, new):
    return [(each.verdict, each.subject) for each in commands.judge(old, new)]


SWITCH = {"action": "store_true"}


@pytest.mark.parametrize(
    ("flag", "old", "new", "verdict"),
    [
        ("--x", {}, {"help": "other words", "metavar": "Y", "dest": "y"}, None),
        ("--x", {"choices": ["a", "b"]}, {"choices": ["b", "a"]}, None),
        ("--x", {"choices": ["a"]}, {"choices": ["a", "b"]}, "compatible"),
        ("--x", {"choices": ["a"]}, {}, "compatible"),
        ("--x", {"choices": ["a", "b"]}, {"choices": ["a"]}, "breaking"),
        ("--x", {}, {"choices": ["a"]}, "breaking"),
        ("--x", {"required": True}, {}, "compatible"),
        ("--x", {}, {"required": True}, "breaking"),
        ("--x", {"default": 10}, {"default": 5}, "breaking"),
        ("--x", {"default": 0}, {"default": 5}, "breaking"),
        ("--x", {"type": int}, {"type": float}, "compatible"),
        ("--x", {"type": float}, {"type": int}, "breaking"),
        ("--x", {}, {"action": "append"}, "compatible"),
        ("--x", {"action": "append"}, {}, "breaking"),
        ("--x", {}, {"nargs": "?"}, "compatible"),
        ("--x", {"nargs": "?"}, {}, "breaking"),
        ("--x", SWITCH, {"nargs": "?"}, "breaking"),
        ("--x", {}, SWITCH, "breaking"),
        ("file", {}, {"nargs": "+"}, "compatible"),
        ("file", {"nargs": "+"}, {}, "breaking"),
    ],
)
def test_a_changed_argument(flag, old, new, verdict):
    found = {each for each, _ in verdicts(locked((flag, old)), locked((flag, new)))}
    assert found == {verdict} - {None}


def test_names_that_come_and_go():
    old = locked(("--rows", SWITCH), ("file", {}))
    assert verdicts(old, locked(("--rows", SWITCH), ("path", {}))) == []
    assert verdicts(old, locked(("--lines", "--rows", SWITCH), ("file", {}))) == [
        ("compatible", "barbelic save --lines")
    ]
    assert verdicts(old, locked(("file", {}), ("more", {}), ("--user", {"required": True}))) == [
        ("breaking", "barbelic save --rows"),
        ("breaking", "barbelic save --user"),
        ("breaking", "barbelic save argument 2"),
    ]
    assert verdicts(old, locked(name="queue")) == [
        ("compatible", "barbelic queue"),
        ("breaking", "barbelic save"),
    ]


def test_only_a_new_flag_may_exclude_an_old_one():
    both = ("--a", SWITCH), ("--b", SWITCH)
    rivals = locked(*both, rivals=("--a", "--b"))
    assert {each for each, _ in verdicts(locked(*both), rivals)} == {"breaking"}
    assert {each for each, _ in verdicts(locked(both[0]), rivals)} == {"compatible"}
