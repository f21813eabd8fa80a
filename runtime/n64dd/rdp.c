// Draws with the RDP, which takes its commands straight from memory, so no microcode is needed.
// Texture memory holds 4 KiB, so only the part that is being drawn is loaded, in strips.
#include "runtime/common/blit.h"
#include "runtime/n64dd/console.h"

#define DP_START REGISTER(0x04100000)
#define DP_END REGISTER(0x04100004)
#define DP_STATUS REGISTER(0x0410000C)

enum { DP_FROM_MAIN_MEMORY = 0x15, MI_DP_DONE = 1 << 5, MI_CLEAR_DP_DONE = 1 << 11 };

typedef enum {
    TEXTURE_RECTANGLE = 0x24,
    SYNC_LOAD = 0x26,
    SYNC_PIPE = 0x27,
    SYNC_TILE = 0x28,
    SYNC_FULL = 0x29,
    SET_SCISSOR = 0x2D,
    SET_OTHER_MODES = 0x2F,
    LOAD_PALETTE = 0x30,
    SET_TILE_SIZE = 0x32,
    LOAD_TILE = 0x34,
    SET_TILE = 0x35,
    FILL_RECTANGLE = 0x36,
    SET_FILL_COLOUR = 0x37,
    SET_BLEND_COLOUR = 0x39,
    SET_PRIMITIVE_COLOUR = 0x3A,
    SET_COMBINER = 0x3C,
    SET_TEXTURE_IMAGE = 0x3D,
    SET_COLOUR_IMAGE = 0x3F,
} Command;

// A texel's format and size, where the commands that name an image or a tile have them.
enum { RGBA = 0 << 21, INDEXED = 2 << 21, INTENSITY_ALPHA = 3 << 21, INTENSITY = 4 << 21 };
enum { BITS_4 = 0 << 19, BITS_8 = 1 << 19, BITS_16 = 2 << 19, BITS_32 = 3 << 19 };

enum {
    // The first word of SET_OTHER_MODES.
    FILL_CYCLE = 3 << 20,
    USE_PALETTE = 1 << 15,
    PLAIN_TEXELS = 3 << 10 | 15 << 4, // not YUV, and no dither
    // The second.
    BLEND_BY_ALPHA = 1 << 22 | 1 << 20 | 1 << 14 | 1 << 6,
    FULL_COVERAGE = 2 << 8,
    SKIP_CLEAR_TEXELS = 1 << 0,

    DRAW_TILE = 0 << 24,
    LOAD_TILE_NUMBER = 7 << 24,
    TEXTURE_BYTES = 4096,
    PALETTE_WORD = 256, // a palette takes the upper half
    LINE_BYTES = 8,
    WIDEST_IMAGE = 1024, // texels
    TEXEL_STEP = 1 << 10,

    LIST_COMMANDS = 8192,
    MOST_FOR_A_RECTANGLE = 32, // commands, with the start and the end of a list
};

// The combiner's alpha is (a - 0) * c + d. Its colour is always the texel's.
typedef enum { FROM_TEXEL = 1, FROM_PRIMITIVE = 3, FROM_ZERO = 7 } AlphaInput;

typedef struct {
    uint32_t type;
    bool graded; // it has more than one bit of alpha
} Format;

static const Format formats[KILN_BITMAP_FORMATS] = {
    [KILN_BITMAP_RGBA16] = {.type = RGBA | BITS_16},
    [KILN_BITMAP_CI8] = {.type = INDEXED | BITS_8},
    [KILN_BITMAP_CI4] = {.type = INDEXED | BITS_4},
    [KILN_BITMAP_RGBA32] = {.type = RGBA | BITS_32, .graded = true},
    [KILN_BITMAP_I4] = {.type = INTENSITY | BITS_4},
    [KILN_BITMAP_I8] = {.type = INTENSITY | BITS_8},
    [KILN_BITMAP_IA4] = {.type = INTENSITY_ALPHA | BITS_4},
    [KILN_BITMAP_IA8] = {.type = INTENSITY_ALPHA | BITS_8, .graded = true},
    [KILN_BITMAP_IA16] = {.type = INTENSITY_ALPHA | BITS_16, .graded = true},
};

