import datetime as dt
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from barbelic_contracts import (
    Exercise,
    ExerciseId,
    Session,
    SessionId,
    UserId,
    WorkoutEntry,
    WorkoutSet,
)


class MemberIn(BaseModel):
    name: str = Field(min_length=1)


class MemberOut(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: UserId
    name: str
    token: str


class Set(BaseModel):
    weight: float | None = None
    reps: int | None = None


class Lift(BaseModel):
    exercise: str
    sets: list[Set]

    def to_exercise(self) -> Exercise:
        sets = [WorkoutSet(weight=each.weight, reps=each.reps) for each in self.sets]
        return Exercise(exercise_id=ExerciseId(self.exercise), sets=sets)


class WorkoutIn(BaseModel):
    date: dt.date
    title: str | None = None
    note: str | None = None
    lifts: list[Lift]

    def to_session(self) -> Session:
        exercises = [lift.to_exercise() for lift in self.lifts]
        return Session(date=self.date, title=self.title, note=self.note, exercises=exercises)


class WorkoutPatch(BaseModel):
    title: str | None = None
    note: str | None = None


class WorkoutOut(WorkoutIn):
    id: str
    sync: str

    @classmethod
    def from_entry(cls, entry: WorkoutEntry) -> Self:
        session = entry.session
        lifts = [
            Lift(
                exercise=exercise.exercise_id,
                sets=[Set(weight=each.weight, reps=each.reps) for each in exercise.sets],
            )
            for exercise in session.exercises
        ]
        return cls(
            id=entry.record_id,
            sync=entry.sync,
            date=session.date,
            title=session.title,
            note=session.note,
            lifts=lifts,
        )


class SaveOut(BaseModel):
    status: Literal["saved", "queued"]
    id: str


class FavouriteOut(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    workout_id: SessionId
