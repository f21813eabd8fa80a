// Songs and SoundFonts made to order.
#ifndef KILN_TESTS_STUDIO_H
#define KILN_TESTS_STUDIO_H

#include "converters/read/song/soundfont.h"

// At MIDI's default tempo, this many ticks to a quarter note make a tick one NTSC frame.
enum { FRAME_TICKS = 30 };

typedef struct {
    uint32_t tick;
    uint8_t size, bytes[16];
} Cue;

#define AT(tick, ...)                                                                              \
    {                                                                                              \
        tick, sizeof((uint8_t[]){__VA_ARGS__}), {                                                  \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
#define NOTE(start, end, channel, key, velocity)                                                   \
    AT(start, 0x90 | (channel), key, velocity), AT(end, 0x80 | (channel), key, 0)

// A MIDI file of one track. The cues may come in any order of time.
KilnBytes make_midi(Arena *arena, uint16_t division, const Cue *cues, size_t count);
#define MAKE_MIDI(arena, ...)                                                                      \
    make_midi(arena, FRAME_TICKS, (Cue[]){__VA_ARGS__}, KILN_COUNT(((Cue[]){__VA_ARGS__})))

// A sine at 44100 Hz with the root key 60, of which the last `loop` frames repeat.
typedef struct {
    uint32_t frames, period, loop;
    uint32_t half_life; // in frames, if it decays
    bool compressed;    // as in an SF3
} Sine;

// Neighbouring zones of one bank and program make a preset. Each has a sample of its own.
typedef struct {
    uint8_t bank, program;
    Sine sine;
    struct {
        uint16_t generator; // SF_START ends the list
        int16_t value;
    } settings[6];
    Modulator modulator; // if it has a source
} ZoneOrder;

#define RANGE(low, high) (int16_t)((high) << 8 | (low))

KilnBytes make_font(Arena *arena, const ZoneOrder *zones, size_t count);
#define MAKE_FONT(arena, ...)                                                                      \
    make_font(arena, (ZoneOrder[]){__VA_ARGS__}, KILN_COUNT(((ZoneOrder[]){__VA_ARGS__})))

// A small font with layers, a filter, a glide and a drum kit, and a song that plays all of it.
KilnBytes band_font(Arena *arena);
KilnBytes band_song(Arena *arena);

// Runs `kiln seq song.mid -o song.seq`, with font.sf2 if `font` has data. `options` are names and
// values, as in "pal true budget 4096".
bool run_seq(Job *job, KilnBytes midi, KilnBytes font, const char *options);

#endif
