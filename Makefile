PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
# The folder that holds snli_1.0_{train,dev,test}.jsonl, gzipped or not.
SNLI ?= data/snli
# The folder that holds GUM's {train,dev,test}.trees.gz.
GUM ?= data/gum

.PHONY: install demo test lmplz bench reproduce english

install: $(VENV)/installed

# torch goes first, and alone: otherwise another package chooses a build of it.
$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet torch==2.13.0
	$(BIN)/python -m pip install --quiet --editable ".[eval,web,media,dev]"
	touch $@

demo: install
	$(BIN)/pvae demo

test: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

lmplz: install
	bash scripts/build_lmplz.sh $(VENV)

bench: install
	$(BIN)/python -m benchmarks "$(SNLI)" $(ARGS)

reproduce: lmplz
	$(BIN)/python -m experiments.paper "$(SNLI)" $(ARGS)

english: lmplz
	$(BIN)/python -m experiments.english "$(SNLI)" "$(GUM)" $(ARGS)
