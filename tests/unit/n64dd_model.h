// A 64DD drive at the level of its registers, linked in place of runtime/n64dd/pi.c. Unlike an
// emulator's, its disk can be ejected, and it can fail at any step.
#ifndef KILN_TESTS_N64DD_MODEL_H
#define KILN_TESTS_N64DD_MODEL_H

#include "converters/n64dd/disk/disk.h"

enum { MODEL_CYLINDERS = 1175 };

typedef struct {
    Job *job;
    const DdDisk *source;
    uint8_t *blocks[KILN_DD_BLOCKS]; // those touched so far
    int16_t lbas[2][MODEL_CYLINDERS][2];
} ModelDisk;

typedef enum {
    FAULT_NONE,
    FAULT_EJECT,
    FAULT_SWAP, // for `other_disk`, too quickly for the drive to be seen empty
    FAULT_RESET,
    FAULT_UNPLUG,
    FAULT_POWER_CUT, // nothing more happens
    FAULT_GLITCH,    // this one command or sector fails
} Fault;

typedef struct {
    // What a test may set.
    ModelDisk *other_disk;
    Fault fault;
    unsigned fault_step;
    unsigned cut_after_sectors; // are written; 0 for never
    int bad_lba;                // unreadable until it is written; 0 for none
    uint32_t seek_detail;       // makes every seek fail for this reason
    bool never_locks, never_writes, unplugged;
    // As a SummerCart64: after a write's last sector it takes so many frames to write its card,
    // and if the status is read meanwhile it never raises the last interrupt.
    unsigned card_frames;
    uint16_t clock[3];

    // What it may look at. A step is a command or a sector.
    unsigned steps, sectors_written, transfers, recalibrations;
    uint32_t last_command, longest_dma;
    uint8_t program[64];
    bool bus_locked;

    ModelDisk *disk;
    uint32_t status, data, track, transfer_state, sector_bytes;
    bool powered, has_command, running, reading, seeked_to_write, awaits_dma;
    int lba;
    unsigned sector, frames_writing_card;
    uint8_t buffer[KILN_DD_LARGEST_SECTOR];
} Model;

extern Model model;

ModelDisk *model_disk_new(Job *job, const DdDisk *source);

// The block as the drive would read it, for a test to inspect or to damage.
uint8_t *model_block(ModelDisk *disk, int lba);

// Forgets every write.
void model_disk_restore(ModelDisk *disk);

void model_power_on(ModelDisk *disk);

// NULL ejects.
void model_insert(ModelDisk *disk);

// Takes the next step, if there is one. Gives whether the drive now interrupts.
bool model_advance(void);

#endif
