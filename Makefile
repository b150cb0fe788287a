# make demo    run turbo on a small site on loopback, and show what it found
# make test    run the tests
# make test-quick   those that need no other program, and start few processes
# make lint    ruff, mypy, shellcheck, mandoc and the direction of imports
# make soak    the fault and property tests, at length
# make bench   the benchmarks of tests/bench
# make once, make due and make track/NAME run the turbo.yaml in this folder.

PYTHON ?= python3
BIN = $(CURDIR)/.venv/bin
READY = .venv/ready

.PHONY: demo test test-quick lint soak bench

demo: $(READY)
	@"$(BIN)/python" -m tests.demo.run .demo

test: $(READY)
	"$(BIN)/pytest" --numprocesses auto --dist worksteal -q

test-quick: $(READY)
	"$(BIN)/pytest" --numprocesses auto -q -m "not slow"

lint: $(READY)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	shellcheck bin/turbo .ci/run turbo/templates/completion/turbo
	mandoc -Tlint -Wwarning man/man?/*
	"$(BIN)/pytest" -q tests/test_imports.py

soak: $(READY)
	TURBO_SOAK=20 TURBO_COLD=1 "$(BIN)/pytest" --numprocesses auto -q tests/faults
	TURBO_SOAK=20 "$(BIN)/pytest" --numprocesses auto -q -m hypothesis --ignore tests/faults

bench: $(READY)
	"$(BIN)/python" -m tests.bench.run $(ONLY)

# The commands in .venv/bin are copies, so an edit in bin/ installs them again.
# pip compiles no editable package, and where PYTHONDONTWRITEBYTECODE is set every start would do that anew.
$(READY): setup.cfg $(wildcard bin/*)
	@echo "Setting up .venv"
	@test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	@.venv/bin/pip install --editable '.[test,lint]' >.venv/install.log 2>&1 || { tail -n 30 .venv/install.log; exit 1; }
	@.venv/bin/python -m compileall -q turbo
	@touch $@

include turbo/templates/tracks.mk
