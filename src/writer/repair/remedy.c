#include "writer/repair/repair.h"

#include "source/rclone.h"

static void remedy_free(void *data)
{
    sw_remedy *remedy = data;
    g_free(remedy->summary);
    g_ptr_array_unref(remedy->details);
    g_ptr_array_unref(remedy->files);
    g_free(remedy->job);
    g_free(remedy->job_path);
    g_free(remedy->statement);
    g_free(remedy->refusal);
    g_free(remedy);
}

sw_repair_plan *sw_repair_plan_new(const char *target)
{
    sw_repair_plan *plan = g_new(sw_repair_plan, 1);
    *plan = (sw_repair_plan){sw_rclone_shown(target), g_ptr_array_new_with_free_func(remedy_free)};
    return plan;
}

void sw_repair_plan_free(sw_repair_plan *plan)
{
    if (!plan)
        return;
    g_free(plan->target);
    g_ptr_array_unref(plan->remedies);
    g_free(plan);
}

sw_remedy *sw_remedy_add(sw_repair_plan *plan, const char *kind, const char *summary, ...)
{
    sw_remedy *remedy = g_new0(sw_remedy, 1);
    remedy->kind = kind;
    remedy->details = g_ptr_array_new_with_free_func(g_free);
    remedy->files = g_ptr_array_new_with_free_func(g_free);
    va_list arguments;
    va_start(arguments, summary);
    remedy->summary = g_strdup_vprintf(summary, arguments);
    va_end(arguments);
    g_ptr_array_add(plan->remedies, remedy);
    return remedy;
}

void sw_remedy_detail(sw_remedy *remedy, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(remedy->details, g_strdup(label));
    g_ptr_array_add(remedy->details, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void sw_remedy_refuse(sw_remedy *remedy, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    remedy->refusal = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}
