#include "converters/ps2/texture/gs_convert.h"

#include "converters/base/path.h"
#include "converters/pack/gs_place.h"
#include "converters/ps2/texture/gs_image.h"
#include "converters/ps2/texture/tim2_image.h"

static bool check_settings(Job *job, const GsSettings *settings, bool tim2) {
    if (tim2 && (settings->raw || settings->swizzle))
        return job_misuse(job, "--%s applies to a packet, not to TIM2",
                          settings->raw ? "raw" : "swizzle");
    return !settings->art.palette || settings->psm == GS_UNSET ||
           kiln_gs_colours(kiln_gs_layout((unsigned)settings->psm)) ||
           job_misuse(job, "--palette needs an indexed --psm, such as 4 or 8");
}

// Packs the pieces together. With no `at` they go to the top of memory, the likeliest place to be
// clear of the frame buffers.
static bool place(Job *job, const char *name, int at, GsItem *item) {
    if (!gs_place(job->arena, &(GsScreen){0}, item, 1, 1))
        return job_fail(job, name,
                        "needs %s more than the 4 MiB of GS memory; try --psm 8 or --resize",
                        text_size(job->arena, (uint64_t)item->shortfall * KILN_GS_BLOCK_BYTES));
    uint32_t span = 0;
    for (unsigned i = 0; i < KILN_GS_PIECES; i++)
        span = KILN_MAX(span, item->blocks[i] + kiln_gs_piece_span(kiln_gs_piece(&item->shape, i)));
    const uint32_t highest = KILN_GS_BLOCKS - span;
    const uint32_t first = at == GS_UNSET ? highest - highest % KILN_GS_PAGE_BLOCKS : (uint32_t)at;
    if (first > highest)
        return job_fail(job, name,
                        "spans %u blocks, so --at %u is %u past the end of GS memory; try --at %u",
                        span, first, first - highest, highest);
    for (unsigned i = 0; i < KILN_GS_PIECES; i++)
        item->blocks[i] = (uint16_t)(item->blocks[i] + first);
    return true;
}

static void add_psnr(Arena *arena, Output *output, const KilnGsTexture *texture,
                     const Image *source) {
    const KilnGsShape *shape = &texture->shape;
    const unsigned psm = texture->pixels[KILN_GS_PALETTE] ? shape->palette_psm : shape->psm;
    const ColourSpace space = gs_space(kiln_gs_layout(psm)->bits);
    const Image shown = gs_texture_image(arena, texture, 0, kiln_gs_texa(shape));
    art_add_psnr(output, source, &shown, &space);
}

bool gs_convert(Job *job, const char *input, const char *output, const GsSettings *settings,
                Effort effort, bool measure) {
    const bool tim2 = path_has_extension(output, tim2_format.extensions);
    KilnGsTexture texture;
    Image source;
    if (!check_settings(job, settings, tim2) ||
        !gs_make_texture(job, input, settings, effort, &texture, &source))
        return false;
    GsItem item = {texture.shape, scenes_only_first()};
    if (!place(job, input, settings->at, &item))
        return false;

    KilnWriter writer = arena_writer(job->arena);
    if (tim2)
        kiln_tim2_write(&writer, &texture, item.blocks);
    else
        kiln_gs_packet_write(&writer, &texture, item.blocks, settings->swizzle);
    const size_t skipped = settings->raw ? KILN_GS_PACKET_HEADER_BYTES : 0;
    Output *file = output_asset(job, output, KILN_ASSET_GS,
                                (KilnBytes){writer.data + skipped, writer.size - skipped});
    if (!file)
        return false;
    gs_add_shape_facts(file->facts, &texture.shape);
    cJSON_AddNumberToObject(file->facts, "block", item.blocks[0]);
    if (measure)
        add_psnr(job->arena, file, &texture, &source);
    return true;
}
