// The software mixer and its streams.
#include "runtime/common/mixer.h"

#include <string.h>

#include "formats/vag.h"
#include "runtime/common/decode.h"
#include "tests/support/unit.h"

enum { RATE = 22050, BLOCK = KILN_ADPCM_BLOCK_BYTES, MOST_FRAMES = 1 << 19 };

static KilnMixer mixer;
static int16_t heard[MOST_FRAMES][2];

static void run(size_t first_frame, size_t mixes) {
    static KilnMix mix;
    for (size_t i = 0; i < mixes; i++) {
        kiln_mixer_add(&mixer, &mix);
        kiln_mix_finish(&mix, heard[first_frame + KILN_MIX_FRAMES * i]);
    }
}

// Blocks of noise, with no flags.
static void fill_blocks(Random *random, uint8_t *blocks, size_t count) {
    random_fill(random, blocks, count * BLOCK);
    for (size_t i = 0; i < count; i++)
        kiln_put_le16(blocks + i * BLOCK, random_below(random, 5) << 4 | (uint32_t)(6 + i % 7));
}

static void the_quick_decoder_agrees_with_the_plain_one(void **state) {
    (void)state;
    Random random = {1};
    KilnAdpcmHistory quick = {0}, plain = {0};
    for (int round = 0; round < 20000; round++) {
        uint8_t block[BLOCK];
        int16_t samples[2][KILN_ADPCM_FRAMES];
        random_fill(&random, block, sizeof block);
        block[0] &= round % 8 ? 0x7F : 0xFF;
        kiln_decode_block(block, &quick, samples[0]);
        kiln_adpcm_decode(block, KILN_ADPCM_PS1, &plain, samples[1]);
        assert_memory_equal(samples[0], samples[1], sizeof *samples);
        assert_memory_equal(&quick, &plain, sizeof quick);
    }
}

static KilnEffect plain_effect(void) {
    return (KilnEffect){.rate = RATE, .volume = 127, .pan = 64, .priority = 127};
}

static void adpcm_loops_until_it_is_stopped(void **state) {
    (void)state;
    uint8_t blocks[5 * BLOCK];
    fill_blocks(&(Random){2}, blocks, 5);
    blocks[2 * BLOCK + 1] = KILN_ADPCM_LOOP_START;
    blocks[4 * BLOCK + 1] = KILN_ADPCM_END | KILN_ADPCM_REPEAT;
    KilnEffect effect = plain_effect();
    effect.blocks = (KilnBytes){blocks, sizeof blocks};
    kiln_mixer_start(&mixer, RATE);
    const KilnVoiceSet voices = kiln_mixer_play(&mixer, &effect);
    run(0, 7);
    KilnAdpcmHistory history = {0};
    for (size_t i = 0, block = 0; i < 32; i++, block = block == 4 ? 2 : block + 1) {
        int16_t wanted[KILN_ADPCM_FRAMES];
        kiln_adpcm_decode(blocks + block * BLOCK, KILN_ADPCM_PS1, &history, wanted);
        for (size_t frame = 0; frame < KILN_ADPCM_FRAMES; frame++)
            assert_int_equal(heard[i * KILN_ADPCM_FRAMES + frame][1], wanted[frame]);
    }
    assert_true(kiln_mixer_is_playing(&mixer, voices));
    kiln_mixer_stop(&mixer, voices);
    run(0, 2);
    assert_false(kiln_mixer_is_playing(&mixer, voices));
    assert_int_equal(heard[KILN_MIX_FRAMES][0], 0);
}

static void stereo_pcm_is_panned_retuned_and_clipped(void **state) {
    (void)state;
    static const int16_t samples[] = {1000, -2000, 3000, -6000, 30000, -30000};
    KilnEffect effect = plain_effect();
    effect.pcm = (KilnPcm){.channels = 2, .frames = 3, .samples = (const uint8_t *)samples};
    effect.rate = RATE / 2;
    kiln_mixer_start(&mixer, RATE);
    assert_int_equal(kiln_mixer_play(&mixer, &effect).count, 2);
    effect.pan = 0;
    const KilnVoiceSet voices = kiln_mixer_play(&mixer, &effect);
    run(0, 2);
    static const int16_t wanted[][2] = {{2000, -2000},   {4000, -4000},   {6000, -6000},
                                        {32767, -18000}, {32767, -30000}, {30000, -15000},
                                        {0, 0}};
    assert_memory_equal(heard, wanted, sizeof wanted);
    assert_false(kiln_mixer_is_playing(&mixer, voices));
}

