#include "converters/ps1/sound/vab_convert.h"

#include <math.h>

#include "converters/base/json.h"
#include "converters/base/path.h"
#include "converters/ps1/sound/instruments.h"
#include "converters/ps1/sound/tone.h"
#include "converters/ps1/sound/vab_file.h"
#include "converters/reduce/sound/sample.h"
#include "formats/vag.h"

enum { LISTED_SAMPLES = 5, RATE_STEP = 50 };

typedef struct {
    const char *path;
    SoundStream stream;
    SampleSettings encoding;
    EncodedSample sample;
} Entry;

typedef struct {
    Job *job;
    const char *output;
    const VabSettings *settings;
    SampleSettings encoding; // but for the rate
    Instruments instruments;
    Entry *entries; // one for each sound
    size_t count;
    KilnBank bank;
} Builder;

static bool open_sounds(Builder *builder) {
    const int ceiling = builder->settings->sound.max_rate;
    builder->count = builder->instruments.sounds.count;
    builder->entries = ARENA_NEW(builder->job->arena, Entry, builder->count);
    for (size_t i = 0; i < builder->count; i++) {
        BankSound sound = builder->instruments.sounds.items[i];
        sound.settings.rate =
            ceiling ? KILN_MIN(sound.settings.rate, ceiling) : sound.settings.rate;
        sound.settings.max_rate = ceiling ? ceiling : KILN_VAG_PS2_CLOCK;
        sound.settings.channels = 1;
        sound.settings.quality = resample_quality(builder->encoding.effort, RESAMPLE_ADPCM);
        sound.settings.loop_keeps_rate = true;
        builder->entries[i].path = sound.path;
        if (!sound_open(builder->job, sound.path, &sound.settings, &builder->entries[i].stream))
            return false;
        sound_warn_of_tail(&builder->entries[i].stream);
        builder->entries[i].encoding = builder->encoding;
        builder->entries[i].encoding.rate = builder->entries[i].stream.wanted_rate;
    }
    return true;
}

// What a sample would take at no more than `ceiling` Hz. It is never less than the truth.
static size_t entry_bytes(const Entry *entry, unsigned ceiling) {
    SampleSettings settings = entry->encoding;
    settings.rate = fmin(settings.rate, ceiling);
    Sound sound = entry->stream.sound;
    sound.frames += ceiling < entry->stream.wanted_rate; // its length was rounded once already
    return sample_layout(&sound, &settings).bytes;
}

static size_t bank_bytes(const Builder *builder, unsigned ceiling) {
    size_t total = 0;
    for (size_t i = 0; i < builder->count; i++)
        total += entry_bytes(&builder->entries[i], ceiling);
    return KILN_ROUND_UP(total, KILN_ADPCM_DMA_BYTES);
}

static int larger_first(const void *left, const void *right) {
    const Entry *a = left;
    const Entry *b = right;
    const int order = ORDER(entry_bytes(b, SOUND_MAX_RATE), entry_bytes(a, SOUND_MAX_RATE));
    return order ? order : text_compare(&a->path, &b->path);
}

static bool refuse_as_too_large(Builder *builder) {
    Arena *arena = builder->job->arena;
    const size_t budget = (size_t)builder->settings->budget;
    const size_t total = bank_bytes(builder, SOUND_MAX_RATE);
    unsigned rate = 0;
    for (size_t i = 0; i < builder->count; i++)
        rate = KILN_MAX(rate, builder->entries[i].stream.wanted_rate / RATE_STEP * RATE_STEP);
    while (rate >= SOUND_MIN_RATE && bank_bytes(builder, rate) > budget)
        rate -= RATE_STEP;

    KilnWriter largest = arena_writer(arena);
    sort_items(builder->entries, builder->count, sizeof(Entry), larger_first);
    for (size_t i = 0; i < KILN_MIN(builder->count, (size_t)LISTED_SAMPLES); i++)
        write_format(&largest, "%s%s (%s)", i ? ", " : "", builder->entries[i].path,
                     text_size(arena, entry_bytes(&builder->entries[i], SOUND_MAX_RATE)));
    return job_fail(
        builder->job, builder->output,
        "the samples take %zu bytes, %zu more than the %zu of sound RAM; the largest: %s; %s",
        total, total - budget, budget, written_text(&largest),
        rate >= SOUND_MIN_RATE ? text_format(arena, "they would fit with --rate %u", rate)
                               : "no rate makes them fit, so stream the long ones with kiln xa");
}

static bool read_sounds(Builder *builder) {
    // Until a loop has been read, its size is known only to within a block.
    const size_t budget = (size_t)builder->settings->budget;
    const size_t doubt = builder->count * KILN_ADPCM_BLOCK_BYTES + KILN_ADPCM_DMA_BYTES;
    if (bank_bytes(builder, SOUND_MAX_RATE) > budget + doubt)
        return refuse_as_too_large(builder);
    for (size_t i = 0; i < builder->count; i++)
        if (!sound_read_all(&builder->entries[i].stream))
            return false;
    return bank_bytes(builder, SOUND_MAX_RATE) <= budget || refuse_as_too_large(builder);
}

