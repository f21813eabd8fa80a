#include <string.h>

#include "converters/base/input.h"
#include "converters/base/json.h"
#include "converters/base/path.h"
#include "converters/read/sheet/sheet.h"

enum { HEAD_BYTES = 4096 };

// A sheet with a slip in its syntax is still a sheet, so that the slip is reported.
static bool lists_frames(Job *job, const char *path) {
    const cJSON *root = json_peek(job, path);
    const cJSON *frames = cJSON_GetObjectItemCaseSensitive(root, "frames");
    const cJSON *frame = cJSON_GetObjectItemCaseSensitive(frames ? frames->child : NULL, "frame");
    return !root || cJSON_HasObjectItem(frame, "w");
}

bool sheet_recognise(Job *job, const char *path, SheetKind *kind) {
    *kind = path_has_extension(path, "tmx tsx") ? SHEET_TILED : SHEET_NONE;
    if (*kind || !path_has_extension(path, SHEET_EXTENSIONS))
        return true;
    Source source = {0};
    char head[HEAD_BYTES + 1];
    const bool read = source_open(job, path, &source) &&
                      source_read(job, &source, 0, head, KILN_MIN(source.size, HEAD_BYTES));
    source_close(&source);
    if (!read)
        return false;
    // Without its zero bytes, the words of a UTF-16 file read the same.
    size_t length = 0;
    for (size_t i = 0; i < KILN_MIN(source.size, HEAD_BYTES); i++)
        if (head[i])
            head[length++] = head[i];
    head[length] = '\0';

    if (path_has_extension(path, "json")) {
        if (strstr(head, "\"frames\"") && strstr(head, "\"frame\"") && strstr(head, "\"w\"") &&
            lists_frames(job, path))
            *kind = SHEET_ASEPRITE;
    } else if (strncmp(head, "BMF", 3) == 0 ||
               (text_find_any_case(head, "common") && text_find_any_case(head, "lineHeight"))) {
        *kind = SHEET_BMFONT;
    }
    return true;
}

const char *sheet_page_path(Arena *arena, const char *first_page, size_t page) {
    if (!page)
        return first_page;
    const char *extension = path_extension(first_page);
    return text_format(arena, "%s.%zu%s%s", path_with_extension(arena, first_page, ""), page,
                       *extension ? "." : "", extension);
}
