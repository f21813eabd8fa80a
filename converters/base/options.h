// Option tables. One row gives a tool its flag, its line of --help, its manifest key, its entry
// in the manifest's schema and its shell completion.
#ifndef KILN_BASE_OPTIONS_H
#define KILN_BASE_OPTIONS_H

#include "converters/base/job.h"

// Each kind, and the type of the field that it sets.
typedef enum {
    OPTION_FLAG,    // bool
    OPTION_INTEGER, // int, from `low` to `high`; decimal or 0x
    OPTION_NUMBER,  // double, from `low` to `high`
    OPTION_CHOICE,  // int or an enum, from `choices`
    OPTION_PAIR,    // int[2], written "X,Y" or "WxH", each from `low` to `high`
    OPTION_TEXT,    // const char *
    OPTION_FILE,    // const char *; in a manifest it counts from the art folder
    OPTION_FILES,   // Texts; the same, and each use adds one
    OPTION_TEXTS,   // Texts; each use adds one. Not for a manifest
    OPTION_CUSTOM,  // whatever `parse` stores
} OptionKind;

typedef struct {
    const char *name;
    int value;
} Choice;

typedef struct {
    const char *name; // without its dashes; NULL ends a table
    OptionKind kind;
    size_t field;           // offsetof, in the tool's settings
    const char *value_name; // "X,Y"; NULL for a flag or a choice
    const char *help;       // one line that starts in lower case and states the default
    double low, high;
    const Choice *choices; // ends with a NULL name
    bool (*parse)(const char *text, void *field);
    char letter;            // its short form, or 0
    const char *aliases;    // other tools' spellings, with their dashes: "-lba --lba-file"
    bool command_line_only; // makes no sense as a manifest key
    // For a flag whose "false" is not its default: offsetof a bool that says so, or 0.
    size_t denial;
} Option;

// The row called `name`, or NULL. `table` may be NULL.
const Option *option_find(const Option *table, const char *name);

// Stores `text` in the option's field of `settings`; a flag takes "true" or "false". Gives NULL,
// or else what was expected, as in "a whole number from 1 to 8".
const char *option_set(Arena *arena, const Option *option, const char *text, void *settings);

// "X,Y" or "4|8|16"; "" for a flag.
const char *option_value_name(Arena *arena, const Option *option);

#endif
