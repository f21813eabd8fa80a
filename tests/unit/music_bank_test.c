// Banks made from SoundFonts of sines, and judged by how their songs sound.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/json.h"
#include "converters/ps1/song/preview.h"
#include "converters/ps1/song/song_bank.h"
#include "formats/vab.h"
#include "tests/music/studio.h"
#include "tests/support/unit.h"

extern const Format seq_format, vab_format;

enum { FRAME = 737, LEFT = 0, RIGHT = 1, RELEASE = SF_VOLUME_ENVELOPE + SF_RELEASE };

#define SINE_441                                                                                   \
    { 400, 100, 200 }

static KilnVab convert(Job *job, KilnBytes midi, KilnBytes font, const char *options) {
    KilnVab bank;
    assert_true(run_seq(job, midi, font, options));
    assert_int_equal(count_findings(&seq_format, memory_job_output(job, "song.seq"), NULL), 0);
    assert_int_equal(count_findings(&vab_format, memory_job_output(job, "song.vab"), NULL), 0);
    assert_int_equal(kiln_vab_view(memory_job_output(job, "song.vab"), &bank), KILN_OK);
    return bank;
}

static Sound listen(Job *job) {
    const SongPreview preview = {"song.seq", "song.vab", memory_job_output(job, "song.seq"),
                                 memory_job_output(job, "song.vab")};
    Sound sound;
    assert_true(preview_render(job, &preview, &sound));
    return sound;
}

static Sound play(Job *job, KilnBytes midi, KilnBytes font) {
    convert(job, midi, font, "");
    return listen(job);
}

// Times are in NTSC frames.
static double decibels(const Sound *sound, size_t side, size_t from, size_t to) {
    double sum = 1;
    for (size_t i = from * FRAME; i < KILN_MIN(to * FRAME, sound->frames); i++)
        sum += pow(sound->samples[2 * i + side], 2);
    return 10 * log10(sum / (double)(to - from));
}

// How far the pitch, by the rises through zero, lies above `hertz`.
static double cents_above(const Sound *sound, size_t from, size_t to, double hertz) {
    double first = 0, last = 0, rises = 0;
    assert_true(to * FRAME <= sound->frames);
    for (size_t i = from * FRAME; i + 1 < to * FRAME; i++) {
        const double now = sound->samples[2 * i], next = sound->samples[2 * i + 2];
        if (now < 0 && next >= 0) {
            last = (double)i + now / (now - next);
            first = rises++ > 0 ? first : last;
        }
    }
    return 1200 * log2(44100 * (rises - 1) / (last - first) / hertz);
}

