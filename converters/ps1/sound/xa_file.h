// A file of the sectors that the drive streams, XA or STR, in any of the ways that they are saved.
// It may fill a disc, so it is read a piece at a time.
#ifndef KILN_PS1_SOUND_XA_FILE_H
#define KILN_PS1_SOUND_XA_FILE_H

#include "converters/base/input.h"
#include "converters/pack/sector.h"

typedef struct {
    size_t start;
    size_t sector_bytes;
} XaFraming;

// From a file's first bytes. Sectors of 2048 bytes are only for video without sound.
XaFraming xa_framing(KilnBytes head);

typedef struct {
    Job *job;
    const Source *source;
    XaFraming framing;
    size_t sectors, leftover_bytes;
} XaFile;

bool xa_file_open(Job *job, const Source *source, XaFile *file);

// Here a sector starts at its subheaders, which are zeros if the file has none.
typedef bool (*XaVisit)(void *context, const uint8_t *sector, size_t index);
bool xa_file_walk(const XaFile *file, XaVisit visit, void *context);

static inline Subheader xa_subheader(const uint8_t *sector) {
    return (Subheader){
        .file = sector[0], .channel = sector[1], .submode = sector[2], .coding = sector[3]};
}

static inline const uint8_t *xa_sector_data(const uint8_t *sector) {
    return sector + 2 * KILN_CD_SUBHEADER_BYTES;
}

bool xa_is_audio(const uint8_t *sector);

// Warns if it does not match. Disc builders work it out afresh, so that only hints at damage.
void xa_check_edc(const XaFile *file, const uint8_t *sector, size_t index, KilnChecker *checker);

#endif
