// Effects and music. Both take voices from one pool (formats/voices.h), which the vblank interrupt
// copies to the SPU, so the game's side touches it only with interrupts held off.
#include "formats/sequencer.h"
#include "runtime/ps1/internal.h"

enum {
    ALL_VOICES = (1 << KILN_VOICE_COUNT) - 1,
    PARKING_ADDRESS = 0x1000, // a voice never stops reading, so idle ones loop over silence here
    // An effect starts at once, holds its level, and takes 3 ms to stop, which avoids a click.
    EFFECT_ADSR1 = 0x00FF,
    EFFECT_ADSR2 = 0x1FC6,
};

static KilnVoices pool;
static KilnSequencer sequencer;
static unsigned music_volume = KILN_FULL_VOLUME;

static void send_voices(void) {
    for (uint32_t i = 0; i < KILN_VOICE_COUNT; i++) {
        if (!(pool.changed >> i & 1))
            continue;
        const KilnVoice *const voice = &pool.voices[i];
        VOICE_LEFT(i) = voice->left;
        VOICE_RIGHT(i) = voice->right;
        VOICE_PITCH(i) = voice->pitch;
        VOICE_START(i) = voice->address;
        VOICE_ADSR1(i) = voice->adsr1;
        VOICE_ADSR2(i) = voice->adsr2;
    }
    spu_set_pair(SPU_REVERBERANT, pool.reverb);
    spu_set_pair(SPU_NOISE, pool.noise);
    spu_set_pair(SPU_KEY_OFF, pool.key_off);
    spu_set_pair(SPU_KEY_ON, pool.key_on);
    kiln_voices_sent(&pool);
}

static void (*tick_music)(KilnSequencer *); // so that a game without music links no sequencer

static void tick(void) {
    for (uint32_t i = 0; i < KILN_VOICE_COUNT; i++)
        if (!(pool.key_on >> i & 1))
            pool.voices[i].level = VOICE_LEVEL(i);
    if (tick_music)
        tick_music(&sequencer);
    send_voices();
}

void kiln_open_sound(void) {
    if (kiln_on_vblank)
        return;
    static const uint8_t silence[KILN_ADPCM_BLOCK_BYTES] = {0,
                                                            KILN_ADPCM_LOOP_START | KILN_ADPCM_END};
    SPU_CONTROL = SPU_ON | SPU_UNMUTED | SPU_CD_ON;
    kiln_sound_ram_write(PARKING_ADDRESS, (KilnBytes){silence, sizeof silence});
    for (size_t i = 0; i < KILN_VOICE_COUNT; i++)
        pool.voices[i] = (KilnVoice){.pitch = KILN_SPU_UNIT_PITCH,
                                     .address = PARKING_ADDRESS / SPU_ADDRESS_UNIT};
    pool.changed = pool.key_on = ALL_VOICES;
    send_voices();
    pool.rising = 0;
    spu_set_pair(SPU_MODULATED, 0);
    spu_set_pair(SPU_REVERB_VOLUME, 0);
    spu_set_pair(SPU_MASTER_VOLUME, pair(KILN_SPU_FULL_VOLUME, KILN_SPU_FULL_VOLUME));
    spu_set_pair(SPU_CD_VOLUME, pair(INT16_MAX, INT16_MAX));
    memory_barrier();
    kiln_on_vblank = tick;
}

static uint32_t scaled_volume(unsigned volume, uint32_t full) {
    return KILN_MIN(volume, KILN_FULL_VOLUME) * full / KILN_FULL_VOLUME;
}

void kiln_set_spu_volume(uint32_t first, unsigned volume, uint32_t full) {
    kiln_open_sound();
    spu_set_pair(first, scaled_volume(volume, full) * 0x10001);
}

// Pass the result to set_cpu_status() when done with the pool.
static uint32_t hold_pool(void) {
    kiln_open_sound();
    return hold_interrupts();
}

static bool owns(KilnPlaying playing, int voice) {
    return pool.voices[voice].serial - playing.first < playing.count;
}

// Panning only lowers the far side, as it does for a song's notes.
static void mix(int index, const KilnSound *sound) {
    const uint32_t pan = KILN_MIN(sound->pan, 127U);
    const uint32_t level = scaled_volume(sound->volume, KILN_SPU_FULL_VOLUME);
    KilnVoice *const voice = &pool.voices[index];
    voice->left = (uint16_t)(level * KILN_MIN(127 - pan, 63U) / 63);
    voice->right = (uint16_t)(level * KILN_MIN(pan, 63U) / 63);
    voice->pitch = sound->pitch;
    pool.changed |= 1U << index;
}

