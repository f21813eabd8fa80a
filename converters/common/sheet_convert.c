// Sprite sheets, fonts and maps, through any console's back end.
#include <string.h>

#include "converters/base/path.h"
#include "converters/common/back_end.h"

typedef struct {
    const TextureBackEnd *back_end;
    void *settings; // a copy, which the back end may adapt
    Effort effort;
} Preparation;

static bool prepare(Job *job, const char *path, Image *image, const void *context) {
    const Preparation *preparation = context;
    const TextureBackEnd *back_end = preparation->back_end;
    return image_prepare(job, path, preparation->settings, image) &&
           (!back_end->adapt ||
            back_end->adapt(job, path, preparation->effort, preparation->settings, image));
}

// A plain image is a sheet of one page, with no table.
static bool load(Job *job, const char *path, const Preparation *preparation, Sheet *sheet) {
    const ImageSettings *settings = preparation->settings;
    const TextureBackEnd *back_end = preparation->back_end;
    const SheetSettings reading = {
        .options = settings->sheet,
        .page_side = back_end->page_side,
        .border = back_end->is_filtered && back_end->is_filtered(settings),
        .hard_alpha = !settings->alpha_cut && back_end->alpha_remedy(settings),
        .prepare = prepare,
        .context = preparation};
    if (path_has_extension(path, SHEET_EXTENSIONS))
        return sheet_load(job, path, arena_copy(job->arena, &reading, sizeof reading), sheet);
    *sheet = (Sheet){.pages = ARENA_NEW(job->arena, Image, 1), .page_count = 1};
    return image_load(job, path, sheet->pages) && prepare(job, path, sheet->pages, preparation);
}

// Each distinct frame, tile or part is a region.
static const ImageRegions *regions_of(Arena *arena, const Sheet *sheet) {
    uint32_t **labels = ARENA_NEW(arena, uint32_t *, sheet->page_count);
    for (size_t page = 0; page < sheet->page_count; page++) {
        const size_t size = image_area(&sheet->pages[page]) * sizeof(uint32_t);
        labels[page] = memset(arena_resize(arena, NULL, size, 1), 0xFF, size); // NO_REGION
    }
    for (uint32_t i = 0; i < sheet->rect_count; i++) {
        const KilnSheetRect rect = sheet->rects[i];
        for (size_t y = rect.v; y < rect.v + rect.height; y++)
            for (size_t x = rect.u; x < rect.u + rect.width; x++)
                labels[rect.page][y * sheet->pages[rect.page].width + x] = i;
    }
    const ImageRegions regions = {.labels = (const uint32_t *const *)labels,
                                  .count = sheet->rect_count,
                                  .palettes = ARENA_NEW(arena, uint8_t, sheet->rect_count)};
    return arena_copy(arena, &regions, sizeof regions);
}

static bool output_table(Job *job, const char *first_page, const Sheet *sheet) {
    KilnWriter bytes = arena_writer(job->arena);
    sheet->write_table(job->arena, sheet, &bytes);
    const Output *table =
        output_asset(job, path_with_extension(job->arena, first_page, sheet->extension),
                     KILN_ASSET_TABLE, kiln_written(&bytes));
    if (table)
        cJSON_AddNumberToObject(table->facts, "pages", (double)sheet->page_count);
    return table;
}

bool sheets_convert(Job *job, const Request *request, const void *settings,
                    const TextureBackEnd *back_end) {
    Arena *arena = job->arena;
    const ImageSettings *shared = settings;
    const size_t count = request->inputs.count;
    if (shared->size[0] || shared->size[1])
        return job_misuse(
            job,
            "--resize does not apply to a sheet, a font or a map; export it at the size you need");
    if (strcmp(request_output(arena, request, 0, back_end->extension), "-") == 0)
        return job_misuse(job, "a sheet becomes several files, so -o cannot be -");
    if (!back_end->check(job, settings, count))
        return false;

    const Preparation preparation = {.back_end = back_end,
                                     .settings =
                                         arena_copy(arena, settings, back_end->settings_size),
                                     .effort = request->effort};
    Sheet *sheets = ARENA_NEW(arena, Sheet, count);
    LIST(ImagePage) pages = {0};
    for (size_t i = 0; i < count; i++) {
        const char *path = request->inputs.items[i];
        const char *first = request_output(arena, request, i, back_end->extension);
        if (!load(job, path, &preparation, &sheets[i]))
            return false;
        bool warned = false;
        for (size_t page = 0; page < sheets[i].page_count; page++) {
            const Image *image = &sheets[i].pages[page];
            warned = warned || warn_of_soft_alpha(job, path, image, settings, back_end);
            LIST_PUSH(arena, &pages,
                      (ImagePage){.name = path,
                                  .image = *image,
                                  .expendable = true,
                                  .prepared = true,
                                  .output = sheet_page_path(arena, first, page),
                                  .of_sheet = sheets[i].extension != NULL});
        }
    }
    // Several inputs share one palette, and games swap a font's to colour it.
    const bool grouped = count == 1 && sheets->extension && !sheets->is_font &&
                         back_end->uses_regions && back_end->uses_regions(preparation.settings);
    const ImageRegions *regions = grouped ? regions_of(arena, sheets) : NULL;
    for (size_t i = 0; i < pages.count; i++)
        pages.items[i].regions = regions;
    if (!back_end->write(job, request, preparation.settings, pages.items, pages.count))
        return false;
    for (size_t i = 0; regions && i < regions->count; i++)
        sheets->rects[i].palette = regions->palettes[i];
    for (size_t i = 0; i < count; i++)
        if (sheets[i].extension &&
            !output_table(job, request_output(arena, request, i, back_end->extension), &sheets[i]))
            return false;
    return true;
}
