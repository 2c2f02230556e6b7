# Each target sets up .venv when it is missing. In another environment that has fsrepro, pass VENV= to use that one.
PYTHON ?= python3
VENV ?= .venv
SCALE ?= standard

BIN := $(if $(VENV),$(VENV)/bin/)
READY := $(if $(VENV),$(VENV)/.ready)
WORKERS := $(if $(JOBS),--jobs $(JOBS)) $(if $(SCHEDULER),--scheduler $(SCHEDULER))

.PHONY: help reproduce-all reproduce check test lint notebook bench times lock

help:
	@echo "make reproduce-all          regenerate every notebook, result and figure (SCALE=quick|standard|full, JOBS=n)"
	@echo "                            SCHEDULER=tcp://HOST:PORT runs the jobs on a Dask cluster"
	@echo "make reproduce PAPER=<key>  the same for one paper"
	@echo "make check [PAPER=<key>]    rerun without the cache, and fail if a result has moved"
	@echo "make test                   run the tests"
	@echo "make lint                   run ruff and pyright"
	@echo "make notebook               open JupyterLab"
	@echo "make bench [ONLY=<name>]    time every selector, the limits, the start-up, and the peers"
	@echo "make times                  measure the times that the survey notebooks show"
	@echo "make lock                   pin the installed versions in constraints.txt"

reproduce-all: $(READY)
	$(BIN)fsrepro reproduce --all --update --scale $(SCALE) $(WORKERS)

reproduce: $(READY)
	$(BIN)fsrepro reproduce $(PAPER) --update --scale $(SCALE) $(WORKERS)

check: $(READY)
	$(BIN)fsrepro check $(or $(PAPER),--all) $(WORKERS)

test: $(READY)
	$(BIN)python -m pytest -q -n $(or $(JOBS),auto)

lint: $(READY)
	$(BIN)ruff check .
	$(BIN)ruff format --check .
	@# The benchmarks import the project as `fsrepro`, a name that pyright finds through a link.
	links=$$(mktemp -d) && trap 'rm -r "$$links"' EXIT && ln -s "$(CURDIR)" "$$links/fsrepro" && \
	  PYTHONPATH="$$links" $(BIN)pyright --pythonpath $(BIN)python

notebook: $(READY)
	JUPYTER_PREFER_ENV_PATH=1 $(BIN)jupyter lab

bench: $(READY)
	$(BIN)python -m pip install --quiet --constraint constraints.txt --editable '.[bench]'
	$(BIN)python -m benchmarks $(ONLY)

times: $(READY)
	rm -f reproductions/times/*.csv
	cache=$$(mktemp -d) && trap 'rm -r "$$cache"' EXIT && FSREPRO_JOB_CACHE="$$cache" \
	  $(BIN)fsrepro reproduce classic semi_supervised streaming unsupervised --update $(WORKERS)

lock: $(READY)
	{ echo "# The versions behind the committed results. Written by 'make lock'."; \
	  $(BIN)python -m pip list --format=freeze --exclude fsrepro --exclude pip --exclude setuptools; } > constraints.txt

$(VENV)/.ready: pyproject.toml constraints.txt
	test -x $(BIN)python || $(PYTHON) -m venv $(VENV)
	$(BIN)python -m pip install --quiet --constraint constraints.txt --editable '.[dask,dev,notebook]'
	touch $@
