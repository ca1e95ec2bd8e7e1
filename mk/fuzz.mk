# tests/fuzz/NAME.c is a libFuzzer target, and tests/fuzz/NAME.seeds/ holds its first inputs.

FUZZERS ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_SECONDS ?= 600
FUZZ_FLAGS ?= -max_total_time=$(FUZZ_SECONDS)
FUZZING = G_SLICE=always-malloc $(MAKE) CC=clang OPTIMIZE=-O1 LTO= BUILD=$(BUILD)/fuzz \
	SANITIZE='-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'

.PHONY: fuzz test-fuzz
fuzz:
	+@$(FUZZING) $(FUZZERS:%=run-fuzzer-%)

# The same properties over a fixed number of seeded inputs, from the committed seeds alone.
test-fuzz:
	@rm -rf $(BUILD)/fuzz/corpus
	+@$(FUZZING) FUZZ_FLAGS='-seed=1 -runs=5000' $(FUZZERS:%=run-fuzzer-%)

run-fuzzer-%: $(BUILD)/fuzzer-%
	@mkdir -p $(BUILD)/corpus/$*
	@$< $(FUZZ_FLAGS) -timeout=60 -artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$* $(wildcard tests/fuzz/$*.seeds) \
		>$(BUILD)/$*.log 2>&1 || { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"

$(BUILD)/fuzzer-%: $(BUILD)/tests/fuzz/%.o $(BUILD)/libsparkwright.a
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARY_LIBS)
