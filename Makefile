# Every target installs what it needs into .venv. ARGS passes options on, as in: make tables ARGS="--jobs 4"
PYTHON ?= python$(shell cat .python-version)
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo tables open-tables reference test lint check bench

demo: .venv/installed
	$(BIN)/euler-bench run digits $(ARGS)

tables: .venv/installed
	$(BIN)/euler-bench table --all $(ARGS)

# The rows whose data anyone may download.
open-tables: .venv/installed
	$(BIN)/euler-bench data fetch coil20
	$(BIN)/euler-bench data fetch lfwcrop
	$(BIN)/euler-bench table 5 6 --skip-missing $(ARGS)

# Rewrites results/reference from a fresh run on all the data sets.
reference: .venv/installed
	$(BIN)/euler-bench table papers rivals --force --save-reference results/reference $(ARGS)
	$(BIN)/euler-bench run digits --force --format json $(ARGS) > results/digits.json
	mv results/digits.json results/reference/digits.json

# ARGS="-m slow" runs the rest.
test: .venv/installed-test
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile -m "not slow" $(ARGS)

lint: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Recomputes digits and one split of each data set that is present, and compares with results/reference.
check: .venv/installed
	$(BIN)/python -m euler_bench.check $(ARGS)

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

.venv/pyvenv.cfg:
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 14) and 'Python 3.14 or later is needed: set PYTHON')"
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-%: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	touch $@ .venv/installed
