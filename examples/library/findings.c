/* Prints the findings of the logs named.  cc findings.c $(pkg-config --cflags --libs sparkwright) */
#include <sparkwright/check.h>
#include <sparkwright/ingest.h>
#include <stdio.h>

int main(int argc, const char **argv)
{
    sw_error error = {.message = "no event log was found"};
    sw_config *config = NULL;
    sw_store *store = NULL;
    sw_verdict *verdict = NULL;
    sw_ingest_summary read = {0};
    if (!sw_config_load(NULL, NULL, &config, &error) && !sw_store_open(NULL, SW_STORE_CREATE, &store, &error) &&
        !sw_ingest(store, argv + 1, (size_t)argc - 1, &(sw_ingest_options){0}, &read, &error) && read.run_count > 0 &&
        !sw_judge(&store, config, &error)) {
        sw_check_options options = {.fail_on = SW_ERROR, .logs_unreadable = read.logs_unreadable};
        sw_check(store, config, &options, &verdict, &error);
    }
    if (!verdict)
        fprintf(stderr, "%s\n", error.message);
    for (size_t i = 0; verdict && i < verdict->finding_count; i++)
        printf("%s: %s\n", verdict->findings[i].rule, verdict->findings[i].message);

    int status = !verdict ? 2 : verdict->failing ? 1 : verdict->inconclusive[0] ? 3 : 0;
    sw_verdict_free(verdict);
    sw_ingest_summary_clear(&read);
    sw_store_close(store);
    sw_config_free(config);
    return status;
}
