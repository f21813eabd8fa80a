// What checking one file found, kept short however ruined the file is.
#ifndef KILN_BASE_FINDINGS_H
#define KILN_BASE_FINDINGS_H

#include "converters/base/job.h"

enum {
    FINDINGS_KEPT_PER_CODE = 20, // further ones are only counted
    NO_LBA = -1,
};

typedef struct {
    KilnSeverity severity;
    const char *code;
    const char *text;
    const char *owner; // the file on the disc or in the archive, or NULL
    int64_t lba;       // or NO_LBA
} Finding;

typedef struct {
    const char *code;
    KilnSeverity severity;
    size_t count;
} FindingTally;

typedef struct {
    KilnChecker checker; // give its address to kiln_report() and to the checkers in formats/
    Arena *arena;

    // Where the checker is looking. A container sets these before it reports.
    const char *owner;
    int64_t lba;
    unsigned depth; // of containers within containers

    LIST(Finding) kept;
    LIST(FindingTally) tallies;
    size_t totals[KILN_ERROR + 1];
} Findings;

Findings findings_new(Arena *arena);

// Forgets the findings that have one of these codes.
void findings_waive(Findings *findings, const Texts *codes);

// Takes the job's messages from `first` on as findings about the file at `path`.
void findings_adopt_messages(Findings *findings, Job *job, size_t first, const char *path);

#endif
