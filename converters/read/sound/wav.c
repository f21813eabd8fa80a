#include "converters/read/sound/wav.h"

enum { FORMAT_PCM = 1, FORMAT_BYTES = 16, LOOP_CHUNK_BYTES = 36 + 24 };

static uint64_t data_bytes(const Sound *sound) {
    return (uint64_t)sound->frames * sound->channels * sizeof(int16_t);
}

// What follows the RIFF chunk's size.
static uint64_t riff_bytes(const Sound *sound) {
    return 4 + 8 + FORMAT_BYTES + (sound->loop.end ? 8U + LOOP_CHUNK_BYTES : 0) + 8 +
           data_bytes(sound);
}

static void write_loop(KilnWriter *writer, const Sound *sound) {
    kiln_write_text(writer, "smpl");
    kiln_write_le32(writer, LOOP_CHUNK_BYTES);
    kiln_write_fill(writer, 0, 8);                     // maker and product
    kiln_write_le32(writer, 1000000000 / sound->rate); // nanoseconds a frame
    kiln_write_le32(writer, MIDDLE_C);
    kiln_write_fill(writer, 0, 12); // fine tuning and SMPTE time
    kiln_write_le32(writer, 1);     // loops
    kiln_write_fill(writer, 0, 12); // extra bytes; the loop's id; forwards
    kiln_write_le32(writer, (uint32_t)sound->loop.start);
    kiln_write_le32(writer, (uint32_t)sound->loop.end - 1); // inclusive
    kiln_write_fill(writer, 0, 8);                          // fraction; for ever
}

static void write_header(KilnWriter *writer, const Sound *sound) {
    kiln_write_text(writer, "RIFF");
    kiln_write_le32(writer, (uint32_t)riff_bytes(sound));
    kiln_write_text(writer, "WAVEfmt ");
    kiln_write_le32(writer, FORMAT_BYTES);
    kiln_write_le16(writer, FORMAT_PCM);
    kiln_write_le16(writer, sound->channels);
    kiln_write_le32(writer, sound->rate);
    kiln_write_le32(writer, sound->rate * sound->channels * 2);
    kiln_write_le16(writer, sound->channels * 2);
    kiln_write_le16(writer, 16);
    if (sound->loop.end)
        write_loop(writer, sound);
    kiln_write_text(writer, "data");
    kiln_write_le32(writer, (uint32_t)data_bytes(sound));
}

static void put_samples(uint8_t *restrict bytes, const int16_t *restrict samples, size_t count) {
    for (size_t i = 0; i < count; i++)
        kiln_put_le16(bytes + 2 * i, (uint16_t)samples[i]);
}

Output *wav_open(Job *job, const char *path, const Sound *sound) {
    if (riff_bytes(sound) > UINT32_MAX) {
        job_say(job, KILN_ERROR, path, 0, "would take %s, and a WAV file holds 4 GiB at most",
                text_size(job->arena, riff_bytes(sound)));
        return NULL;
    }
    KilnWriter header = arena_writer(job->arena);
    write_header(&header, sound);
    Output *output = output_open(job, path);
    return output_write(job, output, kiln_written(&header)) ? output : NULL;
}

bool wav_append(Job *job, Output *output, const int16_t *samples, size_t count) {
    uint8_t bytes[1 << 16];
    for (size_t done = 0; done < count; done += sizeof bytes / 2) {
        const size_t piece = KILN_MIN(count - done, sizeof bytes / 2);
        put_samples(bytes, samples + done, piece);
        if (!output_write(job, output, (KilnBytes){bytes, 2 * piece}))
            return false;
    }
    return true;
}

Output *wav_output(Job *job, const char *path, const Sound *sound) {
    Output *output = wav_open(job, path, sound);
    const bool written = output &&
                         wav_append(job, output, sound->samples, sound->frames * sound->channels) &&
                         output_close(job, output);
    return written ? output : NULL;
}

KilnBytes wav_bytes(Arena *arena, const Sound *sound) {
    KilnWriter writer = arena_writer(arena);
    const size_t count = sound->frames * sound->channels;
    write_header(&writer, sound);
    put_samples(kiln_write_space(&writer, 2 * count), sound->samples, count);
    return kiln_written(&writer);
}
