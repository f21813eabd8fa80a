// Kiln's GP2X runtime: screen, buttons, timer, sound and the second core, with no libc.
// kiln-gp2x(3) is its manual.
#ifndef KILN_GP2X_H
#define KILN_GP2X_H

#include "runtime/common/draw.h"
#include "runtime/common/embedded.h"
#include "runtime/common/mixer.h"

#ifndef __cplusplus
// The runtime's entry point calls this, and ends the process with its result.
int main(void);
#endif

KILN_BEGIN_C

enum {
    KILN_GP2X_WIDTH = 320,
    KILN_GP2X_HEIGHT = 240,
    KILN_GP2X_FRAME_BYTES = 2 << 20,   // the most that a canvas may take
    KILN_GP2X_SHARED_BYTES = 12 << 20, // of upper memory, which the ARM940 sees from address 0
    KILN_GP2X_VOICES = 4,
    KILN_GP2X_FULL_VOLUME = 256,
};

// The bits of kiln_gp2x_buttons(). A diagonal sets both of its directions.
enum {
    KILN_GP2X_UP = 1 << 0,
    KILN_GP2X_LEFT = 1 << 2,
    KILN_GP2X_DOWN = 1 << 4,
    KILN_GP2X_RIGHT = 1 << 6,
    KILN_GP2X_START = 1 << 8,
    KILN_GP2X_SELECT = 1 << 9,
    KILN_GP2X_L = 1 << 10,
    KILN_GP2X_R = 1 << 11,
    KILN_GP2X_A = 1 << 12,
    KILN_GP2X_B = 1 << 13,
    KILN_GP2X_X = 1 << 14,
    KILN_GP2X_Y = 1 << 15,
    KILN_GP2X_VOLUME_DOWN = 1 << 22,
    KILN_GP2X_VOLUME_UP = 1 << 23,
    KILN_GP2X_CLICK = 1 << 27,
};

// The back buffer, in cached memory. A game may write to its pixels.
typedef struct {
    uint8_t *pixels;
    int width, height;
    int pixel_bytes; // 1 or 2
    int stride;      // bytes from one row to the next
} KilnGp2xCanvas;

typedef struct {
    KilnChannel channels[2]; // the second is silent in mono
    bool stereo;
    uint32_t step;
    int32_t gain;
} KilnGp2xVoice;

typedef struct KilnGp2x {
    KilnGp2xCanvas canvas;
    uint8_t *shared; // KILN_GP2X_SHARED_BYTES, uncached

    // The rest is private.
    volatile uint8_t *registers;
    uint16_t saved[11];   // the registers that kiln_gp2x_close() restores
    uint32_t front;       // which frame is on screen
    uint32_t scroll;      // bytes from its start
    uint32_t shift;       // bytes, under a word, by which that frame was moved as it was copied
    uint32_t period_tick; // the counter when the current period of 5 ms began
    uint32_t periods;
    bool second_core;
    int sound; // /dev/dsp, or -1
    uint32_t sound_rate;
    KilnGp2xVoice voices[KILN_GP2X_VOICES];
    KilnMixer *mixer;
    int stream_file;

    // Each is set by the call that needs it, so that a game links only what it uses.
    void (*add_voices)(struct KilnGp2x *gp2x, KilnMix *mix);
    void (*add_mixer)(KilnMixer *mixer, KilnMix *mix);
    void (*feed_stream)(struct KilnGp2x *gp2x);
    void (*copy_shifted)(const struct KilnGp2x *gp2x, uint32_t *frame);
} KilnGp2x;

// Maps the hardware. After a failure there is nothing to close.
KilnStatus kiln_gp2x_open(KilnGp2x *gp2x);

// Stops the ARM940 and the sound, and puts the display back as it was.
void kiln_gp2x_close(KilnGp2x *gp2x);

// Closes, and becomes the system's menu, which does not come back by itself.
KILN_NORETURN void kiln_gp2x_quit(KilnGp2x *gp2x);

// --- Scenes. The names and sizes are macros of assets.h. ---

// As kiln_load_embedded(), from a file.
KilnStatus kiln_gp2x_load(const char *path, void *buffer, size_t capacity, KilnArchive *scene);

KilnStatus kiln_gp2x_find_bitmap(const KilnArchive *scene, const char *name, KilnBitmap *bitmap);
KilnStatus kiln_gp2x_find_sound(const KilnArchive *scene, const char *name, KilnPcm *pcm);

// --- Files ---

// A whole file, or KILN_NO_ROOM if it holds more than `capacity`.
KilnStatus kiln_gp2x_read_file(const char *path, void *buffer, size_t capacity, size_t *size);

// Writes PATH.new, waits for the card, and renames it, so a power cut leaves a whole file.
KilnStatus kiln_gp2x_save_file(const char *path, KilnBytes bytes);

// --- The screen ---

