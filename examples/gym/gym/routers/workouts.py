from datetime import date

from fastapi import APIRouter, BackgroundTasks, Request

from gym import activity, workouts
from gym.dependencies import CurrentUser, UserClient, WorkoutId
from gym.schemas import Lift, SaveOut, WorkoutIn, WorkoutOut, WorkoutPatch

router = APIRouter(prefix="/workouts", tags=["workouts"])


@router.get("")
def list_workouts(client: UserClient) -> list[WorkoutOut]:
    return [WorkoutOut.from_entry(entry) for entry in workouts.listed(client)]


@router.post("", status_code=201)
def log_workout(
    body: WorkoutIn,
    client: UserClient,
    user_id: CurrentUser,
    request: Request,
    tasks: BackgroundTasks,
) -> SaveOut:
    saved = workouts.create(client, body.to_session())
    tasks.add_task(activity.record, request.app.state.sessions, user_id, "logged", saved.id)
    return saved


@router.get("/{workout_id}")
def get_workout(record_id: WorkoutId, client: UserClient) -> WorkoutOut:
    return WorkoutOut.from_entry(workouts.find(client, record_id))


@router.patch("/{workout_id}")
def patch_workout(record_id: WorkoutId, body: WorkoutPatch, client: UserClient) -> SaveOut:
    return workouts.patch(client, record_id, body)


@router.post("/{workout_id}/lifts")
def add_lift(record_id: WorkoutId, body: Lift, client: UserClient) -> SaveOut:
    return workouts.add_lift(client, record_id, body)


@router.post("/{workout_id}/repeat", status_code=201)
def repeat_workout(record_id: WorkoutId, client: UserClient) -> SaveOut:
    return workouts.repeat(client, workouts.find(client, record_id), date.today())


@router.delete("/{workout_id}", status_code=204)
def delete_workout(record_id: WorkoutId, client: UserClient) -> None:
    workouts.delete(client, workouts.find(client, record_id))
