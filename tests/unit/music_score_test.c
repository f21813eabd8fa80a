// MIDI files, and what a General MIDI synthesiser makes of them.
#include "converters/read/song/score.h"
#include "tests/music/studio.h"
#include "tests/support/unit.h"

#define BYTES(text) ((KilnBytes){(const uint8_t *)(text), sizeof(text) - 1})
#define PERFORM(job, ...) perform(job, MAKE_MIDI((job)->arena, __VA_ARGS__))
#define PARAMETER(tick, number, value)                                                             \
    AT(tick, 0xB0, 101, 0), AT(tick, 0xB0, 100, number), AT(tick, 0xB0, 6, value)

static bool read_midi(Job *job, KilnBytes file, bool apart, MidiSongs *songs) {
    memory_job_add(job, "song.mid", file);
    return midi_read(job, "song.mid", apart, songs);
}

static Score perform(Job *job, KilnBytes file) {
    MidiSongs songs = {0};
    Score score;
    assert_true(read_midi(job, file, false, &songs));
    assert_true(score_perform(job, "song.mid", songs.items, 60, (SongLoop){0}, &score));
    return score;
}

static void assert_note(const Score *score, size_t index, uint32_t start, uint32_t end) {
    assert_true(index < score->notes.count);
    assert_int_equal(score->notes.items[index].start, start);
    assert_int_equal(score->notes.items[index].end, end);
}

static Controls last_controls(const Score *score) {
    return score->changes.items[score->changes.count - 1].controls;
}

static void tempo_changes_become_distances(void **state) {
    Job *job = *state;
    const Score score = PERFORM(job, NOTE(0, 30, 0, 60, 100),
                                AT(30, 0xFF, 0x51, 3, 0x0F, 0x42, 0x40), NOTE(60, 90, 0, 62, 100));
    assert_note(&score, 0, 0, 30);
    assert_note(&score, 1, 90, 150);
    assert_int_equal(score.tempo, 1000000);
}

static void smpte_time_ignores_the_tempo(void **state) {
    Job *job = *state;
    const Cue cues[] = {AT(0, 0xFF, 0x51, 3, 1, 0, 0), NOTE(1000, 1500, 0, 60, 100)};
    const Score score =
        perform(job, make_midi(job->arena, 0xE728, cues, KILN_COUNT(cues))); // 25 x 40
    assert_note(&score, 0, 60, 90);
}

static void rmid_is_unwrapped(void **state) {
    Job *job = *state;
    const KilnBytes midi = MAKE_MIDI(job->arena, NOTE(5, 9, 0, 60, 100));
    KilnWriter file = arena_writer(job->arena);
    kiln_write_bytes(&file, "RIFF\0\0\0\0RMIDDISP\1\0\0\0x\0data", 26);
    kiln_write_le32(&file, (uint32_t)midi.size);
    kiln_write_bytes(&file, midi.data, midi.size);
    const Score score = perform(job, kiln_written(&file));
    assert_note(&score, 0, 5, 9);
}

#define TWO_TRACKS(format)                                                                         \
    BYTES("MThd\0\0\0\6\0" format "\0\2\0\x1E"                                                     \
          "MTrk\0\0\0\x0B\0\x90\x3C\x64\x0A\x3C\0\0\xFF\x2F\0"                                     \
          "Junk\0\0\0\1?"                                                                          \
          "MTrk\0\0\0\x0B\2\x91\x3E\x64\x0A\x3E\0\0\xFF\x2F\0")

static void tracks_play_together_or_in_turn(void **state) {
    const Score together = perform(*state, TWO_TRACKS("\1"));
    assert_note(&together, 1, 2, 12);
    const Score in_turn = perform(*state, TWO_TRACKS("\2"));
    assert_note(&in_turn, 1, 12, 22);
    MidiSongs songs = {0};
    assert_true(read_midi(*state, TWO_TRACKS("\2"), true, &songs));
    assert_int_equal(songs.count, 2);
}

static void every_truncation_is_refused(void **state) {
    const KilnBytes whole = TWO_TRACKS("\1");
    for (size_t size = 0; size < whole.size; size++)
        assert_false(read_midi(*state, (KilnBytes){whole.data, size}, false, &(MidiSongs){0}));
    assert_true(memory_job_said(*state, "track 2 is cut short by 1 byte"));
    assert_true(memory_job_said(*state, "MThd chunk is cut short"));
}

static void damage_is_named(void **state) {
    Job *job = *state;
    const struct {
        Cue cue;
        const char *message;
    } cases[] = {
        {AT(0, 60, 100), "track 1 is damaged at byte 22: an event does not start"},
        {AT(0, 0xFF, 0x51, 3, 0, 0, 0), "a tempo is empty or 0"},
        {AT(0, 0xF0, 99), "ends in the middle of an event"},
        {AT(61 * 3600, 0x90, 60, 100), "lasts 61 minutes, and the limit is 60"},
    };
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        assert_false(read_midi(job, make_midi(job->arena, FRAME_TICKS, &cases[i].cue, 1), false,
                               &(MidiSongs){0}));
        assert_true(memory_job_said(job, cases[i].message));
    }
}

