# make repro [PROFILE=name] [TARGET=stage], make test, make test-all, make lint, make ui, make bench [ROWS=names]
PYTHON ?= $(firstword $(foreach name,python3 python3.11 python3.12,$(shell $(name) -c '$(FITS)' 2>/dev/null && echo $(name))) python3)
FITS := import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 12))
BIN := .venv/bin
READY := .venv/.installed
PORT ?= 5000

export DVC_NO_ANALYTICS := 1
export MLFLOW_DISABLE_TELEMETRY := true

.PHONY: repro install test test-all lint ui bench stage-deps constraints

repro: $(READY)
	$(if $(PROFILE),$(BIN)/bnqa use $(PROFILE))
	$(BIN)/bnqa preflight $(TARGET)
	$(BIN)/dvc repro $(TARGET)

install: $(READY)

test: $(READY)
	$(BIN)/pytest -m "not slow"

test-all: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# One worker and no job runner: by default the UI takes over 3 GB.
ui: $(READY)
	MLFLOW_SERVER_ENABLE_JOB_EXECUTION=false $(BIN)/mlflow ui --workers 1 --port $(PORT) --backend-store-uri sqlite:///mlflow.db

bench: $(READY)
	$(BIN)/python benchmarks/side_by_side.py $(ROWS)

stage-deps: $(READY)
	$(BIN)/python scripts/stage_deps.py

constraints: $(READY)
	$(BIN)/uv pip freeze --python $(BIN)/python --exclude-editable | sed 's/+.*//' > constraints.txt

# pip installs torch, so that a build which pip is set up to find (CPU only, say) is the one used.
$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c '$(FITS)' || { echo "bnqa needs Python 3.11 or 3.12. Install one, then run: make PYTHON=/path/to/python3.11"; exit 1; }
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt uv torch
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --constraint constraints.txt --editable ".[annotate,s3,dev]"
	touch $@
