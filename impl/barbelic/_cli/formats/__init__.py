"""The output formats that `check` and `guard` share. Each prints a list of `Record`s."""
