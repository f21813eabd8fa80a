#include "converters/ps1/video/decoder.h"

#include "converters/ps1/video/blocks.h"

BsDecoder *bs_decoder_new(Arena *arena) {
    BsDecoder *decoder = ARENA_NEW(arena, BsDecoder, 1);
    kiln_bs_make_tables(&decoder->tables);
    return decoder;
}

KilnStatus bs_decoder_unpack(Arena *arena, BsDecoder *decoder, KilnBytes frame,
                             uint32_t macroblocks) {
    decoder->unpacking = (KilnBsUnpacking){0};
    KilnStatus status = kiln_bs_header(frame, &decoder->header);
    if (status != KILN_OK)
        return status;
    const size_t count = (frame.size - KILN_BS_HEADER_BYTES) / 2;
    uint16_t *units = arena_resize(arena, NULL, count + 1, sizeof *units);
    for (size_t i = 0; i < count; i++)
        units[i] = kiln_le16(frame.data + KILN_BS_HEADER_BYTES + 2 * i);
    decoder->unpacking = (KilnBsUnpacking){.units = units,
                                           .unit_count = count,
                                           .codes = decoder->codes,
                                           .capacity = KILN_COUNT(decoder->codes),
                                           .macroblocks = macroblocks};
    status = kiln_bs_unpack(&decoder->header, &decoder->tables, decoder->tables.short_codes,
                            &decoder->unpacking);
    arena_release(arena, units);
    return status;
}

static void paste_colours(const Image *image, const uint8_t *rgb, size_t left, size_t top) {
    for (size_t y = top; y < top + KILN_MDEC_SIDE; y++)
        for (size_t x = left; x < left + KILN_MDEC_SIDE; x++, rgb += 3)
            if (x < image->width && y < image->height)
                image->pixels[y * image->width + x] =
                    (Rgba){.r = rgb[0], .g = rgb[1], .b = rgb[2], .a = UINT8_MAX};
}

bool bs_decoder_draw(const BsDecoder *decoder, const VideoFrame *frame, const Image *image) {
    const unsigned rows = KILN_DIVIDE_UP(frame->planes[0].height, KILN_MDEC_SIDE);
    const uint16_t *codes = decoder->codes;
    bool fits = true;
    for (unsigned macroblock = 0; macroblock < decoder->unpacking.macroblocks; macroblock++) {
        int8_t blocks[KILN_MDEC_BLOCKS][KILN_MDEC_VALUES];
        for (unsigned part = 0; part < KILN_MDEC_BLOCKS; part++) {
            const VideoPlane block =
                bs_block_in_frame(frame, macroblock / rows, macroblock % rows, part);
            fits &= kiln_mdec_decode_block(&codes, blocks[part]);
            for (size_t i = 0; i < KILN_MDEC_VALUES; i++)
                block.samples[i / 8 * block.stride + i % 8] = (uint8_t)(blocks[part][i] + 128);
        }
        if (image) {
            uint8_t rgb[KILN_MDEC_SIDE * KILN_MDEC_SIDE * 3];
            fits &= kiln_mdec_colour((const int8_t *)blocks, rgb);
            paste_colours(image, rgb, macroblock / rows * KILN_MDEC_SIDE,
                          macroblock % rows * KILN_MDEC_SIDE);
        }
    }
    return fits;
}

void bs_decoder_check(const BsDecoder *decoder, KilnStatus status, const char *what,
                      KilnChecker *checker) {
    const size_t words = decoder->unpacking.code_count / 2;
    if (status == KILN_WRONG_FORMAT)
        kiln_report(checker, KILN_WARNING, "bs-unknown",
                    "%s is not BS; some games have a coding of their own", what);
    else if (status == KILN_NO_ROOM)
        kiln_report(checker, KILN_ERROR, "bs-codes", "%s has more codes than the MDEC takes", what);
    else if (status != KILN_OK)
        kiln_report(checker, KILN_ERROR, "bs-bits", "%s %s, after %u macroblocks", what,
                    kiln_status_text(status), (unsigned)decoder->unpacking.macroblocks);
    else if (decoder->header.words < words)
        kiln_report(checker, KILN_WARNING, "bs-words",
                    "%s says that it unpacks to %u words, but has %zu, so some players will hang",
                    what, decoder->header.words, words);
}
