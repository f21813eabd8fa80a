// TIM, PXL and CLT in the table of formats.
#include "converters/base/format.h"
#include "converters/ps1/texture/tim_convert.h"

static bool recognise(KilnBytes head, uint64_t size) {
    (void)size;
    KilnTim tim;
    const KilnStatus status = kiln_tim_view(head, &tim);
    return head.size >= KILN_TIM_HEADER_BYTES + KILN_TIM_BLOCK_HEADER_BYTES &&
           (status == KILN_OK || status == KILN_TRUNCATED);
}

static void describe_block(cJSON *facts, const char *name, const KilnTimBlock *block) {
    cJSON *object = cJSON_AddObjectToObject(facts, name);
    cJSON_AddNumberToObject(object, "x", block->x);
    cJSON_AddNumberToObject(object, "y", block->y);
    cJSON_AddNumberToObject(object, "width", block->width);
    cJSON_AddNumberToObject(object, "height", block->height);
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    KilnTim tim;
    if (!tim_read(job, source, &tim))
        return false;
    if (tim.kind != KILN_TIM_WHOLE)
        cJSON_AddStringToObject(facts, "part", tim.kind == KILN_TIM_PXL ? "PXL" : "CLT");
    if (tim.pixels.data) {
        cJSON_AddNumberToObject(facts, "width", kiln_tim_width(&tim));
        cJSON_AddNumberToObject(facts, "height", tim.pixels.height);
        cJSON_AddNumberToObject(facts, "bpp", kiln_tim_bpp(tim.mode));
        describe_block(facts, "pixel_block", &tim.pixels);
    }
    if (tim.pixels.data && tim.mode != KILN_TIM_24BPP) {
        cJSON_AddNumberToObject(facts, "tpage", kiln_tim_tpage(&tim, 0));
        cJSON_AddNumberToObject(facts, "u", kiln_tim_u(&tim));
        cJSON_AddNumberToObject(facts, "v", kiln_tim_v(&tim));
    }
    if (tim.clut.data) {
        cJSON_AddNumberToObject(facts, "palettes", tim_palette_count(&tim));
        describe_block(facts, "clut_block", &tim.clut);
        cJSON_AddNumberToObject(facts, "clut", kiln_tim_clut(&tim, 0));
    }
    cJSON_AddNumberToObject(
        facts, "vram_bytes",
        (double)(kiln_tim_block_bytes(&tim.pixels) + kiln_tim_block_bytes(&tim.clut)));
    return true;
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    KilnTim tim;
    if (!tim_read(job, source, &tim) ||
        !tim_borrow_palette(job, source->path, settings->with, &tim))
        return false;
    // A file of palettes alone becomes a swatch, a pixel for each entry.
    if (!kiln_tim_block_bytes(&tim.pixels))
        tim = (KilnTim){.mode = KILN_TIM_16BPP, .pixels = tim.clut};
    if (!tim_has_palette(job, source->path, &tim, settings->index))
        return false;
    if (!tim_palette_count(&tim) && kiln_tim_palette_size(tim.mode))
        job_warn(job, source->path,
                 "has no palette, so it is shown in greys; name one with --with");
    const Image image = tim_to_image(job->arena, &tim, (unsigned)settings->index, 255);
    return image_output_png(job, settings->output, &image);
}

const Format tim_format = {
    .name = "TIM",
    .extensions = "tim pxl clt",
    .recognise = recognise,
    .check_bytes = kiln_tim_check,
    .describe = describe,
    .export_extensions = "png",
    .export = export,
};
