// Tells sheets from other files of the same extensions.
#include <string.h>

#include "converters/base/input.h"
#include "converters/base/json.h"
#include "converters/base/path.h"
#include "converters/read/image/aseprite_file.h"
#include "converters/read/sheet/atlas.h"

enum { HEAD_BYTES = 4096 };

SheetKind sheet_kind_of_json(const cJSON *root) {
    const cJSON *frames = json_member(root, "frames");
    if (frames && json_member(json_member(frames->child, "frame"), "w"))
        return SHEET_SPRITE_JSON;
    if (json_member(json_member(root, "common"), "lineHeight") && json_member(root, "chars"))
        return SHEET_BMFONT;
    if (!json_member(root, "tilewidth") || !json_member(root, "tileheight"))
        return SHEET_NONE;
    if (json_member(root, "layers") && json_member(root, "tilesets"))
        return SHEET_TILED;
    return json_member(root, "image") || json_member(root, "tiles") ? SHEET_TILE_SET : SHEET_NONE;
}

// One that is damaged, but starts as a sheet does, is left for its reader to refuse.
static SheetKind kind_of_json_file(Job *job, const char *path, const char *head) {
    const cJSON *root = json_peek(job, path);
    if (root)
        return sheet_kind_of_json(root);
    return strstr(head, "\"frames\"") && strstr(head, "\"frame\"") && strstr(head, "\"w\"")
               ? SHEET_SPRITE_JSON
               : SHEET_NONE;
}

static SheetKind kind_of_head(Job *job, const char *path, KilnBytes head) {
    // Adobe's swatches and 3ds Max's ASCII scenes are .ase too.
    if (path_has_extension(path, "ase"))
        return is_aseprite(head) ? SHEET_ASEPRITE : SHEET_NONE;
    // Without its zero bytes, the words of a UTF-16 file read the same.
    char text[HEAD_BYTES + 1];
    size_t length = 0;
    for (size_t i = 0; i < head.size; i++)
        if (head.data[i])
            text[length++] = (char)head.data[i];
    text[length] = '\0';
    if (path_has_extension(path, "json"))
        return kind_of_json_file(job, path, text);
    const bool font = text_starts_with(text, "BMF") || (text_find_any_case(text, "common") &&
                                                        text_find_any_case(text, "lineHeight"));
    return font ? SHEET_BMFONT : SHEET_NONE;
}

bool sheet_recognise(Job *job, const char *path, SheetKind *kind) {
    static const struct {
        const char *extensions;
        SheetKind kind;
    } plain[] = {{"tmx tmj", SHEET_TILED},
                 {"tsx tsj", SHEET_TILE_SET},
                 {"aseprite", SHEET_ASEPRITE},
                 {"ttf otf ttc", SHEET_OUTLINE_FONT}};
    *kind = SHEET_NONE;
    for (size_t i = 0; i < KILN_COUNT(plain); i++)
        if (path_has_extension(path, plain[i].extensions))
            *kind = plain[i].kind;
    if (*kind || !path_has_extension(path, SHEET_EXTENSIONS))
        return true;
    Source source = {0};
    uint8_t head[HEAD_BYTES];
    const bool read = source_open(job, path, &source) &&
                      source_read(job, &source, 0, head, KILN_MIN(source.size, HEAD_BYTES));
    source_close(&source);
    if (read)
        *kind = kind_of_head(job, path, (KilnBytes){head, KILN_MIN(source.size, HEAD_BYTES)});
    return read;
}

// The extensions of the files that stand in for a source of this kind and name.
static const char *twin_extensions(const char *path, SheetKind kind) {
    if (kind == SHEET_ASEPRITE)
        return "json fnt xml tmx tmj " IMAGE_EXTENSIONS;
    if (kind == SHEET_OUTLINE_FONT && path_has_extension(path, "ttf"))
        return "json fnt xml " IMAGE_EXTENSIONS;
    if (kind == SHEET_OUTLINE_FONT)
        return "json fnt xml ttf " IMAGE_EXTENSIONS;
    if (kind == SHEET_BMFONT && path_has_extension(path, "json"))
        return "fnt xml";
    if (kind == SHEET_TILED && path_has_extension(path, "json"))
        return "tmx tmj";
    return path_has_extension(path, "tmj") ? "tmx" : "";
}

const char *sheet_exported_twin(Job *job, const char *path, SheetKind kind) {
    Arena *arena = job->arena;
    const Texts extensions = text_words(arena, twin_extensions(path, kind));
    for (size_t i = 0; i < extensions.count; i++) {
        const char *twin =
            input_find(job, path_directory(arena, path),
                       path_with_extension(arena, path_name(path), extensions.items[i]));
        SheetKind other = SHEET_NONE;
        if (twin && (path_has_extension(twin, IMAGE_EXTENSIONS) ||
                     (sheet_recognise(job, twin, &other) && other && other != SHEET_TILE_SET)))
            return twin;
    }
    return NULL;
}

const char *sheet_page_path(Arena *arena, const char *first_page, size_t page) {
    if (!page)
        return first_page;
    const char *extension = path_extension(first_page);
    return text_format(arena, "%s.%zu%s%s", path_with_extension(arena, first_page, ""), page,
                       *extension ? "." : "", extension);
}
