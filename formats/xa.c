#include "formats/xa.h"

// A group opens with 16 bytes of filters and shifts, then has 28 words: a code of each unit.
enum { GROUPS = 18, GROUP_BYTES = 128, PARAMETER_BYTES = 16, WORD_BYTES = 4, AT_CODING = 3 };

KilnXaCoding kiln_xa_coding(unsigned coding_byte) {
    const unsigned stereo = (coding_byte & KILN_XA_STEREO) != 0;
    const unsigned half_rate = (coding_byte & KILN_XA_HALF_RATE) != 0;
    const unsigned wide = (coding_byte & KILN_XA_8_BIT) != 0;
    return (KilnXaCoding){.rate = (unsigned)KILN_XA_HIGH_RATE >> half_rate,
                          .sides = 1 + stereo,
                          .bits = 4U << wide,
                          .blocks = (unsigned)KILN_XA_MAX_UNITS >> (stereo + wide),
                          .period = 16U << half_rate >> (stereo + wide)};
}

static unsigned units_in_group(const KilnXaCoding *coding) {
    return coding->bits == 4 ? 8 : 4;
}

// Whose filter and shift a group's byte holds. Each is there twice, or at 8 bits four times.
static unsigned unit_of_parameter(const KilnXaCoding *coding, unsigned at) {
    return at % 4 + (coding->bits == 4 && at >= 8 ? 4 : 0);
}

static uint8_t two_codes(const KilnAdpcmUnit *const *units, size_t frame) {
    return (uint8_t)((units[0]->codes[frame] & 15) | (units[1]->codes[frame] & 15) << 4);
}

// A run of this length becomes vector code, and two of them, overlapping, cover a group.
enum { RUN = 16 };

static void pack_nibbles(const KilnAdpcmUnit *const *units, size_t first, uint8_t *words) {
    uint8_t run[RUN * WORD_BYTES];
    for (size_t i = 0; i < RUN; i++) {
        run[i * WORD_BYTES] = two_codes(units, first + i);
        run[i * WORD_BYTES + 1] = two_codes(units + 2, first + i);
        run[i * WORD_BYTES + 2] = two_codes(units + 4, first + i);
        run[i * WORD_BYTES + 3] = two_codes(units + 6, first + i);
    }
    for (size_t i = 0; i < sizeof run; i++)
        words[first * WORD_BYTES + i] = run[i];
}

static void pack_group(const KilnXaCoding *coding, const KilnAdpcmUnit *const *units,
                       uint8_t *group) {
    for (unsigned at = 0; at < PARAMETER_BYTES; at++) {
        const KilnAdpcmUnit *unit = units[unit_of_parameter(coding, at)];
        group[at] = (uint8_t)(unit->filter << 4 | unit->shift);
    }
    uint8_t *words = group + PARAMETER_BYTES;
    if (coding->bits == 4) {
        pack_nibbles(units, 0, words);
        pack_nibbles(units, KILN_ADPCM_FRAMES - RUN, words);
        return;
    }
    for (size_t i = 0; i < (size_t)KILN_ADPCM_FRAMES * WORD_BYTES; i++)
        words[i] = (uint8_t)units[i % WORD_BYTES]->codes[i / WORD_BYTES];
}

void kiln_xa_pack(const KilnXaCoding *coding, const KilnAdpcmUnit *const sides[2], uint8_t *data) {
    const unsigned stereo = coding->sides - 1;
    for (unsigned group = 0, next = 0; group < GROUPS; group++) {
        const KilnAdpcmUnit *units[8];
        for (unsigned unit = 0; unit < units_in_group(coding); unit++, next++)
            units[unit] = &sides[next & stereo][next >> stereo];
        pack_group(coding, units, data + group * GROUP_BYTES);
    }
    for (size_t at = (size_t)GROUPS * GROUP_BYTES; at < KILN_CD_FORM2_BYTES; at++)
        data[at] = 0;
}

void kiln_xa_unpack(const KilnXaCoding *coding, const uint8_t *data, KilnAdpcmUnit *units) {
    const unsigned sign = 1U << (coding->bits - 1);
    for (const uint8_t *group = data; group < data + GROUPS * GROUP_BYTES; group += GROUP_BYTES) {
        for (unsigned unit = 0; unit < units_in_group(coding); unit++, units++) {
            units->filter = (group[4 + unit] >> 4) % KILN_XA_FILTERS;
            // The reserved shifts act as 9 (psx-spx, "XA-ADPCM Header Bytes").
            const uint8_t shift = group[4 + unit] & 15;
            units->shift = shift > KILN_ADPCM_MAX_SHIFT ? 9 : shift;
            for (size_t i = 0; i < KILN_ADPCM_FRAMES; i++) {
                const uint32_t word = kiln_le32(group + PARAMETER_BYTES + i * WORD_BYTES);
                const unsigned code = word >> unit * coding->bits & (2 * sign - 1);
                units->codes[i] = (int8_t)((int)(code ^ sign) - (int)sign);
            }
        }
    }
}

static bool is_defined(unsigned parameter) {
    return parameter >> 4 < KILN_XA_FILTERS && (parameter & 15) <= KILN_ADPCM_MAX_SHIFT;
}

// At 8 bits the second half of the parameters is not used.
static bool group_is_valid(const KilnXaCoding *coding, const uint8_t *group) {
    bool valid = true;
    for (unsigned at = 0; at < 2 * units_in_group(coding); at++)
        valid &= group[at] == group[4 + unit_of_parameter(coding, at)] && is_defined(group[at]);
    return valid;
}

// The drive plays whatever it is given, from the parameters at 4 to 11. So a sector is an error
// only if so many of those are undefined that it cannot be sound.
void kiln_xa_check_sector(const uint8_t sector[KILN_CD_MODE2_BYTES], size_t index,
                          KilnChecker *checker) {
    const unsigned known = KILN_XA_STEREO | KILN_XA_HALF_RATE | KILN_XA_8_BIT | KILN_XA_EMPHASIS;
    if (sector[AT_CODING] & ~known)
        kiln_report(checker, KILN_WARNING, "xa-coding",
                    "sector %zu has reserved bits set in its coding, 0x%02X", index,
                    sector[AT_CODING]);
    const KilnXaCoding coding = kiln_xa_coding(sector[AT_CODING]);
    unsigned first = GROUPS, undefined = 0;
    for (unsigned i = GROUPS; i--;) {
        const uint8_t *group = sector + 2 * KILN_CD_SUBHEADER_BYTES + i * GROUP_BYTES;
        first = group_is_valid(&coding, group) ? first : i;
        undefined += !is_defined(group[4]);
    }
    if (first < GROUPS)
        kiln_report(checker, undefined > GROUPS / 2 ? KILN_ERROR : KILN_WARNING, "xa-group",
                    "group %u of sector %zu has filters or shifts that are undefined or differ "
                    "from their copies",
                    first, index);
}