static void pedals_lengthen_notes(void **state) {
    Job *job = *state;
    const Score damper =
        PERFORM(job, AT(0, 0xB0, 64, 127), NOTE(0, 5, 0, 60, 100), NOTE(1, 5, 1, 60, 100),
                NOTE(20, 25, 0, 60, 100), AT(40, 0xB0, 64, 0));
    assert_note(&damper, 0, 0, 20);
    assert_note(&damper, 1, 1, 5);
    assert_note(&damper, 2, 20, 40);
    const Score sostenuto =
        PERFORM(job, NOTE(0, 5, 0, 60, 100), AT(2, 0xB0, 66, 127), NOTE(3, 6, 0, 62, 100),
                AT(4, 0xB0, 66, 100), AT(40, 0xB0, 66, 0));
    assert_note(&sostenuto, 0, 0, 40);
    assert_note(&sostenuto, 1, 3, 6);
}

static void no_note_is_lost_or_left_hanging(void **state) {
    Job *job = *state;
    const Score score = PERFORM(job, NOTE(0, 0, 0, 50, 100), AT(1, 0x90, 60, 100),
                                AT(10, 0x90, 60, 100), AT(10, 0x80, 60, 0), AT(20, 0xB0, 123, 0),
                                AT(30, 0x90, 62, 100), AT(40, 0xB0, 1, 0));
    assert_note(&score, 0, 0, 1);
    assert_note(&score, 1, 1, 10);
    assert_note(&score, 2, 10, 20);
    assert_note(&score, 3, 30, 40);
}

static void controllers_are_folded_together(void **state) {
    Job *job = *state;
    const Score quiet = PERFORM(job, AT(1, 0xB0, 7, 100), AT(1, 0xB0, 11, 64));
    assert_float_equal(last_controls(&quiet).volume, 50.4, 0.1);
    const Score bent = PERFORM(job, PARAMETER(1, 0, 12), AT(1, 0xB0, 99, 1), AT(1, 0xB0, 6, 3),
                               AT(2, 0xE0, 0, 32));
    assert_float_equal(last_controls(&bent).bend_cents, -600, 0.1);
    const Score tuned =
        PERFORM(job, PARAMETER(0, 2, 66), PARAMETER(0, 1, 32), NOTE(0, 1, 0, 60, 100));
    assert_int_equal(tuned.notes.items[0].patch.tuning_cents, 150);
}

static void drums_move_with_gs_messages(void **state) {
    Job *job = *state;
    const Score score =
        PERFORM(job, NOTE(0, 1, 9, 40, 100),
                AT(2, 0xF0, 10, 0x41, 0x10, 0x42, 0x12, 0x40, 0x11, 0x15, 2, 0x18, 0xF7),
                AT(2, 0xF0, 10, 0x41, 0x10, 0x42, 0x12, 0x40, 0x10, 0x15, 0, 0x1B, 0xF7),
                NOTE(3, 4, 0, 40, 100), NOTE(4, 5, 9, 40, 100));
    assert_int_equal(score.notes.items[0].patch.bank, DRUM_BANK);
    assert_int_equal(score.notes.items[1].patch.bank, DRUM_BANK);
    assert_int_equal(score.notes.items[2].patch.bank, 0);
}

static void drums_move_with_xg_part_modes(void **state) {
    Job *job = *state;
    const Score score = PERFORM(
        job, AT(0, 0xF0, 8, 0x43, 0x10, 0x4C, 0, 0, 0x7E, 0, 0xF7),
        AT(1, 0xF0, 8, 0x43, 0x10, 0x4C, 8, 3, 7, 2, 0xF7), AT(2, 0xC3, 16), NOTE(3, 4, 3, 40, 100),
        AT(5, 0xF0, 8, 0x43, 0x10, 0x4C, 8, 3, 7, 0, 0xF7), NOTE(6, 7, 3, 40, 100));
    assert_int_equal(score.notes.items[0].patch.bank, DRUM_BANK);
    assert_int_equal(score.notes.items[0].patch.program, 16);
    assert_int_equal(score.notes.items[1].patch.bank, 0);
}

