#include "converters/common/pcm_inspect.h"

#include <math.h>

#include "converters/read/sound/wav.h"

void pcm_add_facts(cJSON *facts, const KilnPcm *pcm) {
    cJSON_AddNumberToObject(facts, "rate", pcm->rate);
    cJSON_AddNumberToObject(facts, "channels", pcm->channels);
    cJSON_AddNumberToObject(facts, "frames", pcm->frames);
    cJSON_AddNumberToObject(facts, "seconds", round(1000.0 * pcm->frames / pcm->rate) / 1000);
    cJSON_AddStringToObject(facts, "endian", pcm->big_endian ? "big" : "little");
    if (pcm->loop_end) {
        cJSON_AddNumberToObject(facts, "loop_start", pcm->loop_start);
        cJSON_AddNumberToObject(facts, "loop_end", pcm->loop_end);
    }
}

static bool recognise(KilnBytes head, uint64_t size) {
    (void)size;
    return kiln_has_text(head, 0, KILN_PCM_MAGIC);
}

static void check(KilnBytes file, KilnChecker *checker) {
    KilnPcm pcm;
    const KilnStatus status = kiln_pcm_view(file, &pcm);
    if (status != KILN_OK)
        kiln_report(checker, KILN_ERROR, status == KILN_TRUNCATED ? "pcm-truncated" : "pcm-header",
                    "%s", kiln_status_text(status));
}

static bool view(Job *job, const Source *source, KilnPcm *pcm) {
    KilnBytes file;
    if (!source_bytes(job, source, &file))
        return false;
    const KilnStatus status = kiln_pcm_view(file, pcm);
    return status == KILN_OK || job_fail(job, source->path, "%s", kiln_status_text(status));
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    KilnPcm pcm;
    if (!view(job, source, &pcm))
        return false;
    pcm_add_facts(facts, &pcm);
    return true;
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    KilnPcm pcm;
    if (!view(job, source, &pcm))
        return false;
    const size_t count = (size_t)pcm.frames * pcm.channels;
    int16_t *samples = ARENA_NEW(job->arena, int16_t, count);
    for (size_t i = 0; i < count; i++)
        samples[i] = (int16_t)(pcm.big_endian ? kiln_be16(pcm.samples + 2 * i)
                                              : kiln_le16(pcm.samples + 2 * i));
    const Sound sound = {.samples = samples,
                         .frames = pcm.frames,
                         .channels = pcm.channels,
                         .rate = pcm.rate,
                         .loop = {pcm.loop_start, pcm.loop_end}};
    return wav_output(job, settings->output, &sound) != NULL;
}

const Format pcm_format = {
    .name = "PCM",
    .extensions = "kpc",
    .recognise = recognise,
    .check_bytes = check,
    .describe = describe,
    .export_extensions = "wav",
    .export = export,
};
