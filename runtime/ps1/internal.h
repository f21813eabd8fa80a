// What the runtime's own files share.
#ifndef KILN_RUNTIME_PS1_INTERNAL_H
#define KILN_RUNTIME_PS1_INTERNAL_H

#include <stdarg.h>

#include "formats/ps1_memory.h"
#include "runtime/ps1/hardware.h"
#include "runtime/ps1/kiln.h"

// --- system.c ----------------------------------------------------------------------------------

void kiln_take_over(void);
void kiln_await_vblank(void);

// For any other loop that waits on interrupts: see kiln_take_over().
void kiln_serve_if_polling(void);

// Called first at each vblank, by whatever has the screen.
extern void (*volatile kiln_on_field)(void);

// --- memory.c ----------------------------------------------------------------------------------

// Keeps the figures for kiln_shortfall(), and gives KILN_NO_ROOM. kiln_take() calls it itself.
KilnStatus kiln_no_room(size_t needed, size_t free, const char *unit);
KilnStatus kiln_no_ram(size_t needed, size_t free);

// --- frame.c -----------------------------------------------------------------------------------

enum { LAYERS = KILN_OVERLAYS + 1 }; // the overlays and the backdrop

// The frame being built.
typedef struct {
    uint32_t *next, *end; // the free part of the packet area
    uint32_t *slots;      // of the ordering table, nearest first
    uint32_t slot_count;
    uint32_t depth_shift;    // turns the sum of three depths into a slot
    uint32_t dropped;        // primitives
    uint32_t *tails[LAYERS]; // the last tag of each layer
    int32_t width, height;
    bool pal, interlaced;
} Frame;

extern Frame kiln_frame;

// Past the game's slots are coarser ones, so that the distance is still sorted. With the defaults
// they reach as far as anything is drawn.
static inline uint32_t slot_in_table(uint32_t slot, uint32_t slot_count) {
    enum { COARSENESS = 32 };
    if (__builtin_expect(slot < slot_count, 1))
        return slot;
    if ((int32_t)slot < 0)
        return 0;
    return slot_count + KILN_MIN((slot - slot_count) / COARSENESS, KILN_PS1_FAR_SLOTS - 1);
}

// Waits for the GPU. The display is next turned on once two more frames have been shown.
void kiln_stop_drawing(void);

// --- display.c ---------------------------------------------------------------------------------

// Where in VRAM display buffer 0 or 1 is, with the screen's size. When interlaced they are one.
KilnArea kiln_buffer_area(uint32_t buffer);

// Checks the size that `setup` asks for, and fills in `frame`'s size and video standard.
KilnStatus kiln_choose_screen(const KilnSetup *setup, Frame *frame);

// Resets the GPU to show kiln_frame's screen, blanked.
void kiln_reset_display(bool true_colour);

void kiln_show_buffer(uint32_t buffer);

// The true rate of vblanks.
uint32_t kiln_field_millihertz(void);

// --- The others --------------------------------------------------------------------------------

void kiln_read_pads(void);

// Sets the SPU up, the first time.
void kiln_open_sound(void);

// Sets a left and a right register, which go up to `full`, to a volume from 0 to 127.
void kiln_set_spu_volume(uint32_t first, unsigned volume, uint32_t full);

// A rectangle of a texture, drawn with its corner `x`, `y` texels from that of the whole image.
typedef struct {
    int32_t u, v, width, height, x, y;
} ImagePart;

// Takes no notice of `look->centred`, since only the caller knows the whole image.
void kiln_draw_part(int depth, const KilnTexture *texture, const KilnLook *look,
                    const ImagePart *part);

// The packet of a sprite that lies in one page and on the screen.
static inline void add_sprite(int depth, uint32_t page, uint32_t command, uint32_t position,
                              uint32_t texel_and_clut, uint32_t size) {
    uint32_t *const packet = kiln_packet(depth, 5);
    if (!packet)
        return;
    packet[0] = gpu_word(GPU_SET_PAGE, page | PAGE_DITHER);
    packet[1] = command;
    packet[2] = position;
    packet[3] = texel_and_clut;
    packet[4] = size;
}

// A page's palettes are the rows of its CLUT.
enum { CLUT_ROW = 1 << 6 };

static inline KilnTexture with_palette(const KilnTexture *page, unsigned palette) {
    KilnTexture texture = *page;
    texture.clut = (uint16_t)(texture.clut + palette * CLUT_ROW);
    return texture;
}

static inline void draw_sheet_rect(int depth, const KilnTexture *pages, const KilnLook *look,
                                   const KilnSheetRect *rect, int32_t x, int32_t y) {
    const KilnTexture page = with_palette(&pages[rect->page], rect->palette);
    kiln_draw_part(depth, &page, look,
                   &(ImagePart){rect->u, rect->v, rect->width, rect->height, x, y});
}

enum { TEXT_LIMIT = 256 }; // bytes in one formatted text
void kiln_format_list(char *text, size_t size, const char *format, va_list arguments);

#endif
