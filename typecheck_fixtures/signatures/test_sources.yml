# Each maker of a copy gives exactly one write source.

- case: a_decoder_or_a_receipt_gives_one_source
  guarantee: Write source
  main: |
    from typing import Literal

    from barbelic import adopt_receipt, decode_plan_detail, decode_session_detail
    from barbelic_contracts import CreateRequest, PlanSaveRequest, Receipt

    class Sources:
        detail: Literal["detail"]
        receipt: Literal["receipt"]
        display: Literal["display"]

    def decode(to: Sources, json: dict[str, object]) -> None:
        to.detail = decode_session_detail(json).unwrap().write_source  # ok
        to.display = decode_session_detail(json).unwrap().write_source  # ER: .*detail.*display.*\[assignment\]
        to.detail = decode_plan_detail(json).unwrap().write_source  # ok
        to.display = decode_plan_detail(json).unwrap().write_source  # ER: .*detail.*display.*\[assignment\]

    def adopt(to: Sources, workout: CreateRequest, plan: PlanSaveRequest, receipt: Receipt) -> None:
        to.receipt = adopt_receipt(workout, receipt).unwrap().write_source  # ok
        to.display = adopt_receipt(workout, receipt).unwrap().write_source  # ER: .*receipt.*display.*\[assignment\]
        to.receipt = adopt_receipt(plan, receipt).unwrap().write_source  # ok
        to.display = adopt_receipt(plan, receipt).unwrap().write_source  # ER: .*receipt.*display.*\[assignment\]

- case: what_a_screen_lists_is_for_display
  guarantee: Write source
  main: |
    from typing import Literal

    from barbelic_contracts import Parked, PlanCopy, SessionCopy, WorkoutEntry, WriteSource

    class Sources:
        detail: Literal["detail"]
        display: Literal["display"]
        known: Literal["detail", "receipt", "display"]
        writable: Literal["detail", "receipt"]

    def journal(to: Sources, entry: WorkoutEntry) -> None:
        to.display = entry.write_source  # ok
        to.detail = entry.write_source  # ER: .*display.*detail.*\[assignment\]

    def their_workout(to: Sources, row: Parked) -> None:
        assert isinstance(row.theirs, SessionCopy)
        to.display = row.theirs.write_source  # ok
        to.detail = row.theirs.write_source  # ER: .*display.*detail.*\[assignment\]

    def their_plan(to: Sources, row: Parked) -> None:
        assert isinstance(row.theirs, PlanCopy)
        to.display = row.theirs.write_source  # ok
        to.detail = row.theirs.write_source  # ER: .*display.*detail.*\[assignment\]

    def any_source(to: Sources, source: WriteSource) -> None:
        to.known = source  # ok
        to.writable = source  # ER: .*display.*receipt.*\[assignment\]

- case: only_a_receipt_copy_is_saved
  guarantee: Write source
  main: |
    from typing import Literal

    from barbelic_contracts import PlanCopy, Saved, SessionCopy

    def workouts(
        receipt: SessionCopy[Literal["receipt"]],
        detail: SessionCopy[Literal["detail"]],
    ) -> None:
        Saved(copy=receipt)  # ok
        Saved(copy=detail)  # ER: .*Saved.*SessionCopy.*detail.*\[type-var\]

    def plans(receipt: PlanCopy[Literal["receipt"]], detail: PlanCopy[Literal["detail"]]) -> None:
        Saved(copy=receipt)  # ok
        Saved(copy=detail)  # ER: .*Saved.*PlanCopy.*detail.*\[type-var\]

- case: a_copy_has_a_known_source
  guarantee: Write source
  main: |
    from barbelic_contracts import PlanCopy, WriteSource

    def remake(old: PlanCopy[WriteSource], known: WriteSource, text: str) -> None:
        plan, ref, n, at = old.plan, old.source_ref, old.revision, old.updated_at
        PlanCopy(session_id=old.session_id, plan=plan, source_ref=ref, revision=n, updated_at=at, write_source=known)  # ok
        PlanCopy(session_id=old.session_id, plan=plan, source_ref=ref, revision=n, updated_at=at, write_source=text)  # ER: .*PlanCopy.*str.*\[type-var\]
