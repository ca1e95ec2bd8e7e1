# Tests and benchmarks of codecs and fleets. `recode` writes logs in each codec, gzip through zlib.

PACKAGES += zlib1g-dev
DEVELOPER_PACKAGES += curl openssl

$(BUILD)/recode: $(BUILD)/tests/codecs/recode.o $(BUILD)/tests/codecs/encode.o $(BUILD)/libsparkwright.a
	@$(LINK) -fno-lto -o $@ $^ $(LIBRARY_LIBS) -lz

CODEC_TESTS := $(BUILD)/tests/unit/test_codecs $(BUILD)/fuzzer-codecs
$(CODEC_TESTS): $(BUILD)/tests/codecs/encode.o
$(CODEC_TESTS): private LINK += -Wl,--push-state,--no-as-needed,-lz,--pop-state

test-cli test-tools test-spark: $(BUILD)/recode

BENCHMARK = SPARKWRIGHT=$(abspath $(BUILD)/sparkwright) PYTHONPATH=tests $(PYTHON)

.PHONY: bench-codecs bench-fleet bench-sources
bench-codecs bench-fleet bench-sources: $(BUILD)/sparkwright $(BUILD)/recode

bench-codecs:
	@$(BENCHMARK) bench/codec_speed.py $(LOGS)

bench-fleet:
	@$(BENCHMARK) bench/fleet_speed.py $(BENCH_FLAGS)

bench-sources:
	@$(BENCHMARK) bench/source_speed.py
