"""Chooses how many records to ask the server for, so that a page arrives within the deadline.

It counts successes and failures, and measures no time: a timeout says nothing of how much had
arrived, and clocks jump.
"""

LARGEST = 100
_LONGEST_STRETCH = 8  # at 10 s a deadline and 25 kB/s, enough for the largest record


class PageSize:
    def __init__(self, records: int = LARGEST) -> None:
        self.records = min(max(records, 1), LARGEST)
        self.stretch = 1  # how many deadlines a page of one record may take
        self._last_good_size: int | None = None  # set from a rise until its first page arrives
        self._pages_before_rise = 1
        self._streak = 0

    def failed(self) -> bool:
        """Lowers the size. Returns true if it had just risen, so a retry may follow at once."""
        had_risen = self._last_good_size is not None
        if self._last_good_size:
            self.records = self._last_good_size
            self._pages_before_rise *= 4  # each try beyond the link's limit costs a deadline
        elif self.records > 1:
            self.records = max(self.records // 4, 1)
        else:
            self.stretch = min(self.stretch * 2, _LONGEST_STRETCH)
        self._last_good_size, self._streak = None, 0
        return had_risen

    def arrived(self, *, more: bool) -> None:
        """Counts a success, and doubles the size after enough full pages."""
        self._last_good_size, self._streak = None, self._streak + 1
        if not more:
            self.stretch = self._pages_before_rise = 1
        elif self._streak >= self._pages_before_rise and self.records < LARGEST:
            self._last_good_size, self._streak, self.stretch = self.records, 0, 1
            self.records = min(self.records * 2, LARGEST)
