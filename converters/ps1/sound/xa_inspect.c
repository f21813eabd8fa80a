// XA streams in info, check and export.
#include <string.h>

#include "converters/base/format.h"
#include "converters/base/json.h"
#include "converters/base/path.h"
#include "converters/ps1/sound/playback.h"
#include "converters/ps1/sound/xa_file.h"
#include "converters/read/sound/wav.h"
#include "formats/xa.h"

enum { BYTE_VALUES = 256, CODINGS = 8 };

static bool copies_agree(const uint8_t *sector) {
    return kiln_le32(sector) == kiln_le32(sector + KILN_CD_SUBHEADER_BYTES);
}

// Older encoders mark the end of a file in only the first copy, which is the one the drive reads.
static bool copies_nearly_agree(const uint8_t *sector) {
    const uint32_t marks = (uint32_t)(KILN_CD_END_OF_FILE | KILN_CD_END_OF_RECORD) << 16;
    return !((kiln_le32(sector) ^ kiln_le32(sector + KILN_CD_SUBHEADER_BYTES)) & ~marks);
}

static bool recognise(KilnBytes head, uint64_t size) {
    const XaFraming framing = xa_framing(head);
    if (framing.sector_bytes < KILN_CD_MODE2_BYTES ||
        head.size < framing.start + framing.sector_bytes ||
        (size - framing.start) % framing.sector_bytes)
        return false;
    const uint8_t *sector = head.data + framing.start + framing.sector_bytes - KILN_CD_MODE2_BYTES;
    return copies_nearly_agree(sector) && xa_is_audio(sector);
}

// The sectors that share a file number, a channel and a coding.
typedef struct {
    Subheader first;
    size_t sectors;
    size_t last;   // the index of the latest
    size_t period; // between the first two
    bool uneven;
    unsigned part; // how many of its channel's codings came before it
    Output *output;
    KilnAdpcmHistory histories[2];
} Channel;

typedef struct {
    Job *job;
    const Source *source;
    XaFile file;
    uint32_t *places; // [file][channel][coding]: 1 + its index in `channels`, or 0
    LIST(Channel) channels;
    KilnChecker *checker; // or NULL
    KilnArithmetic arithmetic;
} Survey;

// NULL for a sector that the drive would not play. Pressed discs fill gaps with channel 255.
static Channel *channel_of(Survey *survey, const uint8_t *sector) {
    const Subheader subheader = xa_subheader(sector);
    if (!xa_is_audio(sector) || subheader.channel >= KILN_XA_CHANNELS)
        return NULL;
    const KilnXaCoding coding = kiln_xa_coding(subheader.coding);
    uint32_t *codings =
        &survey->places[(subheader.file * KILN_XA_CHANNELS + subheader.channel) * CODINGS];
    uint32_t *place = &codings[(coding.sides == 2) | (coding.bits == 8) << 1 |
                               (coding.rate == KILN_XA_LOW_RATE) << 2];
    if (!*place) {
        Channel channel = {.first = subheader};
        for (size_t i = 0; i < CODINGS; i++)
            channel.part += codings[i] != 0;
        LIST_PUSH(survey->job->arena, &survey->channels, channel);
        *place = (uint32_t)survey->channels.count;
    }
    return &survey->channels.items[*place - 1];
}

static void check_audio(const Survey *survey, const uint8_t *sector, size_t index) {
    KilnChecker *checker = survey->checker;
    xa_check_edc(&survey->file, sector, index, checker);
    if (!(xa_subheader(sector).submode & KILN_CD_REAL_TIME))
        kiln_report(checker, KILN_WARNING, "xa-real-time",
                    "sector %zu is sound but is not marked real-time", index);
    kiln_xa_check_sector(sector, index, checker);
}

