// What `kiln build` prints.
#ifndef KILN_CLI_BUILD_SUMMARY_H
#define KILN_CLI_BUILD_SUMMARY_H

#include "converters/build/build.h"

// A bar on standard error, which goes when `done` reaches `count`.
void print_progress(size_t done, size_t count);

// The build's messages, what it did and why if asked, and a line that sums it up; or all as JSON.
bool print_build(const Build *build, const Request *request, bool succeeded);

#endif
