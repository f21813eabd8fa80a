#include "converters/ps1/disc/date.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/calendar.h"
#include "converters/base/epoch.h"

enum {
    FIRST_YEAR = 1900,
    DIGITS = KILN_ISO_LONG_DATE_BYTES - 1,
    SECONDS_PER_ZONE = 15 * 60,
    JAPAN = 36, // what mkpsxiso takes a missing zone for
};

static IsoDate from_seconds(int64_t seconds, int zone) {
    const CalendarTime time = calendar_time(seconds + zone * SECONDS_PER_ZONE);
    return (IsoDate){.year = time.year,
                     .month = time.month,
                     .day = time.day,
                     .hour = time.hour,
                     .minute = time.minute,
                     .second = time.second,
                     .zone = zone};
}

bool iso_date_default(Job *job, IsoDate *date) {
    const int64_t end_of_2155 = 5869583999; // a record has one byte for the year
    int64_t seconds;
    if (!epoch_of_build(job, &seconds))
        return false;
    *date = from_seconds(KILN_CLAMP(seconds, 0, end_of_2155), 0);
    return true;
}

IsoDate iso_date_in_zone(const IsoDate *date, int zone) {
    const CalendarTime time = {.year = date->year,
                               .month = date->month,
                               .day = date->day,
                               .hour = date->hour,
                               .minute = date->minute,
                               .second = date->second};
    return from_seconds(calendar_seconds(&time) - date->zone * SECONDS_PER_ZONE, zone);
}

bool iso_date_parse(const char *text, IsoDate *date) {
    const size_t digits = strspn(text, "0123456789");
    const char *zone_text = text + digits;
    char *end;
    const long zone = strtol(zone_text, &end, 10);
    if ((digits != DIGITS && digits != DIGITS - 2) || *end || zone < INT8_MIN || zone > INT8_MAX)
        return false;
    *date = (IsoDate){.zone = *zone_text ? (int)zone : JAPAN};
    sscanf(text, digits == DIGITS ? "%4u%2u%2u%2u%2u%2u%2u" : "%4u%2u%2u%2u%2u%2u", &date->year,
           &date->month, &date->day, &date->hour, &date->minute, &date->second, &date->hundredths);
    return true;
}

void iso_date_put_long(uint8_t *bytes, const IsoDate *date) {
    snprintf((char *)bytes, KILN_ISO_LONG_DATE_BYTES, "%04u%02u%02u%02u%02u%02u%02u",
             date->year % 10000, date->month % 100, date->day % 100, date->hour % 100,
             date->minute % 100, date->second % 100, date->hundredths % 100);
    bytes[DIGITS] = (uint8_t)date->zone;
}

char *iso_date_text(Arena *arena, const IsoDate *date) {
    uint8_t bytes[KILN_ISO_LONG_DATE_BYTES];
    iso_date_put_long(bytes, date);
    return text_format(arena, "%.*s%+d", DIGITS, (const char *)bytes, date->zone);
}

IsoDate iso_date_from_long(const uint8_t *bytes) {
    char digits[DIGITS + 1] = "";
    memcpy(digits, bytes, DIGITS);
    IsoDate date = {0};
    if (iso_date_parse(digits, &date))
        date.zone = (int8_t)bytes[DIGITS]; // NOLINT(bugprone-signed-char-misuse): it is a number
    return date;
}

IsoDate iso_date_from_short(const uint8_t *bytes) {
    return (IsoDate){.year = FIRST_YEAR + bytes[0],
                     .month = bytes[1],
                     .day = bytes[2],
                     .hour = bytes[3],
                     .minute = bytes[4],
                     .second = bytes[5],
                     .zone = (int8_t)bytes[6]};
}

void iso_date_put_short(uint8_t *bytes, const IsoDate *date) {
    bytes[0] = (uint8_t)(KILN_MAX(date->year, FIRST_YEAR) - FIRST_YEAR);
    bytes[1] = (uint8_t)date->month;
    bytes[2] = (uint8_t)date->day;
    bytes[3] = (uint8_t)date->hour;
    bytes[4] = (uint8_t)date->minute;
    bytes[5] = (uint8_t)date->second;
    bytes[6] = (uint8_t)date->zone;
}
