// A small disc in memory with one of everything, for tests to damage.
#ifndef KILN_TESTS_DISC_SAMPLE_H
#define KILN_TESTS_DISC_SAMPLE_H

#include "formats/cd.h"
#include "tests/support/memory_job.h"

// Where sample_disc() puts things.
enum {
    SAMPLE_DESCRIPTOR = 16,
    SAMPLE_PATH_TABLES = 18,
    SAMPLE_ROOT = 22,
    SAMPLE_CONFIG = 23,
    SAMPLE_PROGRAM = 24, // 2 sectors
    SAMPLE_FOLDER = 26,  // DATA
    SAMPLE_A = 27,       // DATA/A.DAT, 3 sectors
    SAMPLE_B = 30,       // DATA/B.DAT, 1 sector
    SAMPLE_STREAM = 31,  // MIXED.DAT, 4 sectors, every other one Form 2
    SAMPLE_DUMMY = 35,   // 4 sectors
    SAMPLE_DATA_END = 39,
    SAMPLE_AUDIO = SAMPLE_DATA_END + 150, // SONG.DA, 2 sectors
    SAMPLE_END = SAMPLE_AUDIO + 2,
};

enum { SAMPLE_ELF_BYTES = 52 + 32 + 16 };

// A program of 16 bytes at 0x80010000, with 64 more to clear, that starts at its second word.
void sample_elf(uint8_t elf[SAMPLE_ELF_BYTES], bool big_endian);

// Gives a job SYSTEM.CNF, main.elf, a.dat, b.dat, song.xa and song.pcm.
void sample_sources(Job *job);

// Builds a project as game.bin and game.cue; false if Kiln refuses it.
bool sample_build(Job *job, const char *project);

// The same from the elements of a <directory_tree>.
bool sample_build_tree(Job *job, const char *elements);

typedef struct {
    uint8_t *bytes;
    size_t size;
    const char *cue; // NULL for a bare image
} SampleDisc;

// What the job built last, or else the sample that it is now to build.
SampleDisc sample_output(Job *job);
SampleDisc sample_disc(Job *job);

uint8_t *sample_sector(SampleDisc disc, uint32_t lba);
uint8_t *sample_data(SampleDisc disc, uint32_t lba);

// The record called `name` in the directory at `lba`.
uint8_t *sample_record(SampleDisc disc, uint32_t lba, const char *name);

void sample_put_pair(uint8_t *at, uint32_t value);

// Makes the codes of the first `count` sectors right again, after an edit.
void sample_reseal(SampleDisc disc, uint32_t count);

// A new job that holds the disc, and the file to open it by.
Job *sample_open(SampleDisc disc, Source *source, const Format **format);

// The findings are kept in `arena`.
Findings sample_check(Arena *arena, SampleDisc disc);

#endif
