#include "tests/target/gp2x/machine.h"

static const int16_t samples[] = {100, -200, 30000, -30000, 500, 600};

static void pump(KilnGp2x *gp2x) {
    machine.played_frames = 0;
    machine.room = 1500;
    CHECK(kiln_gp2x_sound_update(gp2x) == KILN_OK && machine.played_frames == 256);
}

static void play(KilnGp2x *gp2x, unsigned voice, uint32_t rate, uint32_t channels,
                 uint32_t loop_start, uint32_t loop_end, int volume) {
    const KilnPcm pcm = {rate,     channels, channels == 1 ? 6 : 3,   loop_start,
                         loop_end, false,    (const uint8_t *)samples};
    CHECK(kiln_gp2x_play(gp2x, voice, &pcm, volume) == KILN_OK && kiln_gp2x_playing(gp2x, voice));
}

// The test's script makes both files: the second is the first as `kiln export` decodes it.
static void a_file_streams(KilnGp2x *gp2x) {
    static KilnMixer mixer;
    static KilnStream stream;
    static int16_t wanted[200000][2];
    size_t size, heard = 0;
    CHECK(kiln_gp2x_read_file("long.raw", wanted, sizeof wanted, &size) == KILN_OK);
    CHECK(kiln_gp2x_start_mixer(gp2x, &mixer) == KILN_OK);
    CHECK(kiln_gp2x_play_stream(gp2x, &stream, "absent", false) == KILN_NOT_FOUND);
    CHECK(kiln_gp2x_play_stream(gp2x, &stream, "long.raw", false) == KILN_WRONG_FORMAT);
    CHECK(kiln_gp2x_play_stream(gp2x, &stream, "long.vag", false) == KILN_OK);
    for (int frame = -KILN_ADPCM_FRAMES; stream.status == KILN_BUSY;) { // it opens with silence
        pump(gp2x);
        for (int i = 0; i < 256; i++, frame++)
            heard += frame >= 0 && (size_t)frame < size / 4 &&
                     __builtin_memcmp(machine.played[i], wanted[frame], 4) == 0;
    }
    CHECK(stream.status == KILN_OK && !stream.gaps && heard == size / 4 &&
          size > KILN_STREAM_BYTES);
}

void test_sound(KilnGp2x *gp2x) {
    static const uint32_t set_up[4][2] = {
        {0xC004500A, 8 << 16 | 10}, {0xC0045003, 1}, {0xC0045005, 16}, {0xC0045002, 22050}};
    CHECK(kiln_gp2x_sound_update(gp2x) == KILN_DEVICE_ERROR);
    CHECK(kiln_gp2x_sound_open(gp2x, 22050) == KILN_OK);
    for (int i = 0; i < 4; i++)
        CHECK(machine.requests[i][0] == set_up[i][0] && machine.requests[i][1] == set_up[i][1]);
    CHECK(kiln_gp2x_sound_open(gp2x, 22050) == KILN_BAD_ARGUMENT);

    // At the device's rate a sound comes through exactly, and then stops.
    play(gp2x, 0, 22050, 2, 0, 0, KILN_GP2X_FULL_VOLUME);
    pump(gp2x);
    for (int i = 0; i < 512; i++)
        CHECK(machine.played[i / 2][i % 2] == (i < 6 ? samples[i] : 0));
    CHECK(!kiln_gp2x_playing(gp2x, 0));

    // A loop carries on across chunks, and mono goes to both sides.
    play(gp2x, 3, 22050, 1, 2, 5, KILN_GP2X_FULL_VOLUME / 2);
    pump(gp2x);
    for (int i = 2; i < 256; i++)
        CHECK(machine.played[i][0] == samples[2 + (i - 2) % 3] / 2 &&
              machine.played[i][1] == machine.played[i][0]);
    CHECK(kiln_gp2x_play(gp2x, 3, NULL, 0) == KILN_OK && !kiln_gp2x_playing(gp2x, 3));

    // Half the rate gives midpoints, and a sum that is too loud is clipped.
    play(gp2x, 0, 11025, 1, 0, 0, KILN_GP2X_FULL_VOLUME);
    play(gp2x, 1, 11025, 1, 0, 0, KILN_GP2X_FULL_VOLUME);
    pump(gp2x);
    CHECK(machine.played[0][0] == 200 && machine.played[1][0] == -100);
    CHECK(machine.played[4][0] == 32767 && machine.played[5][0] == 0);
    CHECK(machine.played[6][0] == -32768 && machine.played[12][0] == 0);
    a_file_streams(gp2x);
}
