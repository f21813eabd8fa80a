#include "formats/tim.h"

static KilnStatus read_block(KilnReader *reader, KilnTimBlock *block) {
    kiln_read_le32(reader);
    block->x = kiln_read_le16(reader);
    block->y = kiln_read_le16(reader);
    block->width = kiln_read_le16(reader);
    block->height = kiln_read_le16(reader);
    // Counted in halfwords, because the bytes could overflow a console's 32 bits.
    if (reader->overrun || (size_t)block->width * block->height > kiln_reader_left(reader) / 2)
        return KILN_TRUNCATED;
    block->data = kiln_read_bytes(reader, kiln_tim_block_bytes(block)).data;
    return KILN_OK;
}

static void clear_block(KilnTimBlock *block) {
    block->x = block->y = block->width = block->height = 0;
    block->data = NULL;
}

KilnStatus kiln_tim_view(KilnBytes file, KilnTim *tim) {
    KilnReader reader = kiln_reader(file);
    const uint32_t id = kiln_read_le32(&reader);
    if (id < KILN_TIM_WHOLE || id > KILN_TIM_CLT)
        return KILN_WRONG_FORMAT;
    const uint32_t flags = kiln_read_le32(&reader);
    if ((flags & 7) > KILN_TIM_MIXED)
        return KILN_DAMAGED;
    tim->mode = (KilnTimMode)(flags & 7);
    // The ids of PXL and CLT are found both ways round, but only a CLT holds 16-bit colours.
    const KilnTimKind half = tim->mode == KILN_TIM_16BPP ? KILN_TIM_CLT : KILN_TIM_PXL;
    tim->kind = id == KILN_TIM_WHOLE ? KILN_TIM_WHOLE : half;
    clear_block(&tim->clut);
    clear_block(&tim->pixels);

    KilnStatus status = KILN_OK;
    if (tim->kind == KILN_TIM_CLT || (tim->kind == KILN_TIM_WHOLE && flags & KILN_TIM_HAS_CLUT))
        status = read_block(&reader, &tim->clut);
    if (status == KILN_OK && tim->kind != KILN_TIM_CLT)
        status = read_block(&reader, &tim->pixels);
    return status;
}
