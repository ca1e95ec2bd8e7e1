.PHONY: bench-ledger
bench-ledger: $(BUILD)/sparkwright
	@PYTHONPATH=tests $(PYTHON) bench/ledger.py --build $(BUILD)
