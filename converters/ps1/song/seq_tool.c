// kiln seq: MIDI files to SEQ or SEP, and with a SoundFont, the bank that plays them.
#include <stdlib.h>
#include <string.h>

#include "converters/base/json.h"
#include "converters/base/path.h"
#include "converters/base/tool.h"
#include "converters/ps1/song/song_bank.h"
#include "converters/ps1/sound/vab_file.h"

typedef struct {
    const char *soundfont, *bank;
    int budget, bend_range, drum_program;
    SongLoop loop;
    bool pal;
} Settings;

static bool parse_seconds(const char *text, char **rest, double *seconds) {
    *seconds = strtod(text, rest);
    return *rest != text && *seconds >= 0 && *seconds <= MIDI_MOST_SECONDS;
}

static bool parse_loop(const char *text, void *field) {
    SongLoop *loop = field;
    char *rest;
    *loop = (SongLoop){strcmp(text, "file") == 0   ? LOOP_AS_MARKED
                       : strcmp(text, "none") == 0 ? LOOP_NEVER
                                                   : LOOP_BETWEEN};
    if (loop->kind != LOOP_BETWEEN)
        return true;
    if (!parse_seconds(text, &rest, &loop->start))
        return false;
    return !*rest || (*rest == ':' && parse_seconds(rest + 1, &rest, &loop->end) && !*rest &&
                      loop->end > loop->start);
}

static const Option options[] = {
    {"soundfont", OPTION_FILE, offsetof(Settings, soundfont), "FILE",
     .help = "also make a bank, from this SoundFont (default: none, and programs are kept)"},
    {"bank", OPTION_TEXT, offsetof(Settings, bank), "OUT.vab",
     .help = "where that bank goes (default: beside OUT; for several songs, OUT/bank.vab)"},
    {"budget", OPTION_INTEGER, offsetof(Settings, budget), "BYTES",
     "the most sound RAM that the bank may take (default: 516096)", 1024, KILN_SAMPLE_RAM},
    {"loop", OPTION_CUSTOM, offsetof(Settings, loop), "START[:END]|file|none",
     "loop for ever between these times, in seconds (default: file, as it is marked)",
     .parse = parse_loop},
    {"pal", OPTION_FLAG, offsetof(Settings, pal),
     .help = "time the song for 50 frames a second, not 60"},
    {"bend-range", OPTION_INTEGER, offsetof(Settings, bend_range), "SEMITONES",
     "with no SoundFont: how far the tones of your bank bend (default: 2)", 0, 127},
    {"drum-program", OPTION_INTEGER, offsetof(Settings, drum_program), "N",
     "with no SoundFont: the program that plays the drums (default: the kit's number)", 0, 127},
    {0},
};

typedef LIST(Score) Scores;

static bool read_scores(Job *job, const Request *request, const Settings *settings, bool as_sep,
                        Scores *scores) {
    const uint32_t frame_rate = settings->pal ? KILN_PAL_FRAME_RATE : KILN_NTSC_FRAME_RATE;
    for (size_t input = 0; input < request->inputs.count; input++) {
        const char *path = request->inputs.items[input];
        MidiSongs midis = {0};
        if (!midi_read(job, path, as_sep, &midis))
            return false;
        if (as_sep && scores->count + midis.count > KILN_SEP_MOST_SONGS)
            return job_fail(job, path, "takes the SEP past the %d songs that it can hold",
                            KILN_SEP_MOST_SONGS);
        for (size_t i = 0; i < midis.count; i++) {
            Score score;
            if (!score_perform(job, path, &midis.items[i], frame_rate, settings->loop, &score))
                return false;
            LIST_PUSH(job->arena, scores, score);
            arena_release(job->arena, midis.items[i].events.items);
        }
    }
    return true;
}

static bool with_facts(Output *output, cJSON *facts) {
    if (output)
        output->facts = facts;
    return output;
}

