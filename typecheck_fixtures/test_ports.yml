- case: deps_have_the_right_shape
  guarantee: Ports
  main: |
    from datetime import UTC, date, datetime

    from barbelic import Deps
    from barbelic_contracts import ClientMutationId, ExerciseId, Measure, RequestHash

    class Clock:
        def now(self) -> datetime:
            return datetime.now(UTC)

    class TextClock:
        def now(self) -> str:
            return "2026-03-01T09:30:00Z"

    class DayClock:
        def now(self) -> date:
            return date.today()

    class Hashes:
        def request_hash_of(self, canonical: bytes) -> RequestHash:
            raise NotImplementedError
        def client_mutation_id_from_hash(self, request_hash: RequestHash) -> ClientMutationId:
            raise NotImplementedError

    class Identity(Hashes):
        def random_client_mutation_id(self) -> ClientMutationId:
            raise NotImplementedError

    class TextIdentity(Hashes):
        def random_client_mutation_id(self) -> str:
            raise NotImplementedError

    def inject(catalog: dict[ExerciseId, set[Measure]], misspelt: dict[ExerciseId, set[str]]) -> None:
        Deps(clock=Clock())  # ok
        Deps(clock=TextClock())  # ER: .*clock.*TextClock.*PreparationClock.*\[arg-type\]
        Deps(clock=DayClock())  # ER: .*clock.*DayClock.*PreparationClock.*\[arg-type\]
        Deps(clock=datetime.now)  # ER: .*clock.*PreparationClock.*\[arg-type\]

        Deps(identity=Identity())  # ok
        Deps(identity=TextIdentity())  # ER: .*identity.*TextIdentity.*MutationIdentity.*\[arg-type\]
        Deps(identity=Hashes())  # ER: .*identity.*Hashes.*MutationIdentity.*\[arg-type\]

        Deps(catalog=catalog)  # ok
        Deps(catalog=misspelt)  # ER: .*catalog.*str.*ExerciseCatalog.*\[arg-type\]

- case: each_port_takes_only_its_own_requests
  guarantee: Ports
  main: |
    from barbelic import encode_stored_row, request_json
    from barbelic_contracts import (
        CreatePlanRequest, CreateRequest, DurableRequest, OutboxPort, PendingDeleteRequest,
        PendingEditRequest, PreparedMutation, Queueable,
    )

    def route(
        outbox: OutboxPort,
        save: PreparedMutation[DurableRequest],
        queueable: Queueable,
        bare: CreateRequest,
        create_plan: CreatePlanRequest,
        pending_edit: PendingEditRequest,
        pending_delete: PendingDeleteRequest,
    ) -> None:
        outbox.enqueue(queueable)
        outbox.enqueue(pending_edit)
        outbox.enqueue(pending_delete)
        outbox.enqueue(save)  # ok
        outbox.enqueue(create_plan)  # ER: .*enqueue.*CreatePlanRequest.*\[arg-type\]
        outbox.enqueue(bare)  # ER: .*enqueue.*CreateRequest.*\[arg-type\]

        request_json(create_plan)
        request_json(save.request)  # ok
        request_json(pending_edit)  # ER: .*request_json.*PendingEditRequest.*\[arg-type\]
        request_json(pending_delete)  # ER: .*request_json.*PendingDeleteRequest.*\[arg-type\]

        encode_stored_row(save)  # ok
        encode_stored_row(create_plan)  # ER: .*encode_stored_row.*CreatePlanRequest.*\[arg-type\]
        encode_stored_row(pending_edit)  # ER: .*encode_stored_row.*PendingEditRequest.*\[arg-type\]
        encode_stored_row(pending_delete)  # ER: .*encode_stored_row.*PendingDeleteRequest.*\[arg-type\]
        encode_stored_row(queueable)  # ER: .*encode_stored_row.*PendingEditRequest.*\[arg-type\]
