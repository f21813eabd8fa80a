// SEQ and SEP for info, check and export.
#include <math.h>

#include "converters/base/format.h"
#include "converters/base/json.h"
#include "converters/base/path.h"
#include "converters/ps1/song/preview.h"
#include "converters/ps1/sound/vab_file.h"
#include "converters/read/song/midi.h"
#include "converters/read/sound/wav.h"

static bool recognise_seq(KilnBytes head, uint64_t size) {
    (void)size;
    return kiln_seq_recognise(head) && !kiln_seq_is_sep(head);
}

static bool recognise_sep(KilnBytes head, uint64_t size) {
    (void)size;
    return kiln_seq_recognise(head) && kiln_seq_is_sep(head);
}

static bool refuse(Job *job, const Source *source, KilnStatus status) {
    return job_fail(job, source->path, "%s%s", kiln_status_text(status),
                    status == KILN_DAMAGED ? "; `kiln check` says where" : "");
}

typedef struct {
    size_t events, notes;
    double seconds, loop_start;
    bool loops, programs[MIDI_KEYS], channels[KILN_SEQ_CHANNELS];
} Summary;

static KilnStatus summarise(const KilnSeq *seq, Summary *summary) {
    KilnSeqCursor cursor = {.events = seq->events};
    uint8_t programs[KILN_SEQ_CHANNELS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    uint32_t tempo = seq->tempo;
    KilnSeqEvent event;
    do {
        const KilnStatus status = kiln_seq_next(&cursor, &event);
        if (status != KILN_OK)
            return status;
        summary->events++;
        summary->seconds += event.delta * (tempo / 1e6) / seq->resolution;
        if (event.kind == KILN_SEQ_TEMPO) {
            tempo = event.tempo;
        } else if (event.kind == KILN_SEQ_PROGRAM) {
            programs[event.channel] = event.data[0];
        } else if (event.kind == KILN_SEQ_NOTE && event.data[1]) {
            summary->notes++;
            summary->programs[programs[event.channel]] = summary->channels[event.channel] = true;
        } else if (event.kind == KILN_SEQ_CONTROL && event.data[0] == KILN_CC_MARK) {
            summary->loops |= event.data[1] == KILN_MARK_LOOP_END;
            if (event.data[1] == KILN_MARK_LOOP_START)
                summary->loop_start = summary->seconds;
        }
    } while (event.kind != KILN_SEQ_END);
    return KILN_OK;
}

static void add_set(cJSON *facts, const char *name, const bool *members, int count) {
    cJSON *set = cJSON_AddArrayToObject(facts, name);
    for (int i = 0; i < count; i++)
        if (members[i])
            cJSON_AddItemToArray(set, cJSON_CreateNumber(i));
}

static void add_hundredths(cJSON *facts, const char *name, double value) {
    cJSON_AddNumberToObject(facts, name, round(value * 100) / 100);
}

static KilnStatus describe_song(Arena *arena, const KilnSeq *seq, cJSON *facts) {
    Summary summary = {0};
    const KilnStatus status = summarise(seq, &summary);
    add_hundredths(facts, "seconds", summary.seconds);
    add_hundredths(facts, "bpm", 6e7 / seq->tempo);
    cJSON_AddNumberToObject(facts, "resolution", seq->resolution);
    cJSON_AddStringToObject(facts, "metre",
                            text_format(arena, "%u/%u", seq->beats, 1U << (seq->beat_log2 & 15)));
    cJSON_AddNumberToObject(facts, "events", (double)summary.events);
    cJSON_AddNumberToObject(facts, "notes", (double)summary.notes);
    add_set(facts, "channels", summary.channels, KILN_SEQ_CHANNELS);
    add_set(facts, "programs", summary.programs, MIDI_KEYS);
    cJSON_AddBoolToObject(facts, "loops", summary.loops);
    if (summary.loops)
        add_hundredths(facts, "loop_start_seconds", summary.loop_start);
    return status;
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    KilnBytes file;
    if (!source_bytes(job, source, &file))
        return false;
    cJSON *songs = recognise_sep(file, file.size) ? cJSON_AddArrayToObject(facts, "songs") : NULL;
    KilnStatus status = KILN_OK;
    for (unsigned index = 0; status == KILN_OK && index < KILN_SEP_MOST_SONGS; index++) {
        KilnSeq seq;
        status = kiln_seq_open(file, index, &seq);
        if (status != KILN_OK)
            break;
        cJSON *song = songs ? json_append_object(songs) : facts;
        if (songs)
            cJSON_AddNumberToObject(song, "id", seq.id);
        status = describe_song(job->arena, &seq, song);
    }
    return status == KILN_OK || status == KILN_NOT_FOUND || refuse(job, source, status);
}

// The bank of the song's own name, or else the only one in its folder.
static bool find_bank(Job *job, const char *song, const char **bank) {
    const char *folder = path_directory(job->arena, song);
    *bank = input_find(job, folder, path_with_extension(job->arena, path_name(song), "vab"));
    if (!*bank)
        *bank = input_find(job, folder, path_with_extension(job->arena, path_name(song), "vh"));
    if (*bank)
        return true;
    Texts names = {0};
    size_t count = 0;
    if (!input_list(job, *folder ? folder : ".", &names))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        if (path_has_extension(names.items[i], "vab vh")) {
            *bank = path_join(job->arena, folder, names.items[i]);
            count++;
        }
    }
    if (count == 1)
        job_note(job, song, "played on %s, the only bank beside it", *bank);
    return count == 1 ||
           job_fail(job, song, "has no bank of its name beside it; name one with --with BANK.vab");
}

static bool export_sound(Job *job, const Source *source, KilnBytes file,
                         const ExportSettings *settings) {
    SongPreview preview = {.seq_path = source->path,
                           .bank_path = settings->with,
                           .seq = file,
                           .song = (unsigned)settings->index,
                           .pal = settings->pal};
    Source bank;
    bool half;
    Sound sound;
    return (preview.bank_path || find_bank(job, source->path, &preview.bank_path)) &&
           source_open(job, preview.bank_path, &bank) &&
           vab_gather(job, &bank, NULL, &preview.bank, &half) &&
           preview_render(job, &preview, &sound) && wav_output(job, settings->output, &sound);
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    KilnBytes file;
    KilnSeq seq;
    if (!source_bytes(job, source, &file))
        return false;
    KilnStatus status = kiln_seq_open(file, (unsigned)settings->index, &seq);
    if (status == KILN_NOT_FOUND)
        return job_fail(job, source->path, "has no song %d; they count from 0", settings->index);
    if (status != KILN_OK)
        return refuse(job, source, status);
    if (path_has_extension(settings->output, "wav") ||
        (settings->with && !*path_extension(settings->output)))
        return export_sound(job, source, file, settings);

    KilnWriter writer = arena_writer(job->arena);
    if (path_has_extension(settings->output, "seq"))
        kiln_seq_write(&writer, &seq);
    else if ((status = midi_write(&writer, &seq)) != KILN_OK)
        return refuse(job, source, status);
    return output_bytes(job, settings->output, kiln_written(&writer));
}

const Format seq_format = {
    .name = "SEQ",
    .extensions = "seq",
    .recognise = recognise_seq,
    .check_bytes = kiln_seq_check,
    .describe = describe,
    .export_extensions = "mid midi wav",
    .export = export,
};

const Format sep_format = {
    .name = "SEP",
    .extensions = "sep",
    .recognise = recognise_sep,
    .check_bytes = kiln_seq_check,
    .describe = describe,
    .export_extensions = "mid midi wav seq",
    .export = export,
};
