#include "converters/n64dd/disk/date.h"

#include <time.h>

#include "converters/base/epoch.h"

static KilnDdTime time_from(const struct tm *parts) {
    return (KilnDdTime){
        (uint16_t)(parts->tm_year + 1900), (uint8_t)(parts->tm_mon + 1), (uint8_t)parts->tm_mday,
        (uint8_t)parts->tm_hour,           (uint8_t)parts->tm_min,       (uint8_t)parts->tm_sec};
}

bool dd_default_time(Job *job, KilnDdTime *time) {
    const int64_t start_of_1996 = 820454400;
    const int64_t end_of_2095 = 3976214399;
    int64_t epoch;
    if (!epoch_of_build(job, &epoch))
        return false;
    const time_t seconds = KILN_CLAMP(epoch, start_of_1996, end_of_2095);
    struct tm parts;
    *time = time_from(gmtime_r(&seconds, &parts));
    return true;
}

bool dd_parse_time(const char *text, KilnDdTime *time) {
    struct tm parts = {0};
    const char *end = strptime(text, "%Y-%m-%d", &parts);
    if (end && *end)
        end = strptime(end + (*end == 'T'), " %H:%M:%S", &parts);
    *time = time_from(&parts);
    return end && !*end && kiln_dd_time_is_valid(time);
}

char *dd_time_text(Arena *arena, const KilnDdTime *time) {
    return text_format(arena, "%04u-%02u-%02u %02u:%02u:%02u", time->year, time->month, time->day,
                       time->hour, time->minute, time->second);
}
