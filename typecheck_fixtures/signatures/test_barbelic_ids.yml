# Written by `barbelic init` (fdbd4a6e). Once you edit this file, it is yours.
- case: barbelic_ids
  guarantee: Ids
  main: |
    from typing import Any, Callable, Generic, TypeVar

    from barbelic import (
        AsyncClient, Client, Dispatcher, FixedAuth, Outbox, StandardIdentity,
        prepare_completed_session_create, prepare_completed_session_delete,
        prepare_completed_session_pending_delete, prepare_completed_session_pending_edit,
        prepare_completed_session_update, prepare_completed_session_update_resend,
        prepare_merged_create, prepare_plan_create, prepare_plan_delete, prepare_plan_edit,
    )
    from barbelic_contracts import (
        Choice, ClientMutationId, OperationId, PendingSessionId, PlanWithIds, PlannedSessionId,
        RecordId, RequestHash, Result, Revision, SessionId, SessionWithIds, SourceRef,
        StorageFailure, Unavailable, UserId,
    )

    T = TypeVar("T")

    class Expect(Generic[T]):
        def __init__(self, value: T) -> None: ...

    async def use_async_client(
        async_client: AsyncClient,
        anything: Any,
        planned_session_id_or_none: PlannedSessionId | None,
        str_or_none: str | None,
        operation_id_or_none: OperationId | None,
        pending_session_id_or_session: PendingSessionId | SessionId,
        session_id_or_str: SessionId | str,
        planned_session_id: PlannedSessionId,
        some_str: str,
        callable_session_with_ids_session: Callable[[SessionWithIds], SessionWithIds],
        callable_plan_with_ids_plan: Callable[[PlanWithIds], PlanWithIds],
        record_id_or_none: RecordId | None,
        record_id: RecordId,
        choice: Choice,
        user_id: UserId,
    ) -> None:
        # promise: AsyncClient.new_workout(planned_session_id)
        await async_client.new_workout(anything, planned_session_id=planned_session_id_or_none)  # ok
        await async_client.new_workout(anything, planned_session_id=str_or_none)  # ER: .*planned_session_id.*new_workout.*AsyncClient.*str.*\[arg-type\]
        # promise: AsyncClient.new_workout(operation_id)
        await async_client.new_workout(anything, operation_id=operation_id_or_none)  # ok
        await async_client.new_workout(anything, operation_id=str_or_none)  # ER: .*operation_id.*new_workout.*AsyncClient.*str.*\[arg-type\]
        # promise: AsyncClient.new_plan(operation_id)
        await async_client.new_plan(anything, operation_id=operation_id_or_none)  # ok
        await async_client.new_plan(anything, operation_id=str_or_none)  # ER: .*operation_id.*new_plan.*AsyncClient.*str.*\[arg-type\]
        # promise: AsyncClient.open_workout(record_id)
        await async_client.open_workout(pending_session_id_or_session)  # ok
        await async_client.open_workout(session_id_or_str)  # ER: .*open_workout.*AsyncClient.*str.*PendingSessionId.*\[arg-type\]
        # promise: AsyncClient.open_plan(record_id)
        await async_client.open_plan(planned_session_id)  # ok
        await async_client.open_plan(some_str)  # ER: .*open_plan.*AsyncClient.*str.*PlannedSessionId.*\[arg-type\]
        # promise: AsyncClient.edit(record_id)
        await async_client.edit(pending_session_id_or_session, callable_session_with_ids_session)  # ok
        await async_client.edit(session_id_or_str, callable_session_with_ids_session)  # ER: .*edit.*AsyncClient.*str.*PendingSessionId.*\[arg-type\]
        # promise: AsyncClient.edit(record_id) (2)
        await async_client.edit(planned_session_id, callable_plan_with_ids_plan)  # ok
        await async_client.edit(some_str, callable_plan_with_ids_plan)  # ER: .*edit.*AsyncClient.*str.*Callable.*\[call-overload\]
        # promise: AsyncClient.draft(record_id)
        await async_client.draft(record_id=record_id_or_none)  # ok
        await async_client.draft(record_id=str_or_none)  # ER: .*record_id.*draft.*AsyncClient.*str.*\[arg-type\]
        # promise: AsyncClient.entry(record_id)
        await async_client.entry(record_id)  # ok
        await async_client.entry(some_str)  # ER: .*entry.*AsyncClient.*str.*SessionId.*\[arg-type\]
        # promise: AsyncClient.resolve() result in RecordId | None
        Expect[Result[RecordId | None, StorageFailure | Unavailable]](await async_client.resolve(anything, choice))  # ok
        Expect[Result[OperationId | None, StorageFailure | Unavailable]](await async_client.resolve(anything, choice))  # ER: .*None.*OperationId.*\[arg-type\]
        # promise: AsyncClient.logout(user_id)
        await async_client.logout(user_id)  # ok
        await async_client.logout(some_str)  # ER: .*logout.*AsyncClient.*str.*UserId.*\[arg-type\]

    def use_client(
        client: Client,
        anything: Any,
        planned_session_id_or_none: PlannedSessionId | None,
        str_or_none: str | None,
        operation_id_or_none: OperationId | None,
        pending_session_id_or_session: PendingSessionId | SessionId,
        session_id_or_str: SessionId | str,
        planned_session_id: PlannedSessionId,
        some_str: str,
        callable_session_with_ids_session: Callable[[SessionWithIds], SessionWithIds],
        callable_plan_with_ids_plan: Callable[[PlanWithIds], PlanWithIds],
        record_id_or_none: RecordId | None,
        record_id: RecordId,
        choice: Choice,
        user_id: UserId,
    ) -> None:
        # promise: Client.new_workout(planned_session_id)
        client.new_workout(anything, planned_session_id=planned_session_id_or_none)  # ok
        client.new_workout(anything, planned_session_id=str_or_none)  # ER: .*planned_session_id.*new_workout.*Client.*str.*\[arg-type\]
        # promise: Client.new_workout(operation_id)
        client.new_workout(anything, operation_id=operation_id_or_none)  # ok
        client.new_workout(anything, operation_id=str_or_none)  # ER: .*operation_id.*new_workout.*Client.*str.*\[arg-type\]
        # promise: Client.new_plan(operation_id)
        client.new_plan(anything, operation_id=operation_id_or_none)  # ok
        client.new_plan(anything, operation_id=str_or_none)  # ER: .*operation_id.*new_plan.*Client.*str.*\[arg-type\]
        # promise: Client.open_workout(record_id)
        client.open_workout(pending_session_id_or_session)  # ok
        client.open_workout(session_id_or_str)  # ER: .*open_workout.*Client.*str.*PendingSessionId.*\[arg-type\]
        # promise: Client.open_plan(record_id)
        client.open_plan(planned_session_id)  # ok
        client.open_plan(some_str)  # ER: .*open_plan.*Client.*str.*PlannedSessionId.*\[arg-type\]
        # promise: Client.edit(record_id)
        client.edit(pending_session_id_or_session, callable_session_with_ids_session)  # ok
        client.edit(session_id_or_str, callable_session_with_ids_session)  # ER: .*edit.*Client.*str.*PendingSessionId.*\[arg-type\]
        # promise: Client.edit(record_id) (2)
        client.edit(planned_session_id, callable_plan_with_ids_plan)  # ok
        client.edit(some_str, callable_plan_with_ids_plan)  # ER: .*edit.*Client.*str.*Callable.*\[call-overload\]
        # promise: Client.draft(record_id)
        client.draft(record_id=record_id_or_none)  # ok
        client.draft(record_id=str_or_none)  # ER: .*record_id.*draft.*Client.*str.*\[arg-type\]
        # promise: Client.entry(record_id)
        client.entry(record_id)  # ok
        client.entry(some_str)  # ER: .*entry.*Client.*str.*SessionId.*\[arg-type\]
        # promise: Client.resolve() result in RecordId | None
        Expect[Result[RecordId | None, StorageFailure | Unavailable]](client.resolve(anything, choice))  # ok
        Expect[Result[OperationId | None, StorageFailure | Unavailable]](client.resolve(anything, choice))  # ER: .*None.*OperationId.*\[arg-type\]
        # promise: Client.logout(user_id)
        client.logout(user_id)  # ok
        client.logout(some_str)  # ER: .*logout.*Client.*str.*UserId.*\[arg-type\]

    def use_standard_identity(
        standard_identity: StandardIdentity,
        anything: Any,
        request_hash: RequestHash,
        some_str: str,
    ) -> None:
        # promise: StandardIdentity.request_hash_of() result
        Expect[RequestHash](standard_identity.request_hash_of(anything))  # ok
        Expect[SourceRef](standard_identity.request_hash_of(anything))  # ER: .*RequestHash.*SourceRef.*\[arg-type\]
        # promise: StandardIdentity.client_mutation_id_from_hash(request_hash)
        standard_identity.client_mutation_id_from_hash(request_hash)  # ok
        standard_identity.client_mutation_id_from_hash(some_str)  # ER: .*client_mutation_id_from_hash.*StandardIdentity.*str.*RequestHash.*\[arg-type\]
        # promise: StandardIdentity.client_mutation_id_from_hash() result
        Expect[ClientMutationId](standard_identity.client_mutation_id_from_hash(request_hash))  # ok
        Expect[RequestHash](standard_identity.client_mutation_id_from_hash(request_hash))  # ER: .*ClientMutationId.*RequestHash.*\[arg-type\]
        # promise: StandardIdentity.random_client_mutation_id() result
        Expect[ClientMutationId](standard_identity.random_client_mutation_id())  # ok
        Expect[RequestHash](standard_identity.random_client_mutation_id())  # ER: .*ClientMutationId.*RequestHash.*\[arg-type\]

    def use_fixed_auth(fixed_auth: FixedAuth) -> None:
        # promise: FixedAuth.user_id
        Expect[UserId](fixed_auth.user_id)  # ok
        Expect[SessionId](fixed_auth.user_id)  # ER: .*UserId.*SessionId.*\[arg-type\]

    def use_dispatcher(
        dispatcher: Dispatcher,
        user_id: UserId,
        some_str: str,
        anything: Any,
        choice: Choice,
    ) -> None:
        # promise: Dispatcher.flush(user_id)
        dispatcher.flush(user_id)  # ok
        dispatcher.flush(some_str)  # ER: .*flush.*Dispatcher.*str.*UserId.*\[arg-type\]
        # promise: Dispatcher.resolve() result in RecordId | None
        Expect[Result[RecordId | None, StorageFailure | Unavailable]](dispatcher.resolve(anything, choice))  # ok
        Expect[Result[OperationId | None, StorageFailure | Unavailable]](dispatcher.resolve(anything, choice))  # ER: .*None.*OperationId.*\[arg-type\]
        # promise: Dispatcher.adopt_server(user_id)
        dispatcher.adopt_server(user_id)  # ok
        dispatcher.adopt_server(some_str)  # ER: .*adopt_server.*Dispatcher.*str.*UserId.*\[arg-type\]

    def use_outbox(
        outbox: Outbox,
        user_id_or_none: UserId | None,
        str_or_none: str | None,
        user_id: UserId,
        some_str: str,
        anything: Any,
        choice: Choice,
    ) -> None:
        # promise: Outbox.rows(user_id)
        outbox.rows(user_id=user_id_or_none)  # ok
        outbox.rows(user_id=str_or_none)  # ER: .*user_id.*rows.*Outbox.*str.*\[arg-type\]
        # promise: Outbox.count(user_id)
        outbox.count(user_id)  # ok
        outbox.count(some_str)  # ER: .*count.*Outbox.*str.*UserId.*\[arg-type\]
        # promise: Outbox.resolve() result in RecordId | None
        Expect[Result[RecordId | None, StorageFailure | Unavailable]](outbox.resolve(anything, choice))  # ok
        Expect[Result[OperationId | None, StorageFailure | Unavailable]](outbox.resolve(anything, choice))  # ER: .*None.*OperationId.*\[arg-type\]

    def use_prepare_plan_edit(user_id: UserId, anything: Any, some_str: str) -> None:
        # promise: prepare_plan_edit(user_id)
        prepare_plan_edit(user_id=user_id, plan=anything, intent=anything)  # ok
        prepare_plan_edit(user_id=some_str, plan=anything, intent=anything)  # ER: .*user_id.*prepare_plan_edit.*str.*UserId.*\[arg-type\]

    def use_prepare_plan_delete(
        user_id: UserId,
        planned_session_id: PlannedSessionId,
        source_ref: SourceRef,
        revision: Revision,
        some_str: str,
        some_int: int,
    ) -> None:
        # promise: prepare_plan_delete(user_id)
        prepare_plan_delete(user_id=user_id, session_id=planned_session_id, source_ref=source_ref, expected_revision=revision)  # ok
        prepare_plan_delete(user_id=some_str, session_id=planned_session_id, source_ref=source_ref, expected_revision=revision)  # ER: .*user_id.*prepare_plan_delete.*str.*UserId.*\[arg-type\]
        # promise: prepare_plan_delete(session_id)
        prepare_plan_delete(user_id=user_id, session_id=some_str, source_ref=source_ref, expected_revision=revision)  # ER: .*session_id.*prepare_plan_delete.*str.*PlannedSessionId.*\[arg-type\]
        # promise: prepare_plan_delete(source_ref)
        prepare_plan_delete(user_id=user_id, session_id=planned_session_id, source_ref=some_str, expected_revision=revision)  # ER: .*source_ref.*prepare_plan_delete.*str.*SourceRef.*\[arg-type\]
        # promise: prepare_plan_delete(expected_revision)
        prepare_plan_delete(user_id=user_id, session_id=planned_session_id, source_ref=source_ref, expected_revision=some_int)  # ER: .*expected_revision.*prepare_plan_delete.*int.*Revision.*\[arg-type\]

    def use_prepare_plan_create(user_id: UserId, anything: Any, some_str: str) -> None:
        # promise: prepare_plan_create(user_id)
        prepare_plan_create(user_id=user_id, plan=anything, intent=anything)  # ok
        prepare_plan_create(user_id=some_str, plan=anything, intent=anything)  # ER: .*user_id.*prepare_plan_create.*str.*UserId.*\[arg-type\]

    def use_prepare_completed_session_create(
        user_id: UserId,
        anything: Any,
        some_str: str,
        operation_id_or_none: OperationId | None,
        str_or_none: str | None,
        source_ref_or_none: SourceRef | None,
        planned_session_id_or_none: PlannedSessionId | None,
    ) -> None:
        # promise: prepare_completed_session_create(user_id)
        prepare_completed_session_create(user_id=user_id, session=anything)  # ok
        prepare_completed_session_create(user_id=some_str, session=anything)  # ER: .*user_id.*prepare_completed_session_create.*str.*UserId.*\[arg-type\]
        # promise: prepare_completed_session_create(operation_id)
        prepare_completed_session_create(user_id=user_id, session=anything, operation_id=operation_id_or_none)  # ok
        prepare_completed_session_create(user_id=user_id, session=anything, operation_id=str_or_none)  # ER: .*operation_id.*prepare_completed_session_create.*str.*OperationId.*\[arg-type\]
        # promise: prepare_completed_session_create(source_ref)
        prepare_completed_session_create(user_id=user_id, session=anything, source_ref=source_ref_or_none)  # ok
        prepare_completed_session_create(user_id=user_id, session=anything, source_ref=str_or_none)  # ER: .*source_ref.*prepare_completed_session_create.*str.*SourceRef.*\[arg-type\]
        # promise: prepare_completed_session_create(planned_session_id)
        prepare_completed_session_create(user_id=user_id, session=anything, planned_session_id=planned_session_id_or_none)  # ok
        prepare_completed_session_create(user_id=user_id, session=anything, planned_session_id=str_or_none)  # ER: .*planned_session_id.*prepare_completed_session_create.*str.*PlannedSessionId.*\[arg-type\]

    def use_prepare_merged_create(
        user_id: UserId,
        source_ref: SourceRef,
        anything: Any,
        some_str: str,
        planned_session_id_or_none: PlannedSessionId | None,
        str_or_none: str | None,
    ) -> None:
        # promise: prepare_merged_create(user_id)
        prepare_merged_create(user_id=user_id, source_ref=source_ref, session=anything)  # ok
        prepare_merged_create(user_id=some_str, source_ref=source_ref, session=anything)  # ER: .*user_id.*prepare_merged_create.*str.*UserId.*\[arg-type\]
        # promise: prepare_merged_create(source_ref)
        prepare_merged_create(user_id=user_id, source_ref=some_str, session=anything)  # ER: .*source_ref.*prepare_merged_create.*str.*SourceRef.*\[arg-type\]
        # promise: prepare_merged_create(planned_session_id)
        prepare_merged_create(user_id=user_id, source_ref=source_ref, session=anything, planned_session_id=planned_session_id_or_none)  # ok
        prepare_merged_create(user_id=user_id, source_ref=source_ref, session=anything, planned_session_id=str_or_none)  # ER: .*planned_session_id.*prepare_merged_create.*str.*PlannedSessionId.*\[arg-type\]

    def use_prepare_completed_session_update(user_id: UserId, anything: Any, some_str: str) -> None:
        # promise: prepare_completed_session_update(user_id)
        prepare_completed_session_update(user_id=user_id, session=anything, base=anything)  # ok
        prepare_completed_session_update(user_id=some_str, session=anything, base=anything)  # ER: .*user_id.*prepare_completed_session_update.*str.*UserId.*\[arg-type\]

    def use_prepare_completed_session_update_resend(
        user_id: UserId,
        anything: Any,
        session_id: SessionId,
        source_ref: SourceRef,
        revision: Revision,
        some_str: str,
        some_int: int,
    ) -> None:
        # promise: prepare_completed_session_update_resend(user_id)
        prepare_completed_session_update_resend(user_id=user_id, session=anything, session_id=session_id, source_ref=source_ref, expected_revision=revision)  # ok
        prepare_completed_session_update_resend(user_id=some_str, session=anything, session_id=session_id, source_ref=source_ref, expected_revision=revision)  # ER: .*user_id.*prepare_completed_session_update_resend.*str.*UserId.*\[arg-type\]
        # promise: prepare_completed_session_update_resend(session_id)
        prepare_completed_session_update_resend(user_id=user_id, session=anything, session_id=some_str, source_ref=source_ref, expected_revision=revision)  # ER: .*session_id.*prepare_completed_session_update_resend.*str.*SessionId.*\[arg-type\]
        # promise: prepare_completed_session_update_resend(source_ref)
        prepare_completed_session_update_resend(user_id=user_id, session=anything, session_id=session_id, source_ref=some_str, expected_revision=revision)  # ER: .*source_ref.*prepare_completed_session_update_resend.*str.*SourceRef.*\[arg-type\]
        # promise: prepare_completed_session_update_resend(expected_revision)
        prepare_completed_session_update_resend(user_id=user_id, session=anything, session_id=session_id, source_ref=source_ref, expected_revision=some_int)  # ER: .*expected_revision.*prepare_completed_session_update_resend.*int.*Revision.*\[arg-type\]

    def use_prepare_completed_session_delete(
        user_id: UserId,
        session_id: SessionId,
        source_ref: SourceRef,
        revision: Revision,
        some_str: str,
        some_int: int,
    ) -> None:
        # promise: prepare_completed_session_delete(user_id)
        prepare_completed_session_delete(user_id=user_id, session_id=session_id, source_ref=source_ref, expected_revision=revision)  # ok
        prepare_completed_session_delete(user_id=some_str, session_id=session_id, source_ref=source_ref, expected_revision=revision)  # ER: .*user_id.*prepare_completed_session_delete.*str.*UserId.*\[arg-type\]
        # promise: prepare_completed_session_delete(session_id)
        prepare_completed_session_delete(user_id=user_id, session_id=some_str, source_ref=source_ref, expected_revision=revision)  # ER: .*session_id.*prepare_completed_session_delete.*str.*SessionId.*\[arg-type\]
        # promise: prepare_completed_session_delete(source_ref)
        prepare_completed_session_delete(user_id=user_id, session_id=session_id, source_ref=some_str, expected_revision=revision)  # ER: .*source_ref.*prepare_completed_session_delete.*str.*SourceRef.*\[arg-type\]
        # promise: prepare_completed_session_delete(expected_revision)
        prepare_completed_session_delete(user_id=user_id, session_id=session_id, source_ref=source_ref, expected_revision=some_int)  # ER: .*expected_revision.*prepare_completed_session_delete.*int.*Revision.*\[arg-type\]

    def use_prepare_completed_session_pending_edit(
        user_id: UserId,
        pending_session_id: PendingSessionId,
        source_ref: SourceRef,
        anything: Any,
        some_str: str,
    ) -> None:
        # promise: prepare_completed_session_pending_edit(user_id)
        prepare_completed_session_pending_edit(user_id=user_id, pending_session_id=pending_session_id, source_ref=source_ref, session=anything)  # ok
        prepare_completed_session_pending_edit(user_id=some_str, pending_session_id=pending_session_id, source_ref=source_ref, session=anything)  # ER: .*user_id.*prepare_completed_session_pending_edit.*str.*UserId.*\[arg-type\]
        # promise: prepare_completed_session_pending_edit(pending_session_id)
        prepare_completed_session_pending_edit(user_id=user_id, pending_session_id=some_str, source_ref=source_ref, session=anything)  # ER: .*pending_session_id.*prepare_completed_session_pending_edit.*str.*PendingSessionId.*\[arg-type\]
        # promise: prepare_completed_session_pending_edit(source_ref)
        prepare_completed_session_pending_edit(user_id=user_id, pending_session_id=pending_session_id, source_ref=some_str, session=anything)  # ER: .*source_ref.*prepare_completed_session_pending_edit.*str.*SourceRef.*\[arg-type\]

    def use_prepare_completed_session_pending_delete(
        user_id: UserId,
        pending_session_id: PendingSessionId,
        source_ref: SourceRef,
        some_str: str,
    ) -> None:
        # promise: prepare_completed_session_pending_delete(user_id)
        prepare_completed_session_pending_delete(user_id=user_id, pending_session_id=pending_session_id, source_ref=source_ref)  # ok
        prepare_completed_session_pending_delete(user_id=some_str, pending_session_id=pending_session_id, source_ref=source_ref)  # ER: .*user_id.*prepare_completed_session_pending_delete.*str.*UserId.*\[arg-type\]
        # promise: prepare_completed_session_pending_delete(pending_session_id)
        prepare_completed_session_pending_delete(user_id=user_id, pending_session_id=some_str, source_ref=source_ref)  # ER: .*pending_session_id.*prepare_completed_session_pending_delete.*str.*PendingSessionId.*\[arg-type\]
        # promise: prepare_completed_session_pending_delete(source_ref)
        prepare_completed_session_pending_delete(user_id=user_id, pending_session_id=pending_session_id, source_ref=some_str)  # ER: .*source_ref.*prepare_completed_session_pending_delete.*str.*SourceRef.*\[arg-type\]
