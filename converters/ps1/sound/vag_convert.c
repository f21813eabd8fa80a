#include "converters/ps1/sound/vag_convert.h"

#include <string.h>

#include "converters/base/output.h"
#include "converters/base/path.h"
#include "converters/ps1/sound/playback.h"
#include "converters/reduce/sound/sample.h"
#include "formats/cd.h"
#include "formats/vag.h"

enum {
    DEFAULT_INTERLEAVE = 2048,
    // A sound of fewer samples is read at once, which lets a loop that lies on blocks stay there.
    LOADED_SAMPLES = 1 << 22,
};

typedef struct {
    Job *job;
    const KilnVag *vag;
    Output *output;
    KilnWriter channels[KILN_VAG_MAX_CHANNELS]; // blocks not yet written
    KilnWriter chunks;
} VagWriter;

// A streaming player moves the loop address to the next buffer, so each chunk ends in a jump and
// no block may set that address.
static void append_chunk(KilnWriter *writer, const uint8_t *blocks, size_t size) {
    uint8_t *chunk = kiln_write_space(writer, size);
    memcpy(chunk, blocks, size);
    for (size_t at = 0; at < size; at += KILN_ADPCM_BLOCK_BYTES)
        chunk[at + 1] =
            at + KILN_ADPCM_BLOCK_BYTES == size ? KILN_ADPCM_END | KILN_ADPCM_REPEAT : 0;
}

static bool write_blocks(void *context) {
    VagWriter *writer = context;
    const KilnVag *vag = writer->vag;
    KilnWriter *channels = writer->channels;
    KilnWriter *ready = vag->interleave ? &writer->chunks : channels;
    size_t taken = 0;
    for (; vag->interleave && taken + vag->interleave <= channels->size; taken += vag->interleave)
        for (size_t channel = 0; channel < vag->channels; channel++)
            append_chunk(ready, channels[channel].data + taken, vag->interleave);
    for (size_t channel = 0; taken && channel < vag->channels; channel++) {
        channels[channel].size -= taken;
        memmove(channels[channel].data, channels[channel].data + taken, channels[channel].size);
    }
    const KilnBytes bytes = kiln_written(ready);
    ready->size = 0;
    return !bytes.size || output_write(writer->job, writer->output, bytes);
}

static bool read_frames(void *stream, int16_t *samples, size_t frames) {
    return sound_read(stream, samples, frames);
}

static bool write_file(VagWriter *writer, SoundStream *stream, const SampleSettings *encoding,
                       bool raw, AdpcmPower *power) {
    Job *job = writer->job;
    const KilnVag *vag = writer->vag;
    KilnWriter header = arena_writer(job->arena);
    writer->chunks = header;
    for (size_t channel = 0; channel < vag->channels; channel++)
        writer->channels[channel] = header;
    if (!raw)
        kiln_vag_write_header(&header, vag);
    const SampleSink sink = {.writers = writer->channels, .flush = write_blocks, .context = writer};
    if ((!raw && !output_write(job, writer->output, kiln_written(&header))) ||
        !sample_stream(job, &stream->sound, &(SoundReader){read_frames, stream}, encoding, &sink,
                       power))
        return false;
    for (size_t channel = 0; channel < vag->channels; channel++)
        arena_release(job->arena, writer->channels[channel].data);
    arena_release(job->arena, writer->chunks.data);
    const uint64_t size = writer->output->size - header.size;
    const size_t unit = vag->interleave ? KILN_CD_FORM1_BYTES : KILN_ADPCM_DMA_BYTES;
    return output_zeros(job, writer->output, (size_t)(KILN_ROUND_UP(size, unit) - size)) &&
           output_close(job, writer->output);
}

static void add_facts(cJSON *facts, const KilnVag *vag, const SampleLayout *layout) {
    playback_describe(&(Sound){.frames = layout->frames, .rate = vag->rate, .loop = layout->loop},
                      facts);
    cJSON_AddNumberToObject(facts, "channels", vag->channels);
    cJSON_AddNumberToObject(facts, "ram_bytes", kiln_vag_ram_bytes(vag));
}

static void tell_choices(Job *job, const char *input, const SoundStream *stream,
                         const KilnVag *vag) {
    sound_warn_of_tail(stream);
    if (kiln_vag_ram_bytes(vag) > KILN_SAMPLE_RAM && !vag->interleave)
        job_note(
            job, input,
            "takes %s, more than the PlayStation's %s of sound RAM; stream it, or lower --rate",
            text_size(job->arena, kiln_vag_ram_bytes(vag)), text_size(job->arena, KILN_SAMPLE_RAM));
}

bool vag_convert(Job *job, const char *input, const char *output, const VagSettings *settings,
                 Effort effort, bool measure) {
    const bool streamed = settings->interleave || settings->sound.channels > 1;
    SoundSettings loading = settings->sound;
    loading.max_rate = KILN_VAG_PS2_CLOCK;
    loading.max_channels = streamed ? KILN_VAG_MAX_CHANNELS : 1;
    loading.loop_keeps_rate = true;
    loading.quality = resample_quality(effort, RESAMPLE_ADPCM);
    SoundStream stream;
    if (!sound_open(job, input, &loading, &stream) ||
        (stream.sound.frames * stream.sound.channels < LOADED_SAMPLES && !sound_read_all(&stream)))
        return false;

    KilnVag vag = {.rate = stream.wanted_rate,
                   .channels = stream.sound.channels,
                   .interleave =
                       (uint32_t)(streamed && !settings->interleave ? DEFAULT_INTERLEAVE
                                                                    : settings->interleave),
                   .name = text_bytes(path_stem(job->arena, input))};
    const SampleSettings encoding = {.rate = vag.rate,
                                     .fit = FIT_KEEP_RATE,
                                     .effort = effort,
                                     .arithmetic = settings->arithmetic,
                                     .no_lead = settings->no_lead,
                                     .measure = measure,
                                     .match = settings->match,
                                     .chunk_bytes = vag.interleave};
    const SampleLayout layout = sample_layout(&stream.sound, &encoding);
    if (layout.frames * vag.channels > SOUND_MAX_LOADED)
        return job_fail(job, input,
                        "would have %zu samples at %u Hz, and the limit is %d; lower --rate",
                        layout.frames * vag.channels, (unsigned)vag.rate, SOUND_MAX_LOADED);
    vag.channel_bytes = (uint32_t)layout.bytes;
    if (streamed && layout.loop.end)
        vag.loop_offset = (uint32_t)(layout.loop.start / KILN_ADPCM_FRAMES + !settings->no_lead) *
                          KILN_ADPCM_BLOCK_BYTES;

    VagWriter writer = {.job = job, .vag = &vag, .output = output_open(job, output)};
    writer.output->shape.kind = KILN_ASSET_SOUND;
    Output *written = writer.output;
    AdpcmPower power = {0};
    if (!write_file(&writer, &stream, &encoding, settings->raw, &power))
        return false;
    if (stream.sound.samples)
        arena_release(job->arena, stream.sound.samples);
    else
        sound_close(&stream);
    add_facts(written->facts, &vag, &layout);
    if (measure) {
        written->quality.snr = adpcm_snr(power);
        cJSON_AddNumberToObject(written->facts, "snr", written->quality.snr);
    }
    tell_choices(job, input, &stream, &vag);
    return true;
}