#define assert_near(value, expected, margin)                                                       \
    do {                                                                                           \
        const double found = (value);                                                              \
        if (!(fabs(found - (expected)) <= (margin)))                                               \
            fail_msg("%s is %f", #value, found);                                                   \
    } while (0)

static void any_loop_plays_in_tune(void **state) {
    Job *job = *state;
    Random random = {6};
    for (int round = 0; round < 40; round++) {
        const uint32_t period = (uint32_t)random_between(&random, 30, 300);
        const uint32_t loop = period * (uint32_t)random_between(&random, 1, 4);
        const int16_t fine = (int16_t)random_between(&random, -99, 99);
        const uint8_t low = (uint8_t)random_between(&random, 40, 60);
        const uint8_t high = (uint8_t)random_between(&random, 61, 96);
        const Sound sound =
            play(job, MAKE_MIDI(job->arena, NOTE(0, 12, 0, low, 100), NOTE(12, 24, 0, high, 100)),
                 MAKE_FONT(job->arena, {0, 0, {loop + 77, period, loop}, {{SF_FINE_TUNE, fine}}}));
        assert_near(cents_above(&sound, 2, 12, 44100.0 / period), (low - 60) * 100 + fine, 7);
        assert_near(cents_above(&sound, 14, 24, 44100.0 / period), (high - 60) * 100 + fine, 7);
    }
}

static void a_bend_reaches_later_notes_at_its_own_range(void **state) {
    Job *job = *state;
    const Sound sound =
        play(job,
             MAKE_MIDI(job->arena, AT(0, 0xB0, 101, 0), AT(0, 0xB0, 100, 0), AT(0, 0xB0, 6, 12),
                       NOTE(0, 20, 0, 60, 100), AT(10, 0xE0, 0, 96), NOTE(20, 30, 0, 62, 100)),
             MAKE_FONT(job->arena, {0, 0, SINE_441}));
    assert_near(cents_above(&sound, 1, 10, 441), 0, 7);
    assert_near(cents_above(&sound, 11, 20, 441), 600, 7);
    assert_near(cents_above(&sound, 21, 30, 441), 800, 7);
}

static void velocity_picks_the_layer(void **state) {
    Job *job = *state;
    const Sound sound =
        play(job, MAKE_MIDI(job->arena, NOTE(0, 10, 0, 60, 50), NOTE(10, 20, 0, 60, 100)),
             MAKE_FONT(job->arena, {0, 0, SINE_441, {{SF_VELOCITIES, RANGE(0, 80)}}},
                       {0, 0, {400, 50, 200}, {{SF_VELOCITIES, RANGE(81, 127)}}}));
    assert_near(cents_above(&sound, 1, 10, 441), 0, 7);
    assert_near(cents_above(&sound, 11, 20, 441), 1200, 7);
    assert_near(decibels(&sound, LEFT, 11, 20) - decibels(&sound, LEFT, 1, 10), 12, 0.5);
}

static void attenuation_filter_and_expression_are_heard(void **state) {
    Job *job = *state;
    const Sound sound = play(
        job,
        MAKE_MIDI(job->arena, NOTE(0, 10, 0, 60, 100), NOTE(10, 20, 0, 61, 100),
                  NOTE(20, 30, 0, 62, 100), NOTE(30, 50, 0, 60, 100), AT(40, 0xB0, 11, 64)),
        MAKE_FONT(
            job->arena, {0, 0, SINE_441, {{SF_KEYS, RANGE(60, 60)}}},
            {0, 0, SINE_441, {{SF_KEYS, RANGE(61, 61)}, {SF_ATTENUATION, 250}}},
            {0, 0, SINE_441, {{SF_KEYS, RANGE(62, 62)}, {SF_CUTOFF, 4700}}})); // two octaves down
    const double plain = decibels(&sound, LEFT, 2, 10);
    assert_near(decibels(&sound, LEFT, 12, 20) - plain, -10, 0.5);
    assert_near(decibels(&sound, LEFT, 22, 30) - plain, -24, 1);
    assert_near(decibels(&sound, LEFT, 42, 50) - plain, -12, 0.5);
}

static void envelopes_follow_the_font(void **state) {
    Job *job = *state;
    // 96 dB in four seconds.
    const Sound sound = play(job, MAKE_MIDI(job->arena, NOTE(0, 90, 0, 60, 100)),
                             MAKE_FONT(job->arena, {0,
                                                    0,
                                                    SINE_441,
                                                    {{SF_VOLUME_ENVELOPE + SF_DECAY, 2400},
                                                     {SF_VOLUME_ENVELOPE + SF_SUSTAIN, 1000}}}));
    assert_near(decibels(&sound, LEFT, 31, 35) - decibels(&sound, LEFT, 1, 5), -12, 1.5);
}

static void channels_that_share_an_instrument_stay_apart(void **state) {
    Job *job = *state;
    const KilnVab bank =
        convert(job,
                MAKE_MIDI(job->arena, AT(0, 0xB0, 10, 0), AT(0, 0xB1, 10, 127),
                          NOTE(0, 30, 0, 60, 100), NOTE(0, 20, 1, 60, 100), AT(10, 0xB1, 7, 50)),
                MAKE_FONT(job->arena, {0, 0, SINE_441}), "");
    assert_int_equal(bank.program_count, 2);
    assert_int_equal(bank.sample_count, 1);
    const Sound sound = listen(job);
    assert_near(decibels(&sound, LEFT, 21, 30), decibels(&sound, LEFT, 1, 10), 0.2);
    assert_near(decibels(&sound, RIGHT, 11, 20), decibels(&sound, RIGHT, 1, 10) - 12, 0.5);
    assert_true(decibels(&sound, RIGHT, 22, 30) < 0);
}

static void a_large_instrument_is_split_and_holds_only_what_is_played(void **state) {
    enum { ZONES = 40, PLAYED = 20 };
    Job *job = *state;
    ZoneOrder zones[ZONES];
    Cue cues[2 * PLAYED];
    for (uint8_t i = 0; i != ZONES; i++)
        zones[i] = (ZoneOrder){0, 0, SINE_441, {{SF_KEYS, RANGE(50 + i, 50 + i)}}};
    for (uint32_t i = 0; i < PLAYED; i++)
        memcpy(&cues[2 * i], (Cue[]){NOTE(6 * i, 6 * i + 6, 0, (uint8_t)(50 + i), 100)},
               2 * sizeof *cues);
    const KilnVab bank = convert(job, make_midi(job->arena, FRAME_TICKS, cues, KILN_COUNT(cues)),
                                 make_font(job->arena, zones, ZONES), "");
    assert_int_equal(bank.program_count, 2);
    assert_int_equal(bank.sample_count, PLAYED);
    const Sound sound = listen(job);
    for (size_t i = 0; i < PLAYED; i++)
        assert_near(cents_above(&sound, 6 * i + 1, 6 * i + 6, 441), 100.0 * (double)i - 1000, 7);
}

static void the_first_tones_are_centred(void **state) {
    enum { FIRST_TONE = 0x820, TONE_BYTES = 32, PAN = 3 };
    Job *job = *state;
    const KilnVab bank = convert(
        job, MAKE_MIDI(job->arena, AT(0, 0xC1, 1), NOTE(0, 9, 0, 60, 100), NOTE(1, 9, 1, 60, 100)),
        MAKE_FONT(job->arena, {0, 0, SINE_441, {{SF_PAN, -500}}}, {0, 1, SINE_441}), "");
    for (size_t tone = 0; tone < KILN_VAB_TONES; tone++)
        assert_int_equal(bank.header.data[FIRST_TONE + tone * TONE_BYTES + PAN], 64);
}

static void a_closed_hat_stops_an_open_one(void **state) {
    Job *job = *state;
    const Sound sound = play(
        job,
        MAKE_MIDI(job->arena, NOTE(0, 2, 9, 46, 100), NOTE(20, 22, 9, 42, 100), AT(60, 0xB0, 1, 0)),
        MAKE_FONT(job->arena,
                  {128,
                   0,
                   SINE_441,
                   {{SF_KEYS, RANGE(46, 46)}, {SF_EXCLUSIVE_CLASS, 1}, {RELEASE, 3600}}},
                  {128, 0, {400, 20}, {{SF_KEYS, RANGE(42, 42)}, {SF_EXCLUSIVE_CLASS, 1}}}));
    assert_near(decibels(&sound, LEFT, 15, 20) - decibels(&sound, LEFT, 1, 5), -3, 2);
    assert_true(decibels(&sound, LEFT, 26, 30) < decibels(&sound, LEFT, 1, 5) - 50);
}

static void the_budget_lowers_rates_and_keeps_the_pitch(void **state) {
    Job *job = *state;
    const KilnBytes midi = MAKE_MIDI(job->arena, NOTE(0, 150, 0, 60, 100));
    const KilnBytes font = MAKE_FONT(job->arena, {0, 0, {100000, 100, 1000}});
    const KilnVab whole = convert(job, midi, font, "");
    assert_in_range(whole.body_bytes, 55000, 60000);
    for (unsigned budget = 40000; budget > 4000; budget /= 3) {
        const KilnVab bank = convert(job, midi, font, text_format(job->arena, "budget %u", budget));
        assert_in_range(kiln_vab_ram_bytes(&bank), budget * 3 / 4, budget);
        assert_true(memory_job_said(job, "1 of 1 samples were lowered in rate"));
        const Sound sound = listen(job);
        assert_near(cents_above(&sound, 2, 14, 441), 0, 7);
        assert_near(decibels(&sound, LEFT, 90, 150), decibels(&sound, LEFT, 2, 14), 2);
    }
    assert_true(memory_job_said(job, "1 long sample was cut"));
}

static Score score_of(Job *job, const char *path, KilnBytes file) {
    memory_job_add(job, path, file);
    MidiSongs midis = {0};
    Score score;
    assert_true(midi_read(job, path, false, &midis));
    assert_true(score_perform(job, path, midis.items, KILN_NTSC_MILLIHERTZ / 1000.0, (SongLoop){0},
                              &score));
    return score;
}

// There is room for only one of two like samples to keep its tone: the louder, though it is rarer.
static void a_jingle_counts_as_much_as_a_long_song(void **state) {
    Job *job = *state;
    Cue cues[60];
    for (size_t i = 0; i < KILN_COUNT(cues); i++)
        cues[i] = (Cue)AT(60 * (uint32_t)((i + 1) / 2), 0x90, 60, i % 2 ? 0 : 70);
    Score scores[] = {
        score_of(job, "long.mid", make_midi(job->arena, FRAME_TICKS, cues, KILN_COUNT(cues))),
        score_of(job, "jingle.mid",
                 MAKE_MIDI(job->arena, AT(0, 0xC0, 1), NOTE(0, 60, 0, 60, 127)))};
    memory_job_add(job, "font.sf2", MAKE_FONT(job->arena, {0, 0, {4000, 8}}, {0, 1, {4000, 8}}));
    Song songs[] = {{.facts = json_new_object(job->arena)}, {.facts = json_new_object(job->arena)}};
    const KilnBank *bank;
    assert_true(song_bank_build(job, &(SongBankSettings){"font.sf2", 1024}, scores, songs, 2, &bank,
                                json_new_object(job->arena)));
    const size_t of_song = bank->tones[scores[0].notes.items[0].program][0].sample - 1U;
    assert_true(bank->samples[!of_song].size > bank->samples[of_song].size);
}

static KilnBytes cluster(Job *job, uint8_t notes) {
    Cue cues[64];
    for (uint8_t i = 0; i != notes; i++)
        memcpy(&cues[2 * i], (Cue[]){NOTE(i, 90, 0, (uint8_t)(48 + i), 127)}, 2 * sizeof *cues);
    return make_midi(job->arena, FRAME_TICKS, cues, 2 * (size_t)notes);
}

static void stolen_notes_are_reported(void **state) {
    Job *job = *state;
    const KilnBytes font = MAKE_FONT(job->arena, {0, 0, SINE_441});
    convert(job, cluster(job, 24), font, "");
    assert_int_equal(job->messages.count, 0);
    convert(job, cluster(job, 26), font, "");
    assert_true(memory_job_said(
        job, "2 of its 26 notes will be cut short for want of a voice, the first at 0.4 s"));
    convert(job, cluster(job, 16),
            MAKE_FONT(job->arena, {0, 0, SINE_441}, {0, 0, SINE_441, {{SF_ATTENUATION, 100}}}), "");
    assert_true(memory_job_said(job, "the quieter layers of a note give way first"));
    assert_false(memory_job_said(job, "cut short"));
}

static void loud_chords_do_not_clip(void **state) {
    Job *job = *state;
    for (uint8_t notes = 2; notes < 7; notes++) {
        const Sound sound = play(job, cluster(job, notes), MAKE_FONT(job->arena, {0, 0, SINE_441}));
        int peak = 0;
        for (size_t i = 0; i < 2 * sound.frames; i++)
            peak = KILN_MAX(peak, abs(sound.samples[i]));
        assert_in_range(peak, 16000, 32766);
    }
}

static void a_missing_preset_falls_back_and_says_so(void **state) {
    Job *job = *state;
    const Sound sound =
        play(job,
             MAKE_MIDI(job->arena, AT(0, 0xB0, 0, 8), AT(0, 0xC0, 5), NOTE(0, 10, 0, 60, 100),
                       AT(0, 0xC1, 99), NOTE(10, 20, 1, 60, 100), NOTE(0, 5, 9, 40, 100)),
             MAKE_FONT(job->arena, {0, 0, SINE_441}, {0, 5, {400, 50, 200}}));
    assert_near(cents_above(&sound, 1, 10, 441), 1200, 7);
    assert_near(cents_above(&sound, 11, 20, 441), 0, 7);
    assert_true(memory_job_said(job, "has no program 5 of bank 8, so \"Preset 1"));
    assert_true(memory_job_said(job, "has no program 99 of bank 0, so \"Preset 0"));
    assert_true(memory_job_said(job, "has no drum kit 0"));
}

static void a_damaged_font_is_refused_by_chunk(void **state) {
    static const struct {
        const char *chunk;
        size_t offset;
        const char *message;
    } cases[] = {
        {"smpl", 6, "smpl chunk is cut short"},    {"phdr", 8 + 24, "phdr chunk is damaged"},
        {"pgen", 8 + 2, "pgen chunk is damaged"},  {"ibag", 8, "ibag chunk is damaged"},
        {"shdr", 8 + 26, "shdr chunk is damaged"}, {"inst", 0, "has no inst chunk"}};
    Job *job = *state;
    const KilnBytes song = band_song(job->arena);
    const KilnBytes font = band_font(job->arena);
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        uint8_t *copy = arena_copy(job->arena, font.data, font.size);
        uint8_t *chunk = memmem(copy, font.size, cases[i].chunk, 4);
        assert_non_null(chunk);
        chunk[cases[i].offset] = 0x70;
        assert_false(run_seq(job, song, (KilnBytes){copy, font.size}, ""));
        assert_true(memory_job_said(job, cases[i].message));
    }
    for (size_t size = 0; size < font.size; size += 17)
        assert_false(run_seq(job, song, (KilnBytes){font.data, size}, ""));
}