KilnPlaying kiln_sound_play(const KilnSound *sound) {
    const uint32_t cpu_status = hold_pool();
    const int index = kiln_voice_take(&pool, sound->priority, NULL);
    if (index != KILN_NO_VOICE) {
        KilnVoice *const voice = &pool.voices[index];
        voice->address = (uint16_t)(sound->address / SPU_ADDRESS_UNIT);
        voice->adsr1 = EFFECT_ADSR1;
        voice->adsr2 = EFFECT_ADSR2;
        pool.reverb |= (uint32_t)sound->reverb << index;
        mix(index, sound);
    }
    const KilnPlaying playing = {pool.serial, index != KILN_NO_VOICE};
    set_cpu_status(cpu_status);
    return playing;
}

KilnPlaying kiln_bank_play(const KilnSoundBank *bank, unsigned program, unsigned key,
                           unsigned volume, unsigned pan) {
    const uint32_t cpu_status = hold_pool();
    const uint32_t before = pool.serial;
    unsigned wanted;
    if ((program | key | volume | pan) <= 127)
        kiln_note_start(&pool,
                        &(KilnNote){.bank = &bank->vab,
                                    .bank_address = bank->address,
                                    .owner = NULL,
                                    .program = (uint8_t)program,
                                    .key = (uint8_t)key,
                                    .volume = (uint8_t)volume,
                                    .pan = (uint8_t)pan},
                        &wanted);
    const KilnPlaying playing = {before + 1, pool.serial - before};
    set_cpu_status(cpu_status);
    return playing;
}

void kiln_sound_change(KilnPlaying playing, const KilnSound *sound) {
    const uint32_t cpu_status = hold_pool();
    for (int i = 0; i < KILN_VOICE_COUNT; i++)
        if (owns(playing, i))
            mix(i, sound);
    set_cpu_status(cpu_status);
}

void kiln_sound_stop(KilnPlaying playing) {
    const uint32_t cpu_status = hold_pool();
    for (int i = 0; i < KILN_VOICE_COUNT; i++)
        if (owns(playing, i))
            kiln_voice_release(&pool, i);
    set_cpu_status(cpu_status);
}

bool kiln_sound_is_playing(KilnPlaying playing) {
    const uint32_t cpu_status = hold_pool();
    bool sounding = false;
    for (int i = 0; i < KILN_VOICE_COUNT; i++)
        sounding |= owns(playing, i) && kiln_voice_busy(&pool, i);
    set_cpu_status(cpu_status);
    return sounding;
}

KilnStatus kiln_music_play(KilnBytes file, unsigned index, const KilnSoundBank *bank, bool repeat) {
    KilnSeq song;
    KilnStatus status = kiln_seq_open(file, index, &song);
    if (status != KILN_OK)
        return status;
    kiln_music_stop();
    const uint32_t cpu_status = hold_pool();
    status = kiln_sequencer_start(&sequencer, &pool, &song, &bank->vab, bank->address,
                                  kiln_field_millihertz());
    if (status == KILN_OK) {
        sequencer.repeat = repeat;
        kiln_sequencer_set_volume(&sequencer, music_volume);
        tick_music = kiln_sequencer_tick;
    }
    set_cpu_status(cpu_status);
    return status;
}

void kiln_music_stop(void) {
    const uint32_t cpu_status = hold_pool();
    if (tick_music)
        kiln_sequencer_stop(&sequencer, false);
    tick_music = NULL;
    set_cpu_status(cpu_status);
}

bool kiln_music_is_playing(void) {
    memory_barrier();
    return sequencer.playing;
}

void kiln_silence(void) {
    kiln_music_stop();
    const uint32_t cpu_status = hold_pool();
    for (int i = 0; i < KILN_VOICE_COUNT; i++)
        kiln_voice_cut(&pool, i);
    pool.key_off = ALL_VOICES;
    set_cpu_status(cpu_status);
}

void kiln_set_music_volume(unsigned volume) {
    const uint32_t cpu_status = hold_pool();
    music_volume = KILN_MIN(volume, KILN_FULL_VOLUME);
    if (tick_music)
        kiln_sequencer_set_volume(&sequencer, music_volume);
    set_cpu_status(cpu_status);
}

void kiln_set_master_volume(unsigned volume) {
    kiln_set_spu_volume(SPU_MASTER_VOLUME, volume, KILN_SPU_FULL_VOLUME);
}
