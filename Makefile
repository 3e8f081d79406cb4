PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo test lint bench soak generate check-generated

demo: .venv/installed  ## Bots play whole matches through a real server
	$(BIN)/gnomes demo

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/installed-dev check-generated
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
	$(BIN)/python proto/generate.py

check-generated: .venv/installed-dev
	$(BIN)/python proto/generate.py --check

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
