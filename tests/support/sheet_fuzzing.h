// What the fuzz targets of sheets share.
#ifndef KILN_TESTS_SHEET_FUZZING_H
#define KILN_TESTS_SHEET_FUZZING_H

#include <stdlib.h>

#include "converters/read/sheet/sheet.h"
#include "tests/support/memory_job.h"

extern const Format sprites_format, font_format, tilemap_format;

// Reads `file` beside a picture, a.png. Whatever is accepted must give a table that passes its
// check.
static inline void fuzz_sheet(const char *path, KilnBytes file) {
    static const Format *const formats[] = {&sprites_format, &font_format, &tilemap_format};
    static const SheetSettings settings = {.options.characters = "AVTo\xC3\xA9",
                                           .page_side = KILN_SHEET_PAGE_SIDE};
    Job *job = memory_job_new();
    const Image image = image_new(job->arena, 16, 8);
    for (size_t i = 0; i < image_area(&image); i++)
        image.pixels[i] = (Rgba){(uint8_t)i, 0, 0, i % 3 ? 255 : 0};
    KilnWriter png = arena_writer(job->arena), table = arena_writer(job->arena);
    image_write_png(job->arena, &image, &png);
    memory_job_add(job, "a.png", kiln_written(&png));
    memory_job_add(job, path, file);
    Sheet sheet;
    if (sheet_load(job, path, &settings, &sheet)) {
        sheet.write_table(job->arena, &sheet, &table);
        for (size_t i = 0; i < KILN_COUNT(formats); i++)
            if (text_in_list(sheet.extension, formats[i]->extensions) &&
                count_findings(formats[i], kiln_written(&table), NULL))
                abort();
    }
    memory_job_free(job);
}

#endif
