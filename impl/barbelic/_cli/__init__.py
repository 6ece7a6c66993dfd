"""The `barbelic` command. A module for each subcommand, loaded only when it is called."""
