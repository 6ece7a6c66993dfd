"""Tracks who is signed in: the app's `Auth`, until a logout or a failed refresh ends that."""

from barbelic_contracts import Auth, Credentials


class SignIn:
    """Wraps the app's `Auth`. It takes no lock, because that may hold one of its own."""

    def __init__(self, auth: Auth) -> None:
        self._auth = auth
        self._epoch = 0
        self._denied: tuple[int, Credentials] | None = None
        self._ended: Credentials | None = None
        self.logged_out: set[str] = set()

    def current(self) -> Credentials | None:
        """Returns the app's credentials, unless they have ended. New ones are a new sign-in."""
        credentials = self._auth.current()
        ended = credentials == self._ended or owner_of(credentials) in self.logged_out
        return None if ended else credentials

    def refresh(self) -> Credentials | None:
        epoch, before, self._denied = self._epoch, self.current(), None
        if before is None:
            return None
        fresh = self._auth.refresh()
        if owner_of(fresh) != owner_of(before):
            self._denied = (epoch, before)
        return None if owner_of(fresh) in self.logged_out else fresh

    def end_if_denied(self) -> None:
        """Ends the sign-in that the last refresh denied, but never one that came after it."""
        denied, self._denied = self._denied, None
        if denied and denied[0] == self._epoch:
            self._ended = denied[1]

    def restart(self) -> None:
        self._epoch += 1
        self._ended = None
        self.logged_out.clear()


def owner_of(credentials: Credentials | None) -> str | None:
    return credentials.user_id.lower() if credentials else None
