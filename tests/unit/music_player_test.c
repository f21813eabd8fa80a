// SEQ files, their checker, and the sequencer with its voices.
#include <math.h>

#include "formats/sequencer.h"
#include "tests/music/studio.h"
#include "tests/support/unit.h"

extern const Format seq_format;

// 30 ticks to a quarter note at 120 beats a minute: a tick is one NTSC frame.
#define SEQ(events)                                                                                \
    ((KilnBytes){(const uint8_t *)"pQES\0\0\0\1\0\x1E\x07\xA1\x20\4\2" events, 14 + sizeof(events)})
#define END "\0\xFF\x2F\0"

typedef struct {
    KilnVab bank;
    KilnVoices pool;
    KilnSequencer sequencer;
} Player;

// On a bank whose every program has one tone, which plays key 60 at 44100 Hz.
static Player *start(Job *job, KilnBytes file, unsigned millihertz) {
    static const uint8_t block[KILN_ADPCM_BLOCK_BYTES] = {0, 7};
    KilnBank *bank = ARENA_NEW(job->arena, KilnBank, 1);
    bank->volume = KILN_VAB_FULL;
    bank->samples[bank->sample_count++] = (KilnBytes){block, sizeof block};
    for (size_t program = 0; program < KILN_SEQ_CHANNELS; program++) {
        bank->programs[program] = (KilnVabProgram){1, KILN_VAB_FULL, .pan = 64};
        bank->tones[program][0] = (KilnVabTone){.volume = KILN_VAB_FULL,
                                                .pan = 64,
                                                .centre = 60,
                                                .high_key = 127,
                                                .bend_down = 12,
                                                .bend_up = 12,
                                                .sample = 1};
    }
    KilnWriter header = arena_writer(job->arena);
    kiln_vab_write_header(&header, bank);
    Player *player = ARENA_NEW(job->arena, Player, 1);
    KilnSeq seq;
    assert_int_equal(kiln_vab_view(kiln_written(&header), &player->bank), KILN_OK);
    assert_int_equal(kiln_seq_open(file, 0, &seq), KILN_OK);
    assert_int_equal(
        kiln_sequencer_start(&player->sequencer, &player->pool, &seq, &player->bank, 0, millihertz),
        KILN_OK);
    return player;
}

// Voices fall silent as soon as they are released. Gives those keyed on.
static uint32_t tick(Player *player) {
    kiln_sequencer_tick(&player->sequencer);
    const uint32_t started = player->pool.key_on;
    for (int i = 0; i < KILN_VOICE_COUNT; i++)
        player->pool.voices[i].level = player->pool.held >> i & 1 ? KILN_SPU_FULL_LEVEL : 0;
    kiln_voices_sent(&player->pool);
    return started;
}

// A bit for each of the next 64 frames in which a note starts.
static uint64_t rhythm(Player *player) {
    uint64_t frames = 0;
    for (unsigned frame = 0; frame < 64; frame++)
        frames |= (uint64_t)(tick(player) != 0) << frame;
    return frames;
}

static void the_check_names_what_derails_libsnd(void **state) {
    (void)state;
    const struct {
        KilnBytes file;
        const char *code;
        size_t errors;
    } cases[] = {
        {SEQ("\0\x80\x3C\0" END), "seq-note-off", 1},
        {SEQ("\0\xD0\1" END), "seq-aftertouch", 1},
        {SEQ("\0\xF0\1\xF7" END), "seq-sysex", 1},
        {SEQ("\0\xFF\6\1x" END), "seq-meta", 1},
        {SEQ("\0\xFF\x51\0\0\0" END), "seq-tempo", 1},
        {SEQ("\0\x90\x3C\x64"), "seq-truncated", 1},
        {SEQ("\0\xB0\x63\x14\0\6\x7F\0\x63\x1E" END), "seq-empty-loop", 1},
        {SEQ("\0\xB0\x63\x1E" END), "seq-loop", 0},
        {SEQ("\0\xB0\0\1" END), "seq-bank-select", 0},
        {SEQ("\0\xB0\x0B\1" END), "seq-expression", 0},
        {SEQ("\0\xB0\x40\x7F" END), "seq-pedal", 0},
        {SEQ("\0\xFF\x51\x0E\xA6\0" END), "seq-drift", 0},
    };
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        assert_int_equal(count_findings(&seq_format, cases[i].file, cases[i].code), 1);
        assert_int_equal(count_findings(&seq_format, cases[i].file, NULL), cases[i].errors);
    }
}

