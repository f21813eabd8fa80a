// Plays a pool of voices (formats/voices.h) in software, and starts effects and songs on it.
#include "runtime/common/mixer.h"

#include "formats/vag.h"

enum {
    // An effect starts at once, holds its level, and takes 3 ms to stop, which avoids a click.
    EFFECT_ADSR1 = 0x00FF,
    EFFECT_ADSR2 = 0x1FC6,
    ATTACK_CLOCKS = 8,            // in which the fastest attacks are over
    MOST_BANK_BYTES = 512 * 1024, // that a voice's address reaches
    VOLUME_BITS = 14,
    LEVEL_BITS = 15,
    PITCH_BITS = 12,
};

// --- The voices ------------------------------------------------------------------------------

static uint32_t step_for(const KilnMixer *mixer, uint32_t rate) {
    return (KILN_MIN(rate, UINT32_MAX >> KILN_STEP_BITS) << KILN_STEP_BITS) / mixer->rate;
}

KilnStatus kiln_mixer_start(KilnMixer *mixer, uint32_t rate) {
    enum { SLACK = 100 }; // hardware gives the nearest rate that it has
    if (rate < KILN_MIXER_MIN_RATE - SLACK || rate > KILN_MIXER_MAX_RATE + SLACK)
        return KILN_BAD_ARGUMENT;
    *mixer = (KilnMixer){.volume = KILN_MIXER_FULL, .rate = rate, .song_volume = KILN_MIXER_FULL};
    mixer->unit_step = step_for(mixer, KILN_SPU_CLOCK);
    return KILN_OK;
}

static size_t read_noise(KilnChannel *channel, int16_t *to, size_t wanted) {
    for (size_t i = 0; i < wanted; i++) {
        channel->stride = channel->stride * 1664525 + 1013904223;
        to[i] = (int16_t)(channel->stride >> 16);
    }
    return wanted;
}

// A note's owner is the sequencer or else its bank. An effect has none, and its channel is ready.
static void key_on(KilnMixer *mixer, int number) {
    const KilnVoice *voice = &mixer->pool.voices[number];
    mixer->envelopes[number] = kiln_envelope_start(voice->adsr1, voice->adsr2);
    kiln_envelope_run(&mixer->envelopes[number], ATTACK_CLOCKS, NULL);
    if (voice->owner)
        mixer->steps[number] = 0;
    if (mixer->pool.noise >> number & 1) {
        mixer->channels[number] = (KilnChannel){.read = read_noise};
    } else if (voice->owner) {
        const KilnVab *bank =
            voice->owner == &mixer->sequencer ? mixer->sequencer.bank : voice->owner;
        const size_t offset = (size_t)voice->address * 8;
        kiln_channel_start_adpcm(&mixer->channels[number],
                                 kiln_slice(bank->body, offset, bank->body.size - offset));
    }
}

// `master` is 1 << 7 at full volume.
static KilnGains gains_at(const KilnVoice *voice, int32_t level, int32_t master) {
    enum { SHIFT = VOLUME_BITS + LEVEL_BITS - KILN_GAIN_BITS, HALF = 1 << (SHIFT - 1) };
    level = level * master >> 7;
    return (KilnGains){.left = (level * voice->left + HALF) >> SHIFT,
                       .right = (level * voice->right + HALF) >> SHIFT};
}

static void mix_voice(KilnMixer *mixer, int number, uint32_t clocks, int32_t master, KilnMix *mix) {
    KilnVoice *voice = &mixer->pool.voices[number];
    KilnEnvelope *envelope = &mixer->envelopes[number];
    KilnChannel *channel = &mixer->channels[number];
    const KilnGains from = gains_at(voice, envelope->level, master);
    kiln_envelope_run(envelope, clocks, NULL);
    const uint32_t step =
        mixer->steps[number] ? mixer->steps[number] : voice->pitch * mixer->unit_step >> PITCH_BITS;
    kiln_channel_mix(channel, step, from, gains_at(voice, envelope->level, master), mix);
    // A sustain that has fallen to nothing never rises again.
    if (!channel->read ||
        (envelope->phase > KILN_ENVELOPE_ATTACK && !envelope->level && envelope->adsr2 >> 14 & 1))
        *envelope = (KilnEnvelope){0};
}

