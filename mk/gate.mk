# For tests/tools/test_published_formats.py.
DEVELOPER_PACKAGES += python3-jsonschema python3-lxml mandoc zsh fish

.PHONY: bench-startup
bench-startup: $(BUILD)/sparkwright $(BUILD)/recode
	@$(PYTHON) bench/startup.py --build $(BUILD) $(BENCH_FLAGS)
