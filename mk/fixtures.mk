# Remakes the fixtures on real Spark: all of them, or CASES="GROUP GROUP/CASE ...". See fixtures/README.md.
.PHONY: fixtures
fixtures:
	set -f; "$$(scripts/tool spark-3.5)/bin/python" -B fixtures/remake.py $(CASES)
