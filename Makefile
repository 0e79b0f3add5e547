PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
GAINER ?= $(BIN)/gainer
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check -q -c constraints.txt --no-compile -e
# pip compiles on one core, and the libraries' own tests too. A few of their files cannot compile.
COMPILE := $(BIN)/python -W ignore -m compileall -qq -j 0 -x '/tests/' $(VENV)/lib gainer_cli || true
REQUIREMENTS := pyproject.toml constraints.txt

REPORTS := $(basename $(notdir $(wildcard conf/table/*.yaml conf/figure/*.yaml)))
BENCHMARKS := $(filter-out benchmarks/harness.py benchmarks/generated.py benchmarks/layouts.py benchmarks/own_files.py,$(sort $(wildcard benchmarks/*.py)))

# Fewer and larger steps than the paper's, so that the demo is quick.
DEMO := task=stc model=sgr train.epochs=60 train.lr=0.005

.PHONY: help demo test lint docs guides bench results tables figures $(REPORTS)

help:
	@echo "make demo      the five stages and a small sweep, on the offline example"
	@echo "make test      the tests; those on real data need GAINER_MIRROR"
	@echo "make lint      ruff, mypy, the import layers and the manual's links"
	@echo "make docs      the manual as a site in site/, with its generated pages"
	@echo "make guides    run the commands of every page of the manual"
	@echo "make bench     every benchmark, with its peers"
	@echo "make results   the results pages, from the ledger in results/"
	@echo "make tables    every table of the papers"
	@echo "make figures   every figure"
	@echo "make NAME      one of: $(REPORTS)"
	@echo
	@echo "ARGS is passed on, as in: make tables ARGS='--quick --jobs 2'"
	@echo "Each target first installs what it needs into $(VENV)."

demo: $(GAINER)
	$(GAINER) preprocess
	$(GAINER) build-graph
	$(GAINER) compute-radius
	$(GAINER) train $(DEMO)
	$(GAINER) eval $(DEMO)
	$(GAINER) sweep $(DEMO) tau=0.05,0.1,0.15

test: $(VENV)/.extra-dev
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile $(ARGS)

lint: $(VENV)/.extra-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/mkdocs build --strict --quiet

docs: $(VENV)/.extra-dev
	$(BIN)/python docs/generate.py
	$(BIN)/mkdocs build --strict --quiet

guides: $(VENV)/.extra-dev
	GAINER_GUIDES=1 $(BIN)/pytest tests/test_manual.py -k commands_run $(ARGS)

bench: $(VENV)/.extra-bench
	@status=0; for benchmark in $(BENCHMARKS); do \
		echo "== $$benchmark"; $(BIN)/python $$benchmark || status=1; \
	done; exit $$status

results: $(GAINER)
	$(GAINER) reproduce all --recorded --pages docs

tables figures $(REPORTS): $(GAINER)
	$(GAINER) reproduce $@ $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(BIN)/gainer: $(REQUIREMENTS) | $(BIN)/python
	$(INSTALL) .
	@$(COMPILE)
	@touch $@

$(VENV)/.extra-%: $(REQUIREMENTS) | $(BIN)/python
	$(INSTALL) '.[$*]'
	@$(COMPILE)
	@touch $@