static bool write_songs(Job *job, const Request *request, const Song *songs, size_t count,
                        bool as_sep) {
    KilnWriter writer = arena_writer(job->arena);
    if (as_sep) {
        KilnSeq seqs[KILN_SEP_MOST_SONGS];
        cJSON *facts = json_new_object(job->arena);
        cJSON *list = cJSON_AddArrayToObject(facts, "songs");
        for (size_t i = 0; i < count; i++) {
            seqs[i] = songs[i].seq;
            seqs[i].id = (uint16_t)i;
            cJSON_AddItemToArray(list, cJSON_Duplicate(songs[i].facts, true));
        }
        kiln_sep_write(&writer, seqs, count);
        return with_facts(output_bytes(job, request->output, kiln_written(&writer)), facts);
    }
    for (size_t i = 0; i < count; i++) {
        writer.size = 0;
        kiln_seq_write(&writer, &songs[i].seq);
        const char *path = request_output(job->arena, request, i, "seq");
        if (!with_facts(output_asset(job, path, KILN_ASSET_SONG, kiln_written(&writer)),
                        songs[i].facts))
            return false;
    }
    return true;
}

static const char *bank_path(Arena *arena, const Request *request, const Settings *settings,
                             bool as_sep) {
    if (settings->bank)
        return settings->bank;
    if (request->outputs || request->inputs.count == 1 || as_sep)
        return path_with_extension(arena, request->outputs ? request->outputs[0] : request->output,
                                   "vab");
    return path_join(arena, request->output, "bank.vab");
}

static bool check_usage(Job *job, const Request *request, const Settings *settings, bool as_sep) {
    if (settings->bank && !settings->soundfont)
        return job_misuse(job, "--bank names the bank made from --soundfont, which is not given");
    if (request->outputs)
        return true;
    const bool to_stream = strcmp(request->output, "-") == 0;
    if (to_stream && settings->soundfont && !settings->bank)
        return job_misuse(job, "with -o -, name the bank with --bank");
    if (request->inputs.count > 1 && !as_sep &&
        (to_stream || path_has_extension(request->output, "seq")))
        return job_misuse(job, "a SEQ holds one song; for several, give -o a folder or a .sep");
    return true;
}

static bool run(Job *job, const Request *request, const void *given) {
    const Settings *settings = given;
    const bool as_sep = !request->outputs && path_has_extension(request->output, "sep");
    Scores scores = {0};
    if (!check_usage(job, request, settings, as_sep) ||
        !read_scores(job, request, settings, as_sep, &scores))
        return false;
    Song *songs = ARENA_NEW(job->arena, Song, scores.count);
    for (size_t i = 0; i < scores.count; i++) {
        songs[i].facts = score_facts(job->arena, &scores.items[i]);
        if (!settings->soundfont)
            songs[i].seq = score_arrange_plainly(job, &scores.items[i], settings->bend_range,
                                                 settings->drum_program);
    }
    if (!settings->soundfont)
        return write_songs(job, request, songs, scores.count, as_sep);

    const SongBankSettings wanted = {settings->soundfont, (size_t)settings->budget,
                                     request->effort};
    cJSON *facts = json_new_object(job->arena);
    const KilnBank *bank;
    if (!song_bank_build(job, &wanted, scores.items, songs, scores.count, &bank, facts) ||
        !write_songs(job, request, songs, scores.count, as_sep))
        return false;
    return with_facts(vab_output(job, bank_path(job->arena, request, settings, as_sep), bank),
                      facts);
}

const Tool seq_tool = {
    .name = "seq",
    .operands = "IN.mid... -o OUT.seq|OUT.sep|FOLDER",
    .summary = "Turns MIDI files into SEQ scores and, with a SoundFont, a bank that fits.",
    .traits = TOOL_WRITES | TOOL_EFFORT | TOOL_MANY_INPUTS,
    .options = options,
    .settings_size = sizeof(Settings),
    .defaults = &(
        const Settings){.budget = KILN_VAB_SONY_RAM, .bend_range = 2, .drum_program = KEEP_PROGRAM},
    .run = run,
};
