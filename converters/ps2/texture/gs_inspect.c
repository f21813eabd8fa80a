#include "converters/ps2/texture/gs_inspect.h"

#include <inttypes.h>
#include <string.h>

#include "converters/base/json.h"
#include "converters/ps2/texture/gs_image.h"
#include "formats/gs_packet.h"

// Bare GIF data has no magic number, but starts with the set-up of an upload.
static bool is_bare(KilnBytes head) {
    return head.size >= 2 * KILN_QWORD &&
           kiln_le64(head.data) == kiln_gif_registers_tag(4, false) &&
           kiln_le64(head.data + 8) == KILN_GIF_ADDRESS_DATA &&
           kiln_le64(head.data + KILN_QWORD + 8) == KILN_GS_BITBLTBUF;
}

static bool recognise(KilnBytes head, uint64_t size) {
    (void)size;
    return kiln_has_text(head, 0, KILN_GS_PACKET_MAGIC) || is_bare(head);
}

bool gs_replay_file(Arena *arena, KilnBytes file, KilnChecker *checker, GsSampled *sampled) {
    if (is_bare(file))
        return gs_replay(arena, file, 0, 0, checker, sampled);
    KilnGsPacket packet;
    const KilnStatus status = kiln_gs_packet_view(file, &packet);
    if (status != KILN_OK) {
        kiln_report(checker, KILN_ERROR, status == KILN_TRUNCATED ? "gs-truncated" : "gs-header",
                    "%s", kiln_status_text(status));
        return false;
    }
    const KilnGsShape *stated = &packet.shape, *found = &sampled->texture.shape;
    if (!gs_replay(arena, (KilnBytes){packet.gif, (size_t)KILN_QWORD * packet.qwords},
                   stated->width, stated->height, checker, sampled))
        return false;
    if (found->psm == stated->psm && found->palette_psm == stated->palette_psm &&
        found->levels == stated->levels &&
        memcmp(sampled->blocks, packet.blocks, sizeof packet.blocks) == 0)
        return true;
    kiln_report(checker, KILN_ERROR, "gs-header",
                "its header and its registers disagree on the format, the levels or an address");
    return false;
}

// The usual mistake of other converters: alpha left on the scale of 255, which blends double.
static void check_alpha(const KilnGsTexture *texture, KilnChecker *checker) {
    const unsigned index = texture->pixels[KILN_GS_PALETTE] ? KILN_GS_PALETTE : 0;
    const KilnGsPiece piece = kiln_gs_piece(&texture->shape, index);
    uint8_t highest = 0;
    for (size_t i = 0; piece.layout->bits == 32 && i < piece.width * piece.height; i++)
        highest = KILN_MAX(highest, texture->pixels[index][4 * i + 3]);
    if (highest > KILN_GS_OPAQUE)
        kiln_report(checker, KILN_WARNING, "gs-alpha", "has an alpha of %u, and opaque is 128",
                    highest);
}

static bool check(Job *job, const Source *source, Findings *findings) {
    KilnBytes file;
    GsSampled sampled;
    if (!source_bytes(job, source, &file))
        return false;
    if (gs_replay_file(job->arena, file, &findings->checker, &sampled))
        check_alpha(&sampled.texture, &findings->checker);
    return true;
}

static bool replay(Job *job, const Source *source, GsSampled *sampled) {
    KilnBytes file;
    Findings findings = findings_new(job->arena);
    return source_bytes(job, source, &file) &&
           (gs_replay_file(job->arena, file, &findings.checker, sampled) ||
            job_fail(job, source->path, "%s", findings.kept.items[findings.kept.count - 1].text));
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    GsSampled sampled;
    if (!replay(job, source, &sampled))
        return false;
    gs_add_shape_facts(facts, &sampled.texture.shape);
    cJSON_AddBoolToObject(facts, "swizzled", sampled.swizzled);
    cJSON_AddStringToObject(facts, "tex0", text_format(job->arena, "0x%016" PRIX64, sampled.tex0));
    cJSON_AddStringToObject(facts, "tex1",
                            text_format(job->arena, "0x%016" PRIX64, sampled.texture.tex1));
    cJSON *rows = cJSON_AddArrayToObject(facts, "pieces");
    for (unsigned i = 0; i < KILN_GS_PIECES; i++) {
        const KilnGsPiece piece = kiln_gs_piece(&sampled.texture.shape, i);
        if (!piece.layout)
            continue;
        cJSON *row = json_append_object(rows);
        cJSON_AddStringToObject(row, "piece",
                                i == KILN_GS_PALETTE ? "palette"
                                                     : text_format(job->arena, "level %u", i));
        cJSON_AddNumberToObject(row, "width", piece.width);
        cJSON_AddNumberToObject(row, "height", piece.height);
        cJSON_AddNumberToObject(row, "block", sampled.blocks[i]);
        cJSON_AddNumberToObject(row, "span", kiln_gs_piece_span(piece));
    }
    return true;
}

bool gs_packet_picture(Job *job, const Source *source, int palette, Image *image) {
    (void)palette;
    GsSampled sampled;
    if (!replay(job, source, &sampled))
        return false;
    *image = gs_texture_image(job->arena, &sampled.texture, 0, sampled.texa);
    return true;
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    GsSampled sampled;
    return replay(job, source, &sampled) &&
           gs_export_level(job, source->path, &sampled.texture, sampled.texa, settings);
}

const Format gs_packet_format = {
    .name = "GS packet",
    .extensions = "gsp",
    .recognise = recognise,
    .check_source = check,
    .describe = describe,
    .export_extensions = "png",
    .export = export,
};
