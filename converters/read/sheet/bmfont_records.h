// AngelCode's BMFont descriptions. The text, XML, JSON and binary forms hold the same records.
#ifndef KILN_READ_SHEET_BMFONT_RECORDS_H
#define KILN_READ_SHEET_BMFONT_RECORDS_H

#include "converters/base/xml.h"
#include "converters/read/sheet/atlas.h"

// An element, an object, or a line of the form: tag key=value key="value".
typedef struct {
    const char *tag;
    unsigned line;
    const xmlNode *element;
    const cJSON *object;
    const char *pairs;
} BmfontRecord;

typedef LIST(BmfontRecord) BmfontRecords;

// `json` is the atlas's file, if it is in that form.
bool bmfont_read_records(const Atlas *atlas, const cJSON *json, BmfontRecords *records);

// NULL if the record has no such key.
const char *bmfont_value(Arena *arena, const BmfontRecord *record, const char *key);

#endif
