"""The `barbelic` command: arguments in, text out.

main.py imports only the module of the subcommand that is called, so each starts quickly. That
module calls the packages below, and prints through terminal.py, which keeps users' text harmless.
"""
