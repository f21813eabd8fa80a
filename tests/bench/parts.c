// Holds each channel of some songs, played alone, against FluidSynth, for parts.sh.
//
//     parts solos SONG... > SOLOS.mid   every channel of every song, one after another
//     parts levels RATE < RAW > LEVELS  the levels of a rendering in stereo floats
//     parts silence LEVELS SONG...      song, channel, audible seconds, and those 20 dB too low
//     parts notes LEVELS SONG...        song, note, dB too loud, and octaves too bright
//
// The last two play N.seq on N.vab for song N, from 0. N.gain holds the bank's gain in dB.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "converters/ps1/song/preview.h"
#include "converters/read/song/midi.h"
#include "tests/audio/listen.h"
#include "tests/support/memory_job.h"

enum { WINDOWS_PER_SECOND = 20, TAIL_SECONDS = 4, NOTE_SECONDS = 3, ALL_SOUND_OFF = 120 };

static const double AUDIBLE = 1e-4; // 40 dB below the loudest that the channel gets

static const double FILTER_GAIN_DB = 1.505; // that FluidSynth gives every voice

// Mean squares over a window, of the samples and of their differences.
typedef struct {
    float power, slope;
} Level;

typedef struct {
    Job *job;
    unsigned song, channel;
    const MidiSong *midi;
    size_t start, seconds; // in the file of solos
} Solo;

static Level level_of(const float *samples, size_t frames) {
    double power = 0, slope = 0;
    for (size_t i = 2; i < 2 * frames; i++) {
        power += samples[i] * samples[i];
        slope += (samples[i] - samples[i - 2]) * (samples[i] - samples[i - 2]);
    }
    return (Level){(float)(power / (double)frames), (float)(slope / (double)frames)};
}

static void print_levels(Arena *arena, size_t rate) {
    const size_t frames = rate / WINDOWS_PER_SECOND;
    float *samples = ARENA_NEW(arena, float, 2 * frames);
    while (fread(samples, 2 * sizeof *samples, frames, stdin) == frames) {
        const Level level = level_of(samples, frames);
        fwrite(&level, sizeof level, 1, stdout);
    }
}

static void each_solo(char **songs, void (*visit)(const Solo *solo, void *context), void *context) {
    Solo solo = {0};
    for (; songs[solo.song]; solo.song++) {
        MidiSongs midis = {0};
        solo.job = memory_job_new();
        memory_job_add(solo.job, "song.mid", read_file(solo.job->arena, songs[solo.song]));
        if (!midi_read(solo.job, "song.mid", false, &midis))
            exit(1);
        solo.midi = midis.items;
        solo.seconds = (size_t)solo.midi->seconds + TAIL_SECONDS;
        bool plays[KILN_SEQ_CHANNELS] = {0};
        for (size_t i = 0; i < solo.midi->events.count; i++) {
            const MidiEvent *event = &solo.midi->events.items[i];
            plays[event->status & 15] |= (event->status & 0xF0) == KILN_SEQ_NOTE;
        }
        for (solo.channel = 0; solo.channel < KILN_SEQ_CHANNELS; solo.channel++) {
            if (plays[solo.channel]) {
                visit(&solo, context);
                solo.start += solo.seconds;
            }
        }
        memory_job_free(solo.job);
    }
}

// A tick is a millisecond.
static void write_solo(const Solo *solo, void *context) {
    KilnWriter *track = context;
    uint32_t tick = 0;
    kiln_write_bytes(track, "\0\xF0\5\x7E\x7F\x09\1\xF7", 8); // General MIDI's reset
    for (size_t i = 0; i < solo->midi->events.count; i++) {
        const MidiEvent *event = &solo->midi->events.items[i];
        if (event->status >= MIDI_SYSEX || (event->status & 15U) != solo->channel)
            continue;
        const uint32_t due = (uint32_t)lround(1000 * event->seconds);
        kiln_seq_write_number(track, due - tick);
        tick = due;
        kiln_write_u8(track, event->status);
        kiln_write_bytes(track, event->data, kiln_seq_data_size(event->status & 0xF0));
    }
    kiln_seq_write_number(track, 1000 * (uint32_t)solo->seconds - tick);
    kiln_write_bytes(track,
                     (uint8_t[]){(uint8_t)(KILN_SEQ_CONTROL | solo->channel), ALL_SOUND_OFF, 0}, 3);
}

static void print_solos(Arena *arena, char **songs) {
    KilnWriter file = arena_writer(arena);
    kiln_write_bytes(&file, "MThd\0\0\0\6\0\0\0\1\1\xF4MTrk\0\0\0\0", 22);
    each_solo(songs, write_solo, &file);
    kiln_write_be32(&file, 0x00FF2F00);
    kiln_put_be32(file.data + 18, (uint32_t)file.size - 22);
    fwrite(file.data, 1, file.size, stdout);
}

static KilnBytes product(const Solo *solo, const char *extension) {
    Arena *arena = solo->job->arena;
    return read_file(arena, text_format(arena, "%u.%s", solo->song, extension));
}