static void loops_come_from_markers_or_controller_111(void **state) {
    Job *job = *state;
    const Score marked =
        PERFORM(job, AT(10, 0xFF, 6, 10, 'L', 'o', 'o', 'p', '_', 'S', 't', 'a', 'r', 't'),
                NOTE(20, 60, 0, 60, 100), AT(50, 0xFF, 6, 7, 'l', 'o', 'o', 'p', 'E', 'n', 'd'),
                NOTE(55, 60, 0, 62, 100));
    assert_true(marked.loops);
    assert_int_equal(marked.loop_start, 10);
    assert_int_equal(marked.notes.count, 1);
    assert_note(&marked, 0, 20, 50);
    assert_int_equal(PERFORM(job, NOTE(0, 60, 0, 60, 100), AT(15, 0xB0, 111, 0)).loop_start, 15);
    assert_false(PERFORM(job, NOTE(0, 60, 0, 60, 100), AT(60, 0xB0, 111, 0)).loops);
}

#define CC(tick, number, value) AT(tick, 0xB0, number, value)
#define TUNE NOTE(0, 10, 0, 60, 100), NOTE(10, 20, 0, 62, 100), NOTE(20, 30, 0, 64, 100)

static void every_convention_marks_a_loop(void **state) {
    Job *job = *state;
    const Score scores[] = {
        PERFORM(job, TUNE, CC(10, 99, 20), CC(10, 6, 127), CC(20, 99, 30)),
        PERFORM(job, TUNE, CC(10, 99, 20), CC(10, 98, 127), CC(20, 99, 30)),
        PERFORM(job, TUNE, CC(10, 110, 0), CC(20, 111, 0)),
        PERFORM(job, TUNE, CC(0, 111, 2), CC(10, 116, 0), AT(10, 0xB1, 116, 0), CC(20, 117, 127)),
        PERFORM(job, TUNE, CC(10, 118, 0), CC(20, 119, 127)),
        PERFORM(job, TUNE, CC(10, 102, 0), CC(20, 103, 0)),
        PERFORM(job, TUNE, CC(10, 2, 0), CC(20, 4, 0)),
        PERFORM(job, TUNE, AT(10, 0xFF, 6, 1, '['), AT(20, 0xFF, 6, 1, ']')),
    };
    for (size_t i = 0; i < KILN_COUNT(scores); i++) {
        assert_true(scores[i].loops);
        assert_int_equal(scores[i].loop_start, 10);
        assert_int_equal(scores[i].frames, 20);
    }
    assert_true(memory_job_said(job, "1 note after its endless loop"));
}

static void the_same_controllers_may_mean_something_else(void **state) {
    Job *job = *state;
    assert_false(PERFORM(job, TUNE, CC(10, 99, 20), CC(10, 98, 36), CC(10, 6, 70), CC(20, 99, 30),
                         CC(20, 98, 36), CC(20, 6, 9))
                     .loops);
    assert_false(PERFORM(job, TUNE, CC(5, 2, 90), CC(10, 2, 0), CC(20, 4, 0)).loops);
    assert_false(PERFORM(job, TUNE, CC(0, 110, 0), CC(1, 111, 2), CC(1, 112, 5)).loops);
}

static void a_counted_loop_is_written_out(void **state) {
    Job *job = *state;
    const Score score = PERFORM(job, TUNE, CC(10, 99, 20), CC(10, 6, 3), CC(20, 99, 30),
                                CC(20, 99, 20), CC(20, 6, 127), CC(30, 99, 30));
    assert_int_equal(score.notes.count, 5);
    for (uint32_t i = 0; i < 5; i++)
        assert_note(&score, i, 10 * i, 10 * i + 10);
    assert_int_equal(score.notes.items[3].key, 62);
    assert_int_equal(score.loop_start, 40);
}

static void settings_come_before_the_notes_of_their_tick(void **state) {
    Job *job = *state;
    const Score score =
        PERFORM(job, NOTE(5, 9, 0, 60, 200), AT(5, 0xF8), AT(5, 0xC0, 40), CC(5, 123, 0),
                CC(5, 74, 9), AT(5, 0xF0, 5, 0x7E, 0x7F, 9, 1, 0xF7));
    assert_note(&score, 0, 5, 9);
    assert_int_equal(score.notes.items[0].patch.program, 40);
    assert_int_equal(score.notes.items[0].controllers[74], 9);
    assert_int_equal(score.notes.items[0].velocity, 127);
}

