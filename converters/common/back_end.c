#include "converters/common/back_end.h"

#include <math.h>

#include "converters/base/path.h"
#include "converters/reduce/image/alpha.h"

bool warn_of_soft_alpha(Job *job, const char *name, const Image *image, const void *settings,
                        const TextureBackEnd *back_end) {
    const char *remedy = back_end->alpha_remedy(settings);
    const unsigned percent = remedy ? image_soft_percent(image) : 0;
    if (percent)
        job_warn(job, name,
                 "is see-through over %u%% of what it shows, which is cut to clear or solid; "
                 "%s%s--alpha-cut 128 accepts the cut",
                 percent, remedy, *remedy ? " keeps it, and " : "");
    return percent;
}

bool images_convert(Job *job, const Request *request, const void *settings,
                    const TextureBackEnd *back_end) {
    const size_t count = request->inputs.count;
    if (!back_end->check(job, settings, count))
        return false;
    ImagePage *pages = ARENA_NEW(job->arena, ImagePage, count);
    for (size_t i = 0; i < count; i++) {
        const char *path = request->inputs.items[i];
        Image loaded;
        if (!image_load(job, path, &loaded))
            return false;
        pages[i] = (ImagePage){
            .name = path,
            .image = loaded,
            .expendable = true,
            .prepared = true,
            .output = request_output(job->arena, request, i, back_end->extension),
        };
        if (!image_prepare(job, path, settings, &pages[i].image))
            return false;
        if (pages[i].image.pixels != loaded.pixels)
            image_release(job->arena, &loaded);
        warn_of_soft_alpha(job, path, &pages[i].image, settings, back_end);
    }
    return back_end->write(job, request, settings, pages, count);
}

const char *sheet_successor(const Request *request) {
    for (size_t i = 0; i < request->inputs.count; i++)
        if (path_has_extension(request->inputs.items[i], SHEET_EXTENSIONS))
            return "sheet";
    return NULL;
}

void output_set_psnr(Output *output, double psnr) {
    output->quality.psnr = psnr;
    cJSON_AddNumberToObject(output->facts, "psnr", round(psnr * 1000) / 1000);
}