enum { NO_MODE, FILL_MODE, FIRST_PICTURE_MODE };

typedef struct {
    uint32_t high, low;
} Words;

static _Alignas(KILN_DD_CACHE_LINE) Words list[LIST_COMMANDS];

// What the list holds so far, so that nothing is set or loaded twice running.
static struct {
    Words *next; // NULL before the first command
    uint32_t mode, fill_colour;
    const uint8_t *palette, *texels; // in texture memory
    const uint8_t *pixels;           // of the picture that the tiles are set for, and its shape
    uint32_t shape;
    uint32_t image, extent; // for loading such a piece
} state;

// --- The list --------------------------------------------------------------------------------

static inline void add_words(uint32_t high, uint32_t low) {
    *state.next++ = (Words){.high = high, .low = low};
}

static inline void add(Command command, uint32_t high, uint32_t low) {
    add_words((uint32_t)command << 24 | high, low);
}

// Coordinates have two bits of fraction.
static inline uint32_t corner(int32_t x, int32_t y) {
    return (uint32_t)(x << 14 | y << 2);
}

// The first command names the frame buffer, which is not known until the list is sent.
static void start_list(void) {
    if (state.next)
        kiln_n64_flush();
    state.next = list;
    add(SET_COLOUR_IMAGE, RGBA | BITS_16 | (KILN_N64_WIDTH - 1), 0);
    add(SET_SCISSOR, 0, corner(KILN_N64_WIDTH, KILN_N64_HEIGHT));
    add(SET_BLEND_COLOUR, 0, 1); // the least alpha that is drawn
}

static inline void make_room(void) {
    if (!state.next || state.next > list + LIST_COMMANDS - MOST_FOR_A_RECTANGLE)
        start_list();
}

void kiln_n64_flush(void) {
    const void *buffer = kiln_n64_hidden_buffer();
    if (!state.next)
        return;
    list[0].low = physical_address(buffer);
    add(SYNC_FULL, 0, 0);
    flush_whole_data_cache(); // the pictures too may have been written through it
    MI_MODE = MI_CLEAR_DP_DONE;
    DP_STATUS = DP_FROM_MAIN_MEMORY;
    DP_START = physical_address(list);
    DP_END = physical_address(state.next);
    while (!(MI_INTERRUPTS & MI_DP_DONE))
        kiln_n64_idle();
    __builtin_memset(&state, 0, sizeof state);
}

const KilnSurface *kiln_n64_screen(void) {
    static const KilnSurface screen = {.width = KILN_N64_WIDTH, .height = KILN_N64_HEIGHT};
    return &screen;
}

// --- Boxes -----------------------------------------------------------------------------------

void kiln_fill(const KilnSurface *surface, const KilnRegion *box, uint32_t colour) {
    (void)surface;
    const uint32_t pixel =
        (colour >> 8 & 0xF800) | (colour >> 5 & 0x07C0) | (colour >> 2 & 0x003E) | 1;
    make_room();
    if (state.mode != FILL_MODE || state.fill_colour != pixel) {
        add(SYNC_PIPE, 0, 0);
        add(SET_OTHER_MODES, FILL_CYCLE, 0);
        add(SET_FILL_COLOUR, 0, pixel << 16 | pixel);
        state.mode = FILL_MODE;
        state.fill_colour = pixel;
        state.pixels = NULL;
    }
    // In this mode the last row and column count.
    add(FILL_RECTANGLE, corner(box->x + box->width - 1, box->y + box->height - 1),
        corner(box->x, box->y));
}

// --- Pictures --------------------------------------------------------------------------------

const char kiln_picture_extension[] = ".kbm";

