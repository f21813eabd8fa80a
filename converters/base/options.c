#include "converters/base/options.h"

#include <stdlib.h>
#include <string.h>

const Option *option_find(const Option *table, const char *name) {
    for (; table && table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

const char *option_value_name(Arena *arena, const Option *option) {
    if (option->kind != OPTION_CHOICE)
        return option->value_name ? option->value_name : "";
    KilnWriter names = arena_writer(arena);
    for (const Choice *choice = option->choices; choice->name; choice++)
        write_format(&names, "%s%s", names.size ? "|" : "", choice->name);
    return written_text(&names);
}

// Reads a number in the option's range, and gives what follows it, or NULL.
static const char *read_integer(const Option *option, const char *text, int base, int *value) {
    char *end;
    const long long number = strtoll(text, &end, base);
    if (end == text || (double)number < option->low || (double)number > option->high)
        return NULL;
    *value = (int)number;
    return end + strspn(end, " ");
}

static bool set_integer(const Option *option, const char *text, int *field) {
    const char *rest =
        read_integer(option, text, text_order_any_case(text, "0x", 2) == 0 ? 16 : 10, field);
    return rest && !*rest;
}

static bool set_pair(const Option *option, const char *text, int *field) {
    const char *rest = read_integer(option, text, 10, &field[0]);
    rest = rest && *rest && strchr(",xX", *rest) ? read_integer(option, rest + 1, 10, &field[1])
                                                 : NULL;
    return rest && !*rest;
}

static bool set_number(const Option *option, const char *text, double *field) {
    char *end;
    *field = strtod(text, &end);
    return end != text && !*end && *field >= option->low && *field <= option->high;
}

static bool set_choice(const Option *option, const char *text, int *field) {
    for (const Choice *choice = option->choices; choice->name; choice++) {
        if (text_same_any_case(choice->name, text)) {
            *field = choice->value;
            return true;
        }
    }
    return false;
}

static const char *expected_range(Arena *arena, const Option *option, const char *what) {
    return text_format(arena, "%s from %.10g to %.10g", what, option->low, option->high);
}

const char *option_set(Arena *arena, const Option *option, const char *text, void *settings) {
    void *field = (char *)settings + option->field;
    switch (option->kind) {
    case OPTION_FLAG:
        *(bool *)field = strcmp(text, "true") == 0;
        if (option->denial)
            *((bool *)settings + option->denial) = !*(bool *)field;
        return text_in_list(text, "true false") ? NULL : "true or false";
    case OPTION_INTEGER:
        return set_integer(option, text, field) ? NULL
                                                : expected_range(arena, option, "a whole number");
    case OPTION_NUMBER:
        return set_number(option, text, field) ? NULL : expected_range(arena, option, "a number");
    case OPTION_PAIR:
        return set_pair(option, text, field)
                   ? NULL
                   : expected_range(arena, option,
                                    text_format(arena, "%s, each", option->value_name));
    case OPTION_CHOICE:
        return set_choice(option, text, field)
                   ? NULL
                   : text_format(arena, "one of %s", option_value_name(arena, option));
    case OPTION_TEXT:
    case OPTION_FILE:
        *(const char **)field = text;
        return *text || option->kind == OPTION_TEXT ? NULL : "a file name";
    case OPTION_FILES:
    case OPTION_TEXTS:
        LIST_PUSH(arena, (Texts *)field, text);
        return *text || option->kind == OPTION_TEXTS ? NULL : "a file name";
    case OPTION_CUSTOM:
        return option->parse(text, field) ? NULL : option->value_name;
    }
    return NULL;
}
