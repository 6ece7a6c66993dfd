"""Runs the gate on a small project from PyPI, as it is and with mistakes planted in it.

It fails if the findings are not those listed here, or if a planted mistake is missed.
"""

import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from gate_planted import try_project
from gate_sample import findings_of

RELEASES = ("eth-utils==6.0.0", "eth-typing==6.0.0")
TABLE = """\
[tool.barbelic]
paths = ["eth_utils"]

[tool.barbelic.contract]
packages = ["eth_typing"]
"""
FINDINGS = {"any": 1}  # a private helper takes `Any`, and passes it on as a HexStr
MISTAKES = 7  # one at each place where the planter can put one


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
        subprocess.run([*install, "--target", root, *RELEASES], check=True)
        (root / ".git").mkdir()
        (root / "pyproject.toml").write_text(TABLE, "utf-8")
        findings = findings_of(root)
        for each in findings:
            print(f"{each['path']}:{each['line']}: {each['rule']}: {each['message']}")
        found = sum(is_found for _, is_found in try_project(root, MISTAKES, seed=1))
    print(f"{len(findings)} findings; found {found} of {MISTAKES} planted mistakes")
    return 0 if Counter(each["rule"] for each in findings) == FINDINGS and found == MISTAKES else 1


if __name__ == "__main__":
    sys.exit(main())
