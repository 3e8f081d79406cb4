PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)
# Tests and benchmarks start hundreds of processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE
QUICK := tests/core tests/release/test_logs.py tests/server/wire
IMAGE := tests/release/wire.binpb
BUILD_IMAGE := $(BIN)/buf build --exclude-source-info --output

.PHONY: demo quick test lint bench soak generate check-generated record check-breaking

demo: .venv/installed  ## Bots play whole matches through a real server
	$(BIN)/gnomes demo

quick: .venv/installed-dev  ## The tests of the core and the released logs, less those marked slow
	$(BIN)/pytest -q -n auto --dist worksteal -m 'not slow' $(QUICK)

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/installed-dev check-generated check-breaking
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint
	$(BIN)/buf format --diff --exit-code

bench: .venv/installed-dev  ## ONLY=word runs the benchmarks whose name holds the word
	$(BIN)/python -m tests.benchmarks $(ONLY)

soak: .venv/installed-dev  ## Plays through faults, and checks that nothing was lost. Try SOAK=--help
	$(BIN)/python -m tests.soak $(SOAK)

generate: .venv/installed-dev  ## After a change to a .proto file or a rulebook
	$(BIN)/uv run --quiet proto/generate.py
	$(BIN)/python docs/generate.py

check-generated: .venv/installed-dev
	$(BIN)/uv run --quiet proto/generate.py --check
	$(BIN)/python docs/generate.py --check

check-breaking: .venv/installed-dev
	$(BIN)/buf breaking --against $(IMAGE)
	@$(BUILD_IMAGE) - | cmp -s - $(IMAGE) || { echo 'The .proto files have grown; run `make record`.' >&2; false; }

record: .venv/installed-dev  ## Adds new RPCs, fields, names, flags, JSON keys and variables to what is kept. Refuses a break
	$(if $(wildcard $(IMAGE)),$(BIN)/buf breaking --against $(IMAGE))
	$(BIN)/python -m tests.release
	$(BUILD_IMAGE) $(IMAGE)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/installed

# The clients in other languages add their own targets.
-include $(wildcard clients/*/rules.mk)
