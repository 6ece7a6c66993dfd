"""`barbelic guard`: compares the contract with its lock, and tests the fixtures with mutants."""
