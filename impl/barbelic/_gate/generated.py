"""Tells the fixture files that `barbelic init` wrote from those that someone has edited."""

import hashlib
import re
from pathlib import Path


def signed(case: str) -> str:
    unnamed = re.sub(r"guarantee: [\w ]+", "", case, count=1)
    digest = hashlib.sha256(unnamed.encode()).hexdigest()[:8]
    return f"# Written by `barbelic init` ({digest}). Once you edit this file, it is yours.\n{case}"


def is_generated(file: Path) -> bool:
    text = file.read_text("utf-8-sig", errors="replace")
    return text == signed(text.partition("\n")[2])
