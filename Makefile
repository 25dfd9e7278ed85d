PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo quick test lint docs pins

demo: .venv/.base
	@$(BIN)/parcferme demo

quick: lint
	$(BIN)/pytest --numprocesses 2 --quiet -m "not slow"

test: .venv/.dev
	sh scripts/install_test_programs.sh
	@# More processes than cores, because many tests wait for a server.
	$(BIN)/pytest --numprocesses 3 --dist worksteal --quiet

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	$(BIN)/mypy --strict --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports
	@# These two skip pydantic's validators, and so the gate.
	! grep -rnE 'model_construct\(|model_copy\(' --include='*.py' src

docs: .venv/.dev
	$(BIN)/python scripts/reference_pages.py

pins:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-header --no-annotate \
		--quiet --output-file constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "parcferme needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing parcferme into .venv" >&2
	@$(INSTALL) . >&2
	@$(BIN)/python -m compileall -q src
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[dev]'
	@$(BIN)/python -m compileall -q src
	@touch $@ .venv/.base
