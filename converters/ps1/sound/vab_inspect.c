// Banks in info, check and export: a VAB, or either half of a VH and VB that lie side by side.
#include <string.h>

#include "converters/base/format.h"
#include "converters/base/json.h"
#include "converters/base/maths.h"
#include "converters/base/path.h"
#include "converters/ps1/sound/instruments.h"
#include "converters/ps1/sound/playback.h"
#include "converters/ps1/sound/tone.h"
#include "converters/ps1/sound/vab_file.h"
#include "formats/vag.h"

static bool recognise(KilnBytes head, uint64_t size) {
    (void)size;
    return kiln_has_text(head, 0, "pBAV");
}

static bool check(Job *job, const Source *source, Findings *findings) {
    KilnBytes bank;
    bool half;
    if (!vab_gather(job, source, NULL, &bank, &half))
        return false;
    KilnChecker *checker = &findings->checker;
    if (half && path_has_extension(source->path, "vb"))
        kiln_adpcm_check_blocks(bank, "the samples", checker);
    else
        kiln_vab_check(bank, checker);
    if (half && path_has_extension(source->path, "vab"))
        kiln_report(checker, KILN_ERROR, "vab-truncated",
                    "is cut short: it ends before its samples");
    else if (half)
        kiln_report(checker, KILN_NOTE, "vab-half",
                    "was checked without the other half of its bank");
    return true;
}

static bool view(Job *job, const Source *source, const char *with, KilnVab *vab) {
    KilnBytes bank;
    bool half;
    if (!vab_gather(job, source, with, &bank, &half))
        return false;
    if (half && path_has_extension(source->path, "vb"))
        return job_fail(job, source->path, "is only the samples of a bank; put its .vh beside it");
    const KilnStatus status = kiln_vab_view(bank, vab);
    return status == KILN_OK ||
           job_fail(job, source->path, "%s; `kiln check` says more", kiln_status_text(status));
}

// A bank stores no rates. A tone is taken to be at its natural pitch on its key nearest middle C.
static int natural_key(const KilnVabTone *tone) {
    return KILN_CLAMP(MIDDLE_C, KILN_MIN(tone->low_key, KILN_VAB_FULL), tone->high_key);
}

// Each sample's rate under the first tone that plays it.
static void find_rates(const KilnVab *vab, unsigned rates[KILN_VAB_SAMPLES + 1]) {
    for (unsigned sample = 0; sample <= KILN_VAB_SAMPLES; sample++)
        rates[sample] = KILN_VAG_PS1_CLOCK;
    for (unsigned program = KILN_VAB_PROGRAMS; program--;) {
        for (unsigned index = kiln_vab_program(vab, program).tone_count; index--;) {
            const KilnVabTone tone = kiln_vab_tone(vab, program, index);
            const double rate = round(tone_rate(&tone, natural_key(&tone)));
            if (kiln_vab_has_sample(vab, tone.sample))
                rates[tone.sample] =
                    (unsigned)KILN_CLAMP(rate, SOUND_MIN_RATE, 4 * KILN_VAG_PS1_CLOCK);
        }
    }
}

static void describe_tone(Arena *arena, unsigned program, const KilnVabTone *tone, cJSON *facts) {
    cJSON_AddNumberToObject(facts, "program", program);
    cJSON_AddNumberToObject(facts, "low_key", tone->low_key);
    cJSON_AddNumberToObject(facts, "high_key", tone->high_key);
    cJSON_AddNumberToObject(facts, "sample", tone->sample);
    cJSON_AddNumberToObject(facts, "centre", tone->centre);
    cJSON_AddNumberToObject(facts, "shift", tone->shift);
    cJSON_AddNumberToObject(facts, "volume", tone->volume);
    cJSON_AddNumberToObject(facts, "pan", tone->pan);
    cJSON_AddNumberToObject(facts, "priority", tone->priority);
    cJSON_AddBoolToObject(facts, "reverb", tone->mode == KILN_VAB_REVERB);
    cJSON_AddStringToObject(facts, "adsr",
                            text_format(arena, "%04X %04X", tone->adsr1, tone->adsr2));
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    KilnVab vab;
    if (!view(job, source, NULL, &vab))
        return false;
    cJSON_AddNumberToObject(facts, "version", vab.version);
    cJSON_AddNumberToObject(facts, "programs", vab.program_count);
    cJSON_AddNumberToObject(facts, "volume", vab.volume);
    cJSON_AddNumberToObject(facts, "header_bytes", (double)vab.header.size);
    cJSON_AddNumberToObject(facts, "ram_bytes", kiln_vab_ram_bytes(&vab));
    cJSON *tones = cJSON_AddArrayToObject(facts, "tones");
    for (unsigned program = 0; program < KILN_VAB_PROGRAMS; program++) {
        for (unsigned index = 0; index < kiln_vab_program(&vab, program).tone_count; index++) {
            const KilnVabTone tone = kiln_vab_tone(&vab, program, index);
            describe_tone(job->arena, program, &tone, json_append_object(tones));
        }
    }
    unsigned rates[KILN_VAB_SAMPLES + 1];
    find_rates(&vab, rates);
    cJSON *samples = cJSON_AddArrayToObject(facts, "samples");
    for (unsigned sample = 1; sample <= vab.sample_count; sample++) {
        cJSON *row = json_append_object(samples);
        cJSON_AddNumberToObject(row, "sample", sample);
        cJSON_AddNumberToObject(row, "bytes", kiln_vab_sample_bytes(&vab, sample));
        const Sound sound =
            playback_outline(kiln_adpcm_shape(kiln_vab_sample(&vab, sample)), rates[sample]);
        if (vab.body.size)
            playback_describe(&sound, row);
    }
    return true;
}