enum {
    DELAY = SF_VOLUME_ENVELOPE + SF_DELAY,
    HOLD = SF_VOLUME_ENVELOPE + SF_HOLD,
    DECAY = SF_VOLUME_ENVELOPE + SF_DECAY,
    SUSTAIN = SF_VOLUME_ENVELOPE + SF_SUSTAIN
};

// Over the level at frames 1 to 5.
static double fall_by(const Sound *sound, size_t frame) {
    return decibels(sound, LEFT, frame - 2, frame + 2) - decibels(sound, LEFT, 1, 5);
}

// Its notes never reach its own loop, and it loses 6 dB a second.
static void a_shortened_sample_sounds_on_and_keeps_its_decay(void **state) {
    Job *job = *state;
    for (uint32_t loop = 0; loop <= 1000; loop += 1000) {
        convert(job, MAKE_MIDI(job->arena, NOTE(0, 180, 0, 60, 100)),
                MAKE_FONT(job->arena, {0, 0, {300000, 100, loop, 44100}}), "budget 8192");
        assert_true(memory_job_said(job, "1 long sample was cut"));
        const Sound sound = listen(job);
        assert_near(fall_by(&sound, 63), -6, 2);
        assert_near(fall_by(&sound, 153), -15, 2.5);
    }
}

