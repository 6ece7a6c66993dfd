from tests.support.cli import ROOT
from tests.vectors import vector_files

for name, text in vector_files().items():
    (ROOT / "contracts" / "vectors" / name).write_bytes(text.encode())
