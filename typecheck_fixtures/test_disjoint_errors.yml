- case: the_unions_do_not_mix
  guarantee: Disjoint errors
  main: |
    from barbelic_contracts import OutboxEnqueueError, OutboxFailure, SavePreparationError, SavePreparationFailure

    class Screen:
        not_prepared: SavePreparationError
        not_queued: OutboxEnqueueError

    def show(screen: Screen, preparation: SavePreparationError, enqueue: OutboxEnqueueError) -> None:
        screen.not_queued = enqueue  # ok
        screen.not_queued = preparation  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]

        screen.not_prepared = preparation  # ok
        screen.not_prepared = enqueue  # ER: .*IdentityConflict.*InvalidInput.*\[assignment\]

        SavePreparationFailure(preparation)  # ok
        SavePreparationFailure(enqueue)  # ER: .*SavePreparationFailure.*IdentityConflict.*\[arg-type\]

        OutboxFailure(enqueue)  # ok
        OutboxFailure(preparation)  # ER: .*OutboxFailure.*InvalidInput.*\[arg-type\]

- case: no_member_belongs_to_both
  guarantee: Disjoint errors
  main: |
    from barbelic_contracts import (
        IdentityConflict, IdentityUnavailable, InvalidInput, NeedsCanonicalBase, OutboxEnqueueError,
        RevisionMissing, SavePreparationError, StorageFailure, TargetDeleted, WriteBaseNotWritable,
    )

    def not_prepared(error: SavePreparationError) -> None: ...
    def not_queued(error: OutboxEnqueueError) -> None: ...

    def preparation_errors(
        invalid_input: InvalidInput,
        write_base_not_writable: WriteBaseNotWritable,
        revision_missing: RevisionMissing,
        identity_unavailable: IdentityUnavailable,
        needs_canonical_base: NeedsCanonicalBase,
    ) -> None:
        not_prepared(invalid_input)  # ok
        not_queued(invalid_input)  # ER: .*not_queued.*InvalidInput.*\[arg-type\]
        not_prepared(write_base_not_writable)  # ok
        not_queued(write_base_not_writable)  # ER: .*not_queued.*WriteBaseNotWritable.*\[arg-type\]
        not_prepared(revision_missing)  # ok
        not_queued(revision_missing)  # ER: .*not_queued.*RevisionMissing.*\[arg-type\]
        not_prepared(identity_unavailable)  # ok
        not_queued(identity_unavailable)  # ER: .*not_queued.*IdentityUnavailable.*\[arg-type\]
        not_prepared(needs_canonical_base)  # ok
        not_queued(needs_canonical_base)  # ER: .*not_queued.*NeedsCanonicalBase.*\[arg-type\]

    def enqueue_errors(
        identity_conflict: IdentityConflict,
        target_deleted: TargetDeleted,
        storage_failure: StorageFailure,
    ) -> None:
        not_queued(identity_conflict)  # ok
        not_prepared(identity_conflict)  # ER: .*not_prepared.*IdentityConflict.*\[arg-type\]
        not_queued(target_deleted)  # ok
        not_prepared(target_deleted)  # ER: .*not_prepared.*TargetDeleted.*\[arg-type\]
        not_queued(storage_failure)  # ok
        not_prepared(storage_failure)  # ER: .*not_prepared.*StorageFailure.*\[arg-type\]
