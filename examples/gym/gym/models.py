from datetime import datetime

from sqlalchemy import DateTime, ForeignKey, String, func
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from barbelic_contracts import SessionId, UserId


class Base(DeclarativeBase):
    pass


class Member(Base):
    __tablename__ = "members"

    id: Mapped[UserId] = mapped_column(String(36), primary_key=True)
    name: Mapped[str]
    token: Mapped[str] = mapped_column(unique=True)
    favourites: Mapped[list["Favourite"]] = relationship(back_populates="member")


class Favourite(Base):
    __tablename__ = "favourites"

    user_id: Mapped[UserId] = mapped_column(ForeignKey("members.id"), primary_key=True)
    workout_id: Mapped[SessionId] = mapped_column(String(36), primary_key=True)
    member: Mapped[Member] = relationship(back_populates="favourites")


class Activity(Base):
    __tablename__ = "activity"

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[UserId] = mapped_column(ForeignKey("members.id"))
    action: Mapped[str]
    record_id: Mapped[str]
    at: Mapped[datetime] = mapped_column(DateTime, server_default=func.now())
