# Each target creates .venv and installs requirements.txt if it has to.
# docs/testing.md has the same commands for people without make.

PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
READY := .venv/.installed
PYTEST := $(BIN)/pytest -q -n auto

.PHONY: help book pdf lab serve refresh quick test lint course-demo bench stored-book nbval short-tests

help:  ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1:/p' Makefile | awk -F: '{printf "make %-12s %s\n", $$1, $$2}'

book: $(READY)  ## Run every notebook and build the site in _build/html
	$(BIN)/tossup build .

pdf: $(READY)  ## Run every notebook and typeset the book as _build/book.pdf (needs TeX)
	$(BIN)/tossup pdf .

lab: $(READY)  ## Open the book in JupyterLab, for this machine only
	$(BIN)/tossup lab .

serve: $(READY) _build/html/index.html  ## Serve the built site, to this machine only
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

refresh: $(READY)  ## Run every notebook and store its outputs
	$(BIN)/tossup refresh

quick: $(READY)  ## Lint, and run the short tests, which need no browser, build or kernel
	$(MAKE) --no-print-directory -j 2 lint short-tests

short-tests: $(READY)
	$(PYTEST) -m "not slow" -p no:nbval

# nbval alone runs every chapter. The site is built from the outputs that it confirms.
test: $(READY)  ## Run every check
	$(MAKE) --no-print-directory -j 3 lint stored-book nbval
	$(PYTEST)

nbval: $(READY)
	$(PYTEST) --nbval book

stored-book: $(READY)
	$(BIN)/tossup build . --stored

lint: $(READY)  ## Run ruff and mypy
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

course-demo: $(READY)  ## Release and grade an assignment for a made-up class
	$(BIN)/tossup course demo _build/course-demo

bench: $(READY)  ## Time the solver beside its peers
	$(BIN)/python benchmarks/run.py

_build/html/index.html: | $(READY)
	$(BIN)/tossup build .

$(READY): requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check --quiet -r requirements.txt
	touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Tossup needs Python 3.11 or later. Name one: make book PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
