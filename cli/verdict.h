// The result of `kiln check` for one file, and the three ways to print it.
#ifndef KILN_CLI_VERDICT_H
#define KILN_CLI_VERDICT_H

#include <cjson/cJSON.h>

#include "converters/base/findings.h"

typedef struct {
    const char *path;
    const char *format; // NULL if it could not be told
    Findings findings;
    bool passed;
} Verdict;

// Prints the findings as messages, and says how many more there were.
void verdict_print_findings(Arena *arena, const Verdict *verdict, bool with_notes);

// "game.cue: ok (CD image, 2 notes)"
const char *verdict_line(Arena *arena, const Verdict *verdict);

cJSON *verdicts_json(Arena *arena, const Verdict *verdicts, size_t count);
const char *verdicts_junit(Arena *arena, const Verdict *verdicts, size_t count);

#endif
