- case: only_what_the_client_opens_can_be_saved
  guarantee: Write source
  main: |
    from typing import Literal

    from barbelic import Client
    from barbelic_contracts import PlanDraft, PlanEntry, SessionCopy, WorkoutDraft, WorkoutEntry, base_of

    def workouts(client: Client, draft: WorkoutDraft, entry: WorkoutEntry, snapshot: SessionCopy[Literal["display"]]) -> None:
        client.save(draft)  # ok
        client.save(entry)  # ER: .*save.*WorkoutEntry.*\[call-overload\]
        client.save(snapshot)  # ER: .*save.*SessionCopy.*display.*\[call-overload\]

    def plans(client: Client, draft: PlanDraft, entry: PlanEntry) -> None:
        client.autosave(draft)  # ok
        client.autosave(entry)  # ER: .*autosave.*PlanEntry.*\[arg-type\]

    def bases(detail: SessionCopy[Literal["detail"]], entry: WorkoutEntry) -> None:
        base_of(detail)  # ok
        base_of(entry)  # ER: .*base_of.*WorkoutEntry.*\[arg-type\]

- case: the_client_opens_each_kind_by_its_own_id
  guarantee: Ids
  main: |
    from barbelic import Client
    from barbelic_contracts import PendingSessionId, PlannedSessionId, SessionId, UserId

    def use(client: Client, workout: SessionId, pending: PendingSessionId, plan: PlannedSessionId, text: str) -> None:
        client.open_workout(pending)
        client.open_workout(workout)  # ok
        client.open_workout(plan)  # ER: .*open_workout.*PlannedSessionId.*\[arg-type\]
        client.open_workout(text)  # ER: .*open_workout.*str.*\[arg-type\]
        client.open_plan(plan)  # ok
        client.open_plan(workout)  # ER: .*open_plan.*SessionId.*PlannedSessionId.*\[arg-type\]

    def leave(client: Client, user: UserId, workout: SessionId) -> None:
        client.logout(user)  # ok
        client.logout(workout)  # ER: .*logout.*SessionId.*UserId.*\[arg-type\]

- case: a_new_workout_holds_no_child_ids
  guarantee: Child ids
  main: |
    from barbelic import Client
    from barbelic_contracts import Session, SessionWithIds

    def use(client: Client, plain: Session, read: SessionWithIds) -> None:
        client.new_workout(plain)  # ok
        client.new_workout(read)  # ER: .*new_workout.*SetRowId.*\[arg-type\]

- case: a_screen_handles_every_outcome_of_a_save
  guarantee: Results
  main: |
    from typing import assert_never

    from barbelic import Client
    from barbelic_contracts import Parked, Queued, Refused, Saved, WorkoutDraft

    def every_outcome(client: Client, draft: WorkoutDraft) -> None:
        outcome = client.save(draft)
        match outcome:
            case Saved() | Queued() | Parked() | Refused():
                pass
            case _:
                assert_never(outcome)  # ok

    def without_parked(client: Client, draft: WorkoutDraft) -> None:
        outcome = client.save(draft)
        match outcome:
            case Saved() | Queued() | Refused():
                pass
            case _:
                assert_never(outcome)  # ER: .*assert_never.*Parked.*\[arg-type\]

- case: a_client_needs_a_catalog_and_an_outbox_takes_no_new_plan
  guarantee: Ports
  main: |
    from barbelic import ANY_EXERCISE, Client, Outbox
    from barbelic_contracts import Auth, CreatePlanRequest, OutboxPort, PlanSaveRequest, PreparedMutation

    def start(auth: Auth) -> None:
        Client("store", auth=auth, catalog=ANY_EXERCISE)  # ok
        Client("store", auth=auth)  # ER: .*catalog.*Client.*\[call-arg\]

    def queue(outbox: Outbox, edit: PreparedMutation[PlanSaveRequest], new: CreatePlanRequest) -> OutboxPort:
        outbox.enqueue(edit)  # ok
        outbox.enqueue(new)  # ER: .*enqueue.*CreatePlanRequest.*\[arg-type\]
        return outbox