static const char *sample_name(Arena *arena, unsigned sample) {
    return text_format(arena, "%03u.wav", sample);
}

// A tone as an instrument list has it, with its program's and its bank's settings folded in.
static void list_tone(Arena *arena, const KilnVab *vab, const KilnVabProgram *program,
                      const KilnVabTone *tone, unsigned rate, cJSON *entry) {
    const int key = natural_key(tone);
    const double volume = round(tone->volume * program->volume * vab->volume /
                                (double)(KILN_VAB_FULL * KILN_VAB_FULL));
    const int keys[2] = {tone->low_key, KILN_MIN(tone->high_key, KILN_VAB_FULL)};
    cJSON_AddStringToObject(entry, "sound", sample_name(arena, tone->sample));
    cJSON_AddNumberToObject(entry, "rate", rate);
    cJSON_AddItemToObject(entry, "keys", cJSON_CreateIntArray(keys, 2));
    cJSON_AddNumberToObject(entry, "root", key);
    cJSON_AddNumberToObject(entry, "cents",
                            round(1200 * exact_log2(tone_rate(tone, key) / rate)) + 0.0);
    cJSON_AddNumberToObject(entry, "volume", fmin(volume, KILN_VAB_FULL));
    cJSON_AddNumberToObject(
        entry, "pan", KILN_CLAMP(tone->pan + program->pan - KILN_VAB_PAN_MIDDLE, 0, KILN_VAB_FULL));
    cJSON_AddNumberToObject(entry, "priority", KILN_MIN(tone->priority, KILN_VAB_FULL));
    cJSON_AddBoolToObject(entry, "reverb", tone->mode == KILN_VAB_REVERB);
    cJSON_AddNumberToObject(entry, "bend", KILN_MIN(tone->bend_up, KILN_VAB_FULL));
    cJSON_AddItemToObject(entry, "adsr",
                          cJSON_CreateIntArray((const int[]){tone->adsr1, tone->adsr2}, 2));
}

static bool export_list(Job *job, const KilnVab *vab, const unsigned *rates, const char *path) {
    cJSON *root = json_new_object(job->arena);
    cJSON *instruments = cJSON_AddArrayToObject(root, "instruments");
    for (unsigned number = 0; number < KILN_VAB_PROGRAMS; number++) {
        const KilnVabProgram program = kiln_vab_program(vab, number);
        cJSON *tones = NULL;
        for (unsigned index = 0; index < program.tone_count; index++) {
            const KilnVabTone tone = kiln_vab_tone(vab, number, index);
            if (!kiln_vab_has_sample(vab, tone.sample) || tone.low_key > tone.high_key)
                continue;
            if (!tones) {
                cJSON *instrument = json_append_object(instruments);
                cJSON_AddNumberToObject(instrument, "program", number);
                tones = cJSON_AddArrayToObject(instrument, "tones");
            }
            list_tone(job->arena, vab, &program, &tone, rates[tone.sample],
                      json_append_object(tones));
        }
    }
    return output_bytes(job, path,
                        text_bytes(text_format(job->arena, "%s\n", json_print(job->arena, root))));
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    KilnVab vab;
    if (!view(job, source, settings->with, &vab))
        return false;
    if (vab.body.size < vab.body_bytes)
        return job_fail(job, source->path,
                        "holds no samples; put its .vb beside it, or name it with --with");
    unsigned rates[KILN_VAB_SAMPLES + 1];
    find_rates(&vab, rates);

    if (settings->index_given || *path_extension(settings->output) ||
        strcmp(settings->output, "-") == 0) {
        const unsigned sample = (unsigned)settings->index + 1;
        if (!kiln_vab_has_sample(&vab, sample))
            return job_fail(job, source->path, "has %u sample%s, and --index counts them from 0",
                            vab.sample_count, text_plural(vab.sample_count));
        if (!settings->index_given && vab.sample_count > 1)
            job_note(job, source->path,
                     "this is the first of %u samples; give --index, or a folder for all",
                     vab.sample_count);
        return playback_export(job, settings->output, kiln_vab_sample(&vab, sample), rates[sample],
                               settings);
    }
    for (unsigned sample = 1; sample <= vab.sample_count; sample++)
        if (!playback_export(
                job, path_join(job->arena, settings->output, sample_name(job->arena, sample)),
                kiln_vab_sample(&vab, sample), rates[sample], settings))
            return false;
    return export_list(job, &vab, rates, path_join(job->arena, settings->output, "bank.json"));
}

const Format vab_format = {
    .name = "VAB",
    .extensions = "vab vh",
    .recognise = recognise,
    .check_source = check,
    .describe = describe,
    .export_extensions = "wav",
    .export = export,
};

const Format vb_format = {
    .name = "VB",
    .extensions = "vb",
    .check_source = check,
    .describe = describe,
    .export_extensions = "wav",
    .export = export,
};
