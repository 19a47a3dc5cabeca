# Every target installs what it needs, into the user's cache.

PYTHON = "$$(tools/python dev)"
MAVEN = PYTHONPATH=src $(PYTHON) -m hexlake.services.install.maven

.PHONY: test test-java test-python test-faults test-tour test-upgrade bench lint format

test: test-java test-python

test-java:
	$(MAVEN) test

# For one test: make test-python ARGS="-k worked_example"
test-python:
	$(PYTHON) -m pytest -m "not (slow or tour or upgrade)" $(ARGS)

test-faults:
	$(PYTHON) -m pytest -m slow $(ARGS)

test-tour:
	$(PYTHON) -m pytest -m tour $(ARGS)

test-upgrade:
	$(PYTHON) -m pytest -m upgrade $(ARGS)

BENCHMARKS = cache chaos commands history kernel latency pipeline queries serving soak storage

bench:
	@test -n "$(filter $(NAME),$(BENCHMARKS))" || { echo "Give NAME= one of: $(BENCHMARKS)" >&2; exit 2; }
	@PYTHONPATH=src $(PYTHON) -m bench.$(NAME) $(ARGS)

lint:
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m ruff check .
	$(PYTHON) -m mypy
	python=$(PYTHON) && PYTHONPATH=src "$$(dirname "$$python")/lint-imports" --no-cache --no-logo
	$(PYTHON) -m sqlfluff lint sql catalogs
	python=$(PYTHON) && cd sql/dbt && "$$python" -m sqlfluff lint models
	$(MAVEN) --quiet --activate-profiles lint spotless:check test-compile

format:
	$(PYTHON) -m ruff format .
	$(PYTHON) -m ruff check --fix-only .
	$(MAVEN) --quiet --activate-profiles lint spotless:apply
