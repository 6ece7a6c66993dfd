# Written by `barbelic init` (48b03db5). Once you edit this file, it is yours.
- case: barbelic_closed_sets
  guarantee: Closed sets
  main: |
    from typing import Any, Callable, Generic, Literal, NoReturn, TypeVar

    from barbelic import (
        AsyncClient, Client, Deps, Dispatcher, FixedAuth, Outbox, ReferenceServer, adopt_receipt,
        decode_plan_detail, decode_session_detail,
    )
    from barbelic_contracts import (
        Choice, Connectivity, CreatePlanRequest, CreateRequest, PendingSessionId, PlanCopy,
        PlanSaveRequest, PlanWithIds, PlannedSessionId, Receipt, Result, RpcName, SaveOutcome,
        SavePreparationError, SessionCopy, SessionId, SessionWithIds, UpdateRequest,
    )

    T = TypeVar("T")

    class Expect(Generic[T]):
        def __init__(self, value: T) -> None: ...

    async def use_async_client(
        async_client: AsyncClient,
        pending_session_id_or_session: PendingSessionId | SessionId,
        callable_session_with_ids_session: Callable[[SessionWithIds], SessionWithIds],
        planned_session_id: PlannedSessionId,
        callable_plan_with_ids_plan: Callable[[PlanWithIds], PlanWithIds],
        anything: Any,
        choice: Choice,
        literal_another: Literal["another"],
    ) -> None:
        # promise: AsyncClient is final
        def _() -> None:
            class Heir(object): ...  # ok
        def _() -> None:
            class Heir(AsyncClient): ...  # ER: .*AsyncClient.*\[misc\]
        # promise: AsyncClient.edit() result in Literal
        Expect[SaveOutcome[SessionCopy[Literal["receipt"]]]](await async_client.edit(pending_session_id_or_session, callable_session_with_ids_session))  # ok
        Expect[SaveOutcome[SessionCopy[NoReturn]]](await async_client.edit(pending_session_id_or_session, callable_session_with_ids_session))  # ER: .*Literal.*SessionCopy.*\[arg-type\]
        # promise: AsyncClient.edit() result in Literal (2)
        Expect[SaveOutcome[PlanCopy[Literal["receipt"]]]](await async_client.edit(planned_session_id, callable_plan_with_ids_plan))  # ok
        Expect[SaveOutcome[PlanCopy[NoReturn]]](await async_client.edit(planned_session_id, callable_plan_with_ids_plan))  # ER: .*Literal.*PlanCopy.*\[arg-type\]
        # promise: AsyncClient.resolve(choice)
        await async_client.resolve(anything, choice)  # ok
        await async_client.resolve(anything, literal_another)  # ER: .*resolve.*AsyncClient.*Literal.*Literal.*\[arg-type\]
        # promise: AsyncClient.connectivity() result
        Expect[Connectivity](async_client.connectivity)  # ok
        Expect[Literal["degraded", "offline", "online", "other_server", "starting"]](async_client.connectivity)  # ER: .*Literal.*Literal.*\[arg-type\]
        # promise: AsyncClient.sync() result in Connectivity
        Expect[Literal["unsent"] | Connectivity](await async_client.sync())  # ok
        Expect[Literal["degraded", "offline", "online", "other_server", "starting", "unsent"]](await async_client.sync())  # ER: .*starting.*degraded.*\[arg-type\]
        # promise: AsyncClient.sync() result in Literal
        Expect[Literal["another"] | Connectivity](await async_client.sync())  # ER: .*unsent.*another.*\[arg-type\]

    def use_client(
        client: Client,
        pending_session_id_or_session: PendingSessionId | SessionId,
        callable_session_with_ids_session: Callable[[SessionWithIds], SessionWithIds],
        planned_session_id: PlannedSessionId,
        callable_plan_with_ids_plan: Callable[[PlanWithIds], PlanWithIds],
        anything: Any,
        choice: Choice,
        literal_another: Literal["another"],
    ) -> None:
        # promise: Client is final
        def _() -> None:
            class Heir(object): ...  # ok
        def _() -> None:
            class Heir(Client): ...  # ER: .*Client.*\[misc\]
        # promise: Client.edit() result in Literal
        Expect[SaveOutcome[SessionCopy[Literal["receipt"]]]](client.edit(pending_session_id_or_session, callable_session_with_ids_session))  # ok
        Expect[SaveOutcome[SessionCopy[NoReturn]]](client.edit(pending_session_id_or_session, callable_session_with_ids_session))  # ER: .*Literal.*SessionCopy.*\[arg-type\]
        # promise: Client.edit() result in Literal (2)
        Expect[SaveOutcome[PlanCopy[Literal["receipt"]]]](client.edit(planned_session_id, callable_plan_with_ids_plan))  # ok
        Expect[SaveOutcome[PlanCopy[NoReturn]]](client.edit(planned_session_id, callable_plan_with_ids_plan))  # ER: .*Literal.*PlanCopy.*\[arg-type\]
        # promise: Client.resolve(choice)
        client.resolve(anything, choice)  # ok
        client.resolve(anything, literal_another)  # ER: .*resolve.*Client.*Literal.*Literal.*\[arg-type\]
        # promise: Client.connectivity() result
        Expect[Connectivity](client.connectivity)  # ok
        Expect[Literal["degraded", "offline", "online", "other_server", "starting"]](client.connectivity)  # ER: .*Literal.*Literal.*\[arg-type\]
        # promise: Client.sync() result in Connectivity
        Expect[Literal["unsent"] | Connectivity](client.sync())  # ok
        Expect[Literal["degraded", "offline", "online", "other_server", "starting", "unsent"]](client.sync())  # ER: .*starting.*degraded.*\[arg-type\]
        # promise: Client.sync() result in Literal
        Expect[Literal["another"] | Connectivity](client.sync())  # ER: .*unsent.*another.*\[arg-type\]

    def use_decode_session_detail(anything: Any) -> None:
        # promise: decode_session_detail() result in Literal
        Expect[Result[SessionCopy[Literal["detail"]], SavePreparationError]](decode_session_detail(anything))  # ok
        Expect[Result[SessionCopy[Literal["receipt"]], SavePreparationError]](decode_session_detail(anything))  # ER: .*detail.*receipt.*\[arg-type\]

    def use_decode_plan_detail(anything: Any) -> None:
        # promise: decode_plan_detail() result in Literal
        Expect[Result[PlanCopy[Literal["detail"]], SavePreparationError]](decode_plan_detail(anything))  # ok
        Expect[Result[PlanCopy[Literal["receipt"]], SavePreparationError]](decode_plan_detail(anything))  # ER: .*detail.*receipt.*\[arg-type\]

    def use_adopt_receipt(
        create_request_or_update_request: CreateRequest | UpdateRequest,
        receipt: Receipt,
        create_plan_request_or_plan: CreatePlanRequest | PlanSaveRequest,
    ) -> None:
        # promise: adopt_receipt() result in Literal
        Expect[Result[SessionCopy[Literal["receipt"]], SavePreparationError]](adopt_receipt(create_request_or_update_request, receipt))  # ok
        Expect[Result[SessionCopy[Literal["detail"]], SavePreparationError]](adopt_receipt(create_request_or_update_request, receipt))  # ER: .*SessionCopy.*detail.*\[arg-type\]
        # promise: adopt_receipt() result in Literal (2)
        Expect[Result[PlanCopy[Literal["receipt"]], SavePreparationError]](adopt_receipt(create_plan_request_or_plan, receipt))  # ok
        Expect[Result[PlanCopy[Literal["detail"]], SavePreparationError]](adopt_receipt(create_plan_request_or_plan, receipt))  # ER: .*PlanCopy.*detail.*\[arg-type\]

    def use_fixed_auth() -> None:
        # promise: FixedAuth is final
        def _() -> None:
            class Heir(object): ...  # ok
        def _() -> None:
            class Heir(FixedAuth): ...  # ER: .*FixedAuth.*\[misc\]

    def use_dispatcher(
        dispatcher: Dispatcher,
        anything: Any,
        choice: Choice,
        literal_another: Literal["another"],
    ) -> None:
        # promise: Dispatcher is final
        def _() -> None:
            class Heir(object): ...  # ok
        def _() -> None:
            class Heir(Dispatcher): ...  # ER: .*Dispatcher.*\[misc\]
        # promise: Dispatcher.resolve(choice)
        dispatcher.resolve(anything, choice)  # ok
        dispatcher.resolve(anything, literal_another)  # ER: .*resolve.*Dispatcher.*Literal.*Literal.*\[arg-type\]

    def use_outbox(
        outbox: Outbox,
        anything: Any,
        choice: Choice,
        literal_another: Literal["another"],
    ) -> None:
        # promise: Outbox is final
        def _() -> None:
            class Heir(object): ...  # ok
        def _() -> None:
            class Heir(Outbox): ...  # ER: .*Outbox.*\[misc\]
        # promise: Outbox.resolve(choice)
        outbox.resolve(anything, choice)  # ok
        outbox.resolve(anything, literal_another)  # ER: .*resolve.*Outbox.*Literal.*Literal.*\[arg-type\]

    def use_deps() -> None:
        # promise: Deps is final
        def _() -> None:
            class Heir(object): ...  # ok
        def _() -> None:
            class Heir(Deps): ...  # ER: .*Deps.*\[misc\]

    def use_reference_server(
        reference_server: ReferenceServer,
        rpc_name: RpcName,
        anything: Any,
        literal_another: Literal["another"],
    ) -> None:
        # promise: ReferenceServer is final
        def _() -> None:
            class Heir(object): ...  # ok
        def _() -> None:
            class Heir(ReferenceServer): ...  # ER: .*ReferenceServer.*\[misc\]
        # promise: ReferenceServer.call(function)
        reference_server.call(rpc_name, anything, anything, timeout=anything)  # ok
        reference_server.call(literal_another, anything, anything, timeout=anything)  # ER: .*call.*ReferenceServer.*Literal.*Literal.*\[arg-type\]
