PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint bench

# An upgrade of the system's Python leaves the environment without its packages.
ifneq ($(shell $(BIN)/python -I -c 'import pi_life; print("ok")' 2>/dev/null),ok)
.PHONY: $(VENV)/.has-product
CLEAR := $(if $(wildcard $(VENV)/.has-product),--clear)
endif

run: $(VENV)/.has-product
	$(BIN)/pi-life run $(ARGS)

test: $(VENV)/.has-test
	$(BIN)/pytest --numprocesses auto --dist worksteal $(ARGS)

lint: $(VENV)/.has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(VENV)/.has-bench
	$(BIN)/python -m benchmarks $(ARGS)

$(VENV)/.has-product: pyproject.toml
	$(PYTHON) -m venv $(CLEAR) $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.has-%: $(VENV)/.has-product
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
