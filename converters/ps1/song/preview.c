#include "converters/ps1/song/preview.h"

#include "converters/ps1/song/spu_model.h"
#include "converters/read/song/midi.h"
#include "formats/sequencer.h"

enum { LOOP_PASSES = 2, MOST_TAIL_SECONDS = 10 };

static void tick(KilnSequencer *sequencer) {
    kiln_sequencer_tick(sequencer);
    if (sequencer->passes >= LOOP_PASSES)
        kiln_sequencer_stop(sequencer, false);
}

// A run without sound, which finds damage and the length before any time or memory is spent.
static size_t count_frames(KilnSequencer *sequencer, size_t most) {
    size_t frames = 0;
    for (; sequencer->playing && frames < most; frames++)
        tick(sequencer);
    return frames;
}

static size_t clocks_by(size_t frame, uint32_t millihertz) {
    return (size_t)((uint64_t)frame * KILN_SPU_CLOCK * 1000 / millihertz);
}

static bool open_files(Job *job, const SongPreview *preview, KilnSeq *seq, KilnVab *bank) {
    KilnStatus status = kiln_seq_open(preview->seq, preview->song, seq);
    if (status != KILN_OK)
        return job_fail(job, preview->seq_path, "song %u %s", preview->song,
                        kiln_status_text(status));
    status = kiln_vab_view(preview->bank, bank);
    if (status != KILN_OK || bank->body.size != bank->body_bytes)
        return job_fail(job, preview->bank_path, "as a VAB, it %s",
                        status == KILN_OK ? "lacks its samples; a .vh needs its .vb beside it"
                                          : kiln_status_text(status));
    return true;
}

bool preview_render(Job *job, const SongPreview *preview, Sound *sound) {
    KilnSeq seq;
    KilnVab bank;
    if (!open_files(job, preview, &seq, &bank))
        return false;
    const uint32_t millihertz = preview->pal ? KILN_PAL_MILLIHERTZ : KILN_NTSC_MILLIHERTZ;
    const double frame_rate = millihertz / 1000.0;
    const bool cuts = preview->most_seconds > 0;
    const size_t most =
        (size_t)((cuts ? preview->most_seconds : LOOP_PASSES * MIDI_MOST_SECONDS + 1) * frame_rate);
    KilnVoices pool = {0};
    KilnSequencer sequencer;
    kiln_sequencer_start(&sequencer, &pool, &seq, &bank, 0, millihertz);
    const size_t song_frames = count_frames(&sequencer, most);
    if (sequencer.status != KILN_OK)
        return job_fail(job, preview->seq_path, "%s; `kiln check` says where",
                        kiln_status_text(sequencer.status));
    if (sequencer.playing && !cuts)
        return job_fail(job, preview->seq_path, "plays for more than the limit of %d minutes",
                        LOOP_PASSES * MIDI_MOST_SECONDS / 60);
    if (sequencer.unplayed)
        job_warn(job, preview->seq_path,
                 "%u note%s will be silent, having no tone in %s for the program and key",
                 sequencer.unplayed, text_plural(sequencer.unplayed), preview->bank_path);

    const size_t frames = KILN_MIN(song_frames + (size_t)(MOST_TAIL_SECONDS * frame_rate), most);
    int16_t *samples =
        arena_resize(job->arena, NULL, clocks_by(frames, millihertz), 2 * sizeof *samples);
    SpuModel *spu = spu_model_new(job->arena, bank.body);
    pool = (KilnVoices){0};
    kiln_sequencer_start(&sequencer, &pool, &seq, &bank, 0, millihertz);
    size_t frame = 0;
    for (bool sounding = true; frame < frames && (sounding || sequencer.playing); frame++) {
        tick(&sequencer);
        const size_t done = clocks_by(frame, millihertz);
        sounding =
            spu_model_play(spu, &pool, samples + 2 * done, clocks_by(frame + 1, millihertz) - done);
    }
    arena_release(job->arena, spu);
    *sound = (Sound){.samples = samples,
                     .frames = clocks_by(frame, millihertz),
                     .channels = 2,
                     .rate = KILN_SPU_CLOCK};
    return true;
}
