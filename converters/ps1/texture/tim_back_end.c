#include "converters/ps1/texture/tim_back_end.h"

#include "converters/ps1/texture/tim_like.h"
#include "converters/ps1/texture/tim_palette.h"

static bool check(Job *job, const void *settings, size_t count) {
    return tim_check_settings(job, settings, count);
}

static const char *alpha_remedy(const void *given) {
    const TimSettings *settings = given;
    if (settings->semi != SEMI_NONE)
        return NULL;
    return settings->image.bpp == 24 ? "" : "--semi alpha";
}

// Variants recolour the source's image, not the pages, so with them it is indexed before it is cut.
static bool adapt(Job *job, const char *path, Effort effort, void *given, Image *image) {
    TimSettings *settings = given;
    if (settings->fixed)
        return job_fail(job, path, "is a second image, and --variant recolours only one");
    if (!settings->variants.count)
        return true;
    TimSettings unpadded = *settings;
    unpadded.pad_with_edge = true;
    TimIndexed indexed;
    if (!tim_index(job, &(ImagePage){.name = path}, image, 1, &unpadded, effort, &indexed))
        return false;
    const KilnTim rows = {.mode = indexed.mode, .clut = indexed.clut};
    settings->fixed = arena_copy(job->arena, &rows, sizeof rows);
    settings->variants.count = 0;
    const Palette palette = tim_first_palette(&rows, settings);
    *image =
        image_from_indices(job->arena, image->width, image->height, indexed.indices[0], &palette);
    return true;
}

static bool uses_regions(const void *settings) {
    return tim_may_group(settings);
}

static bool write_pages(Job *job, const Request *request, const void *given, const ImagePage *pages,
                        size_t count) {
    TimFile *files = ARENA_NEW(job->arena, TimFile, count);
    const TimSettings *settings = given;
    if (settings->like && pages->of_sheet)
        return job_misuse(job, "--like does not apply to a sheet, a font or a map");
    if (settings->like
            ? !tim_convert_like(job, pages, settings, files)
            : !tim_convert(job, pages, count, settings, request->effort, request->measure, files))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!tim_output(job, pages[i].output, &files[i], settings))
            return false;
    return true;
}

const TextureBackEnd tim_back_end = {
    .extension = "tim",
    .settings_size = sizeof(TimSettings),
    .page_side = KILN_PAGE_TEXELS,
    .check = check,
    .alpha_remedy = alpha_remedy,
    .uses_regions = uses_regions,
    .adapt = adapt,
    .write = write_pages,
};
