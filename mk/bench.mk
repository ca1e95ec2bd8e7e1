# `make bench-NAME` runs bench/NAME.py, and fails if a target is missed. LOGS are real logs for the race and for scale.

DEVELOPER_PACKAGES += time
BENCHMARKS := accuracy race scale startup codecs sources ledger fleet reports library

.PHONY: bench bench-race bench-scale bench-library
# One at a time, since each wants every core.
bench: $(BUILD)/sparkwright developer-deps
	+@status=0; for name in $(BENCHMARKS); do $(MAKE) bench-$$name || status=1; done; exit $$status

bench-race bench-scale: bench-%: $(BUILD)/sparkwright $(BUILD)/recode
	@PYTHONPATH=tests $(PYTHON) bench/$*.py --build $(BUILD) $(LOGS)

$(BUILD)/bench-library: $(BUILD)/bench/library.o $(BUILD)/libsparkwright.a
	@$(LINK) -o $@ $^ $(LIBRARY_LIBS)

$(BUILD)/%-tasks.zstd: bench/synthetic.py
	@$(PYTHON) $< --tasks $* | zstd -qf1 -o $@

bench-library: $(BUILD)/bench-library $(BUILD)/1000-tasks.zstd $(BUILD)/1000000-tasks.zstd
	@rm -f $(BUILD)/bench-library.db
	@$< $(BUILD)/bench-library.db $(filter %.zstd,$^)
