PYTHON ?= python3
BIN := .venv/bin
AGENTS := .venv/agents
FLINK := .venv/flink

.PHONY: demo test test-browser test-manual test-survival test-agents test-flink test-promises lint accuracy docs bench

demo: .venv/installed
	@PATH="$(CURDIR)/$(BIN):$$PATH" sh docs/examples/demo.sh

# Many tests start the command, which must not compile itself each time.
test: .venv/installed-dev
	$(BIN)/python -m compileall -q akinator
	$(BIN)/pytest -q -n auto --dist worksteal -m "not (browser or manual or survival)"

# The dashboard's pages need Chromium on PATH.
test-browser: .venv/installed-dev
	$(BIN)/pytest -q -m browser tests/dashboard

# Each command of the manual's examples is a process of its own.
test-manual: .venv/installed-dev
	$(BIN)/pytest -q -n auto -m manual

# These start and kill hundreds of processes.
test-survival: .venv/installed-dev
	$(BIN)/pytest -q -n auto -m survival tests/survival

# The real agents need Node.js 22. They run in a network namespace that has only loopback.
test-agents: .venv/installed-dev $(AGENTS)/installed
	PATH="$(CURDIR)/$(AGENTS)/node_modules/.bin:$$PATH" unshare --map-root-user --net \
	  sh -c 'ip link set lo up && $(BIN)/pytest -q tests/real_agents/end_to_end.py'

# Flink needs Java 17, and libraries older than the other tests do. It too sees only loopback.
test-flink: $(FLINK)/installed
	unshare --map-root-user --net \
	  sh -c 'ip link set lo up && $(FLINK)/bin/pytest -q tests/flink/end_to_end.py'

# These run version 0.1 beside today's code, and take it from git's history.
test-promises: .venv/installed-dev
	$(BIN)/pytest -q -n auto tests/promises/manual_of_0_1.py tests/promises/clones_on_0_1.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/cog --verbosity=0 --check docs/*.md
	$(BIN)/akinator check
	$(BIN)/akinator conflicts

accuracy: .venv/installed-dev
	$(BIN)/python benchmarks/conflicts/score.py
	$(BIN)/python -m benchmarks.redaction

docs: .venv/installed-dev
	$(BIN)/cog --verbosity=0 -r docs/*.md

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.speed

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(AGENTS)/installed: Makefile | $(BIN)/python
	npm install --silent --no-audit --no-fund --no-package-lock --prefix $(AGENTS) \
	  @openai/codex@0.177.4 @google/gemini-cli@0.72.0
	@touch $@

$(FLINK)/installed: pyproject.toml | $(BIN)/python
	$(PYTHON) -m venv $(FLINK)
	$(FLINK)/bin/python -m pip install --quiet --editable ".[flink]" hypothesis pytest syrupy
	@touch $@

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@ .venv/installed
