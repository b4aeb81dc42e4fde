PYTHON ?= python3
BIN := .venv/bin
PROFILE ?= quick

.PHONY: book lint test test-quick test-lowest

book: .venv/.installed
	$(BIN)/co2lib build --profile $(PROFILE)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test: lint
	$(BIN)/pytest -q -n 2 --dist loadfile

test-quick: lint
	$(BIN)/pytest -q -n 2 --dist loadfile -m "not book"

# The library's tests and one chapter, at the lowest versions that pyproject.toml allows.
test-lowest: .venv-lowest/.installed
	.venv-lowest/bin/pytest -q -n 2 --dist loadfile -m "not book"
	.venv-lowest/bin/co2lib run egmpa_svr -p runs=2 -p iterations=20 -p repeats=2 \
		-p tuning_iterations=2 --out _build/lowest

.venv-lowest/.installed: pyproject.toml .ci/lowest_versions.py
	$(PYTHON) -m venv --clear .venv-lowest
	$(PYTHON) .ci/lowest_versions.py > .venv-lowest/constraints.txt
	.venv-lowest/bin/python -m pip install --quiet -c .venv-lowest/constraints.txt -e . \
		hatchling hypothesis pytest pytest-xdist
	touch $@

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -c constraints.txt -e .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[dev]"
	touch $@
