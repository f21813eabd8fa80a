#include "converters/read/song/score.h"

#include <math.h>

#include "converters/base/json.h"
#include "converters/read/song/midi_loop.h"
#include "converters/read/song/synthesiser.h"

// The loop never ends, so whatever lies beyond it is dropped.
static bool close_loop(Job *job, Score *score, double start, double end) {
    if (start >= end || score_frame_at(score, start) == score_frame_at(score, end))
        return job_fail(job, score->path, "its loop starts at %.2f s and ends at %.2f s, no later",
                        start, end);
    score->loops = true;
    score->loop_start = score_frame_at(score, start);
    score->frames = score_frame_at(score, end);
    while (score->notes.count && score->notes.items[score->notes.count - 1].start >= score->frames)
        score->notes.count--;
    while (score->changes.items[score->changes.count - 1].frame >= score->frames)
        score->changes.count--;
    for (size_t i = 0; i < score->notes.count; i++)
        score->notes.items[i].end = KILN_MIN(score->notes.items[i].end, score->frames);
    return true;
}

bool score_perform(Job *job, const char *path, const MidiSong *written, double frame_rate,
                   SongLoop loop, Score *score) {
    MidiSong song = *written;
    const MidiSong *midi = &song;
    MidiLoop marked = {0};
    if (loop.kind != LOOP_BETWEEN && !midi_resolve_loops(job, path, &song, &marked))
        return false;
    *score = (Score){.path = path,
                     .frame_rate = frame_rate,
                     .tempo = midi->main_tempo,
                     .beats = 4,
                     .beat_log2 = 2};
    synthesiser_play(job->arena, midi, score);
    if (!score->notes.count)
        job_warn(job, path, "has no notes");
    if (loop.kind == LOOP_BETWEEN)
        return close_loop(job, score, loop.start, loop.end > 0 ? loop.end : midi->seconds);
    // RPG Maker songs that must not repeat put their loop's start at the very end.
    if (loop.kind == LOOP_NEVER || !marked.found ||
        (marked.end == midi->seconds &&
         score_frame_at(score, marked.start) == score_frame_at(score, marked.end)))
        return true;
    const size_t notes = score->notes.count;
    if (!close_loop(job, score, marked.start, marked.end))
        return false;
    if (notes > score->notes.count)
        job_warn(job, path,
                 "%zu note%s after its endless loop can never play; remove the loop's end mark, or "
                 "give --loop none",
                 notes - score->notes.count, text_plural(notes - score->notes.count));
    return true;
}

cJSON *score_facts(Arena *arena, const Score *score) {
    cJSON *facts = json_new_object(arena);
    cJSON_AddNumberToObject(facts, "seconds", score_seconds(score, score->frames));
    cJSON_AddNumberToObject(facts, "notes", (double)score->notes.count);
    cJSON_AddNumberToObject(facts, "frame_rate", round(score->frame_rate));
    if (score->loops)
        cJSON_AddNumberToObject(facts, "loop_start_seconds",
                                score_seconds(score, score->loop_start));
    return facts;
}

double score_seconds(const Score *score, uint32_t frame) {
    return round(100.0 * frame / score->frame_rate) / 100;
}
