"""`barbelic delivery-port`: the reference for `barbelic conform --suite delivery`."""

import argparse
import json
import sys
from contextlib import suppress

from barbelic._cli.terminal import CannotRun, say_json
from barbelic._porting.delivery_suite import ReferenceDevice
from barbelic._save.codec import Json
from barbelic_contracts import OutboxFailure, SavePreparationFailure


class _EndOfInput(BaseException):
    """Ends the run. The dispatcher would take an `Exception` for a fault of the transport."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It reads commands on standard input; docs/porting-delivery.md describes them."


def run(arguments: argparse.Namespace) -> int:
    number = 0

    def hear() -> Json:
        nonlocal number
        for line in sys.stdin.buffer:
            number += 1
            if line.strip():
                heard: Json = json.loads(line)
                return heard
        raise _EndOfInput

    def ask(question: Json) -> Json:
        say_json(question)
        return hear()

    device = ReferenceDevice()
    with suppress(_EndOfInput):
        try:
            while True:
                say_json(device.do(hear(), ask))
        except KeyError as fault:
            raise CannotRun(f"line {number}: the field {fault} is missing") from fault
        except OutboxFailure as failure:
            raise CannotRun(f"line {number}: {failure.error.message}") from failure
        except (ValueError, LookupError, TypeError, SavePreparationFailure) as fault:
            raise CannotRun(f"line {number}: not a line of the protocol: {fault}") from fault
        finally:
            device.kill()
    return 0
