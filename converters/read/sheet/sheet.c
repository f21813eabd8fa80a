#include "converters/read/sheet/sheet.h"

#include "converters/base/path.h"
#include "converters/read/sheet/atlas.h"

bool sheet_load(Job *job, const char *path, const SheetSettings *settings, Sheet *sheet) {
    *sheet = (Sheet){0};
    Atlas atlas = {job, path, settings ? settings : &(const SheetSettings){.page_side = 256},
                   sheet};
    if (path_has_extension(path, "json"))
        return aseprite_read(&atlas);
    return path_has_extension(path, "tmx tsx") ? tiled_read(&atlas) : bmfont_read(&atlas);
}