void kiln_mixer_add(KilnMixer *mixer, KilnMix *mix) {
    KilnVoices *pool = &mixer->pool;
    // A score's times are rounded for the PlayStation's frames, so it is ticked as often as there.
    mixer->tick_part += KILN_MIX_FRAMES * KILN_NTSC_MILLIHERTZ;
    if (mixer->tick_part >= 1000 * mixer->rate) {
        mixer->tick_part -= 1000 * mixer->rate;
        if (mixer->tick)
            mixer->tick(&mixer->sequencer);
    }

    // Envelopes count the SPU's clock, whatever the mixer's rate.
    mixer->clock_part += mixer->unit_step * KILN_MIX_FRAMES;
    const uint32_t clocks = mixer->clock_part >> KILN_STEP_BITS;
    mixer->clock_part -= clocks << KILN_STEP_BITS;
    const int32_t volume = KILN_MIN(mixer->volume, KILN_MIXER_FULL);
    const int32_t master = volume + (volume > KILN_MIXER_MIDDLE);

    for (int number = 0; number < KILN_VOICE_COUNT; number++) {
        KilnEnvelope *envelope = &mixer->envelopes[number];
        envelope->adsr2 = pool->voices[number].adsr2;
        if (pool->key_off >> number & 1)
            kiln_envelope_release(envelope);
        if (pool->key_on >> number & 1)
            key_on(mixer, number);
        if (envelope->phase != KILN_ENVELOPE_OFF)
            mix_voice(mixer, number, clocks, master, mix);
        pool->voices[number].level = (uint16_t)envelope->level;
    }
    kiln_voices_sent(pool);
    if (mixer->stream)
        mixer->stream->add(mixer->stream, mixer->rate, master, mix);
}

// --- Effects ---------------------------------------------------------------------------------

KilnStatus kiln_effect_view(KilnBytes file, KilnEffect *effect) {
    *effect = (KilnEffect){
        .volume = KILN_MIXER_FULL, .pan = KILN_MIXER_MIDDLE, .priority = KILN_MIXER_FULL};
    if (kiln_vag_recognise(file)) {
        KilnVag vag;
        const KilnStatus status = kiln_vag_view(file, &vag);
        if (status != KILN_OK || vag.interleave)
            return status != KILN_OK ? status : KILN_WRONG_FORMAT;
        effect->rate = vag.rate;
        effect->blocks = vag.data;
        return KILN_OK;
    }
    const KilnStatus status = kiln_pcm_view(file, &effect->pcm);
    if (status != KILN_OK)
        return status;
    if (effect->pcm.big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__))
        return KILN_WRONG_FORMAT;
    effect->rate = effect->pcm.rate;
    return (uintptr_t)effect->pcm.samples % sizeof(int16_t) ? KILN_BAD_ARGUMENT : KILN_OK;
}

KilnStatus kiln_find_effect(const KilnArchive *scene, const char *name, KilnEffect *effect) {
    KilnBytes file;
    const KilnStatus status = kiln_archive_file(scene, name, &file);
    return status == KILN_OK ? kiln_effect_view(file, effect) : status;
}

KilnStatus kiln_find_bank(const KilnArchive *scene, const char *name, KilnVab *bank) {
    KilnBytes file;
    KilnStatus status = kiln_archive_file(scene, name, &file);
    if (status == KILN_OK)
        status = kiln_vab_view(file, bank);
    return status == KILN_OK && bank->body_bytes > MOST_BANK_BYTES ? KILN_NO_ROOM : status;
}

// Panning only lowers the far side, as it does for a song's notes.
static void set_effect(KilnMixer *mixer, int number, const KilnEffect *effect) {
    KilnVoice *voice = &mixer->pool.voices[number];
    const uint32_t pan = KILN_MIN(effect->pan, (uint32_t)KILN_MIXER_FULL);
    const uint32_t level = KILN_MIN(effect->volume, (uint32_t)KILN_MIXER_FULL) *
                           KILN_SPU_FULL_VOLUME / KILN_MIXER_FULL;
    const bool stereo = effect->pcm.channels == 2;
    const bool on_left = !stereo || voice->channel == 0, on_right = !stereo || voice->channel == 1;
    voice->left = (uint16_t)(on_left * level * KILN_MIN(KILN_MIXER_FULL - pan, 63U) / 63);
    voice->right = (uint16_t)(on_right * level * KILN_MIN(pan, 63U) / 63);
    mixer->steps[number] = step_for(mixer, effect->rate);
}

static KilnVoiceSet taken_since(const KilnMixer *mixer, uint32_t serial) {
    return (KilnVoiceSet){.first = serial + 1, .count = mixer->pool.serial - serial};
}

