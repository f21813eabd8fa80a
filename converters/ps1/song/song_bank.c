#include "converters/ps1/song/song_bank.h"

#include <string.h>

#include "converters/base/json.h"
#include "converters/base/maths.h"
#include "converters/ps1/song/voice_use.h"

enum { MOST_FRAMES = 1 << 27 }; // of the font, which is 150 times what sound RAM holds

static bool make_samples(BankPlan *plan, const SongBankSettings *settings) {
    size_t frames = 0;
    for (size_t i = 0; i < plan->waves.count; i++)
        frames += plan->waves.items[i].recording.frames;
    if (frames > MOST_FRAMES)
        return job_fail(plan->job, settings->soundfont,
                        "has %s of samples for these songs, far more than can be fitted into "
                        "sound RAM; use a smaller SoundFont",
                        text_size(plan->job->arena, 2 * frames));
    for (size_t i = 0; i < plan->waves.count; i++)
        if (!wave_bake(plan, &plan->waves.items[i]))
            return false;
    if (!plan_rates(plan, settings->budget))
        return false;
    size_t bytes = 0;
    for (size_t i = 0; i < plan->waves.count; i++) {
        wave_encode(plan, &plan->waves.items[i]);
        plan->bank.samples[i] = plan->waves.items[i].sample.blocks;
        bytes += plan->bank.samples[i].size;
    }
    plan->bank.sample_count = plan->waves.count;
    cJSON_AddNumberToObject(plan->facts, "samples", (double)plan->waves.count);
    bytes = KILN_ROUND_UP(bytes, KILN_ADPCM_DMA_BYTES);
    cJSON_AddNumberToObject(plan->facts, "ram_bytes", (double)bytes);
    return true;
}

// Ways to spare voices, mildest first. When all priorities are equal the quietest voice is taken,
// so a shorter release makes a dying note go before a held one.
static const struct {
    unsigned slowest_release; // as a shift: 11 is over in a quarter of a second
    bool doublings_yield;
} remedies[] = {{12, false}, {12, true}, {11, true}};

static void apply_remedy(BankPlan *plan, const Score *score, size_t remedy) {
    bool played[KILN_VAB_PROGRAMS] = {0};
    for (size_t i = 0; i < score->notes.count; i++)
        played[score->notes.items[i].program] = true;
    for (size_t program = 0; program < KILN_VAB_PROGRAMS; program++) {
        for (size_t i = 0; played[program] && i < plan->bank.programs[program].tone_count; i++) {
            const BankRegion *region = plan->tone_regions[program][i];
            KilnVabTone *tone = &plan->bank.tones[program][i];
            // A drum's release is the drum itself.
            const size_t instrument = plan->layers.items[region->layer].instrument;
            const unsigned slowest = remedies[remedy].slowest_release;
            if ((tone->adsr2 & 31U) > slowest && !plan->instruments.items[instrument].drums)
                tone->adsr2 = (uint16_t)((tone->adsr2 & ~31U) | slowest);
            if (remedies[remedy].doublings_yield && region->doubling)
                tone->priority = MUSIC_PRIORITY - 1;
        }
    }
}

// A remedy is heard throughout, so it must save a fair share of the stolen notes, and be for more
// than a stray few.
static bool ease_polyphony(BankPlan *plan, const Score *score, const KilnSeq *seq, VoiceUse *best) {
    const size_t stray = score->notes.count / 100;
    KilnBank *kept = NULL;
    bool eased = false;
    for (size_t remedy = 0; remedy < KILN_COUNT(remedies) && best->stolen > stray; remedy++) {
        kept = kept ? kept : arena_copy(plan->job->arena, &plan->bank, sizeof *kept);
        apply_remedy(plan, score, remedy);
        const VoiceUse tried = simulate_voices(plan, seq);
        if (4 * tried.stolen <= 3 * best->stolen) {
            *best = tried;
            *kept = plan->bank;
            eased = true;
        }
        plan->bank = *kept;
    }
    arena_release(plan->job->arena, kept);
    return eased;
}

// A remedy for one song reaches the others that share its programs.
static void report_remedies(const BankPlan *plan, const Score *score, const VoiceUse *use) {
    bool shortened[KILN_SEQ_CHANNELS] = {0};
    for (const Note *note = score->notes.items;
         note && note < score->notes.items + score->notes.count; note++) {
        for (size_t i = 0; i < plan->bank.programs[note->program].tone_count; i++) {
            const BankRegion *region = plan->tone_regions[note->program][i];
            shortened[note->channel] |=
                region->layer == note->layer &&
                plan->bank.tones[note->program][i].adsr2 != region->adsr.adsr2;
        }
    }
    KilnWriter list = arena_writer(plan->job->arena);
    size_t count = 0;
    for (size_t channel = 0; channel < KILN_SEQ_CHANNELS; channel++)
        if (shortened[channel])
            write_format(&list, "%s%zu", count++ ? ", " : "", channel + 1);
    if (count)
        job_warn(plan->job, score->path,
                 "to stay within 24 voices, the releases on channel%s %s were shortened, which "
                 "leaves the ends of those notes too quiet; thin out the song",
                 text_plural(count), written_text(&list));
    if (use->thinned)
        job_note(plan->job, score->path,
                 "to stay within 24 voices, the quieter layers of a note give way first");
}

