// Sound files as programs really write them.
#include <math.h>

#include "converters/ps1/sound/vag_convert.h"
#include "converters/read/sound/markers.h"
#include "converters/read/sound/mp3.h"
#include "converters/read/sound/wav.h"
#include "tests/support/unit.h"

#define BYTES(text) ((KilnBytes){(const uint8_t *)(text), sizeof(text) - 1})
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, KILN_COUNT(((const uint32_t[]){__VA_ARGS__}))
#define SAMPLES(...) ((const int16_t[]){__VA_ARGS__}), sizeof((int16_t[]){__VA_ARGS__})
#define assert_samples(sound, ...) assert_same(sound, SAMPLES(__VA_ARGS__))

static const Sound ramp = {(const int16_t[]){0, 1, 2, 3, 4, 5}, 6, 1, 8000};

static void assert_same(const Sound *sound, const int16_t *samples, size_t size) {
    assert_int_equal(sound->frames * sound->channels * sizeof *samples, size);
    assert_memory_equal(sound->samples, samples, size);
}

static KilnBytes with_chunk(Job *job, KilnBytes wav, const char *name, const uint32_t *words,
                            size_t count) {
    KilnWriter file = arena_writer(job->arena);
    kiln_write_bytes(&file, wav.data, wav.size);
    kiln_write_text(&file, name);
    kiln_write_le32(&file, 4 * (uint32_t)count);
    for (size_t i = 0; i < count; i++)
        kiln_write_le32(&file, words[i]);
    kiln_put_le32(file.data + 4, (uint32_t)file.size - 8);
    return kiln_written(&file);
}

static KilnBytes with_loop(Job *job, const Sound *sound, uint32_t type, uint32_t first,
                           uint32_t last, uint32_t passes) {
    return with_chunk(job, wav_bytes(job->arena, sound), "smpl",
                      WORDS(0, 0, 0, 57, 0x40000000, 0, 0, 1, 0, 0, type, first, last, 0, passes));
}

static SoundStream load(Job *job, KilnBytes file, SoundSettings settings) {
    SoundStream stream;
    memory_job_add(job, "a", file);
    assert_true(sound_open(job, "a", &settings, &stream) && sound_read_all(&stream));
    return stream;
}

static void counted_loops_are_written_out(void **state) {
    Job *job = *state;
    Sound sound = load(job, with_loop(job, &ramp, 0, 1, 3, 1), (SoundSettings){0}).sound;
    assert_samples(&sound, 0, 1, 2, 3, 4, 5);
    assert_int_equal(sound.loop.end, 0);
    sound = load(job, with_loop(job, &ramp, 0, 1, 3, 3), (SoundSettings){0}).sound;
    assert_samples(&sound, 0, 1, 2, 3, 1, 2, 3, 1, 2, 3, 4, 5);
    assert_int_equal(sound.loop.end, 0);
    sound = load(job, with_loop(job, &ramp, 1, 1, 3, 2), (SoundSettings){0}).sound;
    assert_samples(&sound, 0, 1, 2, 3, 2, 1, 2, 3, 4, 5);
    assert_int_equal(
        load(job, with_loop(job, &ramp, 0, 1, 3, UINT32_MAX), (SoundSettings){0}).sound.loop.end,
        4);
}

static void the_pitch_fraction_is_read(void **state) {
    const SoundStream stream =
        load(*state, with_loop(*state, &ramp, 0, 0, 0, 0), (SoundSettings){0});
    assert_int_equal(stream.root_key, 57);
    assert_float_equal(stream.root_cents, -25, 0.001);
}

static void a_loop_end_that_is_off_by_one_is_mended(void **state) {
    Job *job = *state;
    int16_t samples[200];
    for (size_t i = 0; i < KILN_COUNT(samples); i++)
        samples[i] = (int16_t)(9000 * sin((double)i * 2 * M_PI / 50));
    static const uint32_t cases[][2] = {{128, 130}, {129, 130}, {130, 130}, {133, 134}};
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        const KilnBytes file =
            with_loop(job, &(Sound){samples, 200, 1, 8000}, 0, 30, cases[i][0], 0);
        const Sound sound = load(job, file, (SoundSettings){0}).sound;
        assert_int_equal(sound.loop.end, cases[i][1]);
        assert_memory_equal(sound.samples, samples, sizeof samples);
    }
}

