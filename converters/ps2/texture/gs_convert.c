#include "converters/ps2/texture/gs_convert.h"

#include "converters/base/path.h"
#include "converters/pack/gs_place.h"
#include "converters/ps2/texture/gs_image.h"
#include "converters/ps2/texture/tim2_image.h"

static bool is_tim2(const char *output) {
    return path_has_extension(output, tim2_format.extensions);
}

static bool check(Job *job, const void *given, size_t count) {
    (void)count;
    const GsSettings *settings = given;
    const int psm = gs_asked_psm(settings);
    return !settings->image.palette || psm == GS_UNSET ||
           kiln_gs_colours(kiln_gs_layout((unsigned)psm)) ||
           job_misuse(job, "--palette needs an indexed --psm, such as 4 or 8");
}

static bool check_output(Job *job, const GsSettings *settings, const char *output) {
    return !is_tim2(output) || !(settings->raw || settings->swizzle) ||
           job_misuse(job, "--%s applies to a packet, not to TIM2",
                      settings->raw ? "raw" : "swizzle");
}

static const char *alpha_remedy(const void *given) {
    const GsSettings *settings = given;
    const int psm = gs_asked_psm(settings);
    if (psm == KILN_PSMCT16)
        return "--psm 32";
    const bool indexed = psm == GS_UNSET || kiln_gs_colours(kiln_gs_layout((unsigned)psm));
    return indexed && settings->palette_psm == KILN_PSMCT16 ? "--clut 32" : NULL;
}

static bool is_filtered(const void *settings) {
    return ((const GsSettings *)settings)->filter != GS_NEAREST;
}

// Packs the pieces together. With no `at` they go to the top of memory, the likeliest place to be
// clear of the frame buffers.
static bool place(Job *job, const char *name, int at, GsItem *items, size_t count) {
    const bool placed = gs_place(job->arena, &(GsScreen){0}, items, count, 1);
    uint32_t span = 0, shortfall = 0;
    for (const GsItem *item = items; item < items + count; item++) {
        shortfall += item->shortfall;
        for (unsigned i = 0; i < KILN_GS_PIECES; i++)
            span = KILN_MAX(span,
                            item->blocks[i] + kiln_gs_piece_span(kiln_gs_piece(&item->shape, i)));
    }
    if (!placed)
        return job_fail(job, name,
                        "needs %s more than the 4 MiB of GS memory; try --psm 8 or --resize",
                        text_size(job->arena, (uint64_t)shortfall * KILN_GS_BLOCK_BYTES));
    const uint32_t highest = KILN_GS_BLOCKS - span;
    const uint32_t first = at == GS_UNSET ? highest - highest % KILN_GS_PAGE_BLOCKS : (uint32_t)at;
    if (first > highest)
        return job_fail(job, name,
                        "spans %u blocks, so --at %u is %u past the end of GS memory; try --at %u",
                        span, first, first - highest, highest);
    for (GsItem *item = items; item < items + count; item++)
        for (unsigned i = 0; i < KILN_GS_PIECES; i++)
            item->blocks[i] = (uint16_t)(item->blocks[i] + first);
    return true;
}

static double psnr_of(Arena *arena, const KilnGsTexture *texture, const Image *source) {
    const KilnGsShape *shape = &texture->shape;
    const unsigned psm = texture->pixels[KILN_GS_PALETTE] ? shape->palette_psm : shape->psm;
    const ColourSpace space = gs_space(kiln_gs_layout(psm)->bits);
    const Image shown = gs_texture_image(arena, texture, 0, kiln_gs_texa(shape));
    return image_psnr(source, &shown, &space);
}

static bool output_texture(Job *job, const char *path, const GsSource *source,
                           const KilnGsTexture *texture, const GsItem *item, bool measure) {
    KilnWriter writer = arena_writer(job->arena);
    if (is_tim2(path))
        kiln_tim2_write(&writer, texture, item->blocks);
    else
        kiln_gs_packet_write(&writer, texture, item->blocks, source->settings.swizzle);
    const size_t skipped = source->settings.raw ? KILN_GS_PACKET_HEADER_BYTES : 0;
    Output *output = output_asset(job, path, KILN_ASSET_GS,
                                  (KilnBytes){writer.data + skipped, writer.size - skipped});
    if (!output)
        return false;
    gs_add_shape_facts(output->facts, &texture->shape);
    cJSON_AddNumberToObject(output->facts, "block", item->blocks[0]);
    if (measure)
        output_set_psnr(output, psnr_of(job->arena, texture, source->levels));
    return true;
}

static bool write_sources(Job *job, GsSource *sources, const char *const *outputs, size_t count,
                          Effort effort, bool measure) {
    KilnGsTexture *textures = ARENA_NEW(job->arena, KilnGsTexture, count);
    GsItem *items = ARENA_NEW(job->arena, GsItem, count);
    for (size_t i = 0; i < count; i++) {
        if (!gs_make_texture(job, &sources[i], effort, &textures[i]))
            return false;
        items[i] = (GsItem){.shape = textures[i].shape, .scenes = scenes_only_first()};
    }
    if (!place(job, sources->path, sources->settings.at, items, count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!output_texture(job, outputs[i], &sources[i], &textures[i], &items[i], measure))
            return false;
    return true;
}

bool gs_convert(Job *job, const char *input, const char *output, const GsSettings *settings,
                Effort effort, bool measure) {
    GsSource source = {.path = input, .settings = *settings};
    if (!check(job, settings, 1) || !check_output(job, settings, output) || !gs_load(job, &source))
        return false;
    warn_of_soft_alpha(job, input, source.levels, &source.settings, &gs_back_end);
    return write_sources(job, &source, &output, 1, effort, measure);
}

static bool write_pages(Job *job, const Request *request, const void *given, const ImagePage *pages,
                        size_t count) {
    GsSettings settings = *(const GsSettings *)given;
    if (!check_output(job, &settings, pages->output))
        return false;
    if (settings.mipmaps || settings.levels > 1)
        job_note(job, pages->name, "gets no mipmaps, in which its pieces would run together");
    settings.levels = 1;
    GsSource *sources = ARENA_NEW(job->arena, GsSource, count);
    const char **outputs = ARENA_NEW(job->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        sources[i] = (GsSource){.path = pages[i].name,
                                .settings = settings,
                                .levels = {pages[i].image},
                                .level_count = 1};
        outputs[i] = pages[i].output;
    }
    return write_sources(job, sources, outputs, count, request->effort, request->measure);
}

const TextureBackEnd gs_back_end = {
    .extension = "gsp",
    .settings_size = sizeof(GsSettings),
    .page_side = KILN_GS_MAX_SIDE,
    .check = check,
    .alpha_remedy = alpha_remedy,
    .is_filtered = is_filtered,
    .write = write_pages,
};
