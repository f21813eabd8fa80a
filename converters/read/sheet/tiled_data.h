// The cells of a Tiled layer, in any of its encodings.
#ifndef KILN_READ_SHEET_TILED_DATA_H
#define KILN_READ_SHEET_TILED_DATA_H

#include "converters/base/xml.h"

// Reads exactly `count` ids from `holder`, which is the element `data` or one of its chunks.
bool tiled_read_ids(Job *job, const char *path, const xmlNode *data, const xmlNode *holder,
                    uint32_t *ids, size_t count);

#endif
