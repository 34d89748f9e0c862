PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: run test lint graphs

run: $(READY)
	$(BIN)/caesar app

test: $(READY)
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

graphs: $(READY)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[graphs]"
	$(BIN)/python -m caesar.reader.backends.export

$(READY): pyproject.toml requirements.txt constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[test]"
	touch $@
