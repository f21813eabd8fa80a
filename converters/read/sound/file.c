#include "converters/read/sound/file.h"

#include <math.h>
#include <string.h>

#include "converters/read/sound/ogg.h"
#include "converters/read/sound/wav_padding.h"

enum {
    READ_WHOLE_BYTES = 1 << 17,  // libsndfile reads headers a few bytes at a time
    UNKNOWN_LENGTH = 0x7F000000, // programs that write to a pipe state a length at least this
    BUFFER_SAMPLES = 4096,
    MP3_DOUBT_FRAMES = 3 * 1152,
};

static const float LOUDEST = 1e10F; // some programs scale floats as they would integers

static sf_count_t io_length(void *context) {
    return (sf_count_t)((const SoundFile *)context)->source.size;
}

static sf_count_t io_tell(void *context) {
    return (sf_count_t)((const SoundFile *)context)->offset;
}

static sf_count_t io_seek(sf_count_t offset, int whence, void *context) {
    if (whence == SEEK_END && ((const SoundFile *)context)->is_mp3)
        return -1;
    sf_count_t from = whence == SEEK_CUR ? io_tell(context) : 0;
    if (whence == SEEK_END)
        from = io_length(context);
    if (__builtin_add_overflow(from, offset, &offset) || offset < 0)
        return -1;
    ((SoundFile *)context)->offset = (uint64_t)offset;
    return offset;
}

static sf_count_t io_read(void *buffer, sf_count_t size, void *context) {
    SoundFile *file = context;
    size = KILN_MIN(size, io_length(file) - io_tell(file));
    if (size <= 0 || file->read_failed)
        return 0;
    file->read_failed = !source_read(file->job, &file->source, file->offset, buffer, (size_t)size);
    file->offset += (uint64_t)size;
    return file->read_failed ? 0 : size;
}

static void close_handle(void *context) {
    SoundFile *file = context;
    if (file->handle)
        sf_close(file->handle);
    file->handle = NULL;
}

static bool open_handle(SoundFile *file) {
    SF_VIRTUAL_IO io = {
        .get_filelen = io_length, .seek = io_seek, .read = io_read, .tell = io_tell};
    close_handle(file);
    file->offset = file->position = 0;
    file->info = (SF_INFO){0};
    file->handle = sf_open_virtual(&io, SFM_READ, &file->info, file);
    if (file->read_failed)
        return false;
    // libsndfile keeps the reason in a global, which another thread may be setting.
    return file->handle ||
           job_fail(file->job, file->source.path,
                    "is not a WAV, AIFF, FLAC, Ogg or MP3 sound, or its header is damaged");
}

static int container(const SoundFile *file) {
    return file->info.format & SF_FORMAT_TYPEMASK;
}

// libsndfile quietly shortens a sound to the bytes that are there.
static bool is_cut_short(const SoundFile *file) {
    if (container(file) == SF_FORMAT_OGG) {
        char log[4096];
        sf_command(file->handle, SFC_GET_LOG_INFO, log, sizeof log);
        return file->info.frames == SF_COUNT_MAX || strstr(log, "Junk after the last page");
    }
    const bool aiff = container(file) == SF_FORMAT_AIFF;
    if (!aiff && container(file) != SF_FORMAT_WAV && container(file) != SF_FORMAT_WAVEX)
        return false;
    SF_CHUNK_INFO chunk = {.id_size = 4};
    memcpy(chunk.id, aiff ? "SSND" : "data", 4);
    const SF_CHUNK_ITERATOR *found = sf_get_chunk_iterator(file->handle, &chunk);
    if (!found || sf_get_chunk_size(found, &chunk) != SF_ERR_NO_ERROR ||
        chunk.datalen >= UNKNOWN_LENGTH)
        return false;
    // Just after opening, the offset is that of the first sample, unless a block was read ahead.
    const int coding = file->info.format & SF_FORMAT_SUBMASK;
    const uint64_t start = coding <= SF_FORMAT_ALAW ? file->offset : 0;
    return start + chunk.datalen > file->source.size + (aiff ? 8 : 0);
}

// An MP3 need not state its length. Its decoder then guesses from the first frame's bit rate and
// the file's size, and libsndfile stops there. Without the size there is no guess.
static bool open_without_guess(SoundFile *file) {
    if (!open_handle(file))
        return false;
    file->is_mp3 = (file->info.format & SF_FORMAT_SUBMASK) == SF_FORMAT_MPEG_LAYER_III ||
                   container(file) == SF_FORMAT_MPEG;
    return !file->is_mp3 || open_handle(file);
}

// For such an MP3, and a FLAC that was written to a pipe. It stops at the longest sound allowed.
static bool count_frames(SoundFile *file) {
    const sf_count_t most = (sf_count_t)file->info.samplerate * SOUND_MAX_SECONDS;
    float skipped[BUFFER_SAMPLES];
    sf_count_t frames = 0;
    for (sf_count_t given = 1; given > 0 && frames < most; frames += given) {
        given = sf_readf_float(file->handle, skipped, BUFFER_SAMPLES / file->info.channels);
        // An MP3 may end in padding or tags.
        if (sf_error(file->handle) && !file->is_mp3 && !file->read_failed)
            return job_fail(file->job, file->source.path,
                            "is cut short or damaged at frame %zu; save or copy it again",
                            (size_t)(frames + given));
    }
    file->info.frames = frames;
    file->position = (size_t)frames;
    return !file->read_failed && sound_file_restart(file, 0);
}

