// Keeps OSS's buffer full from the game's own loop: from four plain voices, the mixer and a stream.
#include "runtime/gp2x/hardware.h"

#ifndef KILN_GP2X_SOUND_DEVICE
#define KILN_GP2X_SOUND_DEVICE "/dev/dsp"
#endif

#define DSP_SPEED 0xC0045002U
#define DSP_STEREO 0xC0045003U
#define DSP_SETFMT 0xC0045005U
#define DSP_SETFRAGMENT 0xC004500AU
#define DSP_GETOSPACE 0x8010500CU

enum { SIGNED_16_BITS = 16, FRAGMENTS = 8 };

static bool configure(int device, uint32_t request, uint32_t *value) {
    return kiln_linux_ioctl(device, request, value) >= 0;
}

KilnStatus kiln_gp2x_sound_open(KilnGp2x *gp2x, uint32_t rate) {
    if (gp2x->sound >= 0 || rate < KILN_PCM_MIN_RATE || rate > KILN_PCM_MAX_RATE)
        return KILN_BAD_ARGUMENT;
    const int device = kiln_linux_open(KILN_GP2X_SOUND_DEVICE, OPEN_WRITE_ONLY);
    if (device < 0)
        return KILN_DEVICE_ERROR;
    // The buffer lasts 93 ms at 44100, 22050 and 11025 Hz: five frames.
    uint32_t fragments = FRAGMENTS << 16 | (9U + (rate > 11025) + (rate > 22050));
    uint32_t stereo = 1, format = SIGNED_16_BITS;
    if (!configure(device, DSP_SETFRAGMENT, &fragments) ||
        !configure(device, DSP_STEREO, &stereo) || !configure(device, DSP_SETFMT, &format) ||
        !configure(device, DSP_SPEED, &rate) || !rate) {
        kiln_linux_close(device);
        return KILN_DEVICE_ERROR;
    }
    gp2x->sound = device;
    gp2x->sound_rate = rate; // the driver answers with the nearest that it has
    return KILN_OK;
}

static void add_voices(KilnGp2x *gp2x, KilnMix *mix) {
    for (KilnGp2xVoice *voice = gp2x->voices; voice < gp2x->voices + KILN_GP2X_VOICES; voice++) {
        for (int side = 0; side < 2 && voice->channels[side].read; side++) {
            const KilnGains gains = {.left = side == 0 ? voice->gain : 0,
                                     .right = side == voice->stereo ? voice->gain : 0};
            kiln_channel_mix(&voice->channels[side], voice->step, gains, gains, mix);
        }
    }
}

KilnStatus kiln_gp2x_play(KilnGp2x *gp2x, unsigned voice, const KilnPcm *pcm, int volume) {
    if (voice >= KILN_GP2X_VOICES || gp2x->sound < 0 ||
        (pcm && (pcm->big_endian || (uintptr_t)pcm->samples % 2)))
        return KILN_BAD_ARGUMENT;
    KilnGp2xVoice *state = &gp2x->voices[voice];
    state->channels[0].read = state->channels[1].read = NULL;
    if (!pcm)
        return KILN_OK;
    for (unsigned side = 0; side < pcm->channels; side++)
        kiln_channel_start_pcm(&state->channels[side], pcm, side);
    state->stereo = pcm->channels == 2;
    state->step = (pcm->rate << KILN_STEP_BITS) / gp2x->sound_rate;
    state->gain = KILN_CLAMP(volume, 0, KILN_GP2X_FULL_VOLUME) * (1 << KILN_GAIN_BITS) /
                  KILN_GP2X_FULL_VOLUME;
    gp2x->add_voices = add_voices;
    return KILN_OK;
}

bool kiln_gp2x_playing(const KilnGp2x *gp2x, unsigned voice) {
    return voice < KILN_GP2X_VOICES && gp2x->voices[voice].channels[0].read;
}

KilnStatus kiln_gp2x_start_mixer(KilnGp2x *gp2x, KilnMixer *mixer) {
    kiln_gp2x_stop_stream(gp2x);
    const KilnStatus status = kiln_mixer_start(mixer, gp2x->sound_rate);
    if (status == KILN_OK) {
        gp2x->mixer = mixer;
        gp2x->add_mixer = kiln_mixer_add;
    }
    return status;
}

static void feed_stream(KilnGp2x *gp2x) {
    KilnStream *stream = gp2x->mixer->stream;
    const KilnStreamRead wanted = kiln_stream_wanted(stream);
    if (!wanted.size)
        return;
    kiln_linux_lseek(gp2x->stream_file, wanted.offset, 0);
    const int count = kiln_gp2x_read_all(gp2x->stream_file, wanted.to, wanted.size);
    if (count == (int)wanted.size)
        kiln_stream_arrived(stream, wanted.size);
    else
        stream->status = count < 0 ? KILN_DEVICE_ERROR : KILN_TRUNCATED;
}

KilnStatus kiln_gp2x_play_stream(KilnGp2x *gp2x, KilnStream *stream, const char *path,
                                 bool repeat) {
    if (!gp2x->mixer)
        return KILN_BAD_ARGUMENT;
    kiln_gp2x_stop_stream(gp2x);
    gp2x->stream_file = kiln_linux_open(path, OPEN_READ_ONLY);
    if (gp2x->stream_file < 0)
        return KILN_NOT_FOUND;
    kiln_stream_start(stream, repeat);
    gp2x->mixer->stream = stream;
    gp2x->feed_stream = feed_stream;
    feed_stream(gp2x); // its header
    return stream->status == KILN_BUSY ? KILN_OK : stream->status;
}

void kiln_gp2x_stop_stream(KilnGp2x *gp2x) {
    if (!gp2x->feed_stream)
        return;
    kiln_linux_close(gp2x->stream_file);
    kiln_stream_stop(gp2x->mixer->stream);
    gp2x->mixer->stream = NULL;
    gp2x->feed_stream = NULL;
}

KilnStatus kiln_gp2x_sound_update(KilnGp2x *gp2x) {
    struct {
        int free_fragments, fragments, fragment_bytes, free_bytes;
    } space;
    if (kiln_linux_ioctl(gp2x->sound, DSP_GETOSPACE, &space) < 0)
        return KILN_DEVICE_ERROR;
    if (gp2x->feed_stream)
        gp2x->feed_stream(gp2x);
    static KilnMix mix;
    int16_t frames[2 * KILN_MIX_FRAMES];
    for (int room = space.free_bytes; room >= (int)sizeof frames; room -= (int)sizeof frames) {
        if (gp2x->add_voices)
            gp2x->add_voices(gp2x, &mix);
        if (gp2x->add_mixer)
            gp2x->add_mixer(gp2x->mixer, &mix);
        kiln_mix_finish(&mix, frames);
        if (kiln_linux_write(gp2x->sound, frames, sizeof frames) != (int)sizeof frames)
            return KILN_DEVICE_ERROR;
    }
    return KILN_OK;
}
