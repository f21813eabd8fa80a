// The registers and commands are those of psx-spx, "Macroblock Decoder (MDEC)".
#include "runtime/ps1/mdec.h"

#include "formats/tim.h"

#define MDEC_COMMAND IO32(0x820)
#define MDEC_CONTROL IO32(0x824)
#define MDEC_STATUS IO32(0x824)

#define RESET 0x80000000
enum { DMA_REQUESTS = 3 << 29, COMMAND_BUSY = 1 << 29 };
enum { SET_STEPS = 0x40000001, SET_MATRIX = 0x60000000 };
enum { BLOCK_WORDS = 32, BLOCK_BYTES = 4 * BLOCK_WORDS };
enum { PAGE_DEPTH_SHIFT = 7 };

static const uint32_t decode_commands[] = {
    [MDEC_15_BITS] = 0x38000000, [MDEC_TEXELS] = 0x3A000000, [MDEC_24_BITS] = 0x30000000};

static size_t pixel_bytes(const MdecPicture *picture) {
    return picture->format == MDEC_24_BITS ? 3 : 2;
}

static size_t picture_bytes(const MdecPicture *picture) {
    return kiln_mdec_macroblocks(picture->width, picture->height) * KILN_MDEC_SIDE *
           KILN_MDEC_SIDE * pixel_bytes(picture);
}

static void send(uint32_t command, const void *data, size_t size) {
    MDEC_COMMAND = command;
    kiln_dma_start(DMA_MDEC_IN, data, size / BLOCK_BYTES << 16 | BLOCK_WORDS,
                   DMA_FROM_RAM | DMA_IN_BLOCKS);
}

static void send_table(uint32_t command, const void *table) {
    send(command, table, BLOCK_BYTES);
    kiln_dma_finish(DMA_MDEC_IN);
    kiln_await_bits(&MDEC_STATUS, COMMAND_BUSY, 0);
}

void kiln_mdec_reset(void) {
    uint32_t table[BLOCK_WORDS];
    DMA_CONTROL(DMA_MDEC_IN) = DMA_CONTROL(DMA_MDEC_OUT) = 0;
    MDEC_CONTROL = RESET;
    MDEC_CONTROL = DMA_REQUESTS;
    __builtin_memcpy(table, kiln_mdec_matrix, sizeof table);
    send_table(SET_MATRIX, table);
    __builtin_memcpy(table, kiln_mdec_steps, KILN_MDEC_VALUES); // for luma, and again for chroma
    __builtin_memcpy(table + BLOCK_WORDS / 2, kiln_mdec_steps, KILN_MDEC_VALUES);
    send_table(SET_STEPS, table);
}

// No AC code is under 3 bits, and a block's other two are no less than 4 together.
static size_t code_capacity(const MdecPicture *picture, size_t frame_bytes) {
    const size_t blocks = KILN_MDEC_BLOCKS * kiln_mdec_macroblocks(picture->width, picture->height);
    const size_t most = KILN_MIN(frame_bytes * 8 / 3 + blocks, blocks * (KILN_MDEC_VALUES + 1));
    return KILN_MIN(most, KILN_MDEC_MOST_CODES) / 2 * 2 + 2 + KILN_BS_SPARE_CODES;
}

size_t kiln_mdec_bytes(const MdecPicture *picture, size_t count, size_t frame_bytes) {
    return sizeof(KilnBsTables) + picture_bytes(picture) +
           count * code_capacity(picture, frame_bytes) * sizeof(uint16_t);
}

void kiln_mdec_open(MdecPicture *picture, MdecCodes *lists, size_t count, size_t frame_bytes,
                    uint8_t *memory) {
    picture->tables = (KilnBsTables *)memory;
    picture->pixels = memory + sizeof(KilnBsTables);
    for (size_t i = 0; i < count; i++)
        lists[i] =
            (MdecCodes){.codes = (uint16_t *)(memory + kiln_mdec_bytes(picture, i, frame_bytes)),
                        .capacity = code_capacity(picture, frame_bytes)};
    kiln_bs_make_tables(picture->tables);
    kiln_mdec_reset();
}

