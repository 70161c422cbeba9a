name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  newest:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: .ci/run

  # The numerical code and the readers. The tests of commands use Linux's signals and limits.
  other-systems:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]  # macos-latest is ARM
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
          cache: pip
      - run: pip install --editable ".[test]"
      - run: python -m pytest tests/solvers tests/features tests/classifiers tests/data tests/api/test_calls.py
      - run: python -m euler_bench.check

  # The lowest version of each dependency that pyproject.toml allows.
  lowest:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: pip install uv
      - run: uv venv
      - run: uv pip install --resolution lowest-direct --editable ".[test]"
      - run: .venv/bin/python -m pytest
      - run: .venv/bin/python -m euler_bench.check
