#include "converters/reduce/sound/loops.h"

enum { AROUND = 16, SPAN = 2 * AROUND + 2, LEAST_COMPARED = 8, PLAINLY = 100 };

// The frames from AROUND + 1 before `centre` to as many after; NULL on failure.
static const float *frames_around(SoundFile *file, size_t centre) {
    const size_t channels = (size_t)file->info.channels;
    const size_t first = centre - KILN_MIN(centre, AROUND + 1);
    const size_t end = KILN_MIN(centre + AROUND + 1, (size_t)file->info.frames);
    float *levels = arena_alloc(file->job->arena, SPAN, channels * sizeof *levels);
    return sound_file_restart(file, first) &&
                   sound_file_read_floats(file, levels + (first + AROUND + 1 - centre) * channels,
                                          end - first)
               ? levels
               : NULL;
}

bool loop_mend_end(SoundFile *file, SoundLoop *loop) {
    const size_t channels = (size_t)file->info.channels;
    const size_t before = KILN_MIN(loop->start, AROUND);
    const size_t left = (size_t)file->info.frames - loop->end;
    const size_t after = left ? KILN_MIN(left - 1, AROUND) : 0;
    if (!sound_file_is_lossless(file) || before + after < LEAST_COMPARED ||
        loop->end - loop->start < 3)
        return true;
    const float *start = frames_around(file, loop->start);
    const float *end = start ? frames_around(file, loop->end) : NULL;
    if (!end)
        return false;
    double errors[3] = {0}; // with the end a frame earlier, as it is, and a frame later
    for (size_t i = (AROUND + 1 - before) * channels; i < (AROUND + 1 + after) * channels; i++) {
        for (size_t way = 0; way < 3; way++) {
            const double error = start[i] - end[i + way * channels - channels];
            errors[way] += error * error;
        }
    }
    if (PLAINLY * errors[0] < errors[1])
        loop->end--;
    else if (left && PLAINLY * errors[2] < errors[1])
        loop->end++;
    return true;
}

static void append(KilnWriter *writer, const Sound *sound, size_t first, size_t end) {
    const size_t channels = sound->channels;
    kiln_write_bytes(writer, sound->samples + first * channels,
                     (end - first) * channels * sizeof(int16_t));
}

static void append_backwards(KilnWriter *writer, const Sound *sound, size_t first, size_t end) {
    for (; end > first; end--)
        append(writer, sound, end - 1, end);
}

Sound loop_write_out(Arena *arena, const Sound *sound, LoopDirection direction, size_t passes) {
    const SoundLoop loop = sound->loop;
    const size_t frame_bytes = sound->channels * sizeof(int16_t);
    // The end frames are then not played twice.
    const bool turns = direction == LOOP_BOTH_WAYS && loop.end - loop.start > 1;
    KilnWriter writer = arena_writer(arena);
    append(&writer, sound, 0, loop.end);
    for (size_t pass = 1; pass < (passes ? passes : 2); pass++) {
        if (direction != LOOP_FORWARD)
            append_backwards(&writer, sound, loop.start + turns, loop.end - turns);
        if (passes && direction != LOOP_BACKWARD)
            append(&writer, sound, loop.start, loop.end);
    }
    if (passes)
        append(&writer, sound, loop.end, sound->frames);
    Sound whole = *sound;
    whole.samples = (const int16_t *)writer.data;
    whole.frames = writer.size / frame_bytes;
    const SoundLoop endless = {turns ? loop.start : loop.end, whole.frames};
    whole.loop = passes ? (SoundLoop){0} : endless;
    return whole;
}
