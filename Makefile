# curated-tokenizers and Ray have no build for Python 3.15, so .python-version names 3.14.
PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
CREATE_ENVIRONMENT = $(if $(shell command -v $(PYTHON)),$(PYTHON) -m venv --clear,$(error \
	Install Python $(PYTHON_VERSION), or give its path: make PYTHON=/path/to/python))
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

.PHONY: run install test test-all lint docs check-install papers bench

run: .venv/installed
	$(BIN)/gardenpath run

install: .venv/installed

test: .venv/installed-dev
	$(PYTEST) -m "not slow"

test-all: .venv/installed-dev
	$(PYTEST)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/sqlfluff lint --processes 2 sql analysis

# The two generated pages. Tests fail if either is out of date.
docs: .venv/installed-dev
	$(BIN)/python docs/generate_api_reference.py > docs/api.md
	$(BIN)/python -m gardenpath_analysis.report.dictionary > docs/data-dictionary.md

# Installs the wheel, or PACKAGE=git+URL, outside the checkout with no constraints, and runs a new repo.
check-install:
	directory=$$(mktemp -d) && trap 'rm -rf "$$directory"' EXIT \
		&& $(CREATE_ENVIRONMENT) "$$directory/venv" && export PATH="$$directory/venv/bin:$$PATH" \
		$(if $(PACKAGE),,&& pip wheel --quiet --no-deps --wheel-dir "$$directory" .) \
		&& cd "$$directory" && pip install --quiet $(or $(PACKAGE),*.whl) && gardenpath init repo && cd repo \
		&& gardenpath add "$(CURDIR)/docs/tutorial/items.csv" --study example && gardenpath run

# A second analysis repo, since `dvc repro` can't be given other params.
papers: .venv/installed
	test -d papers || $(BIN)/gardenpath init papers
	cp papers.yaml papers/params.yaml
	cd papers && export GARDENPATH_SOURCES="$(abspath $(GARDENPATH_SOURCES))" \
		&& ../$(BIN)/gardenpath fetch && ../$(BIN)/gardenpath run

bench: .venv/installed-dev .venv/peers/installed
	$(BIN)/python -m benchmarks $(ONLY)
	$(if $(ONLY),,$(BIN)/python -m benchmarks.mixed_models)
	$(if $(ONLY),,$(BIN)/python -m benchmarks.power)
	$(if $(ONLY),,$(BIN)/python -m benchmarks.cold_start)
	$(if $(ONLY),,$(BIN)/python -m benchmarks.pipeline)

.venv/pyvenv.cfg: .python-version
	$(CREATE_ENVIRONMENT) .venv

.venv/installed: .venv/pyvenv.cfg pyproject.toml constraints.txt
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --editable '.[dev]'
	touch $@

# transformers 5.2 is the last with a question-answering pipeline. It is laid over this environment's torch.
.venv/peers/installed: .venv/installed benchmarks/peers.txt
	$(BIN)/python -m pip install --quiet --upgrade --no-deps --target .venv/peers --requirement benchmarks/peers.txt
	touch $@
