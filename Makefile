PYTHON ?= python3
SEED ?= 1
COUNT ?= 300
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: help install demo test installs bench faults lint docs constraints

help:
	@echo "make demo         stream the sample through Kafka and Redis, and print the rankings"
	@echo "make test         run the tests (ARGS='-k name' goes to pytest)"
	@echo "make installs     install from a wheel and from a git URL, and run the demo from each (PYTHON=python3.14)"
	@echo "make bench        time Opinery beside its peers (ARGS='--reviews FILE --comments FILE')"
	@echo "make faults       compare the stream with the batch through many faults (SEED=1 COUNT=300)"
	@echo "make lint         check style, types and imports"
	@echo "make docs         build the manual into build/site, and check its links"
	@echo "make install      only set up .venv"
	@echo "make constraints  pin new dependencies (ARGS=--upgrade moves every pin)"

install: $(INSTALLED)

demo: $(INSTALLED)
	@$(BIN)/opinery demo $(ARGS)

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

installs: | $(BIN)/uv
	.ci/installs $(PYTHON)

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks $(ARGS)

faults: $(INSTALLED)
	$(BIN)/python -m tests.faults --seed $(SEED) --count $(COUNT)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(INSTALLED)
	$(BIN)/mkdocs build --strict

constraints: | $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --quiet \
		--no-annotate --custom-compile-command "make constraints" --output-file constraints.txt $(ARGS)

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Opinery and its dependencies into .venv" >&2
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[dev]"
	@touch $@

$(BIN)/uv: | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null || { \
		echo "Opinery needs Python 3.11 to 3.14, and \`$(PYTHON) -V\` says: $$($(PYTHON) -V 2>&1)." \
			"Name another: make $(MAKECMDGOALS) PYTHON=python3.13" >&2; exit 1; }
	$(PYTHON) -m venv .venv