static bool tally(void *context, const uint8_t *sector, size_t index) {
    Survey *survey = context;
    if (survey->checker && !copies_agree(sector)) {
        const bool plays = copies_nearly_agree(sector) ||
                           (xa_is_audio(sector) && kiln_le32(sector + 8) == kiln_le32(sector + 12));
        kiln_report(survey->checker, plays ? KILN_WARNING : KILN_ERROR, "xa-subheader",
                    "the two subheaders of sector %zu differ", index);
        if (!plays)
            return true;
    }
    Channel *channel = channel_of(survey, sector);
    if (!channel)
        return true;
    if (channel->sectors == 1)
        channel->period = index - channel->last;
    channel->uneven |= channel->sectors && index - channel->last != channel->period;
    channel->last = index;
    channel->sectors++;
    if (survey->checker)
        check_audio(survey, sector, index);
    return true;
}

static bool take_survey(Survey *survey) {
    survey->places =
        ARENA_NEW(survey->job->arena, uint32_t, BYTE_VALUES * KILN_XA_CHANNELS * CODINGS);
    return xa_file_open(survey->job, survey->source, &survey->file) &&
           xa_file_walk(&survey->file, tally, survey);
}

// The drive speed at which a channel plays properly, or 0.
static unsigned speed_of(const Channel *channel) {
    const size_t period = kiln_xa_coding(channel->first.coding).period;
    if (channel->uneven)
        return 0;
    return channel->sectors == 1 || channel->period == period ? 2 : channel->period == period / 2;
}

static bool check(Job *job, const Source *source, Findings *findings) {
    KilnChecker *checker = &findings->checker;
    Survey survey = {.job = job, .source = source, .checker = checker};
    if (!take_survey(&survey))
        return false;
    if (survey.file.leftover_bytes)
        kiln_report(checker, KILN_ERROR, "xa-size",
                    "ends %zu bytes into a sector of %zu: it is cut short, or was copied as "
                    "2048-byte sectors",
                    survey.file.leftover_bytes, survey.file.framing.sector_bytes);
    if (!survey.channels.count)
        kiln_report(checker, KILN_ERROR, "xa-no-audio", "has no sectors of sound");
    for (size_t i = 0; i < survey.channels.count; i++) {
        const Channel *channel = &survey.channels.items[i];
        if (channel->part)
            kiln_report(checker, KILN_WARNING, "xa-coding-changes",
                        "channel %u changes its rate, depth or sides on the way",
                        channel->first.channel);
        else if (!speed_of(channel))
            kiln_report(
                checker, KILN_WARNING, "xa-spacing",
                "channel %u will not play at the right speed: it must take one sector in every %u",
                channel->first.channel, kiln_xa_coding(channel->first.coding).period);
    }
    return true;
}

static bool survey_whole(Survey *survey) {
    if (!take_survey(survey))
        return false;
    if (survey->file.leftover_bytes)
        return job_fail(survey->job, survey->source->path,
                        "is cut short, or is not XA: it ends %zu bytes into a sector",
                        survey->file.leftover_bytes);
    return survey->channels.count ||
           job_fail(survey->job, survey->source->path, "has no sectors of XA sound");
}

static Sound outline(const Channel *channel) {
    const KilnXaCoding coding = kiln_xa_coding(channel->first.coding);
    return (Sound){.frames = channel->sectors * coding.blocks * KILN_ADPCM_FRAMES,
                   .channels = coding.sides,
                   .rate = coding.rate};
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    Survey survey = {.job = job, .source = source};
    if (!survey_whole(&survey))
        return false;
    cJSON_AddNumberToObject(facts, "sector_bytes", (double)survey.file.framing.sector_bytes);
    cJSON_AddNumberToObject(facts, "sectors", (double)survey.file.sectors);
    cJSON *rows = cJSON_AddArrayToObject(facts, "channels");
    for (size_t i = 0; i < survey.channels.count; i++) {
        const Channel *channel = &survey.channels.items[i];
        const Sound sound = outline(channel);
        cJSON *row = json_append_object(rows);
        cJSON_AddNumberToObject(row, "file", channel->first.file);
        cJSON_AddNumberToObject(row, "channel", channel->first.channel);
        cJSON_AddNumberToObject(row, "rate", sound.rate);
        cJSON_AddBoolToObject(row, "stereo", sound.channels == 2);
        cJSON_AddNumberToObject(row, "bits", kiln_xa_coding(channel->first.coding).bits);
        cJSON_AddNumberToObject(row, "sectors", (double)channel->sectors);
        cJSON_AddNumberToObject(row, "seconds", playback_seconds(sound.frames, sound.rate));
        cJSON_AddNumberToObject(row, "speed", speed_of(channel));
    }
    return true;
}