// Sets 16 or 8 bits a pixel and a black canvas, which may be larger than the screen, for scrolling.
KilnStatus kiln_gp2x_set_mode(KilnGp2x *gp2x, int bits, int width, int height);

// Colours as 0x00RRGGBB, from index 0: a pal8 bitmap's `palette` and `colours` fit.
void kiln_gp2x_set_palette(const KilnGp2x *gp2x, const void *colours, uint32_t count);

// Chooses the part of the canvas to show. It is kept inside.
// It takes effect at the next kiln_gp2x_flip() or kiln_gp2x_show().
void kiln_gp2x_scroll(KilnGp2x *gp2x, int x, int y);

// Copies the canvas to the hidden frame, and shows that from the next vertical sync. If none
// comes, it is shown anyway and the answer is KILN_DEVICE_ERROR.
KilnStatus kiln_gp2x_flip(KilnGp2x *gp2x);

// The same for when only the scroll has changed. The display starts only on a word, so it copies
// the canvas if `x` has moved by part of one, and otherwise not.
KilnStatus kiln_gp2x_show(KilnGp2x *gp2x);

// --- Drawing, clipped to the canvas. A colour is RGB565 or an index, by the mode. ---

void kiln_gp2x_clear(const KilnGp2xCanvas *canvas, uint32_t colour);

// KILN_BAD_ARGUMENT unless it is rgb565 in the 16-bit mode or pal8 in the 8-bit one, and its file
// is aligned to 4 bytes.
KilnStatus kiln_gp2x_draw(const KilnGp2xCanvas *canvas, const KilnBitmap *bitmap, int x, int y);

// Both give the x that follows the last character.
int kiln_gp2x_text(const KilnGp2xCanvas *canvas, int x, int y, uint32_t colour, const char *text);
int kiln_gp2x_number(const KilnGp2xCanvas *canvas, int x, int y, uint32_t colour, int32_t number);

// For kiln_draw_picture() and its kin. Ask again after a change of mode.
KilnSurface kiln_gp2x_surface(const KilnGp2xCanvas *canvas);

// --- A list of debug lines, of which the oldest scroll away ---

enum { KILN_GP2X_LOG_LINES = 26, KILN_GP2X_LOG_COLUMNS = 53 }; // a screenful

// Starts as all zeros. Its fields are private.
typedef struct {
    char lines[KILN_GP2X_LOG_LINES + 1][KILN_GP2X_LOG_COLUMNS + 1];
    unsigned last, column;
} KilnGp2xLog;

// Both add to the last line. A line feed ends it, as does the edge of the screen.
void kiln_gp2x_log(KilnGp2xLog *log, const char *text);
void kiln_gp2x_log_number(KilnGp2xLog *log, int32_t number);

// Draws the newest `lines`, from `x`, `y` down.
void kiln_gp2x_draw_log(const KilnGp2xCanvas *canvas, const KilnGp2xLog *log, int x, int y,
                        unsigned lines, uint32_t colour);

// --- Input and time ---

uint32_t kiln_gp2x_buttons(const KilnGp2x *gp2x);

// Since kiln_gp2x_open(). The hardware's counter wraps in 582 s, so this, a flip or a show must be
// called at least that often.
uint32_t kiln_gp2x_milliseconds(KilnGp2x *gp2x);

// The same in tenths of a millisecond, which wrap round after nearly 5 days.
uint32_t kiln_gp2x_tenths(KilnGp2x *gp2x);

// --- Sound ---

// Opens /dev/dsp for stereo at `rate`, once.
KilnStatus kiln_gp2x_sound_open(KilnGp2x *gp2x, uint32_t rate);

// Starts a little-endian sound of any rate on a voice, in place of what it was playing. Its file is
// aligned to 2 bytes and stays put. NULL stops the voice.
KilnStatus kiln_gp2x_play(KilnGp2x *gp2x, unsigned voice, const KilnPcm *pcm, int volume);

bool kiln_gp2x_playing(const KilnGp2x *gp2x, unsigned voice);

// Starts `mixer` at the device's rate, and plays it beside those voices.
KilnStatus kiln_gp2x_start_mixer(KilnGp2x *gp2x, KilnMixer *mixer);

// Plays a file through that mixer, in place of any other stream.
KilnStatus kiln_gp2x_play_stream(KilnGp2x *gp2x, KilnStream *stream, const char *path, bool repeat);
void kiln_gp2x_stop_stream(KilnGp2x *gp2x);

// Mixes as much as the device has room for, and never waits. Call it once a frame.
KilnStatus kiln_gp2x_sound_update(KilnGp2x *gp2x);

// --- The ARM940 ---

// Runs a flat binary that is linked at 0 and starts with the eight exception vectors.
KilnStatus kiln_gp2x_start_940(KilnGp2x *gp2x, KilnBytes code);
void kiln_gp2x_stop_940(KilnGp2x *gp2x);

KILN_END_C

#endif