static void a_hat_rings_through_its_hold_and_past_the_songs_end(void **state) {
    Job *job = *state;
    const KilnBytes font = MAKE_FONT(
        job->arena,
        {128,
         0,
         SINE_441,
         {{SF_EXCLUSIVE_CLASS, 1}, {HOLD, 0}, {DECAY, -6000}, {SUSTAIN, 1000}, {RELEASE, 2400}}});
    const Sound sound =
        play(job, MAKE_MIDI(job->arena, NOTE(0, 3, 9, 60, 100), NOTE(40, 43, 9, 60, 100)), font);
    assert_near(fall_by(&sound, 23), -8, 3);
    assert_near(fall_by(&sound, 63), -8, 3);
}

static void all_sound_off_cuts_a_release_short(void **state) {
    Job *job = *state;
    const Sound sound = play(
        job,
        MAKE_MIDI(job->arena, NOTE(0, 10, 0, 60, 100), AT(30, 0xB0, 120, 0), AT(60, 0xB0, 1, 0)),
        MAKE_FONT(job->arena, {0, 0, SINE_441, {{RELEASE, 3600}}}));
    assert_near(fall_by(&sound, 25), -3, 2);
    assert_true(fall_by(&sound, 40) < -50);
}

static void delays_holds_and_low_sustains_are_followed(void **state) {
    Job *job = *state;
    const KilnBytes midi = MAKE_MIDI(job->arena, NOTE(0, 150, 0, 60, 100));
    const Sound late = play(job, midi, MAKE_FONT(job->arena, {0, 0, SINE_441, {{DELAY, -1200}}}));
    assert_true(decibels(&late, LEFT, 0, 29) < 0);
    assert_near(decibels(&late, LEFT, 31, 35), decibels(&late, LEFT, 100, 140), 0.5);
    const Sound held =
        play(job, midi,
             MAKE_FONT(job->arena, {0, 0, SINE_441, {{HOLD, 0}, {DECAY, 0}, {SUSTAIN, 375}}}));
    assert_near(fall_by(&held, 56), 0, 1);
    assert_near(fall_by(&held, 90), -36, 2);
    assert_near(fall_by(&held, 145), -36, 2);
}

