// Writes .adp files, and reads them for info, check and export.
#include "converters/ps1/sound/adp_file.h"

#include "converters/ps1/sound/playback.h"
#include "formats/adp.h"
#include "formats/vag.h"

bool adp_convert(Job *job, const char *input, const char *output, const VagSettings *settings,
                 Effort effort, bool measure) {
    if (settings->raw || settings->interleave || settings->sound.channels > KILN_ADP_MAX_CHANNELS)
        return job_fail(job, input,
                        "cannot be an .adp that is raw, interleaved or of over two channels");
    SoundSettings loading = settings->sound;
    loading.max_rate = KILN_VAG_PS2_CLOCK;
    loading.max_channels = KILN_ADP_MAX_CHANNELS;
    loading.loop_keeps_rate = true;
    loading.quality = resample_quality(effort, RESAMPLE_ADPCM);
    SoundStream stream;
    if (!sound_open(job, input, &loading, &stream) || !sound_read_all(&stream))
        return false;
    const Sound *sound = &stream.sound;
    const SampleSettings encoding = {.rate = stream.wanted_rate,
                                     .effort = effort,
                                     .arithmetic = KILN_ADPCM_PCSX2,
                                     .no_lead = settings->no_lead,
                                     .measure = measure,
                                     .match = settings->match};
    const SampleLayout layout = sample_layout(sound, &encoding);
    KilnWriter channels[] = {arena_writer(job->arena), arena_writer(job->arena)};
    AdpcmPower power = {0};
    if (!sample_stream(job, sound, NULL, &encoding, &(SampleSink){.writers = channels}, &power))
        return false;

    KilnWriter file = arena_writer(job->arena);
    kiln_adp_write(&file,
                   &(KilnAdp){.channels = sound->channels,
                              .loops = layout.loop.end,
                              .pitch = kiln_vag_pitch(stream.wanted_rate, KILN_VAG_PS2_CLOCK),
                              .frames = (uint32_t)layout.frames,
                              .blocks = {kiln_written(&channels[0]), kiln_written(&channels[1])}});
    Output *written = output_asset(job, output, KILN_ASSET_SOUND, kiln_written(&file));
    if (!written)
        return false;
    playback_describe(
        &(Sound){.frames = layout.frames, .rate = stream.wanted_rate, .loop = layout.loop},
        written->facts);
    cJSON_AddNumberToObject(written->facts, "channels", sound->channels);
    if (measure) {
        written->quality.snr = adpcm_snr(power);
        cJSON_AddNumberToObject(written->facts, "snr", written->quality.snr);
    }
    sound_warn_of_tail(&stream);
    if (sound->channels > 1 && !settings->sound.channels)
        job_warn(job, input,
                 "stays in stereo, of which audsrv_ch_play_adpcm() plays only the left; set "
                 "channels to 1 to mix it down, or to 2 to keep it");
    return true;
}

static bool recognise(KilnBytes head, uint64_t size) {
    (void)size;
    return kiln_has_text(head, 0, KILN_ADP_MAGIC);
}

// The outline is that of the first channel.
static bool view(Job *job, const Source *source, KilnAdp *adp, Sound *outline) {
    KilnBytes file;
    if (!source_bytes(job, source, &file))
        return false;
    const KilnStatus status = kiln_adp_view(file, adp);
    if (status != KILN_OK)
        return job_fail(job, source->path, "%s", kiln_status_text(status));
    *outline = playback_outline(kiln_adpcm_shape(adp->blocks[0]), kiln_adp_rate(adp));
    outline->channels = adp->channels;
    return true;
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    KilnAdp adp;
    Sound sound;
    if (!view(job, source, &adp, &sound))
        return false;
    cJSON_AddNumberToObject(facts, "channels", adp.channels);
    playback_describe(&sound, facts);
    cJSON_AddNumberToObject(facts, "pitch", adp.pitch);
    return true;
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    KilnAdp adp;
    Sound sound;
    if (!view(job, source, &adp, &sound))
        return false;
    const KilnAdpcmShape shape = kiln_adpcm_shape(adp.blocks[0]);
    int16_t *samples = ARENA_NEW(job->arena, int16_t, sound.frames * sound.channels);
    for (size_t channel = 0; channel < sound.channels; channel++) {
        KilnAdpcmHistory history = {0};
        for (size_t block = shape.first, frame = 0; block < shape.end; block++) {
            int16_t decoded[KILN_ADPCM_FRAMES];
            kiln_adpcm_decode(adp.blocks[channel].data + block * KILN_ADPCM_BLOCK_BYTES,
                              KILN_ADPCM_PCSX2, &history, decoded);
            for (size_t i = 0; i < KILN_ADPCM_FRAMES; i++, frame++)
                samples[frame * sound.channels + channel] = decoded[i];
        }
    }
    sound.samples = samples;
    ExportSettings on_ps2 = *settings;
    on_ps2.arithmetic = KILN_ADPCM_PCSX2;
    return playback_write(job, settings->output, &sound, &on_ps2);
}

const Format adp_format = {
    .name = "ADP",
    .extensions = "adp",
    .recognise = recognise,
    .check_bytes = kiln_adp_check,
    .describe = describe,
    .export_extensions = "wav",
    .export = export,
};
