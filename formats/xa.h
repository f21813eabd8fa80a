// XA-ADPCM: sound in Mode 2 Form 2 sectors, which the CD drive plays by itself.
#ifndef KILN_FORMATS_XA_H
#define KILN_FORMATS_XA_H

#include "formats/adpcm.h"
#include "formats/cd.h"

KILN_BEGIN_C

enum {
    KILN_XA_HIGH_RATE = 37800,
    KILN_XA_LOW_RATE = 18900,
    KILN_XA_FILTERS = 4,
    KILN_XA_CHANNELS = 32,   // that a subheader can name
    KILN_XA_MAX_UNITS = 144, // in a sector
    KILN_XA_SUBMODE = KILN_CD_AUDIO | KILN_CD_FORM2 | KILN_CD_REAL_TIME,
};

// The bits of a subheader's coding byte. The others must be 0.
enum {
    KILN_XA_STEREO = 0x01,
    KILN_XA_HALF_RATE = 0x04,
    KILN_XA_8_BIT = 0x10,
    KILN_XA_EMPHASIS = 0x40,
};

typedef struct {
    unsigned rate;   // Hz
    unsigned sides;  // 1, or 2 for stereo
    unsigned bits;   // 4 or 8
    unsigned blocks; // of each side, in a sector
    unsigned period; // at double speed the stream takes one sector in this many
} KilnXaCoding;

KilnXaCoding kiln_xa_coding(unsigned coding_byte);

// `data` is what follows a sector's subheaders. In stereo the units alternate, left first.
void kiln_xa_pack(const KilnXaCoding *coding, const KilnAdpcmUnit *const sides[2], uint8_t *data);
void kiln_xa_unpack(const KilnXaCoding *coding, const uint8_t *data, KilnAdpcmUnit *units);

// Checks an audio sector, given from its subheaders on. `index` names it in a finding.
void kiln_xa_check_sector(const uint8_t sector[KILN_CD_MODE2_BYTES], size_t index,
                          KilnChecker *checker);

KILN_END_C

#endif
