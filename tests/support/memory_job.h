// A job whose files live in memory, for unit tests, fuzz targets and benchmarks.
#ifndef KILN_TESTS_MEMORY_JOB_H
#define KILN_TESTS_MEMORY_JOB_H

#include "converters/base/format.h"
#include "converters/base/output.h"

Job *memory_job_new(void);
void memory_job_free(Job *job);

// Gives the job a file to read. It is copied to a buffer of its exact size, so that a sanitizer
// sees an overrun. The folders in its path exist too.
void memory_job_add(Job *job, const char *path, KilnBytes bytes);

// What the job wrote to `path`; NULL data if it did not.
KilnBytes memory_job_output(const Job *job, const char *path);

// Whether any of the job's messages holds `part`.
bool memory_job_said(const Job *job, const char *part);

// Checks `bytes` as a format. Gives the number of errors, or with a `code`, of findings with it.
size_t count_findings(const Format *format, KilnBytes bytes, const char *code);

// Runs all that a format can do with a file: check, describe and every export.
void exercise_format(const Format *format, KilnBytes bytes);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
