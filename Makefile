PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
BASE := en_core_web_md
# Project vars for `make model`, as in: make model VARS="--vars.preset quick"
VARS ?=

PRINT_VERSION := -c 'import sys; print("%d.%d" % sys.version_info[:2])'
PYTHON_VERSION := $(shell $(PYTHON) $(PRINT_VERSION))
STAMP := $(VENV)/ready-$(PYTHON_VERSION)

.PHONY: setup model test lint

setup: $(STAMP)

# A virtual environment of another Python version is replaced.
# spaCy's own download needs GitHub; conda-forge has the same pipeline.
# compileall uses every core, unlike pip. Some packages ship templates that are not valid Python.
$(STAMP): setup.cfg requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14))' \
	|| { echo "$(PYTHON) is not Python 3.14 or later. Select one with: make PYTHON=python3.14"; exit 1; }
	test "$$($(BIN)/python $(PRINT_VERSION) 2>/dev/null)" = $(PYTHON_VERSION) || $(PYTHON) -m venv --clear $(VENV)
	$(BIN)/python -m pip install --quiet --no-compile --constraint requirements.lock --editable ".[dev,documents,parquet,ray]"
	@$(BIN)/python -m pip show --quiet $(BASE) 2>/dev/null \
	|| { command -v micromamba >/dev/null \
	     && micromamba create --quiet --yes --no-deps --prefix $(VENV)/base --channel conda-forge spacy-model-$(BASE)=3.8 \
	     && mv $(VENV)/base/$(BASE)* "$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"; } \
	|| $(BIN)/python -m spacy download $(BASE) \
	|| { echo "Could not fetch $(BASE). It comes from GitHub, or from conda-forge if micromamba is on the PATH." \
	          "Make one of them reachable, or install its wheel with $(BIN)/pip, and run make again."; exit 1; }
	$(BIN)/python -m compileall -qq -j 0 -x '/tests/' spacy_rclus $(VENV)/lib || true
	touch $@

# setuptools would put the deleted modules that remain in build/lib into the wheel.
model: setup
	$(BIN)/python -m spacy project run all . $(VARS)
	rm -rf build/lib
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir packages .
	$(BIN)/python -m pip install --quiet --no-deps --force-reinstall packages/en_rclus*.whl
	$(BIN)/python -c 'import spacy; \
	text = "Bill Gates, who was born in Seattle, founded Microsoft with Paul Allen in 1975."; \
	print(text, *spacy.load("en_rclus")(text)._.relations, sep="\n  ")'

test: setup lint
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
