// Loops in WAV files, tuning and envelopes in banks, and damage to what we write.
#include <math.h>
#include <string.h>

#include "converters/ps1/sound/tone.h"
#include "converters/ps1/sound/vab_convert.h"
#include "converters/ps1/sound/vag_convert.h"
#include "converters/ps1/sound/xa_convert.h"
#include "converters/read/sound/wav.h"
#include "formats/spu.h"
#include "formats/vag.h"
#include "tests/support/unit.h"

extern const Format vag_format, vab_format, xa_format;

// A WAV of the samples 0 to 9, then a chunk of odd size, then a loop whose `last` frame is in it.
static bool load_looped(Job *job, unsigned type, unsigned first, unsigned last, Sound *sound) {
    const KilnBytes plain =
        wav_bytes(job->arena, &(Sound){(int16_t[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, 10, 1, 8000});
    KilnWriter file = arena_writer(job->arena);
    kiln_write_bytes(&file, plain.data, plain.size);
    kiln_write_bytes(&file, "note\3\0\0\0odd\0smpl", 16);
    const uint32_t words[] = {60, 0, 0, 0, 60, 0, 0, 0, 1, 0, 0, type, first, last, 0, 0};
    for (size_t i = 0; i < KILN_COUNT(words); i++)
        kiln_write_le32(&file, words[i]);
    kiln_put_le32(file.data + 4, (uint32_t)file.size - 8);
    const char *path = text_format(job->arena, "%u-%u-%u.wav", type, first, last);
    memory_job_add(job, path, kiln_written(&file));
    return sound_load(job, path, &(SoundSettings){0}, sound);
}

static void a_wavs_loop_is_read_as_programs_write_it(void **state) {
    Job *job = *state;
    static const unsigned cases[][4] = {{2, 5, 2, 6}, {0, 9, 0, 10}, {3, 10, 3, 10}, {0, 0, 0, 0}};
    Sound sound;
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        assert_true(load_looped(job, 0, cases[i][0], cases[i][1], &sound));
        assert_int_equal(sound.loop.start, cases[i][2]);
        assert_int_equal(sound.loop.end, cases[i][3]);
    }
    assert_false(load_looped(job, 0, 2, 11, &sound));
    assert_false(load_looped(job, 0, 6, 3, &sound));
    assert_true(memory_job_said(job, "does not lie inside its 10 frames"));
}

static void loops_that_run_backwards_are_written_out(void **state) {
    Sound sound;
    assert_true(load_looped(*state, 1, 2, 5, &sound));
    assert_memory_equal(&sound.loop, (&(SoundLoop){2, 8}), sizeof sound.loop);
    assert_memory_equal(sound.samples, ((int16_t[]){0, 1, 2, 3, 4, 5, 4, 3}), 16);
    assert_true(load_looped(*state, 2, 2, 5, &sound));
    assert_memory_equal(&sound.loop, (&(SoundLoop){6, 10}), sizeof sound.loop);
    assert_memory_equal(sound.samples + 6, ((int16_t[]){5, 4, 3, 2}), 8);
}

static void trim_gain_and_normalize_keep_the_loop(void **state) {
    Job *job = *state;
    const int16_t samples[] = {0, 1, 0, 2000, -8000, 0, 0, 1, 0};
    memory_job_add(job, "a.wav", wav_bytes(job->arena, &(Sound){samples, 9, 1, 8000, {4, 6}}));
    Sound sound;
    const SoundSettings settings = {.trim = true, .normalize = true, .gain = -20};
    assert_true(sound_load(job, "a.wav", &settings, &sound));
    assert_int_equal(sound.frames, 3);
    assert_memory_equal(sound.samples, ((int16_t[]){819, -3277, 0}), 6);
    assert_memory_equal(&sound.loop, (&(SoundLoop){1, 3}), sizeof sound.loop);
}

static void the_root_key_plays_a_sample_at_its_own_rate(void **state) {
    (void)state;
    Random random = {1};
    for (unsigned trial = 0; trial < 2000; trial++) {
        const int rate = random_between(&random, 8000, 96000),
                  key = random_between(&random, 20, 90);
        KilnVabTone tone = {0};
        assert_true(tone_tune(&tone, rate, key, 0));
        assert_true(tone.shift % 8 == 0 && tone.shift < 128);
        assert_true(fabs(1200 * log2(tone_rate(&tone, key) / rate)) <= 3.13);
        const double pitch = kiln_spu_pitch(key - tone.centre, tone.shift);
        assert_true(fabs(pitch - tone_rate(&tone, key) * 4096 / 44100) < 1 + pitch / 3000);
    }
    assert_false(tone_tune(&(KilnVabTone){0}, 4000, 100, 0));
}

// Until the level is at or past `level`.
static double seconds_until(KilnEnvelope *envelope, int level) {
    const int direction = envelope->level < level ? 1 : -1;
    unsigned clocks = 0;
    for (; (level - envelope->level) * direction > 0 && clocks < 60 * KILN_SPU_CLOCK; clocks += 16)
        kiln_envelope_run(envelope, 16, NULL);
    return (double)clocks / KILN_SPU_CLOCK;
}

static void envelopes_take_the_seconds_asked_for(void **state) {
    (void)state;
    for (int doublings = 0; doublings < 5; doublings++) {
        const double seconds = 0.05 * pow(2.4, doublings);
        KilnVabTone tone = {0};
        tone_fit_envelope(&tone, &(Envelope){.attack = seconds, .sustain = 1, .release = seconds});
        KilnEnvelope voice = kiln_envelope_start(tone.adsr1, tone.adsr2);
        assert_in_range(100 * seconds_until(&voice, KILN_SPU_FULL_LEVEL) / seconds, 88, 113);
        kiln_envelope_run(&voice, 100 * KILN_SPU_CLOCK, NULL);
        assert_int_equal(voice.level, KILN_SPU_FULL_LEVEL);
        // An eighth is 18 dB down, of the 60 that the time is for.
        kiln_envelope_release(&voice);
        assert_in_range(100 * seconds_until(&voice, 0x1000) / (0.301 * seconds), 68, 145);

        tone_fit_envelope(&tone, &(Envelope){.decay = 10 * seconds, .sustain = 0.5});
        voice = kiln_envelope_start(tone.adsr1, tone.adsr2);
        kiln_envelope_run(&voice, 16, NULL);
        assert_in_range(100 * seconds_until(&voice, 0x4000) / seconds, 45, 145);
        kiln_envelope_run(&voice, 100 * KILN_SPU_CLOCK, NULL);
        assert_in_range(voice.level, 0x3F00, 0x4000);
    }
}

static KilnBytes make_file(Job *job, const char *path) {
    memory_job_add(job, "a.wav",
                   wav_bytes(job->arena, &(Sound){(int16_t[90]){1, 900}, 90, 1, 37800}));
    const Texts inputs = {(const char *[]){"a.wav"}, 1};
    XaSettings xa = XA_DEFAULTS;
    xa.no_fill = true;
    const VagSettings vag = {.interleave = strstr(path, "vagi") ? 64 : 0};
    assert_true(
        strstr(path, "vag") ? vag_convert(job, "a.wav", path, &vag, EFFORT_FAST, false)
        : strstr(path, "vab")
            ? vab_convert(job, &inputs, path, &(VabSettings){.budget = 999}, EFFORT_FAST, false)
            : xa_convert(job, &inputs, path, &xa, EFFORT_FAST, false));
    return memory_job_output(job, path);
}

static void a_file_cut_short_fails_its_check(void **state) {
    Job *job = *state;
    static const struct {
        const char *path;
        const Format *format;
        size_t needed; // without its padding
    } files[] = {{"a.vag", &vag_format, 48 + 96},
                 {"a.vagi", &vag_format, 2048 + 128},
                 {"a.vab", &vab_format, 0xC20 + 128},
                 {"a.xa", &xa_format, 2336}};
    for (size_t i = 0; i < KILN_COUNT(files); i++) {
        const KilnBytes file = make_file(job, files[i].path);
        assert_int_equal(count_findings(files[i].format, file, NULL), 0);
        for (size_t size = 0; size < files[i].needed; size += size < 200 ? 1 : 31) {
            exercise_format(files[i].format, (KilnBytes){file.data, size});
            assert_true(count_findings(files[i].format, (KilnBytes){file.data, size}, NULL));
        }
    }
}

static void each_kind_of_damage_is_named(void **state) {
    static const struct {
        const char *path;
        const Format *format;
        size_t at;
        uint8_t value;
        const char *code;
    } cases[] = {
        {"a.vag", &vag_format, 0x10, 1, "vag-header"},
        {"a.vag", &vag_format, 64, 0x50, "adpcm-block"},
        {"a.vag", &vag_format, 48 + 81, 0, "adpcm-no-end"},
        {"a.vag", &vag_format, 48 + 17, 3, "adpcm-no-loop-start"},
        {"a.vag", &vag_format, 48, 0x10, "adpcm-stale-history"},
        {"a.vagi", &vag_format, 0x17, 8, "vag-loop"},
        {"a.vagi", &vag_format, 2048 + 49, 0, "vag-chunk-flags"},
        {"a.vab", &vab_format, 0x20, 17, "vab-header"},
        {"a.vab", &vab_format, 0x14, 2, "vab-totals"},
        {"a.vab", &vab_format, 0x820 + 22, 0, "vab-sample-number"},
        {"a.vab", &vab_format, 0x820 + 6, 200, "vab-keys"},
        {"a.vab", &vab_format, 0xA22, 15, "vab-sample-size"},
        {"a.xa", &xa_format, 0, 9, "xa-subheader"},
        {"a.xa", &xa_format, 8, 0x0B, "xa-group"},
        {"a.xa", &xa_format, 2320, 1, "xa-edc"},
    };
    (void)state;
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        Job *job = memory_job_new();
        const KilnBytes file = make_file(job, cases[i].path);
        uint8_t *damaged = arena_copy(job->arena, file.data, file.size);
        damaged[cases[i].at] = cases[i].value;
        assert_int_equal(count_findings(cases[i].format, file, cases[i].code), 0);
        if (!count_findings(cases[i].format, (KilnBytes){damaged, file.size}, cases[i].code))
            fail_msg("%s was not found", cases[i].code);
        memory_job_free(job);
    }
}

