# No result, error or outcome can be changed.

- case: no_result_or_error_can_be_changed
  guarantee: Immutability
  main: |
    from types import SimpleNamespace

    from barbelic_contracts import (
        Err, IdentityConflict, IdentityUnavailable, InvalidInput, NeedsCanonicalBase, Ok,
        RevisionMissing, StorageFailure, TargetDeleted, WriteBaseNotWritable,
    )

    def results(mutable: SimpleNamespace, ok: Ok[str], err: Err[str]) -> None:
        mutable.value = ok.value  # ok
        ok.value = ok.value  # ER: .*value.*Ok.*\[misc\]
        mutable.error = err.error  # ok
        err.error = err.error  # ER: .*error.*Err.*\[misc\]

    def preparation_errors(
        mutable: SimpleNamespace,
        invalid_input: InvalidInput,
        write_base_not_writable: WriteBaseNotWritable,
        revision_missing: RevisionMissing,
        identity_unavailable: IdentityUnavailable,
        needs_canonical_base: NeedsCanonicalBase,
    ) -> None:
        mutable.path = invalid_input.path  # ok
        invalid_input.path = invalid_input.path  # ER: .*path.*InvalidInput.*\[misc\]
        mutable.path = write_base_not_writable.path  # ok
        write_base_not_writable.path = write_base_not_writable.path  # ER: .*path.*WriteBaseNotWritable.*\[misc\]
        mutable.path = revision_missing.path  # ok
        revision_missing.path = revision_missing.path  # ER: .*path.*RevisionMissing.*\[misc\]
        mutable.message = identity_unavailable.message  # ok
        identity_unavailable.message = identity_unavailable.message  # ER: .*message.*IdentityUnavailable.*\[misc\]
        mutable.missing = needs_canonical_base.missing  # ok
        needs_canonical_base.missing = needs_canonical_base.missing  # ER: .*missing.*NeedsCanonicalBase.*\[misc\]

    def enqueue_errors(
        mutable: SimpleNamespace,
        identity_conflict: IdentityConflict,
        target_deleted: TargetDeleted,
        storage_failure: StorageFailure,
    ) -> None:
        mutable.message = identity_conflict.message  # ok
        identity_conflict.message = identity_conflict.message  # ER: .*message.*IdentityConflict.*\[misc\]
        mutable.message = target_deleted.message  # ok
        target_deleted.message = target_deleted.message  # ER: .*message.*TargetDeleted.*\[misc\]
        mutable.message = storage_failure.message  # ok
        storage_failure.message = storage_failure.message  # ER: .*message.*StorageFailure.*\[misc\]

- case: no_reply_or_outcome_can_be_changed
  guarantee: Immutability
  main: |
    from types import SimpleNamespace

    from barbelic_contracts import (
        Answered, Change, Enqueued, Failed, FlushReport, NoReply, Parked, Queued, Receipt, Refused,
        Saved, Statistics, Unavailable, WorkoutEntry,
    )

    def replies(
        mutable: SimpleNamespace,
        answered: Answered,
        failed: Failed,
        no_reply: NoReply,
        receipt: Receipt,
    ) -> None:
        mutable.body = answered.body  # ok
        answered.body = answered.body  # ER: .*body.*Answered.*\[misc\]
        mutable.code = failed.code  # ok
        failed.code = failed.code  # ER: .*code.*Failed.*\[misc\]
        mutable.message = no_reply.message  # ok
        no_reply.message = no_reply.message  # ER: .*message.*NoReply.*\[misc\]
        mutable.revision = receipt.revision  # ok
        receipt.revision = receipt.revision  # ER: .*revision.*Receipt.*\[misc\]
        mutable.id = receipt.exercises[0].id  # ok
        receipt.exercises[0].id = receipt.exercises[0].id  # ER: .*id.*ExerciseReceipt.*\[misc\]

    def delivery(
        mutable: SimpleNamespace,
        enqueued: Enqueued,
        parked: Parked,
        flush_report: FlushReport,
    ) -> None:
        mutable.outcome = enqueued.outcome  # ok
        enqueued.outcome = enqueued.outcome  # ER: .*outcome.*Enqueued.*\[misc\]
        mutable.reason = parked.reason  # ok
        parked.reason = parked.reason  # ER: .*reason.*Parked.*\[misc\]
        mutable.stop = flush_report.stop  # ok
        flush_report.stop = flush_report.stop  # ER: .*stop.*FlushReport.*\[misc\]

    def screens(
        mutable: SimpleNamespace,
        saved: Saved[None],
        queued: Queued,
        refused: Refused,
        unavailable: Unavailable,
        workout_entry: WorkoutEntry,
        statistics: Statistics,
        change: Change,
    ) -> None:
        mutable.copy = saved.copy  # ok
        saved.copy = saved.copy  # ER: .*copy.*Saved.*\[misc\]
        mutable.record_id = queued.record_id  # ok
        queued.record_id = queued.record_id  # ER: .*record_id.*Queued.*\[misc\]
        mutable.error = refused.error  # ok
        refused.error = refused.error  # ER: .*error.*Refused.*\[misc\]
        mutable.reason = unavailable.reason  # ok
        unavailable.reason = unavailable.reason  # ER: .*reason.*Unavailable.*\[misc\]
        mutable.session = workout_entry.session  # ok
        workout_entry.session = workout_entry.session  # ER: .*session.*WorkoutEntry.*\[misc\]
        mutable.sets = statistics.sets  # ok
        statistics.sets = statistics.sets  # ER: .*sets.*Statistics.*\[misc\]
        mutable.kind = change.kind  # ok
        change.kind = change.kind  # ER: .*kind.*Change.*\[misc\]
