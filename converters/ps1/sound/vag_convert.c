#include "converters/ps1/sound/vag_convert.h"

#include <string.h>

#include "converters/base/output.h"
#include "converters/base/path.h"
#include "converters/ps1/sound/playback.h"
#include "converters/reduce/sound/sample.h"
#include "formats/cd.h"
#include "formats/vag.h"

enum { DEFAULT_INTERLEAVE = 2048 };

// A streaming player moves the loop address to the next buffer, so each chunk ends in a jump and
// no block may set that address.
static void write_chunks(KilnWriter *writer, const KilnVag *vag, const EncodedSample *channels) {
    for (size_t offset = 0; offset < vag->channel_bytes; offset += vag->interleave) {
        for (size_t channel = 0; channel < vag->channels; channel++) {
            uint8_t *chunk = kiln_write_space(writer, vag->interleave);
            memcpy(chunk, channels[channel].blocks.data + offset, vag->interleave);
            for (size_t end = KILN_ADPCM_BLOCK_BYTES; end <= vag->interleave;
                 end += KILN_ADPCM_BLOCK_BYTES)
                chunk[end - KILN_ADPCM_BLOCK_BYTES + 1] =
                    end == vag->interleave ? KILN_ADPCM_END | KILN_ADPCM_REPEAT : 0;
        }
    }
    kiln_write_align(writer, KILN_CD_FORM1_BYTES);
}

static Output *write_file(Job *job, const char *path, const KilnVag *vag,
                          const EncodedSample *channels, bool raw) {
    KilnWriter writer = arena_writer(job->arena);
    if (!raw)
        kiln_vag_write_header(&writer, vag);
    if (vag->interleave) {
        write_chunks(&writer, vag, channels);
    } else {
        kiln_write_bytes(&writer, channels->blocks.data, channels->blocks.size);
        kiln_write_fill(&writer, 0, kiln_vag_ram_bytes(vag) - vag->channel_bytes);
    }
    Output *output = output_asset(job, path, KILN_ASSET_SOUND, kiln_written(&writer));
    arena_release(job->arena, writer.data);
    return output;
}

static void add_facts(cJSON *facts, const KilnVag *vag, const SampleLayout *layout) {
    playback_describe(&(Sound){NULL, layout->frames, vag->channels, vag->rate, layout->loop},
                      facts);
    cJSON_AddNumberToObject(facts, "channels", vag->channels);
    cJSON_AddNumberToObject(facts, "ram_bytes", kiln_vag_ram_bytes(vag));
}

static void tell_choices(Job *job, const char *input, const SoundStream *stream,
                         const KilnVag *vag) {
    const Sound *sound = &stream->sound;
    const size_t tail = sound->loop.end ? sound->frames - sound->loop.end : 0;
    if (tail > sound->rate / 10)
        job_note(
            job, input,
            "the %.2f s after its loop can never play and were left out; --loop none keeps them",
            (double)tail / sound->rate);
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
    loading.quality = RESAMPLE_ADPCM;
    SoundStream stream;
    if (!sound_open(job, input, &loading, &stream) || !sound_read_all(&stream))
        return false;

    KilnVag vag = {.rate = stream.wanted_rate,
                   .channels = stream.sound.channels,
                   .interleave = (uint32_t)(settings->interleave ? settings->interleave
                                            : streamed           ? DEFAULT_INTERLEAVE
                                                                 : 0),
                   .name = text_bytes(path_stem(job->arena, input))};
    SampleSettings encoding = {vag.rate,
                               FIT_KEEP_RATE,
                               effort,
                               settings->arithmetic,
                               settings->no_lead,
                               measure,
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

    EncodedSample channels[KILN_VAG_MAX_CHANNELS] = {0};
    AdpcmPower power = {0};
    for (; encoding.channel < vag.channels; encoding.channel++) {
        channels[encoding.channel] = sample_encode(job, &stream.sound, &encoding);
        power.signal += channels[encoding.channel].power.signal;
        power.noise += channels[encoding.channel].power.noise;
    }
    arena_release(job->arena, stream.sound.samples);
    Output *written = write_file(job, output, &vag, channels, settings->raw);
    for (size_t channel = 0; channel < vag.channels; channel++)
        arena_release(job->arena, channels[channel].blocks.data);
    if (!written)
        return false;
    add_facts(written->facts, &vag, &layout);
    if (measure) {
        written->quality.snr = adpcm_snr(power);
        cJSON_AddNumberToObject(written->facts, "snr", written->quality.snr);
    }
    tell_choices(job, input, &stream, &vag);
    return true;
}
