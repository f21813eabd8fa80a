#include "converters/ps1/texture/sheet_tim.h"

#include <string.h>

#include "converters/base/path.h"
#include "converters/ps1/texture/tim_palette.h"
#include "converters/read/sheet/sheet.h"

typedef struct {
    const TimSettings *settings;
    Effort effort;
    KilnTim *variants; // their palettes, once the image has been read
} Preparation;

// Variants recolour the source's image, not the pages, so with them it is indexed before it is cut.
static bool prepare(Job *job, const char *path, Image *image, const void *context) {
    const Preparation *preparation = context;
    const TimSettings *settings = preparation->settings;
    if (!tim_prepare(job, path, settings, image))
        return false;
    if (!settings->variants.count)
        return true;
    if (preparation->variants->clut.data)
        return job_fail(job, path, "is a second image, and --variant recolours only one");
    TimSettings unpadded = *settings;
    unpadded.pad_with_edge = true;
    TimIndexed indexed;
    if (!tim_index(job, &(TimSource){path}, image, 1, &unpadded, preparation->effort, &indexed))
        return false;
    *preparation->variants = (KilnTim){.mode = indexed.mode, .clut = indexed.clut};
    const Palette palette = tim_first_palette(preparation->variants, settings);
    *image =
        image_from_indices(job->arena, image->width, image->height, indexed.indices[0], &palette);
    return true;
}

static bool load(Job *job, const char *path, const Preparation *preparation, Sheet *sheet) {
    if (path_has_extension(path, SHEET_EXTENSIONS))
        return sheet_load(job, path,
                          &(SheetSettings){prepare, preparation, preparation->settings->tile_side},
                          sheet);
    *sheet = (Sheet){ARENA_NEW(job->arena, Image, 1), 1};
    return image_load(job, path, sheet->pages) && prepare(job, path, sheet->pages, preparation);
}

static bool output_sheet(Job *job, const char *path, const Sheet *sheet, const TimFile *pages,
                         const TimSettings *settings) {
    for (size_t page = 0; page < sheet->page_count; page++)
        if (!tim_output(job, sheet_page_path(job->arena, path, page), &pages[page], settings))
            return false;
    if (!sheet->extension)
        return true;
    const Output *table = output_asset(job, path_with_extension(job->arena, path, sheet->extension),
                                       KILN_ASSET_TABLE, sheet->table);
    if (table)
        cJSON_AddNumberToObject(table->facts, "pages", (double)sheet->page_count);
    return table;
}

bool sheets_to_tim(Job *job, const char *const *inputs, const char *const *outputs, size_t count,
                   const TimSettings *settings, Effort effort, bool measure) {
    if (settings->size[0] || settings->size[1])
        return job_misuse(
            job,
            "--resize does not apply to a sheet, a font or a map; export it at the size you need");
    if (strcmp(outputs[0], "-") == 0)
        return job_misuse(job, "a sheet becomes several files, so -o cannot be -");
    if (!tim_check_settings(job, settings, count))
        return false;
    KilnTim variants = {0};
    const Preparation preparation = {settings, effort, &variants};
    Sheet *sheets = ARENA_NEW(job->arena, Sheet, count);
    LIST(TimSource) pages = {0};
    for (size_t i = 0; i < count; i++) {
        if (!load(job, inputs[i], &preparation, &sheets[i]))
            return false;
        for (size_t page = 0; page < sheets[i].page_count; page++)
            LIST_PUSH(job->arena, &pages,
                      (TimSource){inputs[i], sheets[i].pages[page], true, .prepared = true});
    }

    TimSettings for_pages = *settings;
    if (variants.clut.data) {
        for_pages.palettes = &variants;
        for_pages.variants.count = 0;
    }
    TimFile *files = ARENA_NEW(job->arena, TimFile, pages.count);
    if (!tim_convert(job, pages.items, pages.count, &for_pages, effort, measure, files))
        return false;
    for (size_t i = 0; i < count; files += sheets[i++].page_count)
        if (!output_sheet(job, outputs[i], &sheets[i], files, settings))
            return false;
    return true;
}
