// ISO 9660's dates: 17 bytes in the volume descriptor, and 7 in a directory record.
#ifndef KILN_PS1_DISC_DATE_H
#define KILN_PS1_DISC_DATE_H

#include "converters/base/job.h"
#include "formats/iso9660.h"

// All zeros is no date.
typedef struct {
    unsigned year, month, day, hour, minute, second, hundredths;
    int zone; // quarter hours east of Greenwich
} IsoDate;

// SOURCE_DATE_EPOCH, or else the start of the year 2000.
bool iso_date_default(Job *job, IsoDate *date);

// As project files write it: "1998041412583300+36". The hundredths and the zone may be left out.
bool iso_date_parse(const char *text, IsoDate *date);
char *iso_date_text(Arena *arena, const IsoDate *date);

// The same moment on the clocks of another zone.
IsoDate iso_date_in_zone(const IsoDate *date, int zone);

IsoDate iso_date_from_short(const uint8_t *bytes);
IsoDate iso_date_from_long(const uint8_t *bytes);
void iso_date_put_short(uint8_t *bytes, const IsoDate *date);
void iso_date_put_long(uint8_t *bytes, const IsoDate *date);

#endif
