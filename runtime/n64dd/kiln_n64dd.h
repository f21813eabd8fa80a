// Kiln's runtime for the Nintendo 64DD: picture, sound, pads, and a thread that works the drive
// while the game keeps drawing. It needs no heap and no SDK. kiln-n64dd(3) is its manual.
//
// A game with an SDK of its own takes the disk thread alone, and calls nothing declared here.
#ifndef KILN_N64DD_H
#define KILN_N64DD_H

#include "runtime/common/draw.h"
#include "runtime/common/mixer.h"
#include "runtime/n64dd/disk_thread.h"

#ifndef __cplusplus
// The entry point calls this, with interrupts off and a stack of 64 KiB, and then idles.
int main(void);
#endif

KILN_BEGIN_C

// --- The console -----------------------------------------------------------------------------

enum { KILN_N64_WIDTH = 320, KILN_N64_HEIGHT = 240, KILN_N64_PORTS = 4 };

typedef struct {
    const char *game; // these three as in KilnDdConfig
    void *directory;
    uint32_t directory_capacity;
    const uint32_t *read_program, *write_program; // as in KilnDdAsic
    uint32_t interval; // vertical blanks that a frame is shown for; 0 counts as 1
} KilnN64Setup;

// Turns the video on and starts the disk thread, over the bare-metal port and Kiln's driver.
void kiln_n64_start(const KilnN64Setup *setup);

KilnDd *kiln_n64_disk(void);

// The frame being drawn. It holds an older frame until it is cleared.
const KilnSurface *kiln_n64_screen(void);

// Has the RDP draw the frame, which is shown from the next vertical blank that is due. It also
// keeps the sound going, and reads the pads. Afterwards the frame's pictures may be overwritten.
void kiln_n64_show_frame(void);

unsigned kiln_n64_refresh_rate(void); // 60 or 50
uint32_t kiln_n64_vblanks(void);

enum {
    KILN_N64_C_RIGHT = 1 << 0,
    KILN_N64_C_LEFT = 1 << 1,
    KILN_N64_C_DOWN = 1 << 2,
    KILN_N64_C_UP = 1 << 3,
    KILN_N64_R = 1 << 4,
    KILN_N64_L = 1 << 5,
    KILN_N64_RIGHT = 1 << 8,
    KILN_N64_LEFT = 1 << 9,
    KILN_N64_DOWN = 1 << 10,
    KILN_N64_UP = 1 << 11,
    KILN_N64_START = 1 << 12,
    KILN_N64_Z = 1 << 13,
    KILN_N64_B = 1 << 14,
    KILN_N64_A = 1 << 15,
};

typedef struct {
    uint16_t held, pressed, released; // the last two since the frame before
    int8_t x, y;                      // of the stick: about 80 at the right, and at the top
    bool connected;
} KilnN64Pad;

// As kiln_n64_show_frame() last read it.
KilnN64Pad kiln_n64_pad(unsigned port);

// --- The disk's errors -----------------------------------------------------------------------

// For as long as the disk thread has something to say, shows that with its error's number, and
// takes the player's answer from the first pad. After a fatal error it never returns.
void kiln_n64_show_disk_errors(void);

// Posts the command, and shows a black screen or an error until it has finished.
KilnDdError kiln_n64_run(KilnDdCommand *command);

// The same for kiln_dd_load_scene().
KilnStatus kiln_n64_load(const char *name, void *buffer, size_t capacity, KilnArchive *scene);

// --- Sound -----------------------------------------------------------------------------------

// Starts the sound hardware, once, and gives its mixer; or NULL for a rate that no mixer has.
KilnMixer *kiln_n64_start_sound(uint32_t rate);

// Mixes ahead. Call it every 40 ms in any work that keeps a frame waiting for longer.
void kiln_n64_update_sound(void);

// Plays the disk's file `name`, which must stay in memory, in place of any other stream.
void kiln_n64_play_stream(KilnStream *stream, const char *name, bool repeat);
void kiln_n64_stop_stream(void);

KILN_END_C

#endif
