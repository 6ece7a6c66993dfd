"""Who the client acts for: the app's `Auth`, until a logout or a failed re-check ends it."""

from barbelic_contracts import Auth, Credentials


class SignIn:
    """It takes no lock, because the app's `Auth` may hold one of its own."""

    def __init__(self, auth: Auth) -> None:
        self._auth = auth
        self._epoch = 0
        self._doubted: tuple[int, Credentials] | None = None
        self._ended: Credentials | None = None
        self.logged_out: set[str] = set()

    def current(self) -> Credentials | None:
        """The app may go on holding the credentials that ended. New ones are a new sign-in."""
        credentials = self._auth.current()
        ended = credentials == self._ended or owner_of(credentials) in self.logged_out
        return None if ended else credentials

    def refresh(self) -> Credentials | None:
        epoch, before, self._doubted = self._epoch, self.current(), None
        if before is None:
            return None
        fresh = self._auth.refresh()
        if owner_of(fresh) != owner_of(before):
            self._doubted = (epoch, before)
        return None if owner_of(fresh) in self.logged_out else fresh

    def end_doubted(self) -> None:
        """Ends only what the last re-check denied, never a sign-in that came after it."""
        doubted, self._doubted = self._doubted, None
        if doubted and doubted[0] == self._epoch:
            self._ended = doubted[1]

    def restart(self) -> None:
        self._epoch += 1
        self._ended = None
        self.logged_out.clear()


def owner_of(credentials: Credentials | None) -> str | None:
    return credentials.user_id.lower() if credentials else None
