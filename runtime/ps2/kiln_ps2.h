// Kiln's PlayStation 2 runtime: the display, and texture packets or any other GIF data on DMA
// channel 2. It needs no libc and no heap. kiln-ps2(3) is its manual.
#ifndef KILN_PS2_H
#define KILN_PS2_H

#include "formats/gs_packet.h"
#include "runtime/common/draw.h"
#include "runtime/common/embedded.h"

#ifndef __cplusplus
// The entry point for bare metal calls this, with a stack of 64 KiB, and then idles.
int main(void);
#endif

KILN_BEGIN_C

enum { KILN_PS2_PAGE = 4096 }; // bytes that are sure to be physically contiguous

// What differs between bare metal and PS2 Linux.
typedef struct {
    uint32_t (*physical)(void *context, const void *address);
    void (*write_back)(void *context); // the whole data cache, which DMA does not see
    void *context;
    uintptr_t registers; // where the program sees physical address 0x10000000
    bool contiguous;     // pages lie in physical order, so one REF tag may cover many
} KilnPs2Port;

extern const KilnPs2Port kiln_ps2_bare_metal;

// A DMA chain being built. Its fields are private.
typedef struct {
    const KilnPs2Port *port;
    uint8_t *start, *end;
    uint8_t *next;           // the next free quadword
    uint8_t *open_tag;       // the CNT that data is being added to, or NULL
    const uint8_t *selected; // the texture of the last thing added, if that was a picture
    KilnStatus status;
    bool ended;
} KilnPs2Chain;

// Starts a chain in `buffer`, which is aligned to 16 bytes and may start anywhere in a page.
// From here on the first failure sticks: each later call gives it again, and nothing is sent.
KilnStatus kiln_ps2_chain_begin(KilnPs2Chain *chain, const KilnPs2Port *port, void *buffer,
                                size_t size);

// Copies quadwords into the chain. `data` is aligned to 8 bytes.
KilnStatus kiln_ps2_chain_add(KilnPs2Chain *chain, const void *data, size_t qwords);
KilnStatus kiln_ps2_chain_add_qword(KilnPs2Chain *chain, uint64_t low, uint64_t high);

// Has the chain send quadwords from where they are, for at most a quadword a page. `data` is
// aligned to 16 bytes, and the port can give its physical address.
KilnStatus kiln_ps2_chain_refer(KilnPs2Chain *chain, const void *data, size_t qwords);

// Refers to a whole texture packet, which uploads the texture and selects it.
KilnStatus kiln_ps2_chain_upload(KilnPs2Chain *chain, const KilnGsPacket *packet);

// The same for every texture of an unpacked archive.
KilnStatus kiln_ps2_chain_upload_scene(KilnPs2Chain *chain, const KilnArchive *scene);

// `name` is an ASSET_ macro of assets.h.
KilnStatus kiln_ps2_find_texture(const KilnArchive *scene, const char *name, KilnGsPacket *packet);

// Selects a texture that is already in GS memory.
KilnStatus kiln_ps2_chain_select(KilnPs2Chain *chain, const KilnGsPacket *packet);

KilnStatus kiln_ps2_chain_end(KilnPs2Chain *chain);

// Ends the chain if need be, waits for the channel, writes the cache back and starts the transfer.
// Leave the chain and all that it refers to alone until the channel is idle. It may be sent again.
KilnStatus kiln_ps2_send(KilnPs2Chain *chain);

bool kiln_ps2_busy(const KilnPs2Port *port);
void kiln_ps2_wait(const KilnPs2Port *port);

// Two frame buffers from the start of GS memory, and then a depth buffer, as `kiln build` and gsKit
// both lay them out.
typedef struct {
    uint32_t width, height;
    uint32_t frame_bits; // 16, 24 or 32; 0 counts as 32
    uint32_t depth_bits; // the same, but 0 for no depth buffer
    bool pal;
} KilnPs2Layout;

// KILN_NO_ROOM if any of the scene's textures lies in those buffers. The manifest's "screen",
// "frame-bits" and "depth-bits" then do not say what the game does.
KilnStatus kiln_ps2_check_layout(const KilnArchive *scene, const KilnPs2Layout *layout);

// For kiln_draw_picture() and its kin, which add to `chain`, in a game that sets the GS up itself.
// XYOFFSET must be 0.
KilnSurface kiln_ps2_surface(KilnPs2Chain *chain, uint32_t width, uint32_t height);

// --- The display, on the console's own kernel

typedef struct {
    KilnPs2Layout layout;
    unsigned hidden; // private
} KilnPs2Display;

// Resets the GS and starts the picture, from 160 to 640 pixels wide. Over 240 lines, or 288 with
// `pal`, it is interlaced.
KilnStatus kiln_ps2_open_display(KilnPs2Display *display, const KilnPs2Layout *layout);

// Adds what makes the GS draw into the hidden buffer, with alpha and no depth test.
KilnSurface kiln_ps2_begin_frame(KilnPs2Display *display, KilnPs2Chain *chain);

// Sends the chain, waits until it has been drawn, and shows that from the next vertical sync.
KilnStatus kiln_ps2_show_frame(KilnPs2Display *display, KilnPs2Chain *chain);

void kiln_ps2_wait_vsync(void);

KILN_END_C

#endif