KilnStatus kiln_picture_view(KilnBytes file, KilnPicture *picture) {
    KilnBitmap *bitmap = &picture->bitmap;
    const KilnStatus status = kiln_bitmap_view(file, bitmap);
    if (status != KILN_OK)
        return status;
    if (!formats[bitmap->format].type)
        return KILN_WRONG_FORMAT;
    picture->width = (int32_t)bitmap->width;
    picture->height = (int32_t)bitmap->height;
    return (uintptr_t)bitmap->pixels % LINE_BYTES ? KILN_BAD_ARGUMENT : KILN_OK;
}

// The same for both of the RDP's cycles. All that is not set here selects zero.
static void add_combiner(AlphaInput a, AlphaInput c, AlphaInput d) {
    add(SET_COMBINER, 0xFF81FF | a << 12 | c << 9,
        0xFF00F078 | a << 21 | c << 18 | d << 9 | d); // with the texel as the colour's addend
}

static void set_mode(const KilnBitmap *bitmap, uint8_t fade) {
    const uint32_t mode = FIRST_PICTURE_MODE + ((uint32_t)bitmap->format << 8 | fade);
    if (state.mode == mode)
        return;
    state.mode = mode;
    const Format *format = &formats[bitmap->format];
    add(SYNC_PIPE, 0, 0);
    add(SET_OTHER_MODES, PLAIN_TEXELS | (bitmap->colours ? USE_PALETTE : 0),
        SKIP_CLEAR_TEXELS | FULL_COVERAGE | (format->graded || fade ? BLEND_BY_ALPHA : 0));
    add(SET_PRIMITIVE_COLOUR, 0, UINT8_MAX - fade);
    if (format->type >= INTENSITY) // which the RDP would use for alpha too
        add_combiner(FROM_ZERO, FROM_ZERO, FROM_PRIMITIVE);
    else if (fade)
        add_combiner(FROM_TEXEL, FROM_PRIMITIVE, FROM_ZERO);
    else
        add_combiner(FROM_ZERO, FROM_ZERO, FROM_TEXEL);
}

static void load_palette(const KilnBitmap *bitmap) {
    add(SYNC_LOAD, 0, 0);
    add(SET_TEXTURE_IMAGE, RGBA | BITS_16, physical_address(bitmap->palette));
    add(SYNC_TILE, 0, 0);
    add(SET_TILE, PALETTE_WORD, LOAD_TILE_NUMBER);
    add(LOAD_PALETTE, 0, LOAD_TILE_NUMBER | corner((int32_t)bitmap->colours - 1, 0));
}

static inline unsigned bits_log2(const KilnBitmap *bitmap) {
    return 2 + (formats[bitmap->format].type >> 19 & 3);
}

// The RDP cannot load texels of 4 bits, so all but those of 32 are loaded as if they had 16. Those
// of 32 are split between the two halves of texture memory.
static void set_tiles(const KilnBitmap *bitmap, int32_t row_bytes, int32_t rows) {
    const uint32_t type = formats[bitmap->format].type;
    const bool wide = bits_log2(bitmap) == 5;
    const unsigned unit_log2 = wide ? 2 : 1;
    const uint32_t loaded = wide ? RGBA | BITS_32 : RGBA | BITS_16;
    const uint32_t line = (uint32_t)(row_bytes / LINE_BYTES) >> wide << 9;
    add(SYNC_TILE, 0, 0);
    add(SET_TILE, loaded | line, LOAD_TILE_NUMBER);
    add(SET_TILE, type | line, DRAW_TILE);
    add(SET_TILE_SIZE, 0, DRAW_TILE | corner((row_bytes * 8 >> bits_log2(bitmap)) - 1, rows - 1));
    state.image = loaded | ((bitmap->stride >> unit_log2) - 1) % WIDEST_IMAGE;
    state.extent = LOAD_TILE_NUMBER | corner((row_bytes >> unit_log2) - 1, rows - 1);
}

