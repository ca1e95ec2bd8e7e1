# The reports' tests in a browser, their samples and their benchmark.

DEVELOPER_PACKAGES += chromium chromium-driver fonts-liberation python3-selenium

.PHONY: samples bench-reports
samples: $(BUILD)/sparkwright $(BUILD)/recode
	@SPARKWRIGHT=$(abspath $<) $(PYTHON) tests/report_samples.py --pictures

bench-reports: $(BUILD)/sparkwright
	@PYTHONPATH=tests $(PYTHON) bench/reports.py --build $(BUILD)
