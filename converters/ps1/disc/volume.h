// The ISO 9660 file system of an image, read into a flat list and checked on the way.
#ifndef KILN_PS1_DISC_VOLUME_H
#define KILN_PS1_DISC_VOLUME_H

#include "converters/ps1/disc/image.h"
#include "formats/iso9660.h"

typedef struct {
    const char *path; // "DATA/CAVE.PAK", as the disc spells it; "/" for the root
    const char *name; // any bytes but NUL
    size_t parent;    // an index; the root is its own
    unsigned level;   // 1 for the root
    uint32_t lba, size, sectors;
    uint8_t flags, date[KILN_ISO_DATE_BYTES];
    KilnIsoXa xa; // zeros if the record has none

    uint32_t record_lba, record_number, record_end; // where its directory lists it
    bool is_directory;
    bool is_link;     // to an audio track
    bool is_unlisted; // a directory that only the path table knows
    bool is_readable; // its sectors are on a data track, and a directory's are its own
} VolumeEntry;

// Sectors that something owns.
typedef struct {
    uint32_t lba, sectors;
    const char *owner;
    const VolumeEntry *entry; // NULL for the system's own sectors
} VolumeExtent;

typedef struct {
    const CdImage *image;
    Findings *findings;
    uint8_t descriptor[KILN_ISO_BLOCK_BYTES];
    bool new_type;              // see Disc
    bool is_complete;           // every directory could be read, and every file can be
    uint32_t first_free;        // the sector after the descriptors
    LIST(VolumeEntry) entries;  // parents first; none if there is no volume
    Map paths;                  // by iso_name()
    LIST(VolumeExtent) extents; // by LBA, with no overlaps
} Volume;

// Damage is a finding: this fails only if the image could not be read.
bool volume_read(const CdImage *image, Findings *findings, Volume *volume);

// The entry at `path`, which is as iso_name() gives it, or NULL.
const VolumeEntry *volume_find(const Volume *volume, const char *path);

// Whether a file's XA attributes say that its sectors are more than their 2048 bytes.
bool volume_is_stream(const Volume *volume, const VolumeEntry *entry);

// The track that an audio link starts, or NULL.
const CdTrack *volume_linked_track(const Volume *volume, const VolumeEntry *link);

// One of the descriptor's text fields, without its padding.
char *volume_text(const Volume *volume, size_t offset, size_t size);

#endif