// A map's tiles have all this in common, so it is seldom more than a comparison.
static inline void prepare(const KilnBitmap *bitmap, uint8_t fade, int32_t row_bytes,
                           int32_t rows) {
    const uint32_t shape = (uint32_t)(row_bytes << 20 | rows << 8 | fade);
    make_room();
    if (state.pixels == bitmap->pixels && state.shape == shape)
        return;
    state.pixels = bitmap->pixels;
    state.shape = shape;
    state.texels = NULL;
    set_mode(bitmap, fade);
    if (bitmap->colours && state.palette != bitmap->palette)
        load_palette(bitmap);
    state.palette = bitmap->colours ? bitmap->palette : NULL; // other texels take its place
    set_tiles(bitmap, row_bytes, rows);
}

static inline uint32_t step(bool flipped) {
    return (uint16_t)(flipped ? -TEXEL_STEP : TEXEL_STEP);
}

// In 32nds of a texel. Going backwards it starts at the last texel's far edge, which is the same to
// the RDP, and is also right for an emulator that samples in the middle of a pixel.
static inline uint32_t first_coordinate(int32_t first, int32_t length, bool flipped) {
    return (uint32_t)(flipped ? 32 * (first + length) - 1 : 32 * first);
}

// The piece fits texture memory. Its first row is loaded from `texels`, which is `skipped` texels
// before it.
static inline void draw_strip(const KilnBitmap *bitmap, const KilnBlit *strip,
                              const uint8_t *texels, int32_t skipped, int32_t row_bytes) {
    prepare(bitmap, strip->fade, row_bytes, strip->height);
    if (state.texels != texels) {
        state.texels = texels;
        add(SYNC_LOAD, 0, 0);
        add(SET_TEXTURE_IMAGE, state.image, physical_address(texels));
        add(LOAD_TILE, 0, state.extent);
    }
    add(TEXTURE_RECTANGLE, corner(strip->x + strip->width, strip->y + strip->height),
        DRAW_TILE | corner(strip->x, strip->y));
    add_words(first_coordinate(skipped, strip->width, strip->flip_x) << 16 |
                  first_coordinate(0, strip->height, strip->flip_y),
              step(strip->flip_x) << 16 | step(strip->flip_y));
}

// No blit is wider than the screen, so texture memory holds at least a row of it.
void kiln_blit(const KilnSurface *surface, const KilnPicture *picture, const KilnBlit *blit) {
    const KilnBitmap *bitmap = &picture->bitmap;
    const unsigned shift = bits_log2(bitmap);
    const int32_t first_byte = blit->u << shift >> 3 & -LINE_BYTES;
    const int32_t skipped = blit->u - (first_byte << 3 >> shift);
    const int32_t unit_bits = shift == 5 ? 16 * LINE_BYTES : 8 * LINE_BYTES;
    const int32_t row_bytes =
        ((((skipped + blit->width) << shift) + unit_bits - 1) & -unit_bits) >> 3;
    int32_t capacity = bitmap->colours ? TEXTURE_BYTES / 2 : TEXTURE_BYTES;
    if (bitmap->stride > 2 * WIDEST_IMAGE) // the RDP cannot step from such a row to the next
        capacity = row_bytes;
    const uint8_t *texels = bitmap->pixels + blit->v * (int32_t)bitmap->stride + first_byte;
    if (row_bytes * blit->height <= capacity) {
        draw_strip(bitmap, blit, texels, skipped, row_bytes);
        return;
    }
    KilnBlit strip = *blit;
    const int32_t most_rows = capacity / row_bytes;
    for (int32_t done = 0; done < blit->height; done += most_rows) {
        strip.height = KILN_MIN(most_rows, blit->height - done);
        strip.v = blit->v + done;
        strip.y = blit->y + (blit->flip_y ? blit->height - done - strip.height : done);
        kiln_blit(surface, picture, &strip);
    }
}
