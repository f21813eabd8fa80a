// kiln seq: MIDI files to SEQ or SEP, and with a SoundFont, the bank that plays them.
#include <stdlib.h>
#include <string.h>

#include "converters/base/path.h"
#include "converters/base/tool.h"
#include "converters/ps1/song/seq_convert.h"
#include "converters/ps1/sound/sound_options.h"
#include "formats/vab.h"

static bool parse_seconds(const char *text, char **rest, double *seconds) {
    *seconds = strtod(text, rest);
    return *rest != text && *seconds >= 0 && *seconds <= MIDI_MOST_SECONDS;
}

static bool parse_loop(const char *text, void *field) {
    SongLoop *loop = field;
    char *rest;
    if (text_in_list(text, "file none")) {
        *loop = (SongLoop){.kind = text_in_list(text, "file") ? LOOP_AS_MARKED : LOOP_NEVER};
        return true;
    }
    *loop = (SongLoop){.kind = LOOP_BETWEEN};
    if (!parse_seconds(text, &rest, &loop->start))
        return false;
    return !*rest || (*rest == ':' && parse_seconds(rest + 1, &rest, &loop->end) && !*rest &&
                      loop->end > loop->start);
}

static const Option options[] = {
    {"soundfont", OPTION_FILE, offsetof(SeqSettings, soundfont), "FILE",
     .help = "also make a bank, from this SoundFont (default: none, and programs are kept)"},
    {"bank", OPTION_TEXT, offsetof(SeqSettings, bank), "OUT.vab",
     .help = "where that bank goes (default: beside OUT; for several songs, OUT/bank.vab)"},
    {"budget", OPTION_INTEGER, offsetof(SeqSettings, budget), "BYTES",
     "the most sound RAM that the bank may take (default: 516096)", 1024, KILN_SAMPLE_RAM},
    {"loop", OPTION_CUSTOM, offsetof(SeqSettings, loop), "START[:END]|file|none",
     "loop for ever between these times, in seconds (default: file, as it is marked)",
     .parse = parse_loop},
    MATCH_OPTIONS(offsetof(SeqSettings, match)),
    {"pal", OPTION_FLAG, offsetof(SeqSettings, pal),
     .help = "time the song for 50 frames a second, not 60"},
    {"bend-range", OPTION_INTEGER, offsetof(SeqSettings, bend_range), "SEMITONES",
     "with no SoundFont: how far the tones of your bank bend (default: 2)", 0, 127},
    {"drum-program", OPTION_INTEGER, offsetof(SeqSettings, drum_program), "N",
     "with no SoundFont: the program that plays the drums (default: the kit's number)", 0, 127},
    {0},
};

static const char *bank_path(Arena *arena, const Request *request, const SeqSettings *settings,
                             bool as_sep) {
    if (settings->bank)
        return settings->bank;
    if (request->outputs || request->inputs.count == 1 || as_sep)
        return path_with_extension(arena, request->outputs ? request->outputs[0] : request->output,
                                   "vab");
    return path_join(arena, request->output, "bank.vab");
}

static bool check_usage(Job *job, const Request *request, const SeqSettings *settings,
                        bool as_sep) {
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
    const SeqSettings *settings = given;
    const bool as_sep = !request->outputs && path_has_extension(request->output, "sep");
    if (!check_usage(job, request, settings, as_sep))
        return false;
    SeqFiles files = {.inputs = request->inputs,
                      .sep = as_sep ? request->output : NULL,
                      .bank = bank_path(job->arena, request, settings, as_sep)};
    for (size_t i = 0; !as_sep && i < request->inputs.count; i++)
        LIST_PUSH(job->arena, &files.seqs, request_output(job->arena, request, i, "seq"));
    return seq_convert(job, &files, settings, request->effort);
}

const Tool seq_tool = {
    .name = "seq",
    .operands = "IN.mid... -o OUT.seq|OUT.sep|FOLDER",
    .summary = "Turns MIDI files into SEQ scores and, with a SoundFont, a bank that fits.",
    .traits = TOOL_WRITES | TOOL_EFFORT | TOOL_MANY_INPUTS,
    .options = options,
    .settings_size = sizeof(SeqSettings),
    .defaults = &(const SeqSettings){.budget = KILN_VAB_SONY_RAM,
                                     .bend_range = 2,
                                     .drum_program = KEEP_PROGRAM},
    .run = run,
};
