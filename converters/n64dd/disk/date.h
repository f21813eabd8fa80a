// The dates that a disk ID and MFS entries carry.
#ifndef KILN_N64DD_DISK_DATE_H
#define KILN_N64DD_DISK_DATE_H

#include "converters/base/job.h"
#include "formats/dd_system.h"

// The date of the build, brought within the drive's years.
bool dd_default_time(Job *job, KilnDdTime *time);

// "1999-12-11" or "1999-12-11 09:30:00".
bool dd_parse_time(const char *text, KilnDdTime *time);

char *dd_time_text(Arena *arena, const KilnDdTime *time);

#endif
