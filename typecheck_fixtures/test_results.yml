- case: a_result_is_narrowed_before_it_is_read
  guarantee: Results
  main: |
    from barbelic_contracts import Err, Ok, Result, SavePreparationError, UserId

    def value_after_narrowing(result: Result[UserId, SavePreparationError]) -> None:
        assert isinstance(result, Ok)
        print(result.value)  # ok

    def value_before_narrowing(result: Result[UserId, SavePreparationError]) -> None:
        print(result.value)  # ER: .*Err.*value.*\[union-attr\]

    def value_after_a_truth_test(result: Result[UserId, SavePreparationError]) -> None:
        assert result
        print(result.value)  # ER: .*Err.*value.*\[union-attr\]

    def error_after_narrowing(result: Result[UserId, SavePreparationError]) -> None:
        assert isinstance(result, Err)
        print(result.error)  # ok

    def error_before_narrowing(result: Result[UserId, SavePreparationError]) -> None:
        print(result.error)  # ER: .*Ok.*error.*\[union-attr\]

    def sign_in(user: UserId) -> None: ...

    def unwrapping(result: Result[UserId, SavePreparationError]) -> None:
        sign_in(result.unwrap())  # ok
        sign_in(result)  # ER: .*sign_in.*Ok.*Err.*UserId.*\[arg-type\]

- case: a_match_covers_every_error
  guarantee: Results
  main: |
    from typing import assert_never

    from barbelic_contracts import (
        IdentityConflict, IdentityUnavailable, InvalidInput, NeedsCanonicalBase, OutboxEnqueueError,
        RevisionMissing, SavePreparationError, StorageFailure, TargetDeleted, WriteBaseNotWritable,
    )

    def every_save_preparation_error(error: SavePreparationError) -> None:
        match error:
            case InvalidInput() | WriteBaseNotWritable() | RevisionMissing() | IdentityUnavailable() | NeedsCanonicalBase():
                pass
            case _:
                assert_never(error)  # ok

    def without_invalid_input(error: SavePreparationError) -> None:
        match error:
            case WriteBaseNotWritable() | RevisionMissing() | IdentityUnavailable() | NeedsCanonicalBase():
                pass
            case _:
                assert_never(error)  # ER: .*assert_never.*InvalidInput.*\[arg-type\]

    def without_write_base_not_writable(error: SavePreparationError) -> None:
        match error:
            case InvalidInput() | RevisionMissing() | IdentityUnavailable() | NeedsCanonicalBase():
                pass
            case _:
                assert_never(error)  # ER: .*assert_never.*WriteBaseNotWritable.*\[arg-type\]

    def without_revision_missing(error: SavePreparationError) -> None:
        match error:
            case InvalidInput() | WriteBaseNotWritable() | IdentityUnavailable() | NeedsCanonicalBase():
                pass
            case _:
                assert_never(error)  # ER: .*assert_never.*RevisionMissing.*\[arg-type\]

    def without_identity_unavailable(error: SavePreparationError) -> None:
        match error:
            case InvalidInput() | WriteBaseNotWritable() | RevisionMissing() | NeedsCanonicalBase():
                pass
            case _:
                assert_never(error)  # ER: .*assert_never.*IdentityUnavailable.*\[arg-type\]

    def without_needs_canonical_base(error: SavePreparationError) -> None:
        match error:
            case InvalidInput() | WriteBaseNotWritable() | RevisionMissing() | IdentityUnavailable():
                pass
            case _:
                assert_never(error)  # ER: .*assert_never.*NeedsCanonicalBase.*\[arg-type\]

    def every_outbox_enqueue_error(error: OutboxEnqueueError) -> None:
        match error:
            case IdentityConflict() | TargetDeleted() | StorageFailure():
                pass
            case _:
                assert_never(error)  # ok

    def without_identity_conflict(error: OutboxEnqueueError) -> None:
        match error:
            case TargetDeleted() | StorageFailure():
                pass
            case _:
                assert_never(error)  # ER: .*assert_never.*IdentityConflict.*\[arg-type\]

    def without_target_deleted(error: OutboxEnqueueError) -> None:
        match error:
            case IdentityConflict() | StorageFailure():
                pass
            case _:
                assert_never(error)  # ER: .*assert_never.*TargetDeleted.*\[arg-type\]

    def without_storage_failure(error: OutboxEnqueueError) -> None:
        match error:
            case IdentityConflict() | TargetDeleted():
                pass
            case _:
                assert_never(error)  # ER: .*assert_never.*StorageFailure.*\[arg-type\]

- case: a_match_without_assert_never_covers_every_error
  guarantee: Results
  needs: enable_error_code = exhaustive-match
  main: |
    from barbelic_contracts import IdentityConflict, OutboxEnqueueError, StorageFailure, TargetDeleted

    def every_error(error: OutboxEnqueueError) -> None:
        match error:  # ok
            case IdentityConflict() | TargetDeleted() | StorageFailure():
                pass

    def without_storage_failure(error: OutboxEnqueueError) -> None:
        match error:  # ER: .*StorageFailure.*\[exhaustive-match\]
            case IdentityConflict() | TargetDeleted():
                pass
