/* The types of the columns that a connector is given. Few plans print them all; casts show the decimals among them. */
#include "plan/sinks/connector.h"

#include <string.h>

enum {
    MAX_ALIAS_DEPTH = 8,
    MAX_FOLLOWED_COLUMNS = 200
};

/* "StructField(total,DecimalType(20,2),true)" gives decimal(20,2). */
static bool read_row_schema(sw_scratch *scratch, const sw_plan *plan, sw_pairs *types)
{
    const char *arguments = sw_plan_arguments(scratch, plan, "DeserializeToObject");
    sw_list parts = sw_text_items(scratch, sw_text_skip(arguments, "createexternalrow"));
    for (size_t i = 0; i < parts.count; i++) {
        sw_list field = sw_text_split(scratch, sw_text_skip(parts.items[i], "StructField("), ",");
        const char *suffix = field.count > 1 ? strstr(field.items[1], "Type") : NULL;
        if (!suffix)
            continue;
        char *type = sw_scratch_printf(scratch, "%s%s", sw_scratch_span(scratch, field.items[1], suffix),
                                       suffix + strlen("Type"));
        type[0] = g_ascii_tolower(type[0]);
        sw_pairs_add(scratch, types, field.items[0],
                     sw_text_is(type, "long")      ? "bigint"
                     : sw_text_is(type, "integer") ? "int"
                                                   : type);
    }
    return types->count > 0 && !sw_text_has(arguments, " more fields");
}

/* The expression that the plan names `attribute`, such as total#12. */
static const char *definition_of(sw_scratch *scratch, const char *plan, const char *attribute)
{
    const char *alias = sw_scratch_printf(scratch, " AS %s", attribute);
    const char *end = strstr(plan, alias);
    while (end && g_ascii_isdigit(end[strlen(alias)]))
        end = strstr(end + 1, alias);
    const char *start = end;
    for (ptrdiff_t depth = 0; start && start > plan; start--) {
        depth += (start[-1] == ')' || start[-1] == ']') - (start[-1] == '(' || start[-1] == '[');
        if (depth < 0 || (depth == 0 && start[-1] == ',') || start[-1] == '\n')
            break;
    }
    return end ? sw_scratch_span(scratch, start + (*start == ' ' && start < end), end) : NULL;
}

/* The argument whose kind of number a function keeps, or NULL. */
static const char *argument_that_sets_type(sw_scratch *scratch, const char *expression)
{
    static const char *const functions[] = {"sum", "avg",      "min",   "max",      "round", "bround", "abs",
                                            "nvl", "greatest", "least", "coalesce", "first", "last"};
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        sw_list arguments = sw_text_items(scratch, sw_text_skip(expression, functions[i]));
        if (arguments.count > 0)
            return arguments.items[0];
    }
    /* The analyzer casts both operands to double if one is, so a decimal operand gives a decimal. */
    static const char *const signs[] = {" * ", " / ", " + ", " - "};
    const char *inside =
        *expression == '(' ? sw_scratch_span(scratch, expression + 1, sw_text_closing(expression)) : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        sw_list operands = sw_text_split(scratch, inside, signs[i]);
        if (operands.count == 2)
            return operands
                .items[!sw_text_has(operands.items[0], "decimal(") && sw_text_has(operands.items[1], "decimal(")];
    }
    const char *branch = sw_text_after(sw_text_skip(expression, "CASE WHEN "), " THEN ");
    sw_list words = sw_text_split(scratch, branch, " ");
    return words.count ? words.items[0] : NULL;
}

static const char *decimal_type_of(sw_scratch *scratch, const char *plan, const char *expression)
{
    bool exact = true;
    for (int depth = 0; expression && depth < MAX_ALIAS_DEPTH; depth++) {
        const char *open = strchr(expression, '(');
        if (sw_text_skip(expression, "CheckOverflow(") || sw_text_skip(expression, "MakeDecimal("))
            return "decimal";
        if (sw_text_skip(expression, "cast(") || sw_text_skip(expression, "try_cast(") ||
            sw_text_skip(expression, "ansi_cast(")) {
            const char *inside = sw_scratch_span(scratch, open + 1, sw_text_closing(open));
            const char *type = sw_text_skip(g_strrstr(inside, " as "), " as ");
            return !sw_text_skip(type, "decimal(") ? NULL : exact ? type : "decimal";
        }
        bool computed = open || sw_text_skip(expression, "CASE WHEN ");
        exact &= !computed;
        expression = computed ? argument_that_sets_type(scratch, expression) : definition_of(scratch, plan, expression);
    }
    return NULL;
}

/* The output list of the query's top Project or Aggregate: the formatted form prints that last, the extended first. */
static sw_list top_outputs(sw_scratch *scratch, const char *plan)
{
    const char *top = NULL;
    const char *markers[][2] = {{") Project\nArguments: ", "- Project "}, {") Aggregate\nArguments: ", "- Aggregate "}};
    bool formatted = sw_text_has(plan, "\nArguments: ");
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++) {
        const char *marker = markers[i][!formatted];
        const char *found = sw_text_skip(formatted ? g_strrstr(plan, marker) : strstr(plan, marker), marker);
        if (found && (!top || (formatted ? found > top : found < top)))
            top = found;
    }
    sw_list lists = sw_text_split(scratch, top ? sw_scratch_span(scratch, top, top + strcspn(top, "\n")) : NULL, ", ");
    return sw_text_items(scratch, lists.count > 0 ? lists.items[lists.count - 1] : NULL);
}

bool sw_read_output_types(const sw_command *command, sw_pairs *types)
{
    sw_scratch *scratch = command->scratch;
    if (read_row_schema(scratch, sw_find_row_source(command)->first_plan, types))
        return true;
    const char *plan = command->action->first_plan->text;
    const char *analyzed = sw_text_after(plan, "== Analyzed Logical Plan ==");
    plan = analyzed ? analyzed : plan;
    sw_list outputs = top_outputs(scratch, plan);
    for (size_t i = 0; i < MIN(outputs.count, MAX_FOLLOWED_COLUMNS); i++) {
        const char *output = outputs.items[i];
        const char *alias = g_strrstr(output, " AS ");
        const char *name = sw_text_between(scratch, alias ? alias + strlen(" AS ") : output, "", "#");
        const char *type = decimal_type_of(scratch, plan, alias ? sw_scratch_span(scratch, output, alias) : output);
        if (name && type && !sw_pairs_get(*types, name))
            sw_pairs_add(scratch, types, name, type);
    }
    return false;
}
