# Code that handles every word of a closed set stays complete.

- case: content_has_no_other_words
  guarantee: Results
  main: |
    from typing import Literal

    from barbelic_contracts import Measure, WorkoutSet

    class Handled:
        set_type: Literal["normal", "warmup", "dropset", "failure"]
        unit: Literal["kg", "lb"]
        measure: Literal["weight", "reps", "durationSeconds", "distanceMeters"]

    def handle(to: Handled, each: WorkoutSet, measure: Measure) -> None:
        to.set_type = each.type  # ok
        to.set_type = str(each.type)  # ER: .*str.*Literal.*\[assignment\]
        to.unit = each.weight_unit  # ok
        to.unit = str(each.weight_unit)  # ER: .*str.*Literal.*\[assignment\]
        to.measure = measure  # ok
        to.measure = str(measure)  # ER: .*str.*Literal.*\[assignment\]

- case: errors_have_no_other_words
  guarantee: Results
  main: |
    from typing import Literal

    from barbelic_contracts import InvalidInput, NeedsCanonicalBase, Unavailable

    class Handled:
        code: Literal[
            "id_not_uuid", "pending_id_invalid", "source_ref_invalid",
            "resend_carries_child_identity", "plan_intent_not_edit", "exercise_unknown",
            "LG_WORKOUT_CONTRACT", "LG_WORKOUT_EXERCISE_LIMIT", "LG_WORKOUT_SET_LIMIT",
            "LG_WORKOUT_TEXT_LIMIT", "LG_WORKOUT_VALUE_LIMIT", "LG_WORKOUT_SIZE_LIMIT",
            "LG_PLAN_CONTRACT", "LG_PLAN_EXERCISE_LIMIT", "LG_PLAN_SET_LIMIT", "LG_PLAN_TEXT_LIMIT",
            "LG_PLAN_VALUE_LIMIT", "LG_PLAN_SIZE_LIMIT",
        ]
        missing: Literal["sourceRef", "expectedRevision", "expectedUpdatedAt"]
        reason: Literal["signed_out", "offline", "not_found", "rejected"]

    def handle(
        to: Handled,
        invalid: InvalidInput,
        needs_base: NeedsCanonicalBase,
        unavailable: Unavailable,
    ) -> None:
        to.code = invalid.code  # ok
        to.code = str(invalid.code)  # ER: .*str.*Literal.*\[assignment\]
        to.missing = needs_base.missing[0]  # ok
        to.missing = str(needs_base.missing[0])  # ER: .*str.*Literal.*\[assignment\]
        to.reason = unavailable.reason  # ok
        to.reason = str(unavailable.reason)  # ER: .*str.*Literal.*\[assignment\]

- case: delivery_has_no_other_words
  guarantee: Results
  main: |
    from typing import Literal

    from barbelic_contracts import Change, Enqueued, FlushReport, Parked, PlanEntry

    class Handled:
        outcome: Literal[
            "queued", "already_queued", "merged_into_create", "dropped_create", "replaced",
        ]
        reason: Literal["blocked", "conflict", "gone", "rejected", "unreadable"]
        choice: Literal["retry", "discard", "keep_mine", "save_as_new"]
        stop: Literal[
            "drained", "transient", "upgrade_required", "signed_out", "auth_unavailable", "storage",
        ]
        change: Literal[
            "queued", "delivered", "parked", "journal", "connectivity", "signed_out",
        ]
        connectivity: Literal["starting", "online", "degraded", "offline", "upgrade_required"]
        sync: Literal["synced", "sync_pending", "parked"]

    def handle(
        to: Handled,
        enqueued: Enqueued,
        parked: Parked,
        report: FlushReport,
        change: Change,
        entry: PlanEntry,
    ) -> None:
        to.outcome = enqueued.outcome  # ok
        to.outcome = str(enqueued.outcome)  # ER: .*str.*Literal.*\[assignment\]
        to.reason = parked.reason  # ok
        to.reason = str(parked.reason)  # ER: .*str.*Literal.*\[assignment\]
        to.choice = parked.choices[0]  # ok
        to.choice = str(parked.choices[0])  # ER: .*str.*Literal.*\[assignment\]
        to.stop = report.stop  # ok
        to.stop = str(report.stop)  # ER: .*str.*Literal.*\[assignment\]
        to.change = change.kind  # ok
        to.change = str(change.kind)  # ER: .*str.*Literal.*\[assignment\]
        to.connectivity = change.connectivity  # ok
        to.connectivity = str(change.connectivity)  # ER: .*str.*Literal.*\[assignment\]
        to.sync = entry.sync  # ok
        to.sync = str(entry.sync)  # ER: .*str.*Literal.*\[assignment\]

- case: requests_have_no_other_kinds
  guarantee: Durable kinds
  main: |
    from typing import Literal

    from barbelic_contracts import DurableKind, LegacyPlanRow, Receipt, RpcName, Waiting

    class Handled:
        durable: Literal[
            "save_workout", "update_completed_session", "delete_completed_session", "save_plan",
            "delete_planned_session",
        ]
        queued: Literal[
            "save_workout", "update_completed_session", "delete_completed_session", "save_plan",
            "delete_planned_session", "pending_edit", "pending_delete",
        ] | None
        legacy: Literal["save_plan", "delete_planned_session"]
        applied: Literal[
            "save_workout", "update_completed_session", "delete_completed_session", "save_plan",
            "delete_planned_session", "create_plan",
        ]
        function: Literal[
            "save_session_v5", "delete_session_v5", "get_completed_session_detail",
            "get_planned_session_detail", "list_sessions_v5",
        ]

    def handle(
        to: Handled,
        kind: DurableKind,
        row: Waiting,
        old_row: LegacyPlanRow,
        receipt: Receipt,
        function: RpcName,
    ) -> None:
        to.durable = kind  # ok
        to.durable = str(kind)  # ER: .*str.*Literal.*\[assignment\]
        to.queued = row.request_kind  # ok
        to.queued = str(row.request_kind)  # ER: .*str.*Literal.*\[assignment\]
        to.legacy = old_row.kind  # ok
        to.legacy = str(old_row.kind)  # ER: .*str.*Literal.*\[assignment\]
        to.applied = receipt.kind  # ok
        to.applied = str(receipt.kind)  # ER: .*str.*Literal.*\[assignment\]
        to.function = function  # ok
        to.function = str(function)  # ER: .*str.*Literal.*\[assignment\]
