#include "converters/read/sheet/sheet.h"

#include "converters/base/json.h"
#include "converters/base/path.h"
#include "converters/read/sheet/atlas.h"

static bool json_sheet_read(Atlas *atlas) {
    const cJSON *root;
    if (!json_read(atlas->job, atlas->path, &root))
        return false;
    switch (sheet_kind_of_json(root)) {
    case SHEET_TILED:
    case SHEET_TILE_SET:
        return tiled_read(atlas, root);
    case SHEET_BMFONT:
        return bmfont_read(atlas, root);
    default:
        return sprite_json_read(atlas, root);
    }
}

bool sheet_load(Job *job, const char *path, const SheetSettings *settings, Sheet *sheet) {
    *sheet = (Sheet){0};
    // A table is written later, from what its reader has gathered round the atlas.
    Atlas *atlas = ARENA_NEW(job->arena, Atlas, 1);
    *atlas = (Atlas){.job = job, .path = path, .settings = settings, .sheet = sheet};
    if (path_has_extension(path, "json"))
        return json_sheet_read(atlas);
    if (path_has_extension(path, "aseprite ase"))
        return aseprite_read(atlas);
    if (path_has_extension(path, "ttf otf ttc"))
        return outline_font_read(atlas);
    if (path_has_extension(path, "tmx tsx tmj tsj"))
        return tiled_read(atlas, NULL);
    return bmfont_read(atlas, NULL);
}
