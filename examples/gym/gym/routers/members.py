import secrets
from uuid import uuid4

from fastapi import APIRouter
from sqlalchemy import select

from barbelic_contracts import parse_user_id
from gym.dependencies import CurrentUser, Db
from gym.models import Activity, Member
from gym.schemas import MemberIn, MemberOut

router = APIRouter(prefix="/members", tags=["members"])


@router.post("", status_code=201)
def join(body: MemberIn, db: Db) -> MemberOut:
    member = Member(id=parse_user_id(uuid4()).unwrap(), name=body.name, token=secrets.token_hex())
    db.add(member)
    db.commit()
    return MemberOut.model_validate(member)


@router.get("/me/activity")
def my_activity(user_id: CurrentUser, db: Db) -> list[dict[str, str]]:
    rows = db.scalars(select(Activity).filter_by(user_id=user_id).order_by(Activity.id))
    return [{"action": row.action, "workout": row.record_id} for row in rows]
