# Real findings on real logs. Exit status 1 says that there are some, which is the point.
DEMO_CASES := one-day-overwrite append-rerun scattered-write redshift-decimal-avro

.PHONY: demo
demo: $(BUILD)/sparkwright
	@for logs in $(DEMO_CASES:%=fixtures/cases/spark-3.5.5/%/logs); do \
		printf '\n$$ %s\n' "$< check $$logs"; $< check $$logs || [ $$? -eq 1 ] || exit; done
	@printf '\n%s\n' "Next: $< check YOUR_LOGS, or $< --help"
