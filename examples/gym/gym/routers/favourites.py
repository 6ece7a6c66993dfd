from uuid import UUID

from fastapi import APIRouter, Depends
from sqlalchemy import delete, select

from barbelic_contracts import parse_session_id
from gym.dependencies import CurrentUser, Db, Workouts, get_workout
from gym.models import Favourite
from gym.schemas import FavouriteOut, WorkoutOut

router = APIRouter(prefix="/favourites", tags=["favourites"])


@router.get("")
def list_favourites(user_id: CurrentUser, workouts: Workouts, db: Db) -> list[WorkoutOut]:
    liked = set(db.scalars(select(Favourite.workout_id).where(Favourite.user_id == user_id)))
    return [workout for workout in workouts if workout.id in liked]


@router.put("/{workout_id}", dependencies=[Depends(get_workout)])
def add_favourite(workout_id: UUID, user_id: CurrentUser, db: Db) -> FavouriteOut:
    session_id = parse_session_id(workout_id).unwrap()
    favourite = db.merge(Favourite(user_id=user_id, workout_id=session_id))
    db.commit()
    return FavouriteOut.model_validate(favourite)


@router.delete("/{workout_id}", status_code=204)
def remove_favourite(workout_id: UUID, user_id: CurrentUser, db: Db) -> None:
    session_id = parse_session_id(workout_id).unwrap()
    db.execute(
        delete(Favourite).where(Favourite.user_id == user_id, Favourite.workout_id == session_id)
    )
    db.commit()
