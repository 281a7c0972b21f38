PYTHON ?= python3
CARLA_PYTHON ?= python3.12
OLD_PYTHON ?= python3.9
BIN := .venv/bin
CARLA_BIN := .venv-carla/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt
CARLA_INSTALL := $(CARLA_BIN)/pip install --quiet --constraint constraints.txt
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile
DEMO := runs/demo-$(shell date +%Y%m%d-%H%M%S)

.PHONY: demo install old-python test test-slow test-carla test-cuda lint benchmarks

# A case that the real stack fails and the ideal one does not, with no fault planted.
demo: install
	$(BIN)/jaywalk run child-dart-out --seed 18 --agent aeb --stack ideal --no-report --out $(DEMO)/ideal
	$(BIN)/jaywalk run child-dart-out --seed 18 --agent aeb --out $(DEMO)/fusion
	$(BIN)/jaywalk explain $(DEMO)/fusion

install: .venv/.installed

# The oldest environment that `python:` supports. Without it, the tests that need it skip.
old-python: .venv-old/.installed

test: .venv/.installed-dev
	$(PYTEST) -m "not slow"

test-slow: .venv/.installed-dev
	$(PYTEST) -m slow

# These two fail without CARLA's client or a GPU, where pytest alone would skip every test.
test-carla: .venv-carla/.installed
	$(CARLA_BIN)/python -c 'import carla'
	$(CARLA_BIN)/pytest -m carla $$(grep -rl --include='test_*.py' mark.carla tests)

test-cuda: .venv/.installed-dev
	$(BIN)/python -c 'import torch; torch.cuda.init()'
	$(PYTEST) tests/cuda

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

# CARLA's client needs Python 3.12. Its tests run no torch, so this leaves out CUDA's gigabytes of libraries. torch and
# Ultralytics are there only for a manifest and `doctor` to find.
.venv-carla/.installed: pyproject.toml constraints.txt
	$(CARLA_PYTHON) -m venv .venv-carla
	$(CARLA_BIN)/python -c 'import sys, tomllib; print(*tomllib.load(sys.stdin.buffer)["project"]["dependencies"], sep="\n")' \
		< pyproject.toml | grep -v -E '^(nncf|torch|ultralytics)' > .venv-carla/requirements.txt
	$(CARLA_INSTALL) --requirement .venv-carla/requirements.txt carla scenariogeneration hypothesis msgpack pytest
	$(CARLA_INSTALL) --no-deps --no-compile torch ultralytics-opencv-headless --editable .
	touch $@

.venv-old/.installed:
	$(OLD_PYTHON) -m venv .venv-old
	.venv-old/bin/pip install --quiet --disable-pip-version-check 'numpy==1.19.5'
	touch $@