static void a_long_glide_runs_its_course(void **state) {
    Job *job = *state;
    const Sound sound =
        play(job, MAKE_MIDI(job->arena, NOTE(0, 180, 0, 60, 100)),
             MAKE_FONT(job->arena, {0,
                                    0,
                                    SINE_441,
                                    {{SF_ENVELOPE_TO_PITCH, 600},
                                     {SF_MODULATION_ENVELOPE + SF_DECAY, 1200},
                                     {SF_MODULATION_ENVELOPE + SF_SUSTAIN, 1000}}}));
    assert_near(cents_above(&sound, 57, 63, 441), 300, 12);
    assert_near(cents_above(&sound, 140, 170, 441), 0, 7);
}

// Half a second follows the loop, and the release is far longer.
static void a_sample_may_leave_its_loop_on_release(void **state) {
    Job *job = *state;
    const Sound sound = play(
        job, MAKE_MIDI(job->arena, NOTE(0, 60, 0, 60, 100), AT(150, 0xB0, 1, 0)),
        MAKE_FONT(job->arena, {0,
                               0,
                               {23050, 100, 22550},
                               {{SF_SAMPLE_MODE, 3}, {SF_LOOP_END, -22050}, {RELEASE, 6000}}}));
    assert_near(fall_by(&sound, 55), 0, 1);
    assert_near(fall_by(&sound, 80), -1, 2);
    assert_true(fall_by(&sound, 97) < -50);
}