static void each_standard_sets_the_master_volume_and_pitch(void **state) {
    Job *job = *state;
    static const Cue standards[][3] = {
        {AT(0, 0xF0, 7, 0x7F, 0x7F, 4, 1, 0, 64, 0xF7),
         AT(0, 0xF0, 7, 0x7F, 0x7F, 4, 4, 0, 67, 0xF7),
         AT(0, 0xF0, 7, 0x7F, 0x7F, 4, 3, 0, 80, 0xF7)},
        {AT(0, 0xF0, 10, 0x41, 0x10, 0x42, 0x12, 0x40, 0, 4, 64, 0x7C, 0xF7),
         AT(0, 0xF0, 10, 0x41, 0x10, 0x42, 0x12, 0x40, 0x11, 0x16, 67, 0x56, 0xF7),
         AT(0, 0xF0, 13, 0x41, 0x10, 0x42, 0x12, 0x40, 0, 0, 0, 4, 15, 10, 0x23, 0xF7)},
        {AT(0, 0xF0, 8, 0x43, 0x10, 0x4C, 0, 0, 4, 64, 0xF7),
         AT(0, 0xF0, 8, 0x43, 0x10, 0x4C, 0, 0, 6, 67, 0xF7),
         AT(0, 0xF0, 11, 0x43, 0x10, 0x4C, 0, 0, 0, 0, 4, 15, 10, 0xF7)},
    };
    for (size_t i = 0; i < KILN_COUNT(standards); i++) {
        const Cue *cues = standards[i];
        const Cue song[] = {cues[0], cues[1], cues[2], NOTE(1, 2, 0, 60, 100),
                            NOTE(2, 3, 9, 40, 100)};
        const Score score =
            perform(job, make_midi(job->arena, FRAME_TICKS, song, KILN_COUNT(song)));
        assert_float_equal(last_controls(&score).volume, 50.4, 0.1);
        assert_int_equal(score.notes.items[0].key, 63);
        assert_int_equal(score.notes.items[0].patch.tuning_cents, 25);
        assert_int_equal(score.notes.items[1].key, 40);
    }
}

static void parameters_step_and_forget_their_low_halves(void **state) {
    Job *job = *state;
    const Score score = PERFORM(job, PARAMETER(1, 0, 5), CC(1, 38, 50), CC(1, 6, 3), CC(1, 96, 0),
                                AT(2, 0xE0, 0, 0));
    assert_float_equal(last_controls(&score).bend_cents, -400, 0.1);
}

static void gs_and_xg_set_a_parts_level_and_bend_range(void **state) {
    Job *job = *state;
    const Score scores[] = {
        PERFORM(job, AT(1, 0xF0, 10, 0x41, 0x10, 0x42, 0x12, 0x40, 0x12, 0x19, 50, 0x63, 0xF7),
                AT(1, 0xF0, 10, 0x41, 0x10, 0x42, 0x12, 0x40, 0x22, 0x10, 0x4C, 0x42, 0xF7),
                AT(2, 0xE1, 0, 0)),
        PERFORM(job, AT(1, 0xF0, 8, 0x43, 0x10, 0x4C, 8, 1, 0x0B, 50, 0xF7),
                AT(1, 0xF0, 8, 0x43, 0x10, 0x4C, 8, 1, 0x23, 0x4C, 0xF7), AT(2, 0xE1, 0, 0))};
    for (size_t i = 0; i < KILN_COUNT(scores); i++) {
        assert_float_equal(last_controls(&scores[i]).volume, 50, 0.1);
        assert_float_equal(last_controls(&scores[i]).bend_cents, -1200, 0.1);
    }
}

static void a_parameters_number_outlasts_an_nrpn(void **state) {
    Job *job = *state;
    const Score score =
        PERFORM(job, PARAMETER(1, 0, 5), CC(1, 99, 1), CC(1, 98, 8), CC(1, 6, 64), CC(1, 100, 2),
                CC(1, 6, 66), AT(2, 0xE0, 0, 0), NOTE(2, 3, 0, 60, 100));
    assert_float_equal(last_controls(&score).bend_cents, -500, 0.1);
    assert_int_equal(score.notes.items[0].patch.tuning_cents, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(tempo_changes_become_distances),
        JOB_TEST(smpte_time_ignores_the_tempo),
        JOB_TEST(rmid_is_unwrapped),
        JOB_TEST(tracks_play_together_or_in_turn),
        JOB_TEST(every_truncation_is_refused),
        JOB_TEST(damage_is_named),
        JOB_TEST(pedals_lengthen_notes),
        JOB_TEST(no_note_is_lost_or_left_hanging),
        JOB_TEST(controllers_are_folded_together),
        JOB_TEST(drums_move_with_gs_messages),
        JOB_TEST(drums_move_with_xg_part_modes),
        JOB_TEST(loops_come_from_markers_or_controller_111),
        JOB_TEST(every_convention_marks_a_loop),
        JOB_TEST(the_same_controllers_may_mean_something_else),
        JOB_TEST(a_counted_loop_is_written_out),
        JOB_TEST(settings_come_before_the_notes_of_their_tick),
        JOB_TEST(each_standard_sets_the_master_volume_and_pitch),
        JOB_TEST(parameters_step_and_forget_their_low_halves),
        JOB_TEST(gs_and_xg_set_a_parts_level_and_bend_range),
        JOB_TEST(a_parameters_number_outlasts_an_nrpn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