static void oddities_that_play_are_only_warned_of(void **state) {
    static const struct {
        const char *path;
        const Format *format;
        size_t at, skipped;
        uint8_t value;
        const char *code;
    } cases[] = {
        {"a.vag", &vag_format, 0x0F, 0, 0xF0, "vag-size"},
        {"a.vag", &vag_format, 0x0F, 0, 0, "vag-size"},
        {"a.vag", &vag_format, 0, 48, 0, "vag-magic"},
        {"a.xa", &xa_format, 6, 0, 0x64, "xa-subheader"},
        {"a.xa", &xa_format, 5, 0, 1, "xa-subheader"},
        {"a.xa", &xa_format, 8, 0, 0x4F, "xa-group"},
    };
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        Job *job = memory_job_new();
        const KilnBytes file = make_file(job, cases[i].path);
        uint8_t *copy = arena_copy(((Job *)*state)->arena, file.data, file.size);
        copy[cases[i].at] = cases[i].value;
        const KilnBytes odd = {copy + cases[i].skipped, file.size - cases[i].skipped};
        assert_int_equal(count_findings(cases[i].format, odd, cases[i].code), 1);
        assert_int_equal(count_findings(cases[i].format, odd, NULL), 0);
        const Source sources[] = {source_in_memory("a", file), source_in_memory("b", odd)};
        assert_true(
            cases[i].format->export(job, &sources[0], &(ExportSettings){.output = "0.wav"}));
        assert_true(
            cases[i].format->export(job, &sources[1], &(ExportSettings){.output = "1.wav"}));
        const KilnBytes plain = memory_job_output(job, "0.wav"),
                        heard = memory_job_output(job, "1.wav");
        assert_int_equal(heard.size, plain.size);
        assert_memory_equal(heard.data + 44, plain.data + 44, plain.size - 44);
        memory_job_free(job);
    }
}

static void a_stream_may_have_a_short_header(void **state) {
    Job *job = *state;
    const KilnBytes file = make_file(job, "a.vagi");
    uint8_t *copy = arena_copy(job->arena, file.data, file.size);
    memcpy(copy + 64, file.data + 2048, 128);
    KilnVag vag;
    assert_int_equal(kiln_vag_view((KilnBytes){copy, 64 + 128}, &vag), KILN_OK);
    assert_ptr_equal(vag.data.data, copy + 64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(a_wavs_loop_is_read_as_programs_write_it),
        JOB_TEST(loops_that_run_backwards_are_written_out),
        JOB_TEST(trim_gain_and_normalize_keep_the_loop),
        cmocka_unit_test(the_root_key_plays_a_sample_at_its_own_rate),
        cmocka_unit_test(envelopes_take_the_seconds_asked_for),
        JOB_TEST(a_file_cut_short_fails_its_check),
        cmocka_unit_test(each_kind_of_damage_is_named),
        JOB_TEST(oddities_that_play_are_only_warned_of),
        JOB_TEST(a_stream_may_have_a_short_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