static void a_channels_pan_is_added_to_a_zones(void **state) {
    Job *job = *state;
    const Sound sound = play(job,
                             MAKE_MIDI(job->arena, NOTE(0, 10, 0, 60, 100), AT(20, 0xB0, 10, 1),
                                       NOTE(20, 30, 0, 60, 100)),
                             MAKE_FONT(job->arena, {0, 0, SINE_441, {{SF_PAN, 500}}}));
    assert_near(decibels(&sound, LEFT, 22, 30), decibels(&sound, RIGHT, 2, 10) - 3, 0.5);
    assert_near(decibels(&sound, RIGHT, 22, 30), decibels(&sound, LEFT, 22, 30), 0.5);
}

// Each takes the cutoff from two octaves above the note down to two below it.
static void velocity_and_controllers_reach_the_filter(void **state) {
    enum { FALLING_VELOCITY = 0x102, FALLING_CC_2 = 0x182 };
    Job *job = *state;
    const Sound soft = play(
        job, MAKE_MIDI(job->arena, NOTE(0, 10, 0, 60, 127), NOTE(20, 30, 0, 60, 64)),
        MAKE_FONT(
            job->arena,
            {0, 0, SINE_441, {{SF_CUTOFF, 9300}}, {FALLING_VELOCITY, SF_CUTOFF, .amount = -9600}}));
    assert_near(fall_by(&soft, 26), -12 - 23.5, 1.5);
    const Sound blown = play(
        job,
        MAKE_MIDI(job->arena, AT(0, 0xB0, 2, 127), NOTE(0, 10, 0, 60, 100), AT(20, 0xB0, 2, 1),
                  NOTE(20, 30, 0, 60, 100)),
        MAKE_FONT(
            job->arena,
            {0, 0, SINE_441, {{SF_CUTOFF, 9300}}, {FALLING_CC_2, SF_CUTOFF, .amount = -4800}}));
    assert_near(fall_by(&blown, 26), -23.5, 1.5);
}

static void stereo_gives_way_before_notes_do(void **state) {
    Job *job = *state;
    const KilnBytes font = MAKE_FONT(job->arena, {0, 0, SINE_441, {{SF_PAN, -500}}},
                                     {0, 0, SINE_441, {{SF_PAN, 500}}});
    assert_int_equal(convert(job, cluster(job, 8), font, "").sample_count, 2);
    assert_int_equal(convert(job, cluster(job, 20), font, "").sample_count, 1);
    assert_true(memory_job_said(job, "play as mono"));
    assert_false(memory_job_said(job, "cut short"));
}