// The SEQ without the notes of other channels.
static KilnBytes solo_seq(const Solo *solo) {
    KilnWriter events = arena_writer(solo->job->arena), file = events;
    KilnSeq seq;
    if (kiln_seq_open(product(solo, "seq"), 0, &seq) != KILN_OK)
        exit(1);
    KilnSeqCursor cursor = {.events = seq.events};
    uint8_t running_status = 0;
    for (KilnSeqEvent event = {0};
         event.kind != KILN_SEQ_END && kiln_seq_next(&cursor, &event) == KILN_OK;) {
        if (event.kind == KILN_SEQ_NOTE && event.channel != solo->channel)
            event.data[1] = 0;
        kiln_seq_write_event(&events, &event, &running_status);
    }
    seq.events = kiln_written(&events);
    kiln_seq_write(&file, &seq);
    return kiln_written(&file);
}

static const Level *our_levels(const Solo *solo) {
    enum { FRAMES = 44100 / WINDOWS_PER_SECOND };
    Arena *arena = solo->job->arena;
    const SongPreview preview = {
        .seq = solo_seq(solo), .bank = product(solo, "vab"), .most_seconds = (double)solo->seconds};
    const double gain_db = strtod(text_from_bytes(arena, product(solo, "gain")), NULL);
    const float scale = (float)pow(10, (FILTER_GAIN_DB - gain_db) / 20) / 32768;
    Sound sound;
    if (!preview_render(solo->job, &preview, &sound))
        exit(1);
    Level *levels = ARENA_NEW(arena, Level, solo->seconds * WINDOWS_PER_SECOND);
    for (size_t window = 0; window < sound.frames / FRAMES; window++) {
        float samples[2 * FRAMES];
        for (size_t i = 0; i < KILN_COUNT(samples); i++)
            samples[i] = (float)sound.samples[2 * FRAMES * window + i] * scale;
        levels[window] = level_of(samples, FRAMES);
    }
    arena_release(arena, sound.samples);
    return levels;
}

static const Level *their_levels(const Solo *solo, const KilnBytes *file) {
    if (file->size < (solo->start + solo->seconds) * WINDOWS_PER_SECOND * sizeof(Level)) {
        fputs("the reference levels are cut short\n", stderr);
        exit(1);
    }
    return (const Level *)file->data + solo->start * WINDOWS_PER_SECOND;
}

// A note starts on the nearest frame, so it may fall into the next window.
static void print_silence(const Solo *solo, void *reference) {
    const Level *theirs = their_levels(solo, reference), *ours = our_levels(solo);
    const size_t count = solo->seconds * WINDOWS_PER_SECOND;
    double loudest = 1e-7, audible = 0, missing = 0;
    for (size_t i = 0; i < count; i++)
        loudest = fmax(loudest, theirs[i].power);
    for (size_t i = 0; i + 1 < count; i++) {
        const bool heard = theirs[i].power > loudest * AUDIBLE;
        audible += heard;
        missing += heard && 100 * fmaxf(ours[i].power, ours[i + 1].power) < theirs[i].power;
    }
    printf("%u %u %.2f %.2f\n", solo->song, solo->channel + 1, audible / WINDOWS_PER_SECOND,
           missing / WINDOWS_PER_SECOND);
}

// From a window before its start, since it starts on the nearest frame.
static Level note_level(const Level *levels, size_t note) {
    const size_t windows = (size_t)NOTE_SECONDS * WINDOWS_PER_SECOND;
    Level sum = {1e-20F, 1e-20F};
    for (size_t i = note ? note * windows - 1 : 0; i < (note + 1) * windows - 1; i++) {
        sum.power += levels[i].power;
        sum.slope += levels[i].slope;
    }
    return sum;
}

static void print_notes(const Solo *solo, void *reference) {
    const Level *all_theirs = their_levels(solo, reference), *all_ours = our_levels(solo);
    for (size_t note = 0; note < solo->seconds / NOTE_SECONDS; note++) {
        const Level theirs = note_level(all_theirs, note), ours = note_level(all_ours, note);
        const double louder = (double)ours.power / theirs.power;
        printf("%u %zu %.2f %.2f\n", solo->song, note, 10 * log10(louder),
               log2((double)ours.slope / theirs.slope / louder) / 2);
    }
}

int main(int argc, char **argv) {
    Arena arena = {0};
    if (argc < 3) {
        fputs("usage: parts solos|levels|silence|notes ...\n", stderr);
        return 2;
    }
    if (strcmp(argv[1], "solos") == 0) {
        print_solos(&arena, argv + 2);
    } else if (strcmp(argv[1], "levels") == 0) {
        print_levels(&arena, strtoul(argv[2], NULL, 10));
    } else {
        KilnBytes reference = read_file(&arena, argv[2]);
        each_solo(argv + 3, strcmp(argv[1], "notes") == 0 ? print_notes : print_silence,
                  &reference);
    }
    arena_free(&arena);
    return 0;
}
