#include "converters/base/calendar.h"

enum { SECONDS_A_DAY = 24 * 60 * 60 };

// Years that start in March end with their leap day.
static int64_t days_before(int64_t year, unsigned month) {
    const int64_t years = year - (month < 3), months = (month + 9) % 12;
    return 365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5;
}

int64_t calendar_seconds(const CalendarTime *time) {
    const int64_t days =
        days_before(time->year, time->month) + time->day - 1 - days_before(1970, 1);
    return ((days * 24 + time->hour) * 60 + time->minute) * 60 + time->second;
}

CalendarTime calendar_time(int64_t seconds) {
    seconds += days_before(1970, 1) * SECONDS_A_DAY;
    const int64_t days = seconds / SECONDS_A_DAY;
    const unsigned rest = (unsigned)(seconds % SECONDS_A_DAY);
    CalendarTime time = {.year = (unsigned)(days / 366),
                         .month = 12,
                         .hour = rest / 3600,
                         .minute = rest / 60 % 60,
                         .second = rest % 60};
    while (days_before(time.year + 1, 1) <= days)
        time.year++;
    while (days_before(time.year, time.month) > days)
        time.month--;
    time.day = (unsigned)(days - days_before(time.year, time.month)) + 1;
    return time;
}