static void a_bad_sample_matters_only_if_it_is_played(void **state) {
    Job *job = *state;
    const KilnBytes font = MAKE_FONT(job->arena, {0, 0, SINE_441, {{SF_KEYS, RANGE(0, 59)}}},
                                     {0, 0, SINE_441, {{SF_KEYS, RANGE(60, 69)}}});
    uint8_t *copy = arena_copy(job->arena, font.data, font.size);
    copy[bytes_find(font, text_bytes("shdr")) - font.data + 8 + 26] = 0x70;
    assert_true(run_seq(job, MAKE_MIDI(job->arena, NOTE(0, 9, 0, 60, 100), NOTE(0, 9, 0, 70, 100)),
                        (KilnBytes){copy, font.size}, ""));
    assert_true(memory_job_said(job, "1 note was left out"));
    assert_int_equal(job->messages.items[0].severity, KILN_WARNING);
    assert_false(run_seq(job, MAKE_MIDI(job->arena, NOTE(0, 9, 0, 59, 100)),
                         (KilnBytes){copy, font.size}, ""));
}

static void a_sample_that_loses_its_sound_is_warned_of(void **state) {
    Job *job = *state;
    const KilnBytes midi = MAKE_MIDI(job->arena, NOTE(0, 60, 0, 60, 100));
    convert(job, midi, MAKE_FONT(job->arena, {0, 0, {20000, 100}}), "budget 8192");
    assert_false(memory_job_said(job, "lowered a long way"));
    convert(job, midi, MAKE_FONT(job->arena, {0, 0, {20000, 3}}), "budget 4096");
    assert_true(memory_job_said(job, "lowered a long way"));
}

static void compressed_samples_play_and_loop(void **state) {
    Job *job = *state;
    const Sound sound =
        play(job, MAKE_MIDI(job->arena, NOTE(0, 60, 0, 60, 100)),
             MAKE_FONT(job->arena, {0, 0, {3000, 70, .compressed = true}, {{SF_KEYS, RANGE(0, 9)}}},
                       {0, 0, {9000, 100, 4000, .compressed = true}, {{SF_KEYS, RANGE(10, 99)}}}));
    assert_near(cents_above(&sound, 30, 58, 441), 0, 7);
    assert_near(fall_by(&sound, 55), 0, 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(any_loop_plays_in_tune),
        JOB_TEST(a_bend_reaches_later_notes_at_its_own_range),
        JOB_TEST(velocity_picks_the_layer),
        JOB_TEST(attenuation_filter_and_expression_are_heard),
        JOB_TEST(envelopes_follow_the_font),
        JOB_TEST(channels_that_share_an_instrument_stay_apart),
        JOB_TEST(a_large_instrument_is_split_and_holds_only_what_is_played),
        JOB_TEST(the_first_tones_are_centred),
        JOB_TEST(a_closed_hat_stops_an_open_one),
        JOB_TEST(the_budget_lowers_rates_and_keeps_the_pitch),
        JOB_TEST(a_jingle_counts_as_much_as_a_long_song),
        JOB_TEST(stolen_notes_are_reported),
        JOB_TEST(loud_chords_do_not_clip),
        JOB_TEST(a_missing_preset_falls_back_and_says_so),
        JOB_TEST(a_damaged_font_is_refused_by_chunk),
        JOB_TEST(a_shortened_sample_sounds_on_and_keeps_its_decay),
        JOB_TEST(a_hat_rings_through_its_hold_and_past_the_songs_end),
        JOB_TEST(all_sound_off_cuts_a_release_short),
        JOB_TEST(delays_holds_and_low_sustains_are_followed),
        JOB_TEST(a_long_glide_runs_its_course),
        JOB_TEST(a_sample_may_leave_its_loop_on_release),
        JOB_TEST(a_channels_pan_is_added_to_a_zones),
        JOB_TEST(velocity_and_controllers_reach_the_filter),
        JOB_TEST(compressed_samples_play_and_loop),
        JOB_TEST(stereo_gives_way_before_notes_do),
        JOB_TEST(a_bad_sample_matters_only_if_it_is_played),
        JOB_TEST(a_sample_that_loses_its_sound_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
