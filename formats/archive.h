// Scene archives (.kar): all of a scene's assets in one file, which loads with one seek.
// kiln-archive(5) gives the bytes.
//
// Read the file to the start of a buffer of `loaded_size` bytes, and call kiln_archive_unpack().
// The entries that are uploaded and then dropped come last, so their memory can be used again.
#ifndef KILN_FORMATS_ARCHIVE_H
#define KILN_FORMATS_ARCHIVE_H

#include "formats/bytes.h"
#include "formats/status.h"

KILN_BEGIN_C

#define KILN_ARCHIVE_MAGIC "KARC"

enum {
    KILN_ARCHIVE_VERSION = 1,
    KILN_ARCHIVE_SECTOR = 2048,  // the file is a whole number of these
    KILN_ARCHIVE_ALIGNMENT = 16, // of every entry, stored or loaded: enough for the PS2's DMA
};

// Offsets in the header, which is followed by the entries and then their names. Little-endian.
enum {
    KILN_ARCHIVE_AT_VERSION = 4,
    KILN_ARCHIVE_AT_CRC = 8, // of the directory, from the next field on
    KILN_ARCHIVE_AT_COUNT = 12,
    KILN_ARCHIVE_AT_DIRECTORY_SIZE = 16,
    KILN_ARCHIVE_AT_FILE_SIZE = 20,
    KILN_ARCHIVE_AT_LOADED_SIZE = 24,
    KILN_ARCHIVE_HEADER_SIZE = 32,
    KILN_ARCHIVE_ENTRY_SIZE = 32,
};

// These numbers are stored in files. An entry of a kind that a later release added reads as a file.
typedef enum {
    KILN_ASSET_FILE = 0,   // copied unchanged
    KILN_ASSET_TABLE = 1,  // a sprite sheet's, a font's or a tile map's
    KILN_ASSET_MODEL = 2,  // TMD
    KILN_ASSET_SONG = 3,   // SEQ
    KILN_ASSET_BITMAP = 4, // Nintendo 64 or GP2X pixels
    KILN_ASSET_PCM = 5,    // Nintendo 64 or GP2X sound
    KILN_ASSET_BANK = 6,   // VAB; its samples belong at `address`
    KILN_ASSET_SOUND = 7,  // VAG; its samples belong at `address`
    KILN_ASSET_TIM = 8,    // says itself where it belongs
    KILN_ASSET_GS = 9,     // a PS2 texture packet, likewise
    KILN_ASSET_LEVEL = 10,
    KILN_ASSET_ACTOR = 11,
    KILN_ASSET_DEFERRED = 12, // any of 6 to 9 that takes turns in its place: kept, not uploaded
    KILN_ASSET_KINDS,         // so keep the highest last
} KilnAssetKind;

// Whether a loader sends this kind to video or sound memory, and then needs its bytes no more.
static inline bool kiln_asset_is_uploaded(KilnAssetKind kind) {
    const unsigned uploaded =
        1 << KILN_ASSET_BANK | 1 << KILN_ASSET_SOUND | 1 << KILN_ASSET_TIM | 1 << KILN_ASSET_GS;
    return uploaded >> kind & 1;
}

typedef struct {
    KilnBytes directory;
    uint32_t count;
    uint32_t file_size;
    uint32_t loaded_size; // the buffer that kiln_archive_unpack() needs; at least `file_size`
} KilnArchive;

typedef struct {
    const char *name; // "ui/font.tim"
    KilnAssetKind kind;
    uint32_t offset, stored_size; // in the file; LZ4 if `stored_size` is not `size`
    uint32_t loaded_offset, size; // in the buffer, once unpacked
    uint32_t crc;                 // of the stored bytes
    uint32_t address;             // in sound RAM
} KilnArchiveEntry;

// Checks the directory, which `bytes` must hold; the entries' bytes need not have been read yet.
// From the header alone it gives KILN_TRUNCATED, but fills in the count and the sizes.
KilnStatus kiln_archive_open(KilnBytes bytes, KilnArchive *archive);

// `index` must be below the count.
KilnArchiveEntry kiln_archive_entry(const KilnArchive *archive, uint32_t index);

KilnStatus kiln_archive_find(const KilnArchive *archive, const char *name, KilnArchiveEntry *entry);

// The bytes that an entry needs in order to unpack in place.
size_t kiln_archive_room(const KilnArchiveEntry *entry);

// Checks an entry's CRC and unpacks it from `stored` into `room`, which may overlap `stored` as
// long as it does not start before it.
KilnStatus kiln_archive_unpack_entry(const KilnArchiveEntry *entry, const uint8_t *stored,
                                     uint8_t *room);

// The same without the check, for bytes that something else has vouched for.
KilnStatus kiln_archive_expand(const KilnArchiveEntry *entry, const uint8_t *stored, uint8_t *room);

// As kiln_archive_open(), but all of the file must be there, and fit `capacity` once unpacked.
KilnStatus kiln_archive_open_whole(KilnBytes file, size_t capacity, KilnArchive *archive);

// Opens the `file_size` bytes at the start of `buffer`, checks every CRC and unpacks every entry.
KilnStatus kiln_archive_unpack(uint8_t *buffer, size_t file_size, size_t capacity,
                               KilnArchive *archive);

// Points an entry of the archive unpacked in `buffer` at other bytes of that buffer.
void kiln_archive_move_entry(uint8_t *buffer, uint32_t index, size_t loaded_offset, size_t size);

// The bytes of an unpacked archive's entry, by its name.
KilnStatus kiln_archive_file(const KilnArchive *archive, const char *name, KilnBytes *file);

// An entry of an archive that has been unpacked.
static inline KilnBytes kiln_archive_bytes(const KilnArchive *archive,
                                           const KilnArchiveEntry *entry) {
    return KILN_LITERAL(KilnBytes){archive->directory.data + entry->loaded_offset, entry->size};
}

KILN_END_C

#endif
