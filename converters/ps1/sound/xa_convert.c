#include "converters/ps1/sound/xa_convert.h"

#include <string.h>

#include "converters/base/json.h"
#include "converters/base/output.h"
#include "converters/pack/sector.h"
#include "converters/reduce/sound/encoder.h"

enum {
    BATCH_SECTORS = 512, // of sound, from all inputs, that are in memory at once
    WRITE_SECTORS = 96,
    DISC_SECTORS = KILN_CD_R_MINUTES * 60 * KILN_CD_SECTORS_PER_SECOND,
};

// One input.
typedef struct {
    SoundStream stream;
    size_t sectors;
    int16_t *samples; // of the batch in hand
    AdpcmPower power;
} Track;

typedef struct {
    Job *job;
    const XaSettings *settings;
    uint8_t coding_byte;
    KilnXaCoding coding;
    AdpcmCoding adpcm;
    bool measure;

    Track tracks[KILN_XA_CHANNELS];
    AdpcmRun runs[2 * KILN_XA_CHANNELS]; // a track's sides are next to each other
    size_t track_count;
    size_t slots;  // sectors in a round, in which each track has one
    size_t rounds; // in the whole stream
    size_t batch;  // rounds

    Output *output;
    KilnWriter pending;
    uint8_t fillers[KILN_XA_CHANNELS][KILN_CD_SECTOR_BYTES];
} Interleaver;

static bool open_tracks(Interleaver *xa, const Texts *inputs) {
    SoundSettings loading = xa->settings->sound;
    loading.loop.choice = LOOP_NONE;
    loading.max_channels = 2;
    loading.quality = resample_quality(xa->adpcm.effort, RESAMPLE_ADPCM);
    unsigned sides = 1;
    for (size_t i = 0; i < xa->track_count; i++) {
        if (!sound_open(xa->job, inputs->items[i], &loading, &xa->tracks[i].stream))
            return false;
        sides = KILN_MAX(sides, xa->tracks[i].stream.sound.channels);
    }
    xa->coding_byte = (uint8_t)((sides == 2 ? KILN_XA_STEREO : 0) |
                                (loading.rate == KILN_XA_LOW_RATE ? KILN_XA_HALF_RATE : 0) |
                                (xa->settings->bits == 8 ? KILN_XA_8_BIT : 0));
    xa->coding = kiln_xa_coding(xa->coding_byte);
    return true;
}

static bool plan_rounds(Interleaver *xa, const char *output) {
    const size_t period = xa->coding.period * (size_t)xa->settings->speed / 2;
    if (xa->track_count > period)
        return job_fail(
            xa->job, output,
            "%zu inputs do not fit: at %u Hz, %s and %u bits the drive has time for %zu; "
            "each of --rate 18900, --channels 1, --bits 4 and --speed 2 doubles that",
            xa->track_count, xa->coding.rate, xa->coding.sides == 2 ? "stereo" : "mono",
            xa->coding.bits, period);
    xa->slots = xa->settings->no_fill ? xa->track_count : period;
    const size_t sector_frames = (size_t)xa->coding.blocks * KILN_ADPCM_FRAMES;
    for (Track *track = xa->tracks; track < xa->tracks + xa->track_count; track++) {
        track->sectors = KILN_DIVIDE_UP(track->stream.sound.frames, sector_frames);
        xa->rounds = KILN_MAX(xa->rounds, track->sectors);
    }
    if (xa->rounds * xa->slots > DISC_SECTORS)
        job_warn(xa->job, output,
                 "takes %zu sectors, and an 80-minute disc has %d; cut the longest input into "
                 "parts, which can be channels side by side",
                 xa->rounds * xa->slots, DISC_SECTORS);
    return true;
}

static void make_buffers(Interleaver *xa) {
    xa->batch = BATCH_SECTORS / KILN_MAX(xa->track_count, 1);
    for (size_t i = 0; i < xa->track_count; i++) {
        Track *track = &xa->tracks[i];
        const size_t blocks = KILN_MIN(xa->batch, track->sectors) * xa->coding.blocks;
        const size_t channels = track->stream.sound.channels;
        track->samples = arena_resize(xa->job->arena, NULL, blocks * KILN_ADPCM_FRAMES * channels,
                                      sizeof(int16_t));
        // The drive keeps its history from whatever it played before.
        for (size_t side = 0; side < channels; side++)
            xa->runs[2 * i + side] = (AdpcmRun){
                .signal = {.samples = track->samples + side, .stride = channels},
                .units = arena_resize(xa->job->arena, NULL, blocks, sizeof(KilnAdpcmUnit)),
                .history_unknown = true};
    }
}

static bool encode_batch(Interleaver *xa, size_t first_round) {
    KilnAdpcmHistory entries[KILN_COUNT(xa->runs)] = {0};
    for (size_t i = 0; i < xa->track_count; i++) {
        const Track *track = &xa->tracks[i];
        const size_t left = track->sectors - KILN_MIN(track->sectors, first_round);
        const size_t blocks = KILN_MIN(left, xa->batch) * xa->coding.blocks;
        if (!sound_read(&track->stream, track->samples, blocks * KILN_ADPCM_FRAMES))
            return false;
        for (size_t run = 2 * i; run < 2 * i + track->stream.sound.channels; run++) {
            xa->runs[run].blocks = blocks;
            xa->runs[run].signal.frames = blocks * KILN_ADPCM_FRAMES;
            entries[run] = xa->runs[run].history;
        }
    }
    adpcm_encode(xa->job, &xa->adpcm, xa->runs, 2 * xa->track_count);
    for (size_t run = 0; run < 2 * xa->track_count; run++) {
        xa->runs[run].history_unknown = false;
        if (xa->measure)
            adpcm_measure(&xa->adpcm, &xa->runs[run], &entries[run], &xa->tracks[run / 2].power);
    }
    return true;
}

