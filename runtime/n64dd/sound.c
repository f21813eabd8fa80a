// Feeds the audio interface from the mixer, and a stream from the disk. The game's thread mixes,
// since an interrupt that long would make the drive miss a sector. The vertical blank only hands
// finished buffers on.
#include "runtime/n64dd/console.h"

#define AI_ADDRESS REGISTER(0x04500000)
#define AI_LENGTH REGISTER(0x04500004)
#define AI_CONTROL REGISTER(0x04500008)
#define AI_STATUS REGISTER(0x0450000C)
#define AI_DAC_RATE REGISTER(0x04500010)
#define AI_BIT_RATE REGISTER(0x04500014)

#define AI_FULL 0x80000000U // a second buffer waits behind the one that is playing
#define AI_BUSY 0x40000000U

enum {
    BUFFERS = 5,
    BUFFERS_A_SECOND = 48, // at most, so that one outlasts a frame at 50 Hz
    MOST_MIXES = KILN_DIVIDE_UP(KILN_MIXER_MAX_RATE / BUFFERS_A_SECOND, KILN_MIX_FRAMES),
    CLOCKS_A_FRAME = 66, // that the DAC needs to take its 32 bits
    SLOWEST_BIT_RATE = 16,
};

// A buffer that ends on a multiple of 8 KiB makes the next play from the wrong address. These end
// 8 bytes past a multiple of 16.
typedef struct {
    _Alignas(KILN_DD_CACHE_LINE) uint8_t padding[8];
    int16_t mixes[MOST_MIXES][2 * KILN_MIX_FRAMES];
} Buffer;

static KilnMixer mixer;
static KilnMix mix;
static Buffer buffers[BUFFERS];
static uint32_t mixes_a_buffer, mixes_in_hand;
static volatile uint32_t mixed, handed_on, played; // buffers, in all

static KilnDdCommand stream_read;
static void (*feed_stream)(void); // so that a game without streams links none of it

static void hand_on(void) {
    const uint32_t status = AI_STATUS;
    uint32_t queued = status & AI_FULL ? 2 : (status & AI_BUSY) != 0;
    played = handed_on - queued;
    for (; queued < 2 && handed_on != mixed; queued++) {
        AI_ADDRESS = physical_address(buffers[handed_on++ % BUFFERS].mixes);
        AI_LENGTH = mixes_a_buffer * (uint32_t)sizeof *buffers->mixes;
        AI_CONTROL = 1;
    }
}

// One step, unless that many buffers are full.
static bool mix_towards(uint32_t wanted) {
    if (mixed - played >= wanted)
        return false;
    int16_t *frames = buffers[mixed % BUFFERS].mixes[mixes_in_hand];
    kiln_mixer_add(&mixer, &mix);
    kiln_mix_finish(&mix, frames);
    flush_data_cache(frames, sizeof *buffers->mixes);
    if (++mixes_in_hand == mixes_a_buffer) {
        mixes_in_hand = 0;
        mixed++;
    }
    return true;
}

// The last buffer is left for spare time, which evens out the work from frame to frame.
static bool keep_sound_going(bool idle) {
    if (feed_stream)
        feed_stream();
    if (idle)
        return mix_towards(BUFFERS);
    // A mixer that cannot keep up must still return.
    for (uint32_t left = BUFFERS * mixes_a_buffer; left && mix_towards(BUFFERS - 1); left--) {
    }
    return true;
}

void kiln_n64_update_sound(void) {
    keep_sound_going(false);
}

KilnMixer *kiln_n64_start_sound(uint32_t rate) {
    // In Hz, as in libdragon's audio.c.
    static const uint32_t clocks[] = {
        [TV_PAL] = 49656530, [TV_NTSC] = 48681818, [TV_MPAL] = 48628322};
    if (mixes_a_buffer)
        return &mixer;
    if (rate < KILN_MIXER_MIN_RATE || rate > KILN_MIXER_MAX_RATE)
        return NULL;
    const uint32_t clock = clocks[tv_type()], period = (clock + rate / 2) / rate;
    kiln_mixer_start(&mixer, clock / period);
    AI_DAC_RATE = period - 1;
    AI_BIT_RATE = KILN_MIN(period / CLOCKS_A_FRAME, SLOWEST_BIT_RATE) - 1;
    mixes_a_buffer = KILN_DIVIDE_UP(rate / BUFFERS_A_SECOND, KILN_MIX_FRAMES);
    kiln_n64_mix = keep_sound_going;
    kiln_n64_on_vblank = hand_on;
    return &mixer;
}

static void read_stream(void) {
    KilnStream *stream = mixer.stream;
    if (!kiln_dd_finished(&stream_read))
        return;
    if (stream_read.error)
        stream->status =
            stream_read.error == KILN_DD_NOT_FOUND ? KILN_NOT_FOUND : KILN_DEVICE_ERROR;
    else if (stream_read.size)
        kiln_stream_arrived(stream, stream_read.size);
    const KilnStreamRead wanted = kiln_stream_wanted(stream);
    stream_read.offset = wanted.offset;
    stream_read.size = stream_read.capacity = wanted.size;
    stream_read.buffer = wanted.to;
    if (wanted.size)
        kiln_dd_post(kiln_n64_disk(), &stream_read);
}

void kiln_n64_play_stream(KilnStream *stream, const char *name, bool repeat) {
    kiln_n64_stop_stream();
    kiln_stream_start(stream, repeat);
    stream_read = (KilnDdCommand){.action = KILN_DD_READ_BYTES, .name = name};
    mixer.stream = stream;
    feed_stream = read_stream;
}

void kiln_n64_stop_stream(void) {
    if (!mixer.stream)
        return;
    kiln_stream_stop(mixer.stream);
    mixer.stream = NULL;
    feed_stream = NULL;
    kiln_dd_cancel(kiln_n64_disk(), &stream_read);
    while (!kiln_dd_finished(&stream_read))
        kiln_n64_idle();
}