static int root_key(const Builder *builder, const BankTone *planned) {
    const int from_file = builder->entries[planned->sound].stream.root_key;
    if (planned->root != ROOT_FROM_FILE)
        return planned->root;
    return from_file >= 0 ? from_file : MIDDLE_C;
}

static bool place_tone(Builder *builder, const BankTone *planned) {
    const Entry *entry = &builder->entries[planned->sound];
    const int root = root_key(builder, planned);
    KilnVabTone tone = planned->tone;
    tone.sample = (uint16_t)(planned->sound + 1);
    const double cents =
        planned->cents + (planned->root == ROOT_FROM_FILE ? entry->stream.root_cents : 0);
    if (!tone_tune(&tone, entry->sample.layout.rate, root, cents))
        return job_fail(
            builder->job, entry->path,
            "%s cannot be tuned: at %u Hz with root %d, the key that plays it at 44100 Hz lies "
            "outside 0 to 127; move the root or change the rate",
            planned->name, entry->stream.wanted_rate, root);
    // Sony's player reads outside its pitch table for keys further down.
    const int lowest = tone.centre - KILN_VAB_KEYS_BELOW;
    if (!planned->keys_given)
        tone.low_key = (uint8_t)KILN_CLAMP(lowest, 0, root);
    KilnVabProgram *program = &builder->bank.programs[planned->program];
    builder->bank.tones[planned->program][program->tone_count] = tone;
    *program = (KilnVabProgram){.tone_count = program->tone_count + 1,
                                .volume = KILN_VAB_FULL,
                                .priority = KILN_MAX(program->priority, tone.priority),
                                .pan = KILN_VAB_PAN_MIDDLE};
    return true;
}

static void add_facts(const Builder *builder, cJSON *facts, bool measure) {
    cJSON_AddNumberToObject(facts, "samples", (double)builder->count);
    cJSON_AddNumberToObject(facts, "ram_bytes", (double)bank_bytes(builder, SOUND_MAX_RATE));
    cJSON *tones = cJSON_AddArrayToObject(facts, "tones");
    for (size_t i = 0; i < builder->instruments.tones.count; i++) {
        const BankTone *planned = &builder->instruments.tones.items[i];
        const Entry *entry = &builder->entries[planned->sound];
        cJSON *tone = json_append_object(tones);
        cJSON_AddNumberToObject(tone, "program", planned->program);
        cJSON_AddNumberToObject(tone, "root", root_key(builder, planned));
        cJSON_AddStringToObject(tone, "source", entry->path);
        cJSON_AddNumberToObject(tone, "sample", (double)planned->sound + 1);
        cJSON_AddNumberToObject(tone, "rate", round(entry->sample.layout.rate));
        cJSON_AddBoolToObject(tone, "looped", entry->sample.layout.loop.end != 0);
        cJSON_AddNumberToObject(tone, "bytes", (double)entry->sample.blocks.size);
        if (measure)
            cJSON_AddNumberToObject(tone, "snr", adpcm_snr(entry->sample.power));
    }
}

bool vab_convert(Job *job, const Texts *inputs, const char *output, const VabSettings *settings,
                 Effort effort, bool measure) {
    Builder *builder = ARENA_NEW(job->arena, Builder, 1);
    builder->job = job;
    builder->output = output;
    builder->settings = settings;
    builder->encoding = (SampleSettings){.fit = FIT_RETUNE,
                                         .effort = effort,
                                         .arithmetic = settings->arithmetic,
                                         .measure = measure,
                                         .match = settings->match};
    for (size_t i = 0; i < inputs->count; i++) {
        const bool list = path_has_extension(inputs->items[i], "json");
        if (!(list ? instruments_add_list : instruments_add_effect)(
                job, &builder->instruments, inputs->items[i], &settings->sound))
            return false;
    }
    if (!open_sounds(builder) || !read_sounds(builder))
        return false;

    builder->bank.volume = KILN_VAB_FULL;
    for (Entry *entry = builder->entries; entry < builder->entries + builder->count; entry++) {
        entry->sample = sample_encode(job, &entry->stream.sound, &entry->encoding);
        builder->bank.samples[builder->bank.sample_count++] = entry->sample.blocks;
    }
    for (size_t i = 0; i < builder->instruments.tones.count; i++)
        if (!place_tone(builder, &builder->instruments.tones.items[i]))
            return false;
    const Output *written = vab_output(job, output, &builder->bank);
    if (written)
        add_facts(builder, written->facts, measure);
    return written;
}
