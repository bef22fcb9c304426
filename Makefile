# `make run` takes PORT= and DATA=. Without them, `serve` goes by FARSIDE_PORT and FARSIDE_DATA.
# The Python that makes .venv. By default, the first of these that is new enough.
PYTHON ?= python3 python3.14 python3.13 python3.12 python3.11 python
# Where `make protos` writes the stubs.
STUBS ?= services

BIN := .venv/bin
BIOME := node_modules/.bin/biome check --error-on-warnings
# Where Python may not keep bytecode, every run would compile every test again.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest --dist loadfile --no-loadscope-reorder
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# A venv holds absolute paths, so one that has moved is out of date too.
FINGERPRINT := { pwd -P; cat pyproject.toml constraints.txt | cksum; }

.PHONY: run test test-quick install install-web lint lint-python lint-web format protos check-protos loadtest

run: install
	@exec $(BIN)/farside serve --demo $(if $(DATA),--data "$(DATA)") $(if $(PORT),--port "$(PORT)")

# Tests that use a server spend much of their time waiting, so four workers suit two cores.
test: install install-web
	$(PYTEST) -n 4 $(ARGS)

test-quick: install install-web
	$(PYTEST) -n 2 --quick $(ARGS)

install:
	@set -e; \
	if [ -x $(BIN)/python ] && [ -x $(BIN)/farside ] && $(FINGERPRINT) | cmp -s - .venv/installed; then exit 0; fi; \
	if [ -f .venv/installed ] && [ "$$(head -n 1 .venv/installed)" != "$$(pwd -P)" ] \
		|| ! $(BIN)/python -m pip --version >/dev/null 2>&1; then \
		found=; \
		for python in $(PYTHON); do \
			if "$$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then \
				found=$$python; break; \
			fi; \
		done; \
		if [ -z "$$found" ]; then \
			echo "Farside needs Python 3.11 or newer: install it, or name it with make PYTHON=/path/to/python." >&2; \
			exit 1; \
		fi; \
		"$$found" -m venv --clear .venv; \
	fi; \
	echo "Installing Farside and its dependencies into .venv" >&2; \
	$(PIP_INSTALL) hatchling editables setuptools; \
	$(PIP_INSTALL) --no-build-isolation --editable '.[dev]'; \
	$(FINGERPRINT) > .venv/installed
	@# An editable install compiles nothing, and where Python may not write its cache, every process would.
	@$(BIN)/python -m compileall -q services loadtest >/dev/null || true

# The tools that check the site need Node.js. Running Farside doesn't.
install-web:
	@cat package.json package-lock.json | cksum | cmp -s - node_modules/installed || { \
		command -v npm >/dev/null || { echo "Checking the site needs Node.js 18.18 or newer, with npm." >&2; exit 1; }; \
		npm ci --loglevel=error && cat package.json package-lock.json | cksum > node_modules/installed; }

format: install install-web
	$(BIN)/ruff check --quiet --fix-only .
	$(BIN)/ruff format --quiet .
	$(BIOME) --write

lint: lint-web lint-python

lint-web: install-web
	$(BIOME)
	node checks/compatibility/main.js services

lint-python: install check-protos
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

protos: install
	$(BIN)/python -m grpc_tools.protoc -Iprotos \
		--plugin=protoc-gen-mypy=$(BIN)/protoc-gen-mypy --plugin=protoc-gen-mypy_grpc=$(BIN)/protoc-gen-mypy_grpc \
		--python_out="$(STUBS)" --grpc_python_out="$(STUBS)" \
		--mypy_out=quiet:"$(STUBS)" --mypy_grpc_out=quiet:"$(STUBS)" \
		protos/farside/v1/*.proto
	$(BIN)/python protos/generate.py "$(STUBS)"

check-protos: install
	@set -e; fresh=$$(mktemp -d); trap 'rm -rf "$$fresh"' EXIT; \
	$(MAKE) --silent protos STUBS="$$fresh"; \
	diff -rq -x __init__.py -x __pycache__ "$$fresh/farside/v1" services/farside/v1 \
		&& (cd "$$fresh"; find farside -type f ! -path 'farside/v1/*') | xargs -I {} cmp "$$fresh/{}" services/{} \
		|| { echo "The stubs are out of date: run make protos." >&2; exit 1; }

loadtest: install install-web
	$(BIN)/python -m loadtest all $(ARGS)
