#include "converters/ps1/song/spu_model.h"

#include <string.h>

#include "converters/reduce/sound/interpolator.h"
#include "formats/adpcm.h"

enum {
    TAPS = INTERPOLATOR_TAPS,
    POSITION_BITS = INTERPOLATOR_POSITION_BITS,
    MOST_DECODED = 4 * SPU_MODEL_MOST_FRAMES + 2 * KILN_ADPCM_FRAMES + TAPS,
};

typedef struct {
    KilnEnvelope envelope;
    KilnAdpcmHistory history;
    size_t address, loop_address;
    bool ended;        // past a block that mutes it
    uint32_t position; // within `decoded`
    size_t decoded_count;
    int16_t decoded[MOST_DECODED];
} Voice;

struct SpuModel {
    KilnBytes ram;
    Voice voices[KILN_VOICE_COUNT];
    Interpolator interpolator;
    int32_t noise_timer;
    uint16_t noise_level;
};

SpuModel *spu_model_new(Arena *arena, KilnBytes ram) {
    SpuModel *spu = ARENA_NEW(arena, SpuModel, 1);
    spu->ram = ram;
    spu->interpolator = interpolator_new();
    return spu;
}

static void key_on(Voice *voice, const KilnVoice *registers) {
    voice->envelope = kiln_envelope_start(registers->adsr1, registers->adsr2);
    voice->address = voice->loop_address = (size_t)registers->address * 8;
    voice->ended = false;
    voice->position = 0;
    voice->decoded_count = TAPS - 1;
    memset(voice->decoded, 0, (TAPS - 1) * sizeof *voice->decoded);
}

static void decode_block(const SpuModel *spu, Voice *voice) {
    int16_t *samples = voice->decoded + voice->decoded_count;
    voice->decoded_count += KILN_ADPCM_FRAMES;
    voice->ended |= !kiln_has(spu->ram, voice->address, KILN_ADPCM_BLOCK_BYTES);
    if (voice->ended) {
        memset(samples, 0, KILN_ADPCM_FRAMES * sizeof *samples);
        return;
    }
    const uint8_t *block = spu->ram.data + voice->address;
    kiln_adpcm_decode(block, KILN_ADPCM_PS1, &voice->history, samples);
    if (block[1] & KILN_ADPCM_LOOP_START)
        voice->loop_address = voice->address;
    voice->address += KILN_ADPCM_BLOCK_BYTES;
    if (block[1] & KILN_ADPCM_END) {
        voice->address = voice->loop_address;
        voice->ended = !(block[1] & KILN_ADPCM_REPEAT);
    }
}

static void interpolate(const SpuModel *spu, Voice *voice, uint32_t pitch, int16_t *samples,
                        size_t frames) {
    const uint32_t end = voice->position + pitch * (uint32_t)frames;
    const size_t used = end >> POSITION_BITS;
    while (voice->decoded_count < used + TAPS)
        decode_block(spu, voice);
    uint32_t position = voice->position;
    for (size_t i = 0; i < frames; i++, position += pitch)
        samples[i] = interpolator_level(&spu->interpolator,
                                        voice->decoded + (position >> POSITION_BITS), position);
    voice->position = end & ((1U << POSITION_BITS) - 1);
    voice->decoded_count -= used;
    memmove(voice->decoded, voice->decoded + used, voice->decoded_count * sizeof *voice->decoded);
}

static void make_noise(SpuModel *spu, unsigned clock, int16_t *samples, size_t frames) {
    for (size_t i = 0; i < frames; i++) {
        spu->noise_timer -= (int32_t)(4 + (clock & 3));
        if (spu->noise_timer < 0)
            spu->noise_level =
                (uint16_t)(spu->noise_level * 2 + !__builtin_parity(spu->noise_level & 0x9C00));
        while (spu->noise_timer < 0)
            spu->noise_timer += 0x20000 >> (clock >> 2);
        samples[i] = (int16_t)spu->noise_level;
    }
}

// Rounded up to whole vectors, so that the compiler needs no loop for a remainder.
enum { LANES = 16, ROOM = KILN_ROUND_UP(SPU_MODEL_MOST_FRAMES, LANES) };

typedef struct {
    int16_t wave[ROOM], noise[ROOM], levels[ROOM];
    int32_t left[ROOM], right[ROOM];
} Mixer;

static void mix(Mixer *mixer, const KilnVoice *registers) {
    const int16_t left = (int16_t)(registers->left * 2);
    const int16_t right = (int16_t)(registers->right * 2);
    for (size_t i = 0; i < ROOM; i++) {
        const int16_t shaped = (int16_t)(mixer->wave[i] * mixer->levels[i] >> 15);
        mixer->left[i] += shaped * left >> 15;
        mixer->right[i] += shaped * right >> 15;
    }
}

bool spu_model_play(SpuModel *spu, KilnVoices *pool, int16_t *samples, size_t frames) {
    Mixer mixer = {0};
    bool sounding = false;
    if (pool->noise)
        make_noise(spu, pool->noise_clock, mixer.noise, frames);
    for (unsigned number = 0; number < KILN_VOICE_COUNT; number++) {
        Voice *voice = &spu->voices[number];
        KilnVoice *registers = &pool->voices[number];
        voice->envelope.adsr2 = registers->adsr2;
        if (pool->key_off >> number & 1)
            kiln_envelope_release(&voice->envelope);
        if (pool->key_on >> number & 1)
            key_on(voice, registers);
        if (voice->envelope.phase != KILN_ENVELOPE_OFF) {
            if (pool->noise >> number & 1)
                memcpy(mixer.wave, mixer.noise, sizeof mixer.wave);
            else
                interpolate(spu, voice, registers->pitch, mixer.wave, frames);
            kiln_envelope_run(&voice->envelope, (uint32_t)frames, mixer.levels);
            mix(&mixer, registers);
        }
        // The last blocks are decoded ahead of time, and must have been heard.
        if (voice->ended && !voice->decoded[0] && !voice->decoded[1] && !voice->decoded[2])
            voice->envelope = (KilnEnvelope){0};
        registers->level = (uint16_t)voice->envelope.level;
        sounding |= registers->level != 0;
    }
    kiln_voices_sent(pool);
    for (size_t i = 0; i < frames; i++) {
        samples[2 * i] = (int16_t)KILN_CLAMP(mixer.left[i], INT16_MIN, INT16_MAX);
        samples[2 * i + 1] = (int16_t)KILN_CLAMP(mixer.right[i], INT16_MIN, INT16_MAX);
    }
    return sounding;
}
