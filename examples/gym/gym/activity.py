from sqlalchemy.orm import Session, sessionmaker

from barbelic_contracts import UserId
from gym.models import Activity


def record(sessions: sessionmaker[Session], user_id: UserId, action: str, record_id: str) -> None:
    """It runs after the response has gone, so it opens a session of its own."""
    with sessions.begin() as db:
        db.add(Activity(user_id=user_id, action=action, record_id=record_id))
