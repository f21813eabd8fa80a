// VAG files, and samples without a header, in info, check and export.
#include "converters/base/format.h"
#include "converters/ps1/sound/playback.h"
#include "formats/vag.h"

enum { FRAMES = KILN_ADPCM_FRAMES, BLOCK_BYTES = KILN_ADPCM_BLOCK_BYTES };

static bool recognise(KilnBytes head, uint64_t size) {
    (void)size;
    return kiln_vag_recognise(head);
}

// Some projects keep bare blocks under this format's name.
static bool is_headerless(KilnBytes file) {
    return !kiln_vag_recognise(file) && file.size && file.size % BLOCK_BYTES == 0 &&
           !kiln_adpcm_undefined_blocks(file, &(size_t){0}) && kiln_adpcm_shape(file).ends;
}

static void check(KilnBytes file, KilnChecker *checker) {
    if (!is_headerless(file)) {
        kiln_vag_check(file, checker);
        return;
    }
    kiln_report(checker, KILN_WARNING, "vag-magic",
                "has no header, so it is taken to be at 44100 Hz");
    kiln_adpcm_check(file, "the sound", checker);
}

static bool view(Job *job, const Source *source, KilnVag *vag) {
    KilnBytes file;
    if (!source_bytes(job, source, &file))
        return false;
    *vag = (KilnVag){.rate = KILN_VAG_PS1_CLOCK,
                     .channels = 1,
                     .channel_bytes = (uint32_t)file.size,
                     .name = text_bytes(""),
                     .data = file};
    const KilnStatus status = is_headerless(file) ? KILN_OK : kiln_vag_view(file, vag);
    return status == KILN_OK ||
           job_fail(job, source->path, "%s; `kiln check` says more", kiln_status_text(status));
}

static const uint8_t *stream_block(const KilnVag *vag, size_t channel, size_t block) {
    const size_t offset = block * BLOCK_BYTES;
    const size_t chunk = offset / vag->interleave * vag->channels + channel;
    return vag->data.data + chunk * vag->interleave + offset % vag->interleave;
}

// A stream's flags only join its chunks, so its length and loop come from the header.
static KilnAdpcmShape shape_of(const KilnVag *vag) {
    if (!vag->interleave)
        return kiln_adpcm_shape(vag->data);
    KilnAdpcmShape shape = {.first = 1,
                            .end = vag->channel_bytes / BLOCK_BYTES,
                            .loop_start = vag->loop_offset / BLOCK_BYTES};
    shape.looped = shape.loop_start && shape.loop_start < shape.end;
    for (size_t channel = 0; channel < vag->channels; channel++)
        shape.first &=
            kiln_adpcm_shape((KilnBytes){stream_block(vag, channel, 0), BLOCK_BYTES}).first;
    return shape;
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    KilnVag vag;
    if (!view(job, source, &vag))
        return false;
    const Sound sound = playback_outline(shape_of(&vag), vag.rate);
    cJSON_AddStringToObject(facts, "name", text_from_bytes(job->arena, vag.name));
    cJSON_AddNumberToObject(facts, "version", vag.version);
    cJSON_AddNumberToObject(facts, "channels", vag.channels);
    if (vag.interleave)
        cJSON_AddNumberToObject(facts, "interleave", vag.interleave);
    playback_describe(&sound, facts);
    cJSON_AddNumberToObject(facts, "pitch", kiln_vag_pitch(vag.rate, KILN_VAG_PS1_CLOCK));
    cJSON_AddNumberToObject(facts, "ram_bytes", kiln_vag_ram_bytes(&vag));
    return true;
}

static bool export_stream(Job *job, const KilnVag *vag, const ExportSettings *settings) {
    const KilnAdpcmShape shape = shape_of(vag);
    const size_t first = (size_t)settings->index;
    Sound sound = playback_outline(shape, vag->rate);
    sound.channels = settings->index_given ? 1 : vag->channels;
    int16_t *samples =
        arena_resize(job->arena, NULL, sound.frames * sound.channels, sizeof *samples);
    for (size_t channel = 0; channel < sound.channels; channel++) {
        KilnAdpcmHistory history = {0};
        for (size_t block = shape.first, frame = 0; block < shape.end; block++) {
            int16_t decoded[FRAMES];
            kiln_adpcm_decode(stream_block(vag, first + channel, block), settings->arithmetic,
                              &history, decoded);
            for (size_t i = 0; i < FRAMES; i++, frame++)
                samples[frame * sound.channels + channel] = decoded[i];
        }
    }
    sound.samples = samples;
    return playback_write(job, settings->output, &sound, settings);
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    KilnVag vag;
    if (!view(job, source, &vag))
        return false;
    if ((unsigned)settings->index >= vag.channels)
        return job_fail(job, source->path, "has no channel %d; the last is %u", settings->index,
                        (unsigned)vag.channels - 1);
    return vag.interleave ? export_stream(job, &vag, settings)
                          : playback_export(job, settings->output, vag.data, vag.rate, settings);
}

const Format vag_format = {
    .name = "VAG",
    .extensions = "vag vagi",
    .recognise = recognise,
    .check_bytes = check,
    .describe = describe,
    .export_extensions = "wav",
    .export = export,
};

static void check_raw(KilnBytes file, KilnChecker *checker) {
    if (file.size % BLOCK_BYTES)
        kiln_report(checker, KILN_ERROR, "adpcm-size",
                    "has %zu bytes, which is not a whole number of blocks", file.size);
    kiln_adpcm_check(file, "the sound", checker);
}

// Nothing says what its rate is, so it is taken to play at pitch 0x1000.
static bool describe_raw(Job *job, const Source *source, cJSON *facts) {
    KilnBytes blocks;
    if (!source_bytes(job, source, &blocks))
        return false;
    const Sound sound = playback_outline(kiln_adpcm_shape(blocks), KILN_VAG_PS1_CLOCK);
    playback_describe(&sound, facts);
    const size_t ram_bytes = KILN_ROUND_UP(blocks.size, KILN_ADPCM_DMA_BYTES);
    cJSON_AddNumberToObject(facts, "ram_bytes", (double)ram_bytes);
    return true;
}

static bool export_raw(Job *job, const Source *source, const ExportSettings *settings) {
    KilnBytes blocks;
    return source_bytes(job, source, &blocks) &&
           playback_export(job, settings->output, blocks, KILN_VAG_PS1_CLOCK, settings);
}

const Format spu_format = {
    .name = "SPU-ADPCM",
    .extensions = "spu",
    .check_bytes = check_raw,
    .describe = describe_raw,
    .export_extensions = "wav",
    .export = export_raw,
};
