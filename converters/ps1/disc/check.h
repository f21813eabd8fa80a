// The checks of a CD beyond those that reading it makes. They fail only if it cannot be read.
#ifndef KILN_PS1_DISC_CHECK_H
#define KILN_PS1_DISC_CHECK_H

#include "converters/ps1/disc/volume.h"

#define report_on(volume, entry, ...)                                                              \
    report_at((volume)->findings, (entry)->lba, (entry)->path, __VA_ARGS__)

// Every data sector's codes, and its form against its owner's attributes.
bool check_sectors(const Volume *volume);

// Names, order, dates, links and the volume's size.
void check_tree(const Volume *volume);

typedef struct {
    const char *region;         // of the licence text, or NULL
    const VolumeEntry *program; // or NULL
} Boot;

// What the BIOS will make of the disc.
bool check_boot(const Volume *volume, Boot *boot);

// check_tree() and check_boot(), and then each file of a format that Kiln knows.
bool check_files(const Volume *volume);

#endif
