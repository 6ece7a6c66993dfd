"""`barbelic init`: describes a project's contract, and writes the fixtures that hold it."""