static bool play(void *context, const uint8_t *sector, size_t index) {
    Survey *survey = context;
    (void)index;
    Channel *channel = channel_of(survey, sector);
    if (!channel || !channel->output)
        return true;
    const KilnXaCoding coding = kiln_xa_coding(channel->first.coding);
    KilnAdpcmUnit units[KILN_XA_MAX_UNITS];
    int16_t samples[KILN_XA_MAX_UNITS * KILN_ADPCM_FRAMES];
    kiln_xa_unpack(&coding, xa_sector_data(sector), units);
    for (size_t block = 0; block < coding.blocks; block++) {
        for (size_t side = 0; side < coding.sides; side++) {
            int16_t decoded[KILN_ADPCM_FRAMES];
            kiln_adpcm_decode_unit(&units[block * coding.sides + side], coding.bits,
                                   survey->arithmetic, &channel->histories[side], decoded);
            for (size_t i = 0; i < KILN_ADPCM_FRAMES; i++)
                samples[(block * KILN_ADPCM_FRAMES + i) * coding.sides + side] = decoded[i];
        }
    }
    return wav_append(survey->job, channel->output, samples,
                      (size_t)coding.blocks * coding.sides * KILN_ADPCM_FRAMES);
}

static bool open_channel(const Survey *survey, Channel *channel, const char *path) {
    const Sound sound = outline(channel);
    channel->output = wav_open(survey->job, path, &sound);
    return channel->output;
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    Survey survey = {.job = job, .source = source, .arithmetic = settings->arithmetic};
    if (!survey_whole(&survey))
        return false;
    const bool one = settings->index_given || *path_extension(settings->output) ||
                     strcmp(settings->output, "-") == 0;
    if (one && !settings->index_given && survey.channels.count > 1)
        job_note(job, source->path,
                 "this is the first of %zu channels; give --index, or a folder for all",
                 survey.channels.count);
    for (size_t i = 0; one && i < survey.channels.count; i++)
        if (survey.channels.items[i].part == 1)
            job_warn(job, source->path,
                     "channel %u changes its rate, depth or sides, and one WAV holds only its "
                     "first part; give a folder for all",
                     survey.channels.items[i].first.channel);
    for (size_t i = 0; i < survey.channels.count; i++) {
        Channel *channel = &survey.channels.items[i];
        if (one && (!settings->index_given || channel->first.channel == settings->index))
            return open_channel(&survey, channel, settings->output) &&
                   xa_file_walk(&survey.file, play, &survey);
        const char *name = text_format(
            job->arena, "file%u-channel%02u%s.wav", channel->first.file, channel->first.channel,
            channel->part ? text_format(job->arena, "-part%u", channel->part + 1) : "");
        if (!one && !open_channel(&survey, channel, path_join(job->arena, settings->output, name)))
            return false;
    }
    return one ? job_fail(job, source->path,
                          "has no channel %d; `kiln info` lists those that it has", settings->index)
               : xa_file_walk(&survey.file, play, &survey);
}

const Format xa_format = {
    .name = "XA",
    .extensions = "xa",
    .recognise = recognise,
    .check_source = check,
    .describe = describe,
    .export_extensions = "wav",
    .export = export,
};
