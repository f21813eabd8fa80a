// Moves pixels to and from VRAM. Whole blocks of aligned memory go by DMA, and the rest by hand.
#include "formats/tim.h"
#include "runtime/ps1/internal.h"

static bool send_pixels(const uint8_t *pixels, size_t size) {
    size_t sent;
    if (!kiln_dma_blocks(DMA_GPU, DMA_FROM_RAM, pixels, size, &sent))
        return false;
    for (uint32_t word = 0; sent < size; sent++) {
        word |= (uint32_t)pixels[sent] << sent % 4 * 8;
        if (sent % 4 == 3 || sent == size - 1) {
            GP0 = word;
            word = 0;
        }
    }
    GP0 = gpu_word(GPU_FLUSH_CACHE, 0); // which may hold the old texels or palette
    return true;
}

static bool receive_pixels(uint8_t *pixels, size_t size) {
    size_t received;
    if (!kiln_await_bits(&GP1, GPU_HAS_PIXELS, GPU_HAS_PIXELS) ||
        !kiln_dma_blocks(DMA_GPU, 0, pixels, size, &received))
        return false;
    for (uint32_t word = 0; received < size; received++) {
        word = received % 4 ? word >> 8 : GP0;
        pixels[received] = (uint8_t)word;
    }
    return true;
}

static size_t area_bytes(const KilnArea *area) {
    return 2 * (size_t)(area->width * area->height);
}

static KilnStatus begin_transfer(uint32_t command, const KilnArea *area) {
    const uint32_t x = (uint32_t)area->x, y = (uint32_t)area->y;
    if (x >= KILN_VRAM_WIDTH || (uint32_t)area->width - 1 >= KILN_VRAM_WIDTH - x ||
        y >= KILN_VRAM_HEIGHT || (uint32_t)area->height - 1 >= KILN_VRAM_HEIGHT - y)
        return KILN_BAD_ARGUMENT;
    kiln_gpu_is_claimed = true;
    if (!gpu_finish())
        return KILN_DEVICE_ERROR;
    gpu_begin_transfer(command, pair(area->x, area->y), pair(area->width, area->height));
    return KILN_OK;
}

KilnStatus kiln_vram_write(KilnArea area, const void *pixels) {
    KilnStatus status = begin_transfer(GPU_UPLOAD, &area);
    if (status == KILN_OK && !send_pixels(pixels, area_bytes(&area)))
        status = KILN_DEVICE_ERROR;
    kiln_gpu_is_claimed = false;
    return status;
}

KilnStatus kiln_vram_read(KilnArea area, void *pixels) {
    KilnStatus status = begin_transfer(GPU_DOWNLOAD, &area);
    if (status == KILN_OK && !receive_pixels(pixels, area_bytes(&area)))
        status = KILN_DEVICE_ERROR;
    kiln_gpu_is_claimed = false;
    return status;
}

static KilnStatus upload(const KilnTimBlock *block) {
    if (!kiln_tim_block_bytes(block))
        return KILN_OK;
    const KilnStatus status =
        kiln_vram_write((KilnArea){block->x, block->y, block->width, block->height}, block->data);
    return status == KILN_BAD_ARGUMENT ? KILN_DAMAGED : status; // it lies outside VRAM
}

KilnStatus kiln_texture_load(KilnTexture *texture, KilnBytes file) {
    KilnTim tim;
    KilnStatus status = kiln_tim_view(file, &tim);
    if (status != KILN_OK)
        return status;
    *texture = (KilnTexture){.page = kiln_tim_tpage(&tim, 0),
                             .clut = kiln_tim_clut(&tim, 0),
                             .width = (uint16_t)kiln_tim_width(&tim),
                             .height = tim.pixels.height,
                             .u = kiln_tim_u(&tim),
                             .v = kiln_tim_v(&tim)};
    status = upload(&tim.clut);
    return status == KILN_OK ? upload(&tim.pixels) : status;
}
