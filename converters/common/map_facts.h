// A map's objects, properties and tiles, for `kiln info`.
#ifndef KILN_COMMON_MAP_FACTS_H
#define KILN_COMMON_MAP_FACTS_H

#include <cjson/cJSON.h>

#include "converters/base/arena.h"
#include "formats/map_data.h"

void map_add_facts(Arena *arena, cJSON *facts, const KilnMapData *data);

#endif
