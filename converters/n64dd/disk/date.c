#include "converters/n64dd/disk/date.h"

#include <stdio.h>

#include "converters/base/calendar.h"
#include "converters/base/epoch.h"

static KilnDdTime time_from(CalendarTime time) {
    return (KilnDdTime){.year = (uint16_t)time.year,
                        .month = (uint8_t)time.month,
                        .day = (uint8_t)time.day,
                        .hour = (uint8_t)time.hour,
                        .minute = (uint8_t)time.minute,
                        .second = (uint8_t)time.second};
}

bool dd_default_time(Job *job, KilnDdTime *time) {
    const int64_t start_of_1996 = 820454400;
    const int64_t end_of_2095 = 3976214399;
    int64_t epoch;
    if (!epoch_of_build(job, &epoch))
        return false;
    *time = time_from(calendar_time(KILN_CLAMP(epoch, start_of_1996, end_of_2095)));
    return true;
}

bool dd_parse_time(const char *text, KilnDdTime *time) {
    CalendarTime parts = {0};
    int end = 0;
    sscanf(text, "%4u-%2u-%2u%n%*[T ]%2u:%2u:%2u%n", &parts.year, &parts.month, &parts.day, &end,
           &parts.hour, &parts.minute, &parts.second, &end);
    *time = time_from(parts);
    return end && !text[end] && kiln_dd_time_is_valid(time);
}

char *dd_time_text(Arena *arena, const KilnDdTime *time) {
    return text_format(arena, "%04u-%02u-%02u %02u:%02u:%02u", time->year, time->month, time->day,
                       time->hour, time->minute, time->second);
}
