// The software mixer of the 64DD and the GP2X: effects, songs and a stream, on 24 voices that
// behave as the PlayStation's do. kiln-mixer(3) is its manual.
#ifndef KILN_COMMON_MIXER_H
#define KILN_COMMON_MIXER_H

#include "formats/archive.h"
#include "formats/sequencer.h"
#include "runtime/common/stream.h"

KILN_BEGIN_C

enum {
    KILN_MIXER_FULL = 127, // the highest volume, pan and priority
    KILN_MIXER_MIDDLE = 64,
    KILN_MIXER_MIN_RATE = 11025,
    KILN_MIXER_MAX_RATE = 48000,
};

// A sound in memory, and how to play it. Change the first four fields freely.
typedef struct {
    uint32_t rate;       // Hz; loaded as the file's own
    uint8_t volume, pan; // loaded as full, and in the middle
    uint8_t priority;    // loaded as 127, which no note of a song outranks
    KilnPcm pcm;
    KilnBytes blocks; // of ADPCM, if it is not PCM
} KilnEffect;

// The voices that one call started. It is safe to use after they have ended or been taken.
typedef struct {
    uint32_t first, count; // `count` is 0 if every voice had a higher priority
} KilnVoiceSet;

// About 5 KiB, which must stay where it is.
typedef struct {
    uint8_t volume; // of everything; started as full

    // The rest is private.
    uint32_t rate, unit_step;
    uint32_t clock_part, tick_part; // what the last mix left over of each
    KilnVoices pool;
    KilnEnvelope envelopes[KILN_VOICE_COUNT];
    KilnChannel channels[KILN_VOICE_COUNT];
    uint32_t steps[KILN_VOICE_COUNT]; // of effects, which no pitch register confines; 0 for a note
    KilnSequencer sequencer;
    void (*tick)(KilnSequencer *sequencer); // so that a game without songs links no sequencer
    uint8_t song_volume;
    KilnStream *stream;
} KilnMixer;

// By the names in assets.h, from a scene that has been unpacked and stays where it is.
KilnStatus kiln_find_effect(const KilnArchive *scene, const char *name, KilnEffect *effect);
KilnStatus kiln_find_bank(const KilnArchive *scene, const char *name, KilnVab *bank);

// A .kpc file for this console, aligned to 2 bytes, or a VAG.
KilnStatus kiln_effect_view(KilnBytes file, KilnEffect *effect);

// A stereo effect takes two voices.
KilnVoiceSet kiln_mixer_play(KilnMixer *mixer, const KilnEffect *effect);
KilnVoiceSet kiln_mixer_play_note(KilnMixer *mixer, const KilnVab *bank, unsigned program,
                                  unsigned key, unsigned volume, unsigned pan);

// Takes an effect's rate, volume and pan afresh.
void kiln_mixer_change(KilnMixer *mixer, KilnVoiceSet voices, const KilnEffect *effect);
void kiln_mixer_stop(KilnMixer *mixer, KilnVoiceSet voices);
bool kiln_mixer_is_playing(const KilnMixer *mixer, KilnVoiceSet voices);

// Plays song `index` of a SEP, or 0 of a SEQ. The file and the bank must stay where they are.
KilnStatus kiln_mixer_play_song(KilnMixer *mixer, KilnBytes file, unsigned index,
                                const KilnVab *bank, bool repeat);
void kiln_mixer_stop_song(KilnMixer *mixer);
bool kiln_mixer_song_is_playing(const KilnMixer *mixer);
void kiln_mixer_set_song_volume(KilnMixer *mixer, unsigned volume);

// Ends the song and every effect at once, after which their scene may be overwritten.
void kiln_mixer_silence(KilnMixer *mixer);

// --- For the code that feeds a console's sound hardware

KilnStatus kiln_mixer_start(KilnMixer *mixer, uint32_t rate);

// Adds the next KILN_MIX_FRAMES of everything.
void kiln_mixer_add(KilnMixer *mixer, KilnMix *mix);

KILN_END_C

#endif
