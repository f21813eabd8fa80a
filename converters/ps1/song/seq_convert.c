#include "converters/ps1/song/seq_convert.h"

#include "converters/base/json.h"
#include "converters/ps1/song/song_bank.h"
#include "converters/ps1/sound/vab_file.h"

typedef LIST(Score) Scores;

static bool read_scores(Job *job, const SeqFiles *files, const SeqSettings *settings,
                        Scores *scores) {
    const double frame_rate = (settings->pal ? KILN_PAL_MILLIHERTZ : KILN_NTSC_MILLIHERTZ) / 1000.0;
    for (size_t input = 0; input < files->inputs.count; input++) {
        const char *path = files->inputs.items[input];
        MidiSongs midis = {0};
        if (!midi_read(job, path, files->sep != NULL, &midis))
            return false;
        if (files->sep && scores->count + midis.count > KILN_SEP_MOST_SONGS)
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

static bool write_songs(Job *job, const SeqFiles *files, const Song *songs, size_t count) {
    KilnWriter writer = arena_writer(job->arena);
    if (files->sep) {
        KilnSeq seqs[KILN_SEP_MOST_SONGS];
        cJSON *facts = json_new_object(job->arena);
        cJSON *list = cJSON_AddArrayToObject(facts, "songs");
        for (size_t i = 0; i < count; i++) {
            seqs[i] = songs[i].seq;
            seqs[i].id = (uint16_t)i;
            cJSON_AddItemToArray(list, cJSON_Duplicate(songs[i].facts, true));
        }
        kiln_sep_write(&writer, seqs, count);
        return with_facts(output_bytes(job, files->sep, kiln_written(&writer)), facts);
    }
    for (size_t i = 0; i < count; i++) {
        writer.size = 0;
        kiln_seq_write(&writer, &songs[i].seq);
        const char *path = files->seqs.items[i];
        if (!with_facts(output_asset(job, path, KILN_ASSET_SONG, kiln_written(&writer)),
                        songs[i].facts))
            return false;
    }
    return true;
}

bool seq_convert(Job *job, const SeqFiles *files, const SeqSettings *settings, Effort effort) {
    Scores scores = {0};
    if (!read_scores(job, files, settings, &scores))
        return false;
    Song *songs = ARENA_NEW(job->arena, Song, scores.count);
    for (size_t i = 0; i < scores.count; i++) {
        songs[i].facts = score_facts(job->arena, &scores.items[i]);
        if (!settings->soundfont)
            songs[i].seq = score_arrange_plainly(job, &scores.items[i], settings->bend_range,
                                                 settings->drum_program);
    }
    if (!settings->soundfont)
        return write_songs(job, files, songs, scores.count);

    const SongBankSettings wanted = {.soundfont = settings->soundfont,
                                     .budget = (size_t)settings->budget,
                                     .effort = effort,
                                     .match = settings->match};
    cJSON *facts = json_new_object(job->arena);
    const KilnBank *bank;
    return song_bank_build(job, &wanted, scores.items, songs, scores.count, &bank, facts) &&
           write_songs(job, files, songs, scores.count) &&
           with_facts(vab_output(job, files->bank, bank), facts);
}
