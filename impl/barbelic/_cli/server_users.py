"""The server that `barbelic conform --suite server` tests, and the two users that it acts as."""

import base64
import json
import os
import uuid

from barbelic._cli.terminal import CannotRun
from barbelic._save.server import ReferenceServer
from barbelic._save.transport import connect
from barbelic_contracts import Credentials, SavePreparationFailure, Transport, parse_user_id


def server_and_users(address: str) -> tuple[Transport, tuple[Credentials, Credentials]]:
    try:
        api_key = os.environ.get("BARBELIC_API_KEY", "").strip() or None
        server = ReferenceServer() if address == "embedded" else connect(address, api_key=api_key)
    except ValueError as fault:
        raise CannotRun(str(fault)) from fault
    if not address.strip().lower().startswith(("http://", "https://")):
        return server, (_fresh_user(), _fresh_user())
    user, other = _user_of("BARBELIC_"), _user_of("BARBELIC_OTHER_")
    if user.user_id == other.user_id:
        raise CannotRun("BARBELIC_TOKEN and BARBELIC_OTHER_TOKEN must be of two different users")
    return server, (user, other)


def _fresh_user() -> Credentials:
    return Credentials(user_id=parse_user_id(str(uuid.uuid4())).unwrap())


def _user_of(prefix: str) -> Credentials:
    token, user = (os.environ.get(prefix + name, "").strip() for name in ("TOKEN", "USER"))
    if not token:
        raise CannotRun("set BARBELIC_TOKEN and BARBELIC_OTHER_TOKEN to two test users' tokens")
    try:
        user = user or json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))["sub"]
        return Credentials(user_id=parse_user_id(user).unwrap(), token=token)
    except (LookupError, TypeError, ValueError, SavePreparationFailure):
        problem = f"{prefix}TOKEN is not a JWT whose sub is a UUID, and {prefix}USER gives no UUID"
        raise CannotRun(problem) from None
