PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile
DEMO := runs/demo-$(shell date +%Y%m%d-%H%M%S)

.PHONY: demo install test test-slow lint benchmarks

# A case that the real stack fails and the ideal one does not, with no fault planted.
demo: install
	$(BIN)/jaywalk run child-dart-out --seed 18 --agent aeb --stack ideal --no-report --out $(DEMO)/ideal
	$(BIN)/jaywalk run child-dart-out --seed 18 --agent aeb --out $(DEMO)/fusion
	$(BIN)/jaywalk explain $(DEMO)/fusion

install: .venv/.installed

test: .venv/.installed-dev
	$(PYTEST) -m "not slow"

test-slow: .venv/.installed-dev
	$(PYTEST) -m slow

benchmarks: .venv/.installed-dev
	$(BIN)/python benchmarks/run_all.py $(if $(DATA),--data $(DATA))

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

# TrackEval asks for opencv-python, which would overwrite the headless build. Its metrics need neither.
.venv/.installed-dev: .venv/.installed
	$(INSTALL) --editable '.[dev]'
	$(INSTALL) --no-deps trackeval
	touch $@
