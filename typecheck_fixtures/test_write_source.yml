- case: a_base_takes_a_writable_source
  guarantee: Write source
  main: |
    from barbelic_contracts import Revision, SessionId, SourceRef, WritableSource, WriteBase, WriteSource

    def literals(s: SessionId, ref: SourceRef, n: Revision) -> None:
        WriteBase(session_id=s, source_ref=ref, expected_revision=n, write_source="receipt")
        WriteBase(session_id=s, source_ref=ref, expected_revision=n, write_source="detail")  # ok
        WriteBase(session_id=s, source_ref=ref, expected_revision=n, write_source="display")  # ER: .*write_source.*display.*\[arg-type\]
        WriteBase(session_id=s, source_ref=ref, expected_revision=n, write_source=None)  # ER: .*write_source.*None.*\[arg-type\]
        WriteBase(session_id=s, source_ref=ref, expected_revision=n)  # ER: .*write_source.*WriteBase.*\[call-arg\]

    def variables(s: SessionId, ref: SourceRef, n: Revision, writable: WritableSource, source: WriteSource, text: str) -> None:
        WriteBase(session_id=s, source_ref=ref, expected_revision=n, write_source=writable)  # ok
        WriteBase(session_id=s, source_ref=ref, expected_revision=n, write_source=text)  # ER: .*write_source.*str.*\[arg-type\]
        WriteBase(session_id=s, source_ref=ref, expected_revision=n, write_source=source)  # ER: .*write_source.*display.*\[arg-type\]
        if source != "display":
            WriteBase(session_id=s, source_ref=ref, expected_revision=n, write_source=source)

- case: a_display_copy_is_no_base
  guarantee: Write source
  main: |
    from typing import Literal

    from barbelic_contracts import PlanCopy, SessionCopy, WriteSource, base_of, intent_of

    def workouts(
        detail: SessionCopy[Literal["detail"]],
        receipt: SessionCopy[Literal["receipt"]],
        display: SessionCopy[Literal["display"]],
        unknown: SessionCopy[WriteSource],
    ) -> None:
        base_of(receipt)
        base_of(detail)  # ok
        base_of(display)  # ER: .*base_of.*SessionCopy.*display.*\[arg-type\]
        base_of(unknown)  # ER: .*base_of.*SessionCopy.*display.*\[arg-type\]

    def plans(
        detail: PlanCopy[Literal["detail"]],
        receipt: PlanCopy[Literal["receipt"]],
        display: PlanCopy[Literal["display"]],
        unknown: PlanCopy[WriteSource],
    ) -> None:
        intent_of(receipt)
        intent_of(detail)  # ok
        intent_of(display)  # ER: .*intent_of.*PlanCopy.*display.*\[arg-type\]
        intent_of(unknown)  # ER: .*intent_of.*PlanCopy.*display.*\[arg-type\]

- case: an_update_needs_a_base
  guarantee: Write source
  main: |
    from typing import Literal

    from barbelic import decode_session_detail
    from barbelic import prepare_completed_session_update as update
    from barbelic_contracts import SessionCopy, UserId, base_of

    def edit(user: UserId, shown: SessionCopy[Literal["display"]]) -> None:
        copy = decode_session_detail({}).unwrap()
        update(user_id=user, session=copy.session, base=base_of(copy))  # ok
        update(user_id=user, session=copy.session, base=shown)  # ER: .*base.*SessionCopy.*WriteBase.*\[arg-type\]
        update(user_id=user, session=copy.session, base=None)  # ER: .*base.*None.*WriteBase.*\[arg-type\]
        update(user_id=user, session=copy.session)  # ER: .*base.*\[call-arg\]

- case: replace_cannot_make_a_display_base
  guarantee: Write source
  runtime: tests/guarantees/test_write_source.py::test_a_base_replaced_with_display_is_refused
  main: |
    from dataclasses import replace

    from barbelic_contracts import WriteBase

    def relabel(base: WriteBase) -> None:
        replace(base, write_source="receipt")  # ok
        replace(base, write_source="display")  # ER: .*write_source.*display.*\[arg-type\]  # gap: basedpyright ty
