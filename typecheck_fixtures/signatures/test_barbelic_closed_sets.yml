# Written by `barbelic init` (db1cabdb). Once you edit this file, it is yours.
- case: barbelic_closed_sets
  guarantee: Results
  main: |
    from typing import Any, Generic, Literal, NoReturn, TypeVar

    from barbelic import (
        Client, Deps, Dispatcher, FixedAuth, Outbox, ReferenceServer, adopt_receipt,
        decode_plan_detail, decode_session_detail,
    )
    from barbelic_contracts import (
        Choice, Connectivity, CreatePlanRequest, CreateRequest, PlanCopy, PlanDraft,
        PlanSaveRequest, Receipt, Result, RpcName, SaveOutcome, SavePreparationError, SessionCopy,
        UpdateRequest, WorkoutDraft,
    )

    T = TypeVar("T")

    class Expect(Generic[T]):
        def __init__(self, value: T) -> None: ...

    def use_client(
        client: Client,
        workout_draft: WorkoutDraft,
        plan_draft: PlanDraft,
        anything: Any,
        choice: Choice,
        literal_another: Literal["another"],
    ) -> None:
        # promise: Client is final
        def _() -> None:
            class Heir(object): ...  # ok
        def _() -> None:
            class Heir(Client): ...  # ER: .*Client.*\[misc\]
        # promise: Client.save() result in Literal
        Expect[SaveOutcome[SessionCopy[Literal["receipt"]]]](client.save(workout_draft))  # ok
        Expect[SaveOutcome[SessionCopy[NoReturn]]](client.save(workout_draft))  # ER: .*Literal.*SessionCopy.*\[arg-type\]
        # promise: Client.save() result in Literal (2)
        Expect[SaveOutcome[PlanCopy[Literal["receipt"]]]](client.save(plan_draft))  # ok
        Expect[SaveOutcome[PlanCopy[NoReturn]]](client.save(plan_draft))  # ER: .*Literal.*PlanCopy.*\[arg-type\]
        # promise: Client.resolve(choice)
        client.resolve(anything, choice)  # ok
        client.resolve(anything, literal_another)  # ER: .*resolve.*Client.*Literal.*Literal.*\[arg-type\]
        # promise: Client.connectivity() result
        Expect[Connectivity](client.connectivity)  # ok
        Expect[Literal["starting", "online", "degraded", "offline"]](client.connectivity)  # ER: .*Literal.*Literal.*\[arg-type\]
        # promise: Client.sync() result
        Expect[Connectivity](client.sync())  # ok
        Expect[Literal["starting", "online", "degraded", "offline"]](client.sync())  # ER: .*Literal.*Literal.*\[arg-type\]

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
        plan_save_request_or_create: PlanSaveRequest | CreatePlanRequest,
    ) -> None:
        # promise: adopt_receipt() result in Literal
        Expect[Result[SessionCopy[Literal["receipt"]], SavePreparationError]](adopt_receipt(create_request_or_update_request, receipt))  # ok
        Expect[Result[SessionCopy[Literal["detail"]], SavePreparationError]](adopt_receipt(create_request_or_update_request, receipt))  # ER: .*SessionCopy.*detail.*\[arg-type\]
        # promise: adopt_receipt() result in Literal (2)
        Expect[Result[PlanCopy[Literal["receipt"]], SavePreparationError]](adopt_receipt(plan_save_request_or_create, receipt))  # ok
        Expect[Result[PlanCopy[Literal["detail"]], SavePreparationError]](adopt_receipt(plan_save_request_or_create, receipt))  # ER: .*PlanCopy.*detail.*\[arg-type\]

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
