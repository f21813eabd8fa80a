// A CD image open for reading: a cue sheet and its files, or a bare .bin or .iso.
#ifndef KILN_PS1_DISC_IMAGE_H
#define KILN_PS1_DISC_IMAGE_H

#include "converters/base/findings.h"
#include "converters/base/input.h"
#include "converters/ps1/disc/cue.h"
#include "formats/cd.h"

// Sectors to read at once: enough to hide the cost of a call, and few enough to stay in the cache.
enum { CD_RUN_SECTORS = 64 };

typedef struct {
    const TrackFormat *format;
    uint32_t start; // with its gap
    uint32_t lba;   // of INDEX 01
    uint32_t end;
} CdTrack;

// Sectors of one track that lie together in a file.
typedef struct {
    const TrackFormat *format;
    uint32_t lba, count;
    const Source *source; // NULL for a gap that is not stored
    uint64_t offset;
} CdPiece;

typedef struct {
    Job *job;
    const char *path;
    bool has_cue;
    Cue cue;
    const Source *files;  // one for each of the sheet's
    LIST(CdTrack) tracks; // none if the image is unusable
    LIST(CdPiece) pieces;
    uint32_t sectors;
} CdImage;

// What is wrong with the image is a finding: this fails only if a file could not be read.
bool cd_open(Job *job, const Source *source, Findings *findings, CdImage *image);

// For an image that is too damaged to go on with.
bool cd_fail_with_first_error(Job *job, const char *path, const Findings *findings);

// The track that holds `lba`, or NULL.
const CdTrack *cd_track_at(const CdImage *image, uint32_t lba);

// Whether these sectors all lie on one data track.
bool cd_has_data(const CdImage *image, uint32_t lba, uint64_t count);

// Raw sectors, whatever the files store. Those stored as 2048 bytes come without their EDC and ECC.
bool cd_read(const CdImage *image, uint32_t lba, uint32_t count, uint8_t *sectors);

// Where a sector from cd_read() has its 2048 bytes.
size_t cd_data_at(const TrackFormat *format);

bool cd_has_subheaders(const TrackFormat *format);

// sector_verify(), as far as the format allows.
unsigned cd_verify(const TrackFormat *format, const uint8_t *sector, uint32_t lba);

// A file on the disc, to be read like any other. Its sectors must pass cd_has_data(). With
// `whole_sectors`, each gives 2336 bytes and not 2048.
Source cd_file(const CdImage *image, const char *name, uint32_t lba, uint32_t recorded_size,
               bool whole_sectors);

// The first `size` bytes of the sectors from `lba` on.
bool cd_read_data(const CdImage *image, uint32_t lba, size_t size, uint8_t *bytes);

// kiln_report() about a place on the disc.
#define report_at(findings, where, file, ...)                                                      \
    ((findings)->lba = (where), (findings)->owner = (file),                                        \
     kiln_report(&(findings)->checker, __VA_ARGS__))

#endif
