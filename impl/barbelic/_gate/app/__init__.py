"""The gate for an app that uses the contract. It has two halves.

    switched_off   runs the fixtures under each set of mypy settings that the app's modules get
    scan           checks the app with nothing silenced, and reads the typed tree for
                   `violations` and `bypasses`

`project` finds the configuration and the files, and `check` joins the halves.
"""
