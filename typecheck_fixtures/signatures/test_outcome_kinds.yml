# Each outcome, entry and reply has exactly one kind.

- case: each_outcome_has_one_kind
  guarantee: Results
  main: |
    from typing import Literal

    from barbelic_contracts import (
        Parked, PlanEntry, Queued, Refused, Saved, Unavailable, Waiting, WorkoutEntry,
    )

    class Tags:
        saved: Literal["saved"]
        queued: Literal["queued"]
        parked: Literal["parked"]
        refused: Literal["refused"]
        waiting: Literal["waiting"]
        unavailable: Literal["unavailable"]
        workout: Literal["workout"]
        plan: Literal["plan"]

    def tell_apart(
        to: Tags,
        saved: Saved[None],
        queued: Queued,
        parked: Parked,
        refused: Refused,
        waiting: Waiting,
        unavailable: Unavailable,
        workout_entry: WorkoutEntry,
        plan_entry: PlanEntry,
    ) -> None:
        to.saved = saved.kind  # ok
        to.queued = saved.kind  # ER: .*saved.*queued.*\[assignment\]
        to.queued = queued.kind  # ok
        to.parked = queued.kind  # ER: .*queued.*parked.*\[assignment\]
        to.parked = parked.kind  # ok
        to.refused = parked.kind  # ER: .*parked.*refused.*\[assignment\]
        to.refused = refused.kind  # ok
        to.waiting = refused.kind  # ER: .*refused.*waiting.*\[assignment\]
        to.waiting = waiting.kind  # ok
        to.unavailable = waiting.kind  # ER: .*waiting.*unavailable.*\[assignment\]
        to.unavailable = unavailable.kind  # ok
        to.workout = unavailable.kind  # ER: .*unavailable.*workout.*\[assignment\]
        to.workout = workout_entry.kind  # ok
        to.plan = workout_entry.kind  # ER: .*workout.*plan.*\[assignment\]
        to.plan = plan_entry.kind  # ok
        to.saved = plan_entry.kind  # ER: .*plan.*saved.*\[assignment\]

- case: each_reply_has_one_kind
  guarantee: Results
  main: |
    from typing import Literal

    from barbelic_contracts import Answered, Failed, NoReply

    class Tags:
        answered: Literal["answered"]
        failed: Literal["failed"]
        no_reply: Literal["no_reply"]

    def tell_apart(to: Tags, answered: Answered, failed: Failed, no_reply: NoReply) -> None:
        to.answered = answered.kind  # ok
        to.failed = answered.kind  # ER: .*answered.*failed.*\[assignment\]
        to.failed = failed.kind  # ok
        to.no_reply = failed.kind  # ER: .*failed.*no_reply.*\[assignment\]
        to.no_reply = no_reply.kind  # ok
        to.answered = no_reply.kind  # ER: .*no_reply.*answered.*\[assignment\]
