// A converted TIM as files: whole, in halves, or bare.
#include <string.h>

#include "converters/base/path.h"
#include "converters/ps1/texture/tim_convert.h"

static Output *output_block(Job *job, const char *path, const KilnTimBlock *block) {
    return output_bytes(job, path, (KilnBytes){block->data, kiln_tim_block_bytes(block)});
}

static Output *output_raw(Job *job, const char *path, const KilnTim *tim, const char *palette) {
    if (path_has_extension(path, "tim pxl clt pal") ||
        (tim->clut.data && !palette && strcmp(path, "-") == 0)) {
        (void)job_misuse(job, "--raw needs one image, and a name such as OUT.raw for its texels");
        return NULL;
    }
    Output *texels = output_block(job, path, &tim->pixels);
    if (!texels || !tim->clut.data)
        return texels;
    palette = palette ? palette : path_with_extension(job->arena, path, "pal");
    return output_block(job, palette, &tim->clut) ? texels : NULL;
}

static Output *output_half(Job *job, const char *path, KilnTim tim, KilnTimKind kind) {
    KilnWriter writer = arena_writer(job->arena);
    tim.kind = kind;
    kiln_tim_write(&writer, &tim);
    return output_bytes(job, path, kiln_written(&writer));
}

static Output *output_files(Job *job, const char *path, const TimFile *file, bool split) {
    const bool palette_alone = path_has_extension(path, "clt");
    const bool named_pxl = path_has_extension(path, "pxl");
    if (!palette_alone && !named_pxl && !split)
        return output_bytes(job, path, (KilnBytes){file->data, file->size});
    if (!file->view.clut.data || strcmp(path, "-") == 0) {
        (void)job_misuse(job, "PXL and CLT files need --bpp 4 or 8, and a name to be written to");
        return NULL;
    }
    if (palette_alone)
        return output_half(job, path, file->view, KILN_TIM_CLT);
    Output *pixels =
        output_half(job, named_pxl ? path : path_with_extension(job->arena, path, "pxl"),
                    file->view, KILN_TIM_PXL);
    const char *beside = path_with_extension(job->arena, path, "clt");
    return pixels && output_half(job, beside, file->view, KILN_TIM_CLT) ? pixels : NULL;
}

Output *tim_output(Job *job, const char *path, const TimFile *file, const TimSettings *settings) {
    Output *output = settings->raw ? output_raw(job, path, &file->view, settings->raw_palette)
                                   : output_files(job, path, file, settings->split);
    if (!output)
        return NULL;
    const KilnTim *tim = &file->view;
    output->shape = (AssetShape){.kind = KILN_ASSET_TIM, .width = file->width};
    cJSON_AddNumberToObject(output->facts, "width", file->width);
    cJSON_AddNumberToObject(output->facts, "height", file->height);
    cJSON_AddNumberToObject(output->facts, "bpp", kiln_tim_bpp(tim->mode));
    if (file->colours)
        cJSON_AddNumberToObject(output->facts, "colours", file->colours);
    cJSON_AddNumberToObject(
        output->facts, "vram_bytes",
        (double)(kiln_tim_block_bytes(&tim->pixels) + kiln_tim_block_bytes(&tim->clut)));
    if (tim->clut.height > 1)
        cJSON_AddNumberToObject(output->facts, "palettes", tim->clut.height);
    if (file->psnr > 0)
        output_set_psnr(output, file->psnr);
    return output;
}
