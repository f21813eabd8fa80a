// The plan of a CD: what goes on it and, once it is laid out, where.
#ifndef KILN_PS1_DISC_DISC_H
#define KILN_PS1_DISC_DISC_H

#include "converters/base/job.h"
#include "converters/pack/sector.h"
#include "converters/ps1/disc/date.h"

enum {
    DISC_SECTORS_PER_MINUTE = 60 * KILN_CD_SECTORS_PER_SECOND,
    DISC_USUAL_MINUTES = 74,
    DISC_MOST_MINUTES = 99, // an address has two digits for them
    DISC_MOST_SECTORS = DISC_MOST_MINUTES * DISC_SECTORS_PER_MINUTE,
    DISC_GAP_SECTORS = 2 * KILN_CD_SECTORS_PER_SECOND,
    DISC_FIRST_AUDIO_TRACK = 2,
    DISC_LICENSE_SECTORS = 12,
    DISC_LICENSE_BYTES = DISC_LICENSE_SECTORS * KILN_CD_MODE2_BYTES,
    DISC_USUAL_PERMISSIONS = 0x555,
    DISC_STREAM_ATTRIBUTES = KILN_ISO_XA_FORM1 | KILN_ISO_XA_FORM2 | KILN_ISO_XA_INTERLEAVED,
    DISC_UNLISTED = 2, // the bit of `hidden` that keeps an entry out of its directory
};

typedef enum {
    DISC_DIRECTORY,
    DISC_DATA,
    DISC_STREAM,     // XA or STR: its source holds each sector's subheader
    DISC_VIDEO,      // an STR without sound, saved as 2048 bytes a sector
    DISC_AUDIO_LINK, // a name for an audio track
    DISC_DUMMY,      // empty sectors with no name
} DiscKind;

typedef struct {
    uint8_t date[KILN_ISO_DATE_BYTES];
    uint8_t hidden; // KILN_ISO_HIDDEN and DISC_UNLISTED
    uint16_t stream_attributes, permissions, group, user;
    int order;           // among the directory's records, on a disc that keeps their order
    uint32_t forced_lba; // or 0
} DiscAttributes;

typedef struct DiscEntry DiscEntry;
typedef LIST(DiscEntry *) DiscEntries;

struct DiscEntry {
    DiscKind kind;
    const char *path; // "DATA/CAVE.PAK"; "" for the root; in words for what has no name
    const char *name;
    DiscEntry *parent;
    DiscAttributes attributes;
    unsigned line; // in the project file
    size_t number; // in Disc.entries
    bool boots;    // the BIOS has to find it

    const char *source;
    KilnBytes bytes; // with NULL data, they are read from `source`
    uint64_t size;
    uint32_t skip;   // bytes of the source before its first sector
    uint32_t stride; // and for each sector

    Subheader subheader;  // but a stream has its own, and this is the first
    uint8_t last_submode; // of its last sector
    bool ecc_covers_address;
    size_t track; // of an audio link

    uint32_t lba, sectors;
    DiscEntries children;
};

typedef struct {
    const char *source;
    uint32_t gap, sectors;
    uint32_t lba; // after the gap
} DiscTrack;

// The volume descriptor's text fields.
typedef enum {
    DISC_SYSTEM,
    DISC_VOLUME,
    DISC_VOLUME_SET,
    DISC_PUBLISHER,
    DISC_PREPARER,
    DISC_APPLICATION,
    DISC_COPYRIGHT,
    DISC_ABSTRACT,
    DISC_BIBLIOGRAPHY,
    DISC_IDENTIFIER_COUNT,
} DiscIdentifier;

typedef struct {
    const char *name; // in a project file
    size_t offset, size;
} DiscField;

extern const DiscField disc_fields[DISC_IDENTIFIER_COUNT];

typedef struct {
    const char *origin; // the project file or the folder, for messages
    const char *identifiers[DISC_IDENTIFIER_COUNT];
    IsoDate created, modified;
    KilnBytes license;
    const char *patch; // a file of patch.h, or NULL
    unsigned minutes;
    bool any_names, no_xa, no_form2_edc, ps2;
    bool is_project;    // it takes the names that mkpsxiso does
    bool split;         // into a file for each track
    bool no_boot_check; // its files go on the disc as they are, valid or not
    bool new_type;      // as Sony mastered from 2003: unsorted records and fewer end-of-file marks

    DiscEntries entries; // the root, and then the rest in the order of the disc
    Map paths;
    LIST(DiscTrack) tracks; // the audio ones

    DiscEntries extents; // whatever fills sectors of the data track, by LBA
    uint32_t data_sectors, sectors;
} Disc;

// A disc with only its root.
Disc *disc_new(Arena *arena, const char *origin, const IsoDate *created);

void disc_set_identifier(Arena *arena, Disc *disc, DiscIdentifier field, const char *text);

DiscAttributes disc_usual_attributes(const Disc *disc);

// An entry that belongs to no directory.
DiscEntry *disc_new_entry(Arena *arena, DiscKind kind, const char *path);
DiscEntry *disc_new_dummy(Arena *arena, uint32_t sectors, uint8_t submode);

// Adds a file or a directory, or gives NULL if the name is taken or ISO 9660 cannot hold it.
// A directory that is there already is given again. A message names `source` if `line` is 0.
DiscEntry *disc_add(Job *job, Disc *disc, DiscEntry *parent, DiscKind kind, const char *name,
                    const char *source, unsigned line);
DiscEntry *disc_add_dummy(Arena *arena, Disc *disc, uint32_t sectors, uint8_t submode);

// The entry at `path`, which is as iso_name() gives it, or NULL.
DiscEntry *disc_find(const Disc *disc, const char *path);

void disc_set_kind(DiscEntry *entry, DiscKind kind);
void disc_set_bytes(DiscEntry *entry, KilnBytes bytes);

// Whether a file that is said to be a stream is one of 2048 bytes a sector. Where its size allows
// 2336 too, a video sector's magic number decides.
bool disc_is_video(uint64_t size, KilnBytes head);

// In upper case, without ";1" or a dot at the end.
char *iso_name(Arena *arena, const char *name);

bool iso_name_is_valid(const char *name, bool is_directory);

// Whether it has at most 8 characters and, for a file, an extension of at most 3.
bool iso_name_is_short(const char *name, bool is_directory);

#endif
