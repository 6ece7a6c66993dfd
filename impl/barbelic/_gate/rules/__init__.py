"""The rules for an app's code. Each is one file, whose examples are its tests and its manual.

A rule's `find` looks at one module. It yields a `Hit` for a mistake that it is sure of, and a
`Question` for one that depends on where a value came from, which its `answer` decides once every
module has been read. `catalogue.py` lists the rules, `examination.py` applies them, and `advice.py`
and `results.py` hold what several of them share.
"""

from .catalogue import RULES
from .examination import examine, link
from .manual import explanation

__all__ = ["RULES", "examine", "explanation", "link"]
