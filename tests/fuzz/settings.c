/* Settings are either refused with their file and line, or hold only limits and waivers that can be applied. */
#include "engine/config.h"

#include <math.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sw_yaml *document = NULL;
    g_autoptr(sw_config) config = NULL;
    sw_error error = {0};
    sw_status status = sw_yaml_parse("settings", (const char *)data, size, &document, &error);
    /* It would lead to whatever folder the input names. */
    if (status == SW_OK && sw_yaml_get(sw_yaml_root(document), "own-rules")) {
        sw_yaml_free(document);
        return -1;
    }
    if (status != SW_OK || sw_config_from(document, NULL, &config, &error) != SW_OK) {
        g_assert(g_str_has_prefix(error.message, "settings:") && g_ascii_isdigit(error.message[strlen("settings:")]));
        return 0;
    }
    g_assert(config->expect_writes >= 0 && config->rule_time_limit_ms > 0);
    for (guint i = 0; i < config->budgets->len; i++) {
        double limit = g_array_index(config->budgets, sw_budget, i).limit;
        g_assert(isfinite(limit) && limit >= 0);
    }
    for (guint i = 0; i < config->waivers->len; i++) {
        const sw_waiver *waiver = &g_array_index(config->waivers, sw_waiver, i);
        g_assert(*waiver->reason && sw_rulebook_find(&config->book, waiver->rule));
        g_assert(!sw_waiver_covers(waiver, waiver->rule, NULL, NULL));
        sw_waiver_covers(waiver, waiver->rule, "orders_daily", "s3://lake/orders");
    }
    return 0;
}
