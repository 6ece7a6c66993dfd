"""Helps to port the save contract to another language.

`kit` writes the schemas, vectors and scenarios that a port is built against. `conform` tests a port
of `prepare`, and has the process handling and the report that the other three suites share.
`promises` tells the guard which of these files and formats must not change.
"""