static void the_sound_after_an_endless_loop_is_warned_of(void **state) {
    Job *job = *state;
    memory_job_add(job, "a",
                   with_loop(job, &(Sound){(int16_t[2000]){1}, 2000, 1, 8000}, 0, 100, 399, 0));
    assert_true(vag_convert(job, "a", "a.vag", &(VagSettings){0}, EFFORT_FAST, false));
    assert_true(memory_job_said(job, "the 0.20 s after its loop"));
    assert_int_equal(job->messages.items[0].severity, KILN_WARNING);
}

static void cue_points_and_regions_make_loops(void **state) {
    enum { DATA = 0x61746164, ADTL = 0x6C746461, LTXT = 0x7478746C };
    Job *job = *state;
    const SoundSettings by_cue = {.loop.choice = LOOP_FROM_CUE};
    const KilnBytes plain = wav_bytes(job->arena, &ramp);
    const KilnBytes one = with_chunk(job, plain, "cue ", WORDS(1, 7, 0, DATA, 0, 0, 2));
    const struct {
        KilnBytes file;
        SoundLoop loop;
    } cases[] = {
        {one, {2, 6}},
        {with_chunk(job, plain, "cue ", WORDS(2, 1, 5, DATA, 0, 0, 5, 2, 1, DATA, 0, 0, 1)),
         {1, 5}},
        {with_chunk(job, one, "LIST", WORDS(ADTL, LTXT, 20, 7, 3, 0, 0, 0)), {2, 5}},
    };
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        const SoundLoop loop = load(job, cases[i].file, by_cue).sound.loop;
        assert_memory_equal(&loop, &cases[i].loop, sizeof loop);
    }
    assert_int_equal(load(job, one, (SoundSettings){0}).sound.loop.end, 0);
    memory_job_add(job, "a", plain);
    assert_false(sound_load(job, "a", &by_cue, &(Sound){0}));
    assert_true(memory_job_said(job, "has no cue point"));
}

// Its loop ends a frame past the sound.
static void an_aiff_loop_may_alternate(void **state) {
    const SoundStream stream =
        load(*state,
             BYTES("FORM\0\0\0\x72"
                   "AIFF"
                   "COMM\0\0\0\x12\0\1\0\0\0\5\0\x10\x40\x0B\xFA\0\0\0\0\0\0\0"
                   "MARK\0\0\0\x14\0\2\0\1\0\0\0\1\2in\0\0\2\0\0\0\6\0\0"
                   "INST\0\0\0\x14\x45\xF6\0\x7F\1\x7F\0\0\0\2\0\1\0\2\0\0\0\0\0\0"
                   "SSND\0\0\0\x12\0\0\0\0\0\0\0\0\0\0\0\1\0\2\0\3\0\4"),
             (SoundSettings){0});
    assert_samples(&stream.sound, 0, 1, 2, 3, 4, 3, 2);
    assert_int_equal(stream.sound.loop.start, 1);
    assert_int_equal(stream.root_key, 69);
    assert_float_equal(stream.root_cents, -10, 0);
}

static KilnBytes padded(Job *job, const uint32_t *words, size_t count) {
    return with_chunk(
        job, with_chunk(job, BYTES("RIFF....WAVE"), "fmt ", WORDS(0x10001, 8000, 32000, 0x180004)),
        "data", words, count);
}

static void padded_samples_are_read_either_way_or_refused(void **state) {
    Job *job = *state;
    const KilnBytes files[] = {padded(job, WORDS(0x12340000, 0xEDCC0000)),
                               padded(job, WORDS(0x123400, 0xEDCC00)),
                               padded(job, WORDS(0x123400, 0xFFEDCC00))};
    for (size_t i = 0; i < KILN_COUNT(files); i++) {
        // A low bit, so that the padding can be told from the sample.
        uint8_t *copy = arena_copy(job->arena, files[i].data, files[i].size);
        copy[files[i].size - (i ? 8 : 7)] = 1;
        const Sound sound = load(job, (KilnBytes){copy, files[i].size}, (SoundSettings){0}).sound;
        assert_samples(&sound, 0x1234, -0x1234);
    }
    const Sound coarse = load(job, files[1], (SoundSettings){0}).sound;
    assert_samples(&coarse, 0x1234, -0x1234);
    memory_job_add(job, "a", padded(job, WORDS(0x4A123456)));
    assert_false(sound_load(job, "a", &(SoundSettings){0}, &(Sound){0}));
    assert_true(memory_job_said(job, "they are not padded"));
}

