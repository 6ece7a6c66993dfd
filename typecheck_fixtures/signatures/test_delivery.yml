# The client, the dispatcher and the outbox keep ids, sources and errors apart.

- case: delivery_takes_and_gives_its_own_ids
  guarantee: Ids
  main: |
    from barbelic import Client, Dispatcher, FixedAuth, Outbox
    from barbelic_contracts import Parked, PlannedSessionId, RecordId, Session, SessionId, UserId

    class Ids:
        maybe_record: RecordId | None
        maybe_user: UserId | None

    def records(
        client: Client,
        session: Session,
        done: SessionId,
        planned: PlannedSessionId,
    ) -> None:
        client.new_workout(session, planned_session_id=planned)  # ok
        client.new_workout(session, planned_session_id=done)  # ER: .*planned_session_id.*SessionId.*PlannedSessionId.*\[arg-type\]
        client.open_workout(done)  # ok
        client.open_workout(planned)  # ER: .*open_workout.*PlannedSessionId.*SessionId.*\[arg-type\]
        client.open_plan(planned)  # ok
        client.open_plan(done)  # ER: .*open_plan.*SessionId.*PlannedSessionId.*\[arg-type\]

    def owners(dispatcher: Dispatcher, outbox: Outbox, user: UserId, done: SessionId) -> None:
        dispatcher.flush(user)  # ok
        dispatcher.flush(done)  # ER: .*flush.*SessionId.*UserId.*\[arg-type\]
        outbox.rows(user)  # ok
        outbox.rows(done)  # ER: .*rows.*SessionId.*UserId.*\[arg-type\]
        outbox.count(user)  # ok
        outbox.count(done)  # ER: .*count.*SessionId.*UserId.*\[arg-type\]
        FixedAuth(user)  # ok
        FixedAuth(done)  # ER: .*FixedAuth.*SessionId.*UserId.*\[arg-type\]

    def resolve(
        to: Ids,
        client: Client,
        dispatcher: Dispatcher,
        outbox: Outbox,
        row: Parked,
    ) -> None:
        to.maybe_record = client.resolve(row, "retry").unwrap()  # ok
        to.maybe_user = client.resolve(row, "retry").unwrap()  # ER: .*SessionId.*UserId.*\[assignment\]
        to.maybe_record = dispatcher.resolve(row, "retry").unwrap()  # ok
        to.maybe_user = dispatcher.resolve(row, "retry").unwrap()  # ER: .*SessionId.*UserId.*\[assignment\]
        to.maybe_record = outbox.resolve(row, "retry").unwrap()  # ok
        to.maybe_user = outbox.resolve(row, "retry").unwrap()  # ER: .*SessionId.*UserId.*\[assignment\]

- case: delivery_gives_no_preparation_error
  guarantee: Disjoint errors
  main: |
    from barbelic import Client, Dispatcher, Outbox
    from barbelic_contracts import (
        OutboxEnqueueError, Parked, PlannedSessionId, Queueable, Result, SavePreparationError,
        SessionId, StorageFailure, Unavailable,
    )

    class Results:
        not_prepared: Result[object, SavePreparationError]
        not_queued: Result[object, OutboxEnqueueError]
        not_done: Result[object, Unavailable | StorageFailure]

    def enqueue(to: Results, outbox: Outbox, save: Queueable, row: str) -> None:
        to.not_queued = outbox.enqueue(save)  # ok
        to.not_prepared = outbox.enqueue(save)  # ER: .*IdentityConflict.*InvalidInput.*\[assignment\]
        to.not_queued = outbox.enqueue_all([save])[0]  # ok
        to.not_prepared = outbox.enqueue_all([save])[0]  # ER: .*IdentityConflict.*InvalidInput.*\[assignment\]
        to.not_queued = outbox.import_rows([row])[0]  # ok
        to.not_prepared = outbox.import_rows([row])[0]  # ER: .*IdentityConflict.*InvalidInput.*\[assignment\]

    def read(to: Results, client: Client, done: SessionId, planned: PlannedSessionId) -> None:
        to.not_done = client.open_workout(done)  # ok
        to.not_prepared = client.open_workout(done)  # ER: .*StorageFailure.*InvalidInput.*\[assignment\]
        to.not_done = client.open_plan(planned)  # ok
        to.not_prepared = client.open_plan(planned)  # ER: .*StorageFailure.*InvalidInput.*\[assignment\]

    def resolve(
        to: Results,
        client: Client,
        dispatcher: Dispatcher,
        outbox: Outbox,
        row: Parked,
    ) -> None:
        to.not_done = client.resolve(row, "retry")  # ok
        to.not_prepared = client.resolve(row, "retry")  # ER: .*StorageFailure.*InvalidInput.*\[assignment\]
        to.not_done = dispatcher.resolve(row, "retry")  # ok
        to.not_prepared = dispatcher.resolve(row, "retry")  # ER: .*StorageFailure.*InvalidInput.*\[assignment\]
        to.not_done = outbox.resolve(row, "retry")  # ok
        to.not_prepared = outbox.resolve(row, "retry")  # ER: .*StorageFailure.*InvalidInput.*\[assignment\]

- case: a_save_gives_a_receipt_copy
  guarantee: Write source
  main: |
    from typing import Literal

    from barbelic import Client
    from barbelic_contracts import PlanDraft, Saved, WorkoutDraft

    class Sources:
        receipt: Literal["receipt"]
        display: Literal["display"]

    def save_workout(to: Sources, client: Client, draft: WorkoutDraft) -> None:
        outcome = client.save(draft)
        assert isinstance(outcome, Saved)
        to.receipt = outcome.copy.write_source  # ok
        to.display = outcome.copy.write_source  # ER: .*receipt.*display.*\[assignment\]

    def save_plan(to: Sources, client: Client, draft: PlanDraft) -> None:
        outcome = client.save(draft)
        assert isinstance(outcome, Saved)
        to.receipt = outcome.copy.write_source  # ok
        to.display = outcome.copy.write_source  # ER: .*receipt.*display.*\[assignment\]
