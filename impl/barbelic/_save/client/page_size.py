"""How many records to ask the server for, so that a page arrives within the deadline.

It goes by outcomes alone: a timeout says nothing of how much had arrived, and clocks jump.
"""

LARGEST = 100
_LONGEST_STRETCH = 8  # at 10 s a deadline and 25 kB/s, enough for the largest record


class PageSize:
    def __init__(self, records: int = LARGEST) -> None:
        self.records = min(max(records, 1), LARGEST)
        self.stretch = 1  # how many deadlines a page of one record may take
        self._worked: int | None = None  # the size before a rise that has yet to prove itself
        self._patience = 1  # full pages before the next rise
        self._streak = 0

    def failed(self) -> bool:
        """Whether a rise is to blame, so that the earlier size is worth a try at once."""
        had_risen = self._worked is not None
        if self._worked:  # the link's limit is near, and each try beyond it costs a deadline
            self.records, self._patience = self._worked, self._patience * 4
        elif self.records > 1:
            self.records = max(self.records // 4, 1)
        else:
            self.stretch = min(self.stretch * 2, _LONGEST_STRETCH)
        self._worked, self._streak = None, 0
        return had_risen

    def arrived(self, *, more: bool) -> None:
        self._worked, self._streak = None, self._streak + 1
        if not more:
            self.stretch = self._patience = 1
        elif self._streak >= self._patience and self.records < LARGEST:
            self._worked, self._streak, self.stretch = self.records, 0, 1
            self.records = min(self.records * 2, LARGEST)
