PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
TORCH := torch==2.13.0
OLDEST := $(VENV)/oldest
OLDEST_TORCH := torch==2.11.0
# The folder that holds snli_1.0_{train,dev,test}.jsonl, gzipped or not.
SNLI ?= data/snli
# The folder that holds GUM's {train,dev,test}.trees.gz.
GUM ?= data/gum
# The folder that holds everyday/, labels/, snli/ and stsb/.
DATA ?= data

# Nothing is compiled as it is installed, so the first import has to keep what it compiles.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test lint pytest system-chromium test-install test-oldest lmplz bench reproduce english english-base study

install: $(VENV)/installed

# pip installs torch first, and alone: otherwise another package chooses a build of it. uv is quicker at the
# rest.
$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --no-compile --no-deps $(TORCH) uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python $(TORCH) --editable ".[eval,web,media,dev]"
	touch $@

demo: install
	$(BIN)/pvae demo

test:
	$(MAKE) --jobs 2 install system-chromium
	$(MAKE) --jobs 2 --keep-going lint pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A thread a process: the models in tests are too small to gain from more.
pytest: install
	bash scripts/chromium.sh $(VENV)
	OMP_NUM_THREADS=1 NUMBA_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

system-chromium:
	bash scripts/chromium.sh system

test-install:
	PYTHON=$(PYTHON) bash scripts/test_install.sh $(TORCH)

# The lowest version that each bound allows. The test tools have no bounds, so they are added afterwards.
test-oldest: install
	$(PYTHON) -m venv --clear $(OLDEST)
	$(OLDEST)/bin/python -m pip install --quiet --no-compile --no-deps $(OLDEST_TORCH)
	$(BIN)/uv pip install --quiet --python $(OLDEST)/bin/python --resolution lowest-direct --editable ".[eval,web,media]"
	$(BIN)/uv pip install --quiet --python $(OLDEST)/bin/python --editable ".[dev]"
	bash scripts/chromium.sh $(OLDEST)
	$(OLDEST)/bin/pytest $(ARGS)

lmplz: install
	bash scripts/build_lmplz.sh $(VENV)

bench: install
	$(BIN)/python -m benchmarks "$(SNLI)" $(ARGS) --sentences "$(DATA)/everyday/test.csv"

reproduce: lmplz
	$(BIN)/python -m experiments.paper "$(SNLI)" $(ARGS)

english: lmplz
	$(BIN)/python -m experiments.english "$(SNLI)" "$(GUM)" $(ARGS)

english-base: install
	$(BIN)/python -m experiments.english_base "$(DATA)" $(ARGS)

study: install
	$(BIN)/python -m experiments.study "$(SNLI)" $(ARGS)
