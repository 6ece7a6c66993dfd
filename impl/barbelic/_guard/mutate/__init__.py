"""`barbelic guard --mutate`: weakens a contract in many small ways, to test its fixtures."""
