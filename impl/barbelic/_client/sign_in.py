"""Who the client acts for: the app's `Auth`, until a logout or a failed re-check ends it."""

from barbelic_contracts import Auth, Credentials


class SignIn:
    def __init__(self, auth: Auth) -> None:
        self._auth = auth
        self._ended: Credentials | None = None

    def current(self) -> Credentials | None:
        """The app may go on holding the credentials that ended. New ones are a new sign-in."""
        credentials = self._auth.current()
        return None if credentials == self._ended else credentials

    def refresh(self) -> Credentials | None:
        return self._auth.refresh() if self.current() else None

    def owner(self) -> str | None:
        credentials = self.current()
        return credentials.user_id.lower() if credentials else None

    def end(self, owner: str) -> None:
        credentials = self._auth.current()
        if credentials and credentials.user_id.lower() == owner:
            self._ended = credentials

    def restart(self) -> None:
        self._ended = None
