# How near the estimates come to what real Spark did. LOGS are the runs to simulate; the default is the fixtures.

.PHONY: bench-accuracy
bench-accuracy: $(BUILD)/sparkwright
	@$(PYTHON) bench/accuracy.py --build $(BUILD) $(LOGS)
