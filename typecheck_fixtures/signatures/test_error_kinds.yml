# Each error has exactly one kind.

- case: each_error_has_one_kind
  guarantee: Disjoint errors
  main: |
    from typing import Literal

    from barbelic_contracts import (
        IdentityConflict, IdentityUnavailable, InvalidInput, NeedsCanonicalBase, RevisionMissing,
        StorageFailure, TargetDeleted, WriteBaseNotWritable,
    )

    class Tags:
        invalid_input: Literal["invalid_input"]
        write_base_not_writable: Literal["write_base_not_writable"]
        revision_missing: Literal["revision_missing"]
        identity_unavailable: Literal["identity_unavailable"]
        needs_canonical_base: Literal["needs_canonical_base"]
        identity_conflict: Literal["identity_conflict"]
        target_deleted: Literal["target_deleted"]
        storage: Literal["storage"]

    def tell_apart(
        to: Tags,
        invalid_input: InvalidInput,
        write_base_not_writable: WriteBaseNotWritable,
        revision_missing: RevisionMissing,
        identity_unavailable: IdentityUnavailable,
        needs_canonical_base: NeedsCanonicalBase,
        identity_conflict: IdentityConflict,
        target_deleted: TargetDeleted,
        storage_failure: StorageFailure,
    ) -> None:
        to.invalid_input = invalid_input.kind  # ok
        to.write_base_not_writable = invalid_input.kind  # ER: .*invalid_input.*write_base_not_writable.*\[assignment\]
        to.write_base_not_writable = write_base_not_writable.kind  # ok
        to.revision_missing = write_base_not_writable.kind  # ER: .*write_base_not_writable.*revision_missing.*\[assignment\]
        to.revision_missing = revision_missing.kind  # ok
        to.identity_unavailable = revision_missing.kind  # ER: .*revision_missing.*identity_unavailable.*\[assignment\]
        to.identity_unavailable = identity_unavailable.kind  # ok
        to.needs_canonical_base = identity_unavailable.kind  # ER: .*identity_unavailable.*needs_canonical_base.*\[assignment\]
        to.needs_canonical_base = needs_canonical_base.kind  # ok
        to.identity_conflict = needs_canonical_base.kind  # ER: .*needs_canonical_base.*identity_conflict.*\[assignment\]
        to.identity_conflict = identity_conflict.kind  # ok
        to.target_deleted = identity_conflict.kind  # ER: .*identity_conflict.*target_deleted.*\[assignment\]
        to.target_deleted = target_deleted.kind  # ok
        to.storage = target_deleted.kind  # ER: .*target_deleted.*storage.*\[assignment\]
        to.storage = storage_failure.kind  # ok
        to.invalid_input = storage_failure.kind  # ER: .*storage.*invalid_input.*\[assignment\]
