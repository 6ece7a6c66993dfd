"""Finds a project, and runs mypy on it. The gate, the guard and `init` all start here.

A `Project` holds the `[tool.barbelic]` table and names an `Environment`. Every mypy build of a
project goes through build.py, which inspects a module whenever mypy checks it again. Whole answers
go through result_cache.py, which keeps each one until a file that it came from changes.

finder.py        finds the project around a path, and a workspace's members
model.py         what a project says of itself in [tool.barbelic]
siblings.py      the packages beside it in its repository
options.py       what the gate does with each of mypy's options
config.py        finds the app's mypy configuration, and the line of a setting in it
environment.py   the interpreter whose packages the app uses
settings.py      the configuration as read, and the settings in it that may weaken a check
plugins.py       loads the app's mypy plugins from the app's environment
sources.py       the app's files, and their names as modules
silencers.py     what a file says to silence mypy, and its text without that
delegates.py     the methods that only hand a call on to a contract's object
branches.py      code under a test of the platform or the Python version
session.py       checks the app with nothing silenced, or programs under the app's settings
usage.py         the errors of code that uses a contract, and the names on its lines
build.py         one mypy build, which keeps a result for each module in mypy's cache
files.py         the files as mypy sees them, and submodules.py those that an import may have gained
indirect.py      what a module relies on, beyond what mypy's cache records
cycles.py        spares the modules of an import cycle that an edit has not reached
result_cache.py  the cache of results
canary.py        refuses a mypy with which known mistakes are missed
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
