PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --disable-pip-version-check -c constraints.txt -e

# The tests start many processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: gate test test-slow lint generated dev

gate: $(VENV)/.base
	$(BIN)/barbelic check

test: $(VENV)/.test
	$(BIN)/pytest -n auto --mypy-batch -m "not slow"

test-slow: $(VENV)/.test
	$(BIN)/pytest -n auto -m slow

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p barbelic_contracts -p barbelic

generated: $(VENV)/.test
	$(BIN)/python -m tests.vectors
	$(BIN)/barbelic kit contracts
	$(BIN)/python -m tests.api_reference
	$(BIN)/barbelic init
	$(BIN)/barbelic guard --accept

dev: $(VENV)/.dev

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	@touch $@

$(VENV)/.test $(VENV)/.dev: $(VENV)/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[$*]'
	@touch $@
