// The table of the formats that a sheet's pages can have.
#include "converters/common/pages.h"

#include "converters/base/path.h"
#include "converters/common/bitmap_image.h"
#include "converters/ps1/texture/tim_convert.h"
#include "converters/ps2/texture/gs_inspect.h"
#include "converters/ps2/texture/tim2_image.h"
#include "converters/read/sheet/sheet.h"

extern const Format tim_format;

static const struct {
    const Format *format;
    bool (*picture)(Job *job, const Source *source, int palette, Image *image);
} page_formats[] = {
    {&tim_format, tim_picture},
    {&gs_packet_format, gs_packet_picture},
    {&tim2_format, tim2_picture},
    {&bitmap_format, bitmap_picture},
};

static const char *find(Job *job, const char *first, size_t number) {
    const char *wanted = sheet_page_path(job->arena, first, number);
    return input_find(job, path_directory(job->arena, wanted), path_name(wanted));
}

bool page_find(Job *job, const char *table, const char *first, size_t number, const char **path) {
    Arena *arena = job->arena;
    *path = first ? find(job, first, number) : NULL;
    for (size_t i = 0; !first && i < KILN_COUNT(page_formats); i++) {
        const Texts extensions = text_words(arena, page_formats[i].format->extensions);
        for (size_t j = 0; !*path && j < extensions.count; j++)
            *path = find(job, path_with_extension(arena, table, extensions.items[j]), number);
    }
    return *path ||
           job_fail(job, table, "needs its page %s; name the first page with --with",
                    sheet_page_path(arena, first ? first : path_with_extension(arena, table, "*"),
                                    number));
}

bool page_picture(Job *job, const char *path, int palette, Image *image) {
    Source file;
    KilnBytes bytes;
    if (!source_open(job, path, &file) || !source_bytes(job, &file, &bytes))
        return false;
    source_close(&file);
    const Source source = source_in_memory(path, bytes);
    for (size_t i = 0; i < KILN_COUNT(page_formats); i++)
        if (page_formats[i].format->recognise(bytes, bytes.size))
            return page_formats[i].picture(job, &source, palette, image);
    return job_fail(job, path, "is not a TIM, a GS packet, a TIM2 or a bitmap");
}
