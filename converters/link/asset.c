#include "converters/link/asset.h"

#include <string.h>

#include "converters/base/path.h"
#include "converters/pack/gs_place.h"
#include "formats/gs_packet.h"
#include "formats/pcm.h"
#include "formats/tim.h"
#include "formats/vab.h"
#include "formats/vag.h"

static uint32_t fact(const cJSON *facts, const char *name) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(facts, name);
    return item ? (uint32_t)(item->valueint | cJSON_IsTrue(item)) : 0;
}

static void measure_tim(KilnBytes bytes, AssetShape *shape) {
    KilnTim tim = {0};
    kiln_tim_view(bytes, &tim);
    shape->width = shape->width ? shape->width : kiln_tim_width(&tim);
    shape->height = tim.pixels.height;
    shape->bpp = kiln_tim_bpp(tim.mode);
    shape->cells = tim.pixels.width;
    shape->clut_width = tim.clut.width;
    shape->clut_rows = tim.clut.height;
}

static void measure_gs(KilnBytes bytes, AssetShape *shape) {
    KilnGsPacket packet;
    if (kiln_gs_packet_view(bytes, &packet) != KILN_OK) {
        shape->kind = KILN_ASSET_FILE;
        return;
    }
    shape->width = packet.shape.width;
    shape->height = packet.shape.height;
    shape->bpp = kiln_gs_piece(&packet.shape, 0).layout->bits;
    shape->psm = packet.shape.psm;
    shape->palette_psm = packet.shape.palette_psm;
    shape->levels = packet.shape.levels;
}

static void measure_vag(KilnBytes bytes, AssetShape *shape) {
    KilnVag vag = {0};
    shape->streamed = kiln_vag_view(bytes, &vag) != KILN_OK || vag.interleave;
    shape->rate = vag.rate;
    shape->sound_bytes = kiln_vag_ram_bytes(&vag);
}

static void measure_vab(KilnBytes bytes, AssetShape *shape) {
    KilnVab vab = {0};
    kiln_vab_view(bytes, &vab);
    shape->sound_bytes = kiln_vab_ram_bytes(&vab);
}

static void measure_pcm(KilnBytes bytes, AssetShape *shape) {
    KilnPcm pcm = {0};
    kiln_pcm_view(bytes, &pcm);
    shape->rate = pcm.rate;
}

static const struct {
    const char *extensions;
    KilnAssetKind kind;
    void (*measure)(KilnBytes bytes, AssetShape *shape);
} kinds[] = {
    {"tim", KILN_ASSET_TIM, measure_tim},    {"gsp", KILN_ASSET_GS, measure_gs},
    {"vag", KILN_ASSET_SOUND, measure_vag},  {"vab", KILN_ASSET_BANK, measure_vab},
    {"kpc", KILN_ASSET_PCM, measure_pcm},    {"kbm", KILN_ASSET_BITMAP, NULL},
    {"tmd", KILN_ASSET_MODEL, NULL},         {"seq", KILN_ASSET_SONG, NULL},
    {"ksp kfn kmp", KILN_ASSET_TABLE, NULL},
};

void asset_measure(const char *name, KilnBytes bytes, const cJSON *facts, AssetShape *shape) {
    *shape = (AssetShape){KILN_ASSET_FILE, (uint32_t)bytes.size,
                          path_has_extension(name, STREAM_EXTENSIONS),
                          .width = fact(facts, "width"), fact(facts, "height")};
    for (size_t i = 0; !fact(facts, "copied") && i < KILN_COUNT(kinds); i++) {
        if (!path_has_extension(name, kinds[i].extensions))
            continue;
        shape->kind = kinds[i].kind;
        if (kinds[i].measure)
            kinds[i].measure(bytes, shape);
    }
}

KilnGsShape asset_gs_shape(const AssetShape *shape) {
    return (KilnGsShape){(uint16_t)shape->width, (uint16_t)shape->height, (uint8_t)shape->psm,
                         (uint8_t)shape->palette_psm, (uint8_t)shape->levels};
}

uint64_t asset_cost(const Asset *asset, unsigned index, Memory memory) {
    const AssetShape *shape = &asset->shape;
    if (memory == MEMORY_SOUND)
        return shape->sound_bytes;
    if (memory == MEMORY_MAIN)
        return KILN_ARCHIVE_ENTRY_SIZE + strlen(asset->name) + 1 + KILN_ARCHIVE_ALIGNMENT +
               shape->size;
    if (shape->kind == KILN_ASSET_GS) {
        const KilnGsShape gs = asset_gs_shape(shape);
        return (uint64_t)gs_blocks_used(&gs) * KILN_GS_BLOCK_BYTES;
    }
    const uint32_t palette =
        asset->palette_owner == index ? shape->clut_width * shape->clut_rows : 0;
    return 2 * ((uint64_t)shape->cells * shape->height + palette);
}

void asset_move(const Asset *asset, uint8_t *bytes) {
    const AssetPlace *place = &asset->place;
    if (asset->shape.kind == KILN_ASSET_TIM && !asset->shape.streamed) {
        kiln_tim_move_pixels(bytes, asset->shape.size, place->x, place->y);
        kiln_tim_move_clut(bytes, asset->shape.size, place->clut_x, place->clut_y);
    } else if (asset->shape.kind == KILN_ASSET_GS) {
        kiln_gs_packet_place(bytes, asset->shape.size, place->blocks);
    }
}
