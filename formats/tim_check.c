#include "formats/tim.h"

static void check_block(const KilnTimBlock *block, const char *name, KilnChecker *checker) {
    if (!block->data)
        return;
    const size_t length = KILN_TIM_BLOCK_HEADER_BYTES + kiln_tim_block_bytes(block);
    const uint32_t stated = kiln_le32(block->data - KILN_TIM_BLOCK_HEADER_BYTES);
    if (stated != length)
        kiln_report(checker, KILN_WARNING, "tim-length",
                    "the %s block claims %u bytes but holds %zu; a loader that trusts the claim "
                    "will misread it",
                    name, (unsigned)stated, length);
    if (!kiln_tim_block_in_vram(block))
        kiln_report(checker, KILN_ERROR, "tim-outside-vram",
                    "the %s block, %ux%u halfwords at %u,%u, runs outside the 1024x512 of VRAM",
                    name, block->width, block->height, block->x, block->y);
}

static unsigned highest_index(const KilnTim *tim) {
    unsigned highest = 0;
    for (size_t i = 0; i < kiln_tim_block_bytes(&tim->pixels); i++) {
        const unsigned byte = tim->pixels.data[i];
        const unsigned index = tim->mode == KILN_TIM_4BPP ? KILN_MAX(byte & 15, byte >> 4) : byte;
        highest = KILN_MAX(highest, index);
    }
    return highest;
}

static void check_palette(const KilnTim *tim, KilnChecker *checker) {
    const KilnTimBlock *clut = &tim->clut;
    const unsigned size = kiln_tim_palette_size(tim->mode);
    if (clut->x % KILN_CLUT_STEP)
        kiln_report(checker, KILN_ERROR, "tim-clut-misaligned",
                    "the palette is at x = %u, which is not a multiple of 16", clut->x);
    if (kiln_tim_blocks_overlap(clut, &tim->pixels))
        kiln_report(checker, KILN_ERROR, "tim-clut-overlap",
                    "the palette at %u,%u lies on the image's own pixels", clut->x, clut->y);
    if (tim->kind != KILN_TIM_WHOLE || !size)
        return;
    if (!kiln_tim_block_bytes(clut))
        kiln_report(checker, KILN_WARNING, "tim-no-clut",
                    "is indexed but has no palette; the game must supply one");
    else if (clut->width < size && highest_index(tim) >= clut->width)
        kiln_report(checker, KILN_WARNING, "tim-short-clut",
                    "uses index %u, but its palette has only %u entries", highest_index(tim),
                    clut->width);
}

void kiln_tim_check(KilnBytes file, KilnChecker *checker) {
    KilnTim tim;
    const KilnStatus status = kiln_tim_view(file, &tim);
    if (status == KILN_DAMAGED) {
        kiln_report(checker, KILN_ERROR, "tim-mode", "has a pixel mode that does not exist");
        return;
    }
    if (status != KILN_OK) {
        kiln_report(checker, KILN_ERROR, status == KILN_TRUNCATED ? "tim-truncated" : "tim-magic",
                    "%s", kiln_status_text(status));
        return;
    }
    if (kiln_le32(file.data + 4) >> 4)
        kiln_report(checker, KILN_NOTE, "tim-flags", "has junk in the unused bits of its flags");
    check_block(&tim.clut, "palette", checker);
    check_block(&tim.pixels, "pixel", checker);
    check_palette(&tim, checker);

    if (tim.mode <= KILN_TIM_16BPP && !kiln_tim_in_one_page(&tim))
        kiln_report(checker, KILN_NOTE, "tim-crosses-page",
                    "crosses the edge of a texture page, so one primitive cannot draw all of it");
    const KilnTimBlock *last = tim.pixels.data ? &tim.pixels : &tim.clut;
    const size_t spare = file.size - (size_t)(last->data - file.data) - kiln_tim_block_bytes(last);
    if (spare)
        kiln_report(checker, KILN_NOTE, "tim-spare-bytes", "has %zu spare bytes at its end", spare);
}
