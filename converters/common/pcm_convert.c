#include "converters/common/pcm_convert.h"

#include "converters/base/output.h"
#include "converters/common/pcm_inspect.h"

enum { PIECE_FRAMES = 1 << 14 };

static bool write_file(Job *job, Output *output, const KilnPcm *pcm, const SoundStream *stream) {
    int16_t *samples =
        arena_resize(job->arena, NULL, PIECE_FRAMES, pcm->channels * sizeof *samples);
    KilnWriter writer = arena_writer(job->arena);
    kiln_pcm_write_header(&writer, pcm);
    for (size_t done = 0; done < pcm->frames; done += PIECE_FRAMES) {
        const size_t frames = KILN_MIN(pcm->frames - done, PIECE_FRAMES);
        if (!sound_read(stream, samples, frames))
            return false;
        kiln_pcm_write_samples(&writer, pcm, samples, frames);
        kiln_write_align(&writer, KILN_PCM_ALIGNMENT); // which only the last piece needs
        if (!output_write(job, output, kiln_written(&writer)))
            return false;
        writer.size = 0;
    }
    return output_close(job, output);
}

bool pcm_convert(Job *job, const char *input, const char *output, const PcmSettings *settings,
                 Effort effort) {
    SoundSettings loading = settings->sound;
    loading.quality = resample_quality(effort, RESAMPLE_PCM);
    SoundStream stream;
    if (!sound_open(job, input, &loading, &stream))
        return false;
    const Sound *sound = &stream.sound;
    const uint64_t bytes = (uint64_t)sound->frames * sound->channels * sizeof(int16_t);
    if (bytes > INPUT_LIMIT)
        return job_fail(job, input,
                        "would take %s, and the limit is %s; split it or lower the rate",
                        text_size(job->arena, bytes), text_size(job->arena, INPUT_LIMIT));
    const KilnPcm pcm = {.rate = sound->rate,
                         .channels = sound->channels,
                         .frames = (uint32_t)sound->frames,
                         .loop_start = (uint32_t)sound->loop.start,
                         .loop_end = (uint32_t)sound->loop.end,
                         .big_endian = settings->big_endian};
    Output *written = output_open(job, output);
    written->shape.kind = KILN_ASSET_PCM;
    if (!write_file(job, written, &pcm, &stream))
        return false;
    sound_close(&stream);
    pcm_add_facts(written->facts, &pcm);
    return true;
}