static Subheader subheader(const Interleaver *xa, size_t slot, unsigned submode, uint8_t coding) {
    const size_t channel = ((size_t)xa->settings->channel + slot) % KILN_XA_CHANNELS;
    return (Subheader){.file = (uint8_t)xa->settings->file,
                       .channel = (uint8_t)channel,
                       .submode = (uint8_t)submode,
                       .coding = coding};
}

// A filler is neither sound nor data, so it is passed over with the drive's filter on or off.
static void make_fillers(Interleaver *xa) {
    for (size_t slot = 0; slot < xa->slots; slot++) {
        sector_put_subheader(xa->fillers[slot], subheader(xa, slot, KILN_CD_FORM2, 0));
        sector_seal(xa->fillers[slot], 0);
    }
}

static void fill_sector(const Interleaver *xa, size_t slot, size_t round, uint8_t *sector) {
    const Track *track = &xa->tracks[slot];
    const size_t block = round % xa->batch * xa->coding.blocks;
    // A mono input among stereo ones plays on both sides.
    const KilnAdpcmUnit *const sides[2] = {
        xa->runs[2 * slot].units + block,
        xa->runs[2 * slot + track->stream.sound.channels - 1].units + block};
    const unsigned end = round + 1 == track->sectors ? KILN_CD_END_OF_FILE : 0;
    sector_put_subheader(sector, subheader(xa, slot, KILN_XA_SUBMODE | end, xa->coding_byte));
    kiln_xa_pack(&xa->coding, sides, sector + KILN_CD_DATA_AT);
    sector_seal(sector, 0);
}

static bool write_round(Interleaver *xa, size_t round) {
    const size_t size = (size_t)xa->settings->sector_bytes;
    for (size_t slot = 0; slot < xa->slots; slot++) {
        uint8_t audio[KILN_CD_SECTOR_BYTES];
        uint8_t *sector = round < xa->tracks[slot].sectors ? audio : xa->fillers[slot];
        if (sector == audio)
            fill_sector(xa, slot, round, sector);
        sector_put_header(sector, (uint32_t)(round * xa->slots + slot));
        kiln_write_bytes(&xa->pending, sector + KILN_CD_SECTOR_BYTES - size, size);
    }
    if (xa->pending.size < WRITE_SECTORS * size && round + 1 < xa->rounds)
        return true;
    const KilnBytes bytes = kiln_written(&xa->pending);
    xa->pending.size = 0;
    return output_write(xa->job, xa->output, bytes);
}

static void add_facts(const Interleaver *xa, const Texts *inputs) {
    cJSON *facts = xa->output->facts;
    cJSON_AddNumberToObject(facts, "rate", xa->coding.rate);
    cJSON_AddBoolToObject(facts, "stereo", xa->coding.sides == 2);
    cJSON_AddNumberToObject(facts, "bits", xa->coding.bits);
    cJSON_AddNumberToObject(facts, "sectors", (double)(xa->rounds * xa->slots));
    cJSON_AddNumberToObject(facts, "interleave", (double)xa->slots);
    cJSON *channels = cJSON_AddArrayToObject(facts, "channels");
    for (size_t i = 0; i < xa->track_count; i++) {
        cJSON *channel = json_append_object(channels);
        cJSON_AddNumberToObject(channel, "channel", subheader(xa, i, 0, 0).channel);
        cJSON_AddStringToObject(channel, "source", inputs->items[i]);
        cJSON_AddNumberToObject(channel, "frames", (double)xa->tracks[i].stream.sound.frames);
        cJSON_AddNumberToObject(channel, "sectors", (double)xa->tracks[i].sectors);
        if (xa->measure)
            cJSON_AddNumberToObject(channel, "snr", adpcm_snr(xa->tracks[i].power));
    }
}

bool xa_convert(Job *job, const Texts *inputs, const char *output, const XaSettings *settings,
                Effort effort, bool measure) {
    if ((size_t)settings->channel + inputs->count > KILN_XA_CHANNELS)
        return job_fail(job, output,
                        "%zu input%s from channel %d would need channel %zu, but the last is %d",
                        inputs->count, text_plural(inputs->count), settings->channel,
                        (size_t)settings->channel + inputs->count - 1, KILN_XA_CHANNELS - 1);
    Interleaver *xa = ARENA_NEW(job->arena, Interleaver, 1);
    xa->job = job;
    xa->settings = settings;
    xa->adpcm = (AdpcmCoding){.effort = effort,
                              .arithmetic = settings->arithmetic,
                              .bits = (unsigned)settings->bits,
                              .filters = KILN_XA_FILTERS};
    xa->measure = measure;
    xa->track_count = inputs->count;
    xa->pending = arena_writer(job->arena);
    if (!open_tracks(xa, inputs) || !plan_rounds(xa, output))
        return false;
    make_buffers(xa);
    make_fillers(xa);
    xa->output = output_open(job, output);
    xa->output->shape.streamed = true;
    for (size_t round = 0; round < xa->rounds; round++)
        if ((round % xa->batch == 0 && !encode_batch(xa, round)) || !write_round(xa, round))
            return false;
    add_facts(xa, inputs);
    return output_close(job, xa->output);
}