static void report_voices(Job *job, const Score *score, const VoiceUse *use, cJSON *facts) {
    cJSON_AddNumberToObject(facts, "most_voices", use->most_voices);
    cJSON_AddNumberToObject(facts, "notes_stolen", (double)use->stolen);
    cJSON_AddNumberToObject(facts, "layers_dropped", (double)use->thinned);
    if (!use->stolen)
        return;
    cJSON *first_stolen = cJSON_AddArrayToObject(facts, "stolen");
    for (size_t i = 0; i < KILN_MIN(use->stolen, STOLEN_NOTES_KEPT); i++) {
        const StolenNote *note = &use->first_stolen[i];
        cJSON *entry = json_append_object(first_stolen);
        cJSON_AddNumberToObject(entry, "seconds", score_seconds(score, note->frame));
        cJSON_AddNumberToObject(entry, "channel", note->channel + 1);
        cJSON_AddNumberToObject(entry, "key", note->key);
    }
    job_warn(job, score->path,
             "%zu of its %zu notes will be cut short for want of a voice, the first at %.1f s on "
             "channel %d; thin out the song there (--json lists more)",
             use->stolen, score->notes.count,
             (double)use->first_stolen[0].frame / score->frame_rate,
             use->first_stolen[0].channel + 1);
}

static void fit_voices_and_volume(BankPlan *plan, Song *songs) {
    VoiceUse *uses = ARENA_NEW(plan->job->arena, VoiceUse, plan->score_count);
    size_t outdated = 0; // the songs simulated before the last change to the bank
    plan->bank.volume = KILN_VAB_FULL;
    for (size_t i = 0; i < plan->score_count; i++) {
        uses[i] = simulate_voices(plan, &songs[i].seq);
        if (ease_polyphony(plan, &plan->scores[i], &songs[i].seq, &uses[i]))
            outdated = i;
    }
    double peak = 1;
    for (size_t i = 0; i < plan->score_count; i++) {
        if (i < outdated)
            uses[i] = simulate_voices(plan, &songs[i].seq);
        report_remedies(plan, &plan->scores[i], &uses[i]);
        report_voices(plan->job, &plan->scores[i], &uses[i], songs[i].facts);
        peak = fmax(peak, uses[i].loudest);
    }
    plan->bank.volume = (uint8_t)(KILN_VAB_FULL / sqrt(peak));
    cJSON_AddNumberToObject(plan->facts, "volume", plan->bank.volume);
    const double share = (double)plan->bank.volume / KILN_VAB_FULL;
    cJSON_AddNumberToObject(plan->facts, "gain_db",
                            round(2000 * exact_log10(plan->gain * share * share + 1e-12)) / 100);
}

// Whether the notes that are held leave too few voices for those that are dying away.
static bool lacks_voices(const BankPlan *plan) {
    enum { MOST_HELD = 18 };
    bool lacks = false;
    for (const Score *score = plan->scores; score < plan->scores + plan->score_count; score++) {
        int *changes = ARENA_NEW(plan->job->arena, int, score->frames + 1);
        for (size_t i = 0; i < score->notes.count; i++) {
            const Note *note = &score->notes.items[i];
            changes[note->start] += (int)plan->layers.items[note->layer].region_count;
            changes[note->end] -= (int)plan->layers.items[note->layer].region_count;
        }
        int held = 0;
        for (size_t frame = 0; frame < score->frames; frame++) {
            held += changes[frame];
            lacks |= held > MOST_HELD;
        }
        arena_release(plan->job->arena, changes);
    }
    return lacks;
}

static void report_economies(const BankPlan *plan) {
    bool folded = false;
    for (size_t i = 0; i < plan->regions.count; i++)
        folded |= plan->regions.items[i].partner != NULL;
    if (folded)
        job_note(plan->job, plan->scores[0].path,
                 "to save voices and sound RAM, its stereo samples play as mono");
    if (plan->tolerance > 1)
        job_note(
            plan->job, plan->scores[0].path,
            "to stay within the limits of a bank, its tones follow velocity and pan less closely");
}

static bool carry_out(BankPlan *plan, const SongBankSettings *settings) {
    if (!plan_layers(plan) || !plan_waves(plan))
        return false;
    plan->overflowed =
        !plan->mono && (plan_is_over_budget(plan, settings->budget) || lacks_voices(plan));
    if (plan->overflowed || !make_samples(plan, settings))
        return false;
    plan_envelopes(plan);
    return plan_programs(plan);
}

bool song_bank_build(Job *job, const SongBankSettings *settings, Score *scores, Song *songs,
                     size_t count, const KilnBank **bank, cJSON *facts) {
    // A bank that is short of room is planned again in mono, and then with coarser layers.
    static const double tolerances[] = {1, 1, 2.5, INFINITY};
    SoundFont font;
    if (!soundfont_open(job, settings->soundfont, &font))
        return false;
    const Score *written = arena_copy(job->arena, scores, count * sizeof *scores);
    const size_t messages = job->messages.count;
    BankPlan *plan = ARENA_NEW(job->arena, BankPlan, 1);
    for (size_t attempt = 0;; attempt++) {
        // A sample starts with no block of zeros, which would delay each key by a different time.
        *plan = (BankPlan){
            .job = job,
            .font = &font,
            .coding = {.effort = settings->effort, .no_lead = true, .match = settings->match},
            .scores = scores,
            .score_count = count,
            .traits.constant_power_pan = true,
            .facts = facts,
            .mono = attempt > 0,
            .tolerance = tolerances[attempt]};
        if (carry_out(plan, settings))
            break;
        if (!plan->overflowed || attempt + 1 == KILN_COUNT(tolerances))
            return false;
        memcpy(scores, written, count * sizeof *scores);
        job->messages.count = messages;
        while (facts->child)
            cJSON_DeleteItemFromArray(facts, 0);
    }
    report_economies(plan);
    for (size_t i = 0; i < count; i++)
        songs[i].seq = score_arrange(job->arena, &scores[i], &plan->traits);
    fit_voices_and_volume(plan, songs);
    *bank = &plan->bank;
    return true;
}