KilnVoiceSet kiln_mixer_play(KilnMixer *mixer, const KilnEffect *effect) {
    const uint32_t before = mixer->pool.serial;
    const uint32_t sides = effect->blocks.data ? 1 : effect->pcm.channels;
    for (uint8_t side = 0; mixer->rate && side < sides; side++) {
        const int number = kiln_voice_take(&mixer->pool, effect->priority, NULL);
        if (number == KILN_NO_VOICE)
            break;
        KilnVoice *voice = &mixer->pool.voices[number];
        voice->adsr1 = EFFECT_ADSR1;
        voice->adsr2 = EFFECT_ADSR2;
        voice->channel = side;
        set_effect(mixer, number, effect);
        mixer->envelopes[number] = (KilnEnvelope){0};
        if (effect->blocks.data)
            kiln_channel_start_adpcm(&mixer->channels[number], effect->blocks);
        else
            kiln_channel_start_pcm(&mixer->channels[number], &effect->pcm, side);
    }
    return taken_since(mixer, before);
}

KilnVoiceSet kiln_mixer_play_note(KilnMixer *mixer, const KilnVab *bank, unsigned program,
                                  unsigned key, unsigned volume, unsigned pan) {
    const uint32_t before = mixer->pool.serial;
    const KilnNote note = {.bank = bank,
                           .owner = bank,
                           .program = (uint8_t)program,
                           .key = (uint8_t)key,
                           .volume = (uint8_t)volume,
                           .pan = (uint8_t)pan};
    unsigned wanted;
    if ((program | key | volume | pan) <= KILN_MIXER_FULL)
        kiln_note_start(&mixer->pool, &note, &wanted);
    return taken_since(mixer, before);
}

static bool holds(const KilnMixer *mixer, KilnVoiceSet voices, int number) {
    return mixer->pool.voices[number].serial - voices.first < voices.count;
}

void kiln_mixer_change(KilnMixer *mixer, KilnVoiceSet voices, const KilnEffect *effect) {
    for (int number = 0; number < KILN_VOICE_COUNT; number++)
        if (holds(mixer, voices, number))
            set_effect(mixer, number, effect);
}

void kiln_mixer_stop(KilnMixer *mixer, KilnVoiceSet voices) {
    for (int number = 0; number < KILN_VOICE_COUNT; number++)
        if (holds(mixer, voices, number))
            kiln_voice_release(&mixer->pool, number);
}

bool kiln_mixer_is_playing(const KilnMixer *mixer, KilnVoiceSet voices) {
    for (int number = 0; number < KILN_VOICE_COUNT; number++)
        if (holds(mixer, voices, number) && kiln_voice_busy(&mixer->pool, number))
            return true;
    return false;
}

// --- Songs -----------------------------------------------------------------------------------

KilnStatus kiln_mixer_play_song(KilnMixer *mixer, KilnBytes file, unsigned index,
                                const KilnVab *bank, bool repeat) {
    KilnSeq song;
    KilnStatus status = kiln_seq_open(file, index, &song);
    if (status != KILN_OK)
        return status;
    kiln_mixer_stop_song(mixer);
    status =
        kiln_sequencer_start(&mixer->sequencer, &mixer->pool, &song, bank, 0, KILN_NTSC_MILLIHERTZ);
    if (status == KILN_OK) {
        mixer->sequencer.repeat = repeat;
        kiln_sequencer_set_volume(&mixer->sequencer, mixer->song_volume);
        mixer->tick = kiln_sequencer_tick;
    }
    return status;
}

void kiln_mixer_stop_song(KilnMixer *mixer) {
    if (mixer->tick)
        kiln_sequencer_stop(&mixer->sequencer, false);
    mixer->tick = NULL;
}

bool kiln_mixer_song_is_playing(const KilnMixer *mixer) {
    return mixer->sequencer.playing;
}

void kiln_mixer_set_song_volume(KilnMixer *mixer, unsigned volume) {
    mixer->song_volume = (uint8_t)KILN_MIN(volume, KILN_MIXER_FULL);
    if (mixer->tick)
        kiln_sequencer_set_volume(&mixer->sequencer, mixer->song_volume);
}

void kiln_mixer_silence(KilnMixer *mixer) {
    kiln_mixer_stop_song(mixer);
    mixer->pool = (KilnVoices){.serial = mixer->pool.serial};
    for (int number = 0; number < KILN_VOICE_COUNT; number++)
        mixer->envelopes[number] = (KilnEnvelope){0};
}