static void a_sep_gives_back_its_songs(void **state) {
    Job *job = *state;
    KilnSeq songs[2], song;
    assert_int_equal(kiln_seq_open(SEQ("\0\x90\x3C\x64" END), 0, &songs[0]), KILN_OK);
    assert_int_equal(kiln_seq_open(SEQ(END), 0, &songs[1]), KILN_OK);
    songs[0].id = 1; // which reads like a SEQ's version
    KilnWriter file = arena_writer(job->arena);
    kiln_sep_write(&file, songs, 2);
    for (size_t size = 0; size < file.size; size++)
        exercise_format(&seq_format, (KilnBytes){file.data, size});
    kiln_write_align(&file, 2048);
    assert_int_equal(kiln_seq_open(kiln_written(&file), 1, &song), KILN_OK);
    assert_int_equal(song.events.size, 4);
    assert_int_equal(kiln_seq_open(kiln_written(&file), 2, &song), KILN_NOT_FOUND);
}

static void volume_is_squared_and_pan_lowers_the_far_side(void **state) {
    Player *player = start(
        *state, SEQ("\0\x90\x48\x7F\2\xB0\7\x40\0\x0A\0\0\xE0\0\x7F\x09\x90\x48\0" END), 60000);
    const KilnVoice *voice = &player->pool.voices[0];
    assert_int_equal(tick(player), 1);
    assert_int_equal(voice->right, KILN_SPU_FULL_VOLUME);
    assert_int_equal(voice->pitch, 0x2000);
    tick(player);
    assert_in_range(voice->left, 4150, 4170);
    assert_int_equal(voice->right, 0);
    assert_int_equal(voice->pitch, KILN_SPU_TOP_PITCH);
}

static void a_note_off_finds_voices_by_program(void **state) {
    Player *player =
        start(*state, SEQ("\0\x90\x3C\x7F\0\x91\x3C\x7F\2\xC2\0\0\x92\x3C\0\x09\xC0\0" END), 60000);
    assert_int_equal(tick(player), 3);
    tick(player);
    assert_int_equal(player->pool.held, 2);
}

static void a_counted_loop_keeps_the_rest_after_it(void **state) {
    Player *player = start(
        *state, SEQ("\1\xB0\x63\x14\0\xB0\6\3\0\x90\x3C\x7F\4\x3C\0\0\xB0\x63\x1E\4\xC0\0" END),
        60000);
    assert_int_equal(rhythm(player), 0x010101);
    assert_false(player->sequencer.playing);
}

static void an_empty_endless_loop_does_not_hang(void **state) {
    Player *player = start(*state, SEQ("\0\xB0\x63\x14\0\6\x7F\0\x63\x1E" END), 60000);
    tick(player);
    assert_true(player->sequencer.passes > 1);
}

static void the_weakest_voice_is_stolen(void **state) {
    (void)state;
    KilnVoices pool = {.reserved = 1};
    for (int i = 1; i < KILN_VOICE_COUNT; i++)
        assert_int_equal(kiln_voice_take(&pool, i == 9 ? 3 : 5, NULL), i);
    pool.voices[7].level = 100;
    assert_int_equal(kiln_voice_take(&pool, 2, NULL), KILN_NO_VOICE);
    assert_int_equal(kiln_voice_take(&pool, 5, NULL), 9);
    assert_int_equal(kiln_voice_take(&pool, 5, NULL), 7);
    assert_int_equal(kiln_voice_take(&pool, 5, NULL), 1);
}

static Player *start_midi(Job *job, KilnBytes midi, const char *options, unsigned millihertz) {
    assert_true(run_seq(job, midi, (KilnBytes){0}, options));
    return start(job, memory_job_output(job, "song.seq"), millihertz);
}

static void loops_and_repeats_keep_time(void **state) {
    Job *job = *state;
    const KilnBytes midi =
        MAKE_MIDI(job->arena, NOTE(1, 3, 0, 60, 100), NOTE(8, 10, 0, 62, 100), AT(16, 0xB0, 1, 0));
    assert_int_equal(rhythm(start_midi(job, midi, "loop 0.1333", 59826)), 0x0101010101010102);
    Player *player = start_midi(job, midi, "", 59826);
    player->sequencer.repeat = true;
    assert_int_equal(rhythm(player), 0x0102010201020102);
}

