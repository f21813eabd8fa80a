// The custom properties of Tiled's maps, layers, objects, tiles and sets.
#ifndef KILN_READ_SHEET_TILED_PROPERTIES_H
#define KILN_READ_SHEET_TILED_PROPERTIES_H

#include "converters/base/xml.h"
#include "converters/read/sheet/map_records.h"

// An element, and the file that holds it. The element may be NULL.
typedef struct {
    const char *path;
    const xmlNode *element;
} TiledElement;

// Appends the properties of `count` owners, of which an earlier outranks a later, and gives their
// span.
bool tiled_add_properties(MapRecords *records, const TiledElement *owners, size_t count,
                          uint32_t *span);

#endif
