// Dates in UTC, which C11 cannot convert safely on several threads.
#ifndef KILN_BASE_CALENDAR_H
#define KILN_BASE_CALENDAR_H

#include <stdint.h>

typedef struct {
    unsigned year, month, day; // the month and the day count from 1
    unsigned hour, minute, second;
} CalendarTime;

// Seconds count from the start of 1970. Both work from the year 1 on.
CalendarTime calendar_time(int64_t seconds);
int64_t calendar_seconds(const CalendarTime *time);

#endif
