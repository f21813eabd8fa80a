// ISO 9660 with the CD-XA extension: the volume descriptor's layout and a view of directories.
//
// To find a file: read sector KILN_ISO_DESCRIPTOR_LBA, take kiln_iso_root(), and for each part of
// the path call kiln_iso_find() on the directory's sectors, one at a time or all at once.
#ifndef KILN_FORMATS_ISO9660_H
#define KILN_FORMATS_ISO9660_H

#include "formats/bytes.h"
#include "formats/status.h"

KILN_BEGIN_C

enum {
    KILN_ISO_BLOCK_BYTES = 2048,
    KILN_ISO_DESCRIPTOR_LBA = 16,
    KILN_ISO_LEVEL_LIMIT = 8, // of directories, the root among them
    KILN_ISO_NAME_LIMIT = 31,
    KILN_ISO_PATH_LIMIT = 255,
    KILN_ISO_TERMINATOR = 255, // the first byte of the last descriptor
};

// Offsets in the primary volume descriptor. A "pair" is little-endian and then big-endian.
enum {
    KILN_ISO_MAGIC_AT = 1, // "CD001", then the version, 1
    KILN_ISO_VOLUME_SECTORS_AT = 80,
    KILN_ISO_SET_SIZE_AT = 120,
    KILN_ISO_SET_NUMBER_AT = 124,
    KILN_ISO_BLOCK_BYTES_AT = 128,
    KILN_ISO_PATH_TABLE_BYTES_AT = 132,
    KILN_ISO_PATH_TABLES_AT = 140, // two little-endian LBAs, then two big-endian ones
    KILN_ISO_ROOT_AT = 156,
    KILN_ISO_DATES_AT = 813, // created, modified, expires, takes effect
    KILN_ISO_STRUCTURE_VERSION_AT = 881,
    KILN_ISO_XA_MAGIC_AT = 1024, // "CD-XA001"
    KILN_ISO_LONG_DATE_BYTES = 17,
};

// Offsets in a directory record, which starts with its own length.
enum {
    KILN_ISO_RECORD_LBA_AT = 2,
    KILN_ISO_RECORD_SIZE_AT = 10,
    KILN_ISO_RECORD_DATE_AT = 18,
    KILN_ISO_RECORD_FLAGS_AT = 25,
    KILN_ISO_RECORD_VOLUME_AT = 28,
    KILN_ISO_RECORD_NAME_AT = 33, // its length is in the byte before
    KILN_ISO_DATE_BYTES = 7,
    KILN_ISO_XA_BYTES = 14, // after the name, at an even offset
};

enum { KILN_ISO_HIDDEN = 1, KILN_ISO_DIRECTORY = 2 };

// The bits of the XA attributes.
enum {
    KILN_ISO_XA_PERMISSIONS = 0x07FF,
    KILN_ISO_XA_FORM1 = 0x0800,
    KILN_ISO_XA_FORM2 = 0x1000,
    KILN_ISO_XA_INTERLEAVED = 0x2000,
    KILN_ISO_XA_AUDIO_TRACK = 0x4000,
    KILN_ISO_XA_DIRECTORY = 0x8000,
};

typedef struct {
    KilnBytes bytes; // the whole record
    KilnBytes name;  // without ";1"; the single byte 0 is the directory itself, and 1 its parent
    uint32_t lba;
    uint32_t size; // in bytes; 2048 for each sector of a stream or an audio track
    uint8_t flags;
} KilnIsoRecord;

typedef struct {
    uint16_t group, user, attributes;
    uint8_t file_number;
} KilnIsoXa;

// The root directory's record, from the 2048 bytes of the primary volume descriptor.
KilnStatus kiln_iso_root(KilnBytes descriptor, KilnIsoRecord *root);

// The record at or after `*offset` in whole sectors of a directory; moves `*offset` past it.
// Gives KILN_NOT_FOUND at the end.
KilnStatus kiln_iso_next(KilnBytes directory, size_t *offset, KilnIsoRecord *record);

// Looks in whole sectors of a directory for `name`: one part of a path, in any letter case, with
// or without ";1".
KilnStatus kiln_iso_find(KilnBytes directory, KilnBytes name, KilnIsoRecord *record);

// Gives false if the record has no XA fields.
bool kiln_iso_xa(const KilnIsoRecord *record, KilnIsoXa *xa);

KILN_END_C

#endif
