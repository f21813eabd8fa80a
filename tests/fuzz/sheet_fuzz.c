// Aseprite, BMFont and Tiled files. Whatever is accepted must give a table that passes its check.
#include <stdlib.h>

#include "converters/read/sheet/sheet.h"
#include "tests/support/memory_job.h"

extern const Format sprites_format, font_format, tilemap_format;

static void add_picture(Job *job) {
    const Image image = image_new(job->arena, 16, 8);
    for (size_t i = 0; i < image_area(&image); i++)
        image.pixels[i] = (Rgba){(uint8_t)i, 0, 0, i % 3 ? 255 : 0};
    KilnWriter png = arena_writer(job->arena);
    image_write_png(job->arena, &image, &png);
    memory_job_add(job, "a.png", kiln_written(&png));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct {
        const char *path;
        const Format *format;
    } kinds[] = {{"a.json", &sprites_format}, {"a.fnt", &font_format}, {"a.tmx", &tilemap_format}};
    Job *job = memory_job_new();
    add_picture(job);
    for (size_t i = 0; i < KILN_COUNT(kinds); i++) {
        Sheet sheet;
        memory_job_add(job, kinds[i].path, (KilnBytes){data, size});
        if (sheet_load(job, kinds[i].path, NULL, &sheet) &&
            count_findings(kinds[i].format, sheet.table, NULL))
            abort();
    }
    memory_job_free(job);
    return 0;
}