static void a_mix_down_keeps_its_level(void **state) {
    Job *job = *state;
    static const struct {
        unsigned channels;
        int16_t frame[6], mixed;
    } cases[] = {{2, {8000, 6000}, 7000},  {2, {8000, -8000}, 8000}, {2, {0, 8000}, 8000},
                 {2, {-32768, 0}, -32768}, {6, {0, 0, 9000}, 9000},  {2, {0, 0}, 0}};
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        const KilnBytes file =
            wav_bytes(job->arena, &(Sound){cases[i].frame, 1, cases[i].channels, 8000});
        assert_int_equal(load(job, file, (SoundSettings){.channels = 1}).sound.samples[0],
                         cases[i].mixed);
    }
}

static void add_silent_frames(KilnWriter *file, uint32_t header, size_t size, size_t count) {
    for (size_t i = 0; i < count; i++) {
        kiln_write_be32(file, header);
        kiln_write_fill(file, 0, size - 4);
    }
}

static void joined_mp3_files_are_read_whole(void **state) {
    Job *job = *state;
    KilnWriter file = arena_writer(job->arena);
    add_silent_frames(&file, 0xFFFB14C0, 96, 10); // 48000 Hz, mono
    kiln_write_bytes(&file, "ID3\3\0\0\0\0\0\4\xFF\xFB\x14\xC0", 14);
    add_silent_frames(&file, 0xFFF34400, 96, 20); // 24000 Hz, stereo
    const Source source = source_in_memory("a", kiln_written(&file));
    Mp3Streams streams = {0};
    assert_true(mp3_find_streams(job, &source, &streams));
    assert_int_equal(streams.count, 2);
    assert_int_equal(streams.items[1].start, 974);
    const Sound sound = load(job, kiln_written(&file), (SoundSettings){0}).sound;
    assert_int_equal(sound.rate, 48000);
    assert_int_equal(sound.channels, 2);
    assert_int_equal(sound.frames, 30 * 1152);
}

static void a_loop_is_found_however_its_file_is_wrapped(void **state) {
    Job *job = *state;
    const KilnBytes wav = with_loop(job, &ramp, 0, 2, 4, 0);
    const KilnBytes smpl = kiln_slice(wav, wav.size - 68, 68);
    const KilnBytes files[][2] = {
        {BYTES("ID3\3\0\0\0\0\0\1\0"), wav},
        {BYTES("RF64\xFF\xFF\xFF\xFFWAVEds64\x10\0\0\0\0\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0"
               "data\xFF\xFF\xFF\xFF\0\0"),
         smpl},
        {BYTES("fLaC\1\0\0\1\0\x82\0\0\x48riff"), smpl},
        // In UTF-16, after an extended header.
        {BYTES("ID3\3\0\x40\0\0\0\x48\0\0\0\6\0\0\0\0\0\0"
               "TXXX\0\0\0\x1B\0\0\1\xFF\xFEL\0O\0O\0P\0S\0T\0A\0R\0T\0\0\0\xFF\xFE\x32\0"),
         BYTES("TXXX\0\0\0\x0B\0\0\0LOOPEND\0\x35\0\0\0\0\0")},
    };
    for (size_t i = 0; i < KILN_COUNT(files); i++) {
        KilnWriter file = arena_writer(job->arena);
        kiln_write_bytes(&file, files[i][0].data, files[i][0].size);
        kiln_write_bytes(&file, files[i][1].data, files[i][1].size);
        const Source source = source_in_memory("a", kiln_written(&file));
        SoundMarkers markers;
        assert_true(sound_markers_read(job, &source, 8000, 6, &markers));
        assert_int_equal(markers.loop.start, 2);
        assert_int_equal(markers.loop.end, 5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(counted_loops_are_written_out),
        JOB_TEST(the_pitch_fraction_is_read),
        JOB_TEST(a_loop_end_that_is_off_by_one_is_mended),
        JOB_TEST(the_sound_after_an_endless_loop_is_warned_of),
        JOB_TEST(cue_points_and_regions_make_loops),
        JOB_TEST(an_aiff_loop_may_alternate),
        JOB_TEST(padded_samples_are_read_either_way_or_refused),
        JOB_TEST(a_mix_down_keeps_its_level),
        JOB_TEST(joined_mp3_files_are_read_whole),
        JOB_TEST(a_loop_is_found_however_its_file_is_wrapped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