KilnStatus kiln_mdec_unpack(const MdecPicture *picture, KilnBytes frame, MdecCodes *codes) {
    KilnBsHeader header;
    KilnStatus status = kiln_bs_header(frame, &header);
    if (status != KILN_OK)
        return status;
    const uint32_t *const short_codes = (const uint32_t *)picture->tables->short_codes;
    for (size_t i = 0; i < SCRATCHPAD_WORDS; i++)
        SCRATCHPAD[i] = short_codes[i];
    KilnBsUnpacking unpacking = {
        .units = (const uint16_t *)(frame.data + KILN_BS_HEADER_BYTES),
        .unit_count = (frame.size - KILN_BS_HEADER_BYTES) / 2,
        .codes = codes->codes,
        .capacity = codes->capacity,
        .macroblocks = kiln_mdec_macroblocks(picture->width, picture->height),
    };
    status =
        kiln_bs_unpack(&header, picture->tables, (const KilnBsShortCode *)SCRATCHPAD, &unpacking);
    codes->count = unpacking.code_count;
    return status == KILN_NO_ROOM ? KILN_DAMAGED : status;
}

void kiln_mdec_start(const MdecPicture *picture, const MdecCodes *codes) {
    // Damaged codes can make more blocks than the last picture took.
    if (DMA_CONTROL(DMA_MDEC_IN) & DMA_BUSY || MDEC_STATUS & COMMAND_BUSY)
        kiln_mdec_reset();
    send(decode_commands[picture->format] | codes->count / 2, codes->codes,
         codes->count * sizeof *codes->codes);
    kiln_dma_start(DMA_MDEC_OUT, picture->pixels,
                   picture_bytes(picture) / BLOCK_BYTES << 16 | BLOCK_WORDS, DMA_IN_BLOCKS);
}

KilnStatus kiln_mdec_upload(const MdecPicture *picture, int32_t x, int32_t y) {
    const size_t row_bytes = KILN_MDEC_SIDE * pixel_bytes(picture);
    const uint8_t *strip = picture->pixels;
    KilnStatus status = KILN_OK;
    for (uint32_t left = 0; left < picture->width; left += KILN_MDEC_SIDE) {
        const uint32_t width = KILN_MIN(picture->width - left, KILN_MDEC_SIDE);
        // The rows of a strip that is cut short do not follow one another.
        const uint32_t rows = width == KILN_MDEC_SIDE ? picture->height : 1;
        KilnArea area = {.x = x + (int32_t)(left * pixel_bytes(picture) / 2),
                         .width = (int32_t)KILN_DIVIDE_UP(width * pixel_bytes(picture), 2),
                         .height = (int32_t)rows};
        for (uint32_t row = 0; row < picture->height && status == KILN_OK; row += rows) {
            area.y = y + (int32_t)row;
            status = kiln_vram_write(area, strip + row * row_bytes);
        }
        strip += row_bytes * KILN_ROUND_UP(picture->height, KILN_MDEC_SIDE);
    }
    return status;
}

KilnStatus kiln_mdec_upload_texture(const MdecPicture *picture, const KilnTexture *onto) {
    if ((onto->page >> PAGE_DEPTH_SHIFT & 3) != KILN_TIM_16BPP)
        return KILN_WRONG_FORMAT;
    if (picture->width > onto->width)
        return kiln_no_room(picture->width, onto->width, "columns of the texture");
    if (picture->height > onto->height)
        return kiln_no_room(picture->height, onto->height, "rows of the texture");
    return kiln_mdec_upload(picture, onto->page % 16 * KILN_PAGE_STEP + onto->u,
                            onto->page / 16 % 2 * KILN_PAGE_TEXELS + onto->v);
}

KilnTexture kiln_texture_at(KilnArea area) {
    return (KilnTexture){.page = kiln_tpage(KILN_TIM_16BPP, 0, (unsigned)area.x, (unsigned)area.y),
                         .width = (uint16_t)area.width,
                         .height = (uint16_t)area.height,
                         .u = (uint8_t)(area.x % KILN_PAGE_STEP),
                         .v = (uint8_t)area.y};
}

KilnStatus kiln_still_load(const KilnTexture *onto, KilnBytes file, KilnMemory memory) {
    MdecPicture picture = {.width = onto->width, .height = onto->height, .format = MDEC_TEXELS};
    MdecCodes codes;
    if ((uintptr_t)file.data % 2 || !picture.width || !picture.height ||
        DMA_CONTROL(DMA_MDEC_OUT) & DMA_BUSY)
        return KILN_BAD_ARGUMENT;
    uint8_t *const bytes = kiln_take(&memory, kiln_mdec_bytes(&picture, 1, file.size));
    if (!bytes)
        return KILN_NO_ROOM;
    kiln_mdec_open(&picture, &codes, 1, file.size, bytes);
    const KilnStatus status = kiln_mdec_unpack(&picture, file, &codes);
    if (status != KILN_OK)
        return status;
    kiln_mdec_start(&picture, &codes);
    return kiln_dma_finish(DMA_MDEC_OUT) ? kiln_mdec_upload_texture(&picture, onto) : KILN_DAMAGED;
}