static void the_final_rest_leaves_ringing_notes_alone(void **state) {
    Job *job = *state;
    Player *player = start_midi(
        job, MAKE_MIDI(job->arena, AT(0, 0xB1, 7, 30), NOTE(0, 3, 1, 60, 100), AT(9, 0xB0, 1, 0)),
        "", 59826);
    tick(player);
    const uint16_t volume = player->pool.voices[0].left;
    rhythm(player);
    assert_int_equal(player->pool.voices[0].left, volume);
}

static void random_songs_do_not_drift(void **state) {
    enum { NOTES = 100 };
    Job *job = *state;
    Random random = {6};
    for (unsigned song = 0; song < 24; song++) {
        const unsigned millihertz = song % 2 ? 49761 : 59826;
        const uint16_t division = (uint16_t)random_between(&random, 24, 960);
        Cue cues[3 * NOTES];
        double due[NOTES], seconds = 0;
        for (uint32_t i = 0, at = 0; i < NOTES; i++) {
            const uint32_t tempo = (uint32_t)random_between(&random, 200000, 2500000);
            const uint32_t length = (uint32_t)random_between(&random, division / 2, 2 * division);
            const Cue three[] = {AT(at, 0xFF, 0x51, 3, (uint8_t)(tempo >> 16),
                                    (uint8_t)(tempo >> 8), (uint8_t)tempo),
                                 NOTE(at, at + length, 0, 60, 100)};
            for (size_t k = 0; k < 3; k++)
                cues[3 * i + k] = three[k];
            due[i] = seconds * millihertz / 1000;
            seconds += 1e-6 * length * tempo / division;
            at += length;
        }
        Player *player = start_midi(job, make_midi(job->arena, division, cues, KILN_COUNT(cues)),
                                    song % 2 ? "pal true" : "", millihertz);
        size_t heard = 0;
        for (unsigned frame = 0; player->sequencer.playing; frame++)
            if (tick(player))
                assert_true(heard < NOTES && fabs(frame - due[heard++]) < 0.501);
        assert_int_equal(heard, NOTES);
    }
}

// 100 beats at 120 a minute, with a note at either end.
static void a_score_from_elsewhere_keeps_true_time(void **state) {
    static const unsigned cases[][2] = {{60000, 3000}, {59826, 2991}, {49761, 2488}};
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        KilnWriter file = arena_writer(((Job *)*state)->arena);
        const KilnBytes events = text_bytes("\1\x90\x3C\x64\x82\xF7\1\x3E\x64\x60\xFF\x2F");
        kiln_seq_write(&file, &(KilnSeq){.resolution = 480,
                                         .tempo = 500000,
                                         .beats = 4,
                                         .events = {events.data, events.size + 1}});
        Player *player = start(*state, kiln_written(&file), cases[i][0]);
        unsigned frame = 1;
        assert_true(tick(player));
        while (!tick(player) && frame < 4000)
            frame++;
        assert_int_equal(frame, cases[i][1]);
    }
}

static void a_note_within_one_frame_is_heard(void **state) {
    Player *player = start(*state, SEQ("\0\x90\x3C\x64\0\x3C\0\x7F\xC0\0" END), 59826);
    assert_int_equal(tick(player), 1);
    assert_int_equal(tick(player), 0);
    assert_int_equal(player->pool.held, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(the_check_names_what_derails_libsnd),
        JOB_TEST(a_sep_gives_back_its_songs),
        JOB_TEST(volume_is_squared_and_pan_lowers_the_far_side),
        JOB_TEST(a_note_off_finds_voices_by_program),
        JOB_TEST(a_counted_loop_keeps_the_rest_after_it),
        JOB_TEST(an_empty_endless_loop_does_not_hang),
        JOB_TEST(the_weakest_voice_is_stolen),
        JOB_TEST(loops_and_repeats_keep_time),
        JOB_TEST(the_final_rest_leaves_ringing_notes_alone),
        JOB_TEST(a_score_from_elsewhere_keeps_true_time),
        JOB_TEST(a_note_within_one_frame_is_heard),
        JOB_TEST(random_songs_do_not_drift),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