static void an_effect_takes_no_voice_of_a_higher_priority(void **state) {
    (void)state;
    static const int16_t level = 100;
    KilnEffect effect = plain_effect();
    effect.pcm =
        (KilnPcm){.channels = 1, .frames = 1, .loop_end = 1, .samples = (const uint8_t *)&level};
    kiln_mixer_start(&mixer, RATE);
    for (int i = 0; i < KILN_VOICE_COUNT; i++)
        kiln_mixer_play(&mixer, &effect);
    effect.priority = 1;
    assert_int_equal(kiln_mixer_play(&mixer, &effect).count, 0);
    run(0, 1);
    assert_int_equal(heard[50][0], 2400);
    kiln_mixer_silence(&mixer);
    run(0, 1);
    assert_int_equal(heard[0][0], 0);
}

// --- Streams

static KilnStream stream;

static KilnBytes stream_file(Arena *arena, Random *random, KilnVag *vag) {
    *vag = (KilnVag){.rate = RATE,
                     .channels = 1 + random_below(random, 2),
                     .interleave = 64U << random_below(random, 8),
                     .channel_bytes = BLOCK * (3000 + random_below(random, 6000))};
    if (random_below(random, 2))
        vag->loop_offset = BLOCK * random_below(random, 2000);
    KilnWriter writer = arena_writer(arena);
    kiln_vag_write_header(&writer, vag);
    const size_t size = KILN_ROUND_UP(vag->channel_bytes, vag->interleave) * vag->channels;
    fill_blocks(random, kiln_write_space(&writer, size), size / BLOCK);
    return kiln_written(&writer);
}

// Gives the frames heard. Reads come late, and the mixes that had to wait for one are left out.
static size_t play_stream(Random *random, KilnBytes file) {
    kiln_mixer_start(&mixer, RATE);
    kiln_stream_start(&stream, false);
    mixer.stream = &stream;
    size_t frames = 0;
    for (unsigned delay = 0; stream.status == KILN_BUSY && frames < MOST_FRAMES; delay--) {
        const KilnStreamRead wanted = kiln_stream_wanted(&stream);
        if (!delay && wanted.size) {
            assert_true(kiln_has(file, wanted.offset, wanted.size));
            memcpy(wanted.to, file.data + wanted.offset, wanted.size);
            kiln_stream_arrived(&stream, wanted.size);
        }
        delay = delay ? delay : 1 + random_below(random, 500);
        const uint32_t gaps = stream.gaps;
        run(frames, 1);
        frames += stream.arrived && stream.gaps == gaps ? KILN_MIX_FRAMES : 0;
    }
    return frames;
}

static void a_stream_is_heard_whole_however_late_its_reads(void **state) {
    const Job *job = *state;
    Random random = {3};
    for (int round = 0; round < 16; round++) {
        KilnVag vag;
        const KilnBytes file = stream_file(job->arena, &random, &vag);
        const size_t frames = play_stream(&random, file);
        const size_t length = vag.channel_bytes / BLOCK * KILN_ADPCM_FRAMES;
        assert_int_equal(frames, vag.loop_offset ? MOST_FRAMES
                                                 : KILN_ROUND_UP(length, (size_t)KILN_MIX_FRAMES));
        const size_t side = vag.channels - 1;
        KilnAdpcmHistory history = {0};
        for (size_t at = 0, frame = 0; at < vag.channel_bytes && frame + 28 <= frames;) {
            int16_t wanted[KILN_ADPCM_FRAMES];
            const size_t chunk = at / vag.interleave * vag.channels + side;
            kiln_adpcm_decode(file.data + 2048 + chunk * vag.interleave + at % vag.interleave,
                              KILN_ADPCM_PS1, &history, wanted);
            for (size_t i = 0; i < KILN_ADPCM_FRAMES; i++, frame++)
                if (heard[frame][1] != wanted[i])
                    fail_msg("round %d differs at frame %zu", round, frame);
            at = at + BLOCK == vag.channel_bytes && vag.loop_offset ? vag.loop_offset : at + BLOCK;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quick_decoder_agrees_with_the_plain_one),
        cmocka_unit_test(adpcm_loops_until_it_is_stopped),
        cmocka_unit_test(stereo_pcm_is_panned_retuned_and_clipped),
        cmocka_unit_test(an_effect_takes_no_voice_of_a_higher_priority),
        JOB_TEST(a_stream_is_heard_whole_however_late_its_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