bool sound_file_open(Job *job, Source source, SoundFile *file) {
    *file = (SoundFile){.job = job, .source = source};
    if (!file->source.size)
        return job_fail(job, file->source.path, "is empty");
    if (!source.memory && source.size <= READ_WHOLE_BYTES) {
        KilnBytes bytes;
        if (!source_bytes(job, &file->source, &bytes))
            return false;
        source_close(&file->source);
        file->source = source_in_memory(file->source.path, bytes);
    }
    arena_defer(job->arena, close_handle, file);
    bool chained = false;
    if (!wav_fill_padding(job, &file->source) || !open_without_guess(file) ||
        (container(file) == SF_FORMAT_OGG && !ogg_is_chained(job, &file->source, &chained)))
        return false;
    if (chained)
        return job_fail(job, file->source.path,
                        "is several Ogg files joined; save it again as one");
    if (is_cut_short(file))
        return job_fail(job, file->source.path,
                        "is cut short: it ends before its sound does; save or copy it again");
    if (file->info.frames == SF_COUNT_MAX && !count_frames(file))
        return false;
    if (file->info.frames <= 0)
        return job_fail(job, file->source.path, "holds no sound");
    return sound_markers_read(job, &file->source, (unsigned)file->info.samplerate,
                              (size_t)file->info.frames, &file->markers);
}

void sound_file_close(SoundFile *file) {
    close_handle(file);
    source_close(&file->source);
}

// Not every codec can seek, and a lossy one does not give the same samples afterwards.
bool sound_file_restart(SoundFile *file, size_t frame) {
    if (frame && sound_file_is_lossless(file) &&
        sf_seek(file->handle, (sf_count_t)frame, SEEK_SET) == (sf_count_t)frame)
        file->position = frame;
    if (file->position == frame)
        return true;
    const sf_count_t frames = file->info.frames; // which may have been counted
    if (file->position && !open_handle(file))
        return false;
    file->info.frames = frames;
    float skipped[BUFFER_SAMPLES];
    while (file->position < frame)
        if (!sound_file_read_floats(
                file, skipped,
                KILN_MIN(frame - file->position, BUFFER_SAMPLES / (size_t)file->info.channels)))
            return false;
    return true;
}

bool sound_file_is_16_bit(const SoundFile *file) {
    const int coding = file->info.format & SF_FORMAT_SUBMASK;
    return coding == SF_FORMAT_PCM_16 || coding == SF_FORMAT_PCM_U8 || coding == SF_FORMAT_PCM_S8;
}

bool sound_file_is_lossless(const SoundFile *file) {
    return (file->info.format & SF_FORMAT_SUBMASK) <= SF_FORMAT_DOUBLE;
}

static bool finish_read(SoundFile *file, void *samples, size_t sample_size, size_t frames,
                        sf_count_t given) {
    const size_t frame_size = sample_size * (size_t)file->info.channels;
    const size_t count = (size_t)KILN_MAX(given, 0);
    if (file->read_failed)
        return false;
    // Encoders differ over whether an MP3's stated length counts their own delay.
    const size_t missing = count < frames ? (size_t)file->info.frames - file->position - count : 0;
    if (missing > (file->is_mp3 ? MP3_DOUBT_FRAMES : 0))
        return job_fail(file->job, file->source.path,
                        "is cut short or damaged at frame %zu of %zu; save or copy it again",
                        file->position + count, (size_t)file->info.frames);
    memset((char *)samples + count * frame_size, 0, (frames - count) * frame_size);
    file->position += frames;
    return true;
}

bool sound_file_read_shorts(SoundFile *file, int16_t *samples, size_t frames) {
    const sf_count_t given = sf_readf_short(file->handle, samples, (sf_count_t)frames);
    return finish_read(file, samples, sizeof *samples, frames, given);
}

// libsndfile would do this one sample at a time.
static bool read_shorts_as_floats(SoundFile *file, float *restrict samples, size_t frames) {
    const size_t channels = (size_t)file->info.channels;
    int16_t shorts[BUFFER_SAMPLES];
    for (size_t done = 0; done < frames; done += BUFFER_SAMPLES / channels) {
        const size_t piece = KILN_MIN(frames - done, BUFFER_SAMPLES / channels);
        if (!sound_file_read_shorts(file, shorts, piece))
            return false;
        const size_t count = piece * channels;
        const size_t in_vectors = count / 8 * 8;
        for (size_t i = 0; i < in_vectors; i++)
            samples[i] = (float)shorts[i] / 32768;
        for (size_t i = in_vectors; i < count; i++)
            samples[i] = (float)shorts[i] / 32768;
        samples += count;
    }
    return true;
}

bool sound_file_read_floats(SoundFile *file, float *samples, size_t frames) {
    if (sound_file_is_16_bit(file))
        return read_shorts_as_floats(file, samples, frames);
    const sf_count_t given = sf_readf_float(file->handle, samples, (sf_count_t)frames);
    if (!finish_read(file, samples, sizeof *samples, frames, given))
        return false;
    for (size_t i = 0; i < frames * (size_t)file->info.channels; i++)
        if (!(fabsf(samples[i]) <= LOUDEST))
            samples[i] = 0;
    return true;
}
