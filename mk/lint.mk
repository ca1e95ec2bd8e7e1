# `make lint` checks everything; FILES narrows `make tidy`; `make format` rewrites the files that differ from upstream.

TRACKED = $(wildcard $(shell git ls-files --cached --others --exclude-standard -- $(1)))
C_FILES = $(call TRACKED,'*.c' '*.h')
PYTHON_FILES = $(call TRACKED,'*.py')
# Each is on the module path when its programs run.
PYTHON_ROOTS := bench cluster examples/pytest-gate fixtures src
SHELL_FILES = $(shell grep -lE '^#!.*(ba)?sh$$' $(call TRACKED,scripts .ci)) $(call TRACKED,'*.sh' '*.bash')
CHANGED = $(wildcard $(shell git diff --name-only '@{upstream}...HEAD'; git diff --name-only HEAD; git ls-files --others --exclude-standard))
LINTERS = $(shell scripts/tool linters)/bin
FILES ?= $(C_FILES)

.PHONY: lint tidy format
lint: tidy
	@clang-format --dry-run --Werror $(C_FILES)
	@shellcheck $(SHELL_FILES)
	@$(LINTERS)/ruff check --quiet .
	@$(LINTERS)/ruff format --quiet --check $(PYTHON_FILES)
	@for root in $(PYTHON_ROOTS); do MYPYPATH=$$root $(LINTERS)/mypy --no-error-summary --exclude /tests/ $$root || exit; done

tidy:
	@printf '%s\n' $(filter %.c,$(FILES)) | xargs -P $$(nproc) -I{} clang-tidy --quiet {} -- $(LANGUAGE_FLAGS) -fno-caret-diagnostics

format:
	@echo $(filter %.c %.h,$(CHANGED)) | xargs -r clang-format -i
	@echo $(filter %.py,$(CHANGED)) | xargs -r $(LINTERS)/ruff format --quiet
