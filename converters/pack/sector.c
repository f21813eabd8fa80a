#include "converters/pack/sector.h"

#include <string.h>

#include "converters/pack/sector_kernel.h"

static bool is_form2(const uint8_t *sector) {
    return sector[KILN_CD_SUBMODE_AT] & KILN_CD_FORM2;
}

static size_t mode2_edc_at(const uint8_t *sector) {
    return is_form2(sector) ? KILN_CD_FORM2_EDC_AT : KILN_CD_FORM1_EDC_AT;
}

static uint32_t edc_between(const uint8_t *sector, size_t start, size_t end) {
    return KERNEL_PICK(sector_edc)(sector + start, end - start);
}

void sector_put_subheader(uint8_t *sector, Subheader subheader) {
    memcpy(sector + KILN_CD_SUBHEADER_AT, &subheader, sizeof subheader);
    memcpy(sector + KILN_CD_SUBHEADER_AT + sizeof subheader, &subheader, sizeof subheader);
}

void sector_put_header(uint8_t *sector, uint32_t lba) {
    memcpy(sector, KILN_CD_SYNC, KILN_CD_SYNC_BYTES);
    kiln_cd_put_address(sector + KILN_CD_ADDRESS_AT, lba);
    sector[KILN_CD_MODE_AT] = 2;
}

static void put_ecc(uint8_t *sector, bool with_address) {
    KERNEL_PICK(sector_p)(sector, with_address, sector + KILN_CD_P_AT);
    KERNEL_PICK(sector_q)(sector, with_address, sector + KILN_CD_Q_AT);
}

void sector_seal(uint8_t *sector, uint32_t lba) {
    sector_put_header(sector, lba);
    const size_t edc_at = mode2_edc_at(sector);
    kiln_put_le32(sector + edc_at, edc_between(sector, KILN_CD_SUBHEADER_AT, edc_at));
    if (!is_form2(sector))
        put_ecc(sector, false);
}

void sector_seal_mode1(uint8_t *sector, uint32_t lba) {
    sector_put_header(sector, lba);
    sector[KILN_CD_MODE_AT] = 1;
    memset(sector + KILN_CD_MODE1_EDC_AT, 0, KILN_CD_P_AT - KILN_CD_MODE1_EDC_AT);
    kiln_put_le32(sector + KILN_CD_MODE1_EDC_AT, edc_between(sector, 0, KILN_CD_MODE1_EDC_AT));
    put_ecc(sector, true);
}

void sector_cover_address(uint8_t *sector) {
    put_ecc(sector, true);
}

bool is_all_zeros(const uint8_t *bytes, size_t size) {
    return !size || (!bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0);
}

bool sector_resembles_data(const uint8_t *sector) {
    // Quiet sound is full of 0xFF bytes too, so the mode has to agree unless the match is exact.
    unsigned wrong = 0;
    for (size_t i = 0; i < KILN_CD_SYNC_BYTES; i++)
        wrong += sector[i] != (uint8_t)KILN_CD_SYNC[i];
    return !wrong || (wrong <= 2 && (sector[KILN_CD_MODE_AT] == 1 || sector[KILN_CD_MODE_AT] == 2));
}

static unsigned verify_ecc(const uint8_t *sector, bool with_address) {
    uint8_t p[KILN_CD_P_BYTES], q[KILN_CD_Q_BYTES];
    KERNEL_PICK(sector_p)(sector, with_address, p);
    KERNEL_PICK(sector_q)(sector, with_address, q);
    // Q covers P, so it says nothing more once P is wrong.
    if (memcmp(p, sector + KILN_CD_P_AT, sizeof p) != 0)
        return SECTOR_BAD_P;
    return memcmp(q, sector + KILN_CD_Q_AT, sizeof q) != 0 ? SECTOR_BAD_Q : 0;
}

static unsigned verify_mode1(const uint8_t *sector) {
    if (kiln_le32(sector + KILN_CD_MODE1_EDC_AT) != edc_between(sector, 0, KILN_CD_MODE1_EDC_AT))
        return SECTOR_BAD_EDC;
    return verify_ecc(sector, true);
}

static unsigned verify_mode2(const uint8_t *sector) {
    const uint8_t *subheader = sector + KILN_CD_SUBHEADER_AT;
    const bool copies_agree = kiln_le32(subheader) == kiln_le32(subheader + sizeof(Subheader));
    const unsigned found = copies_agree ? 0 : SECTOR_BAD_SUBHEADER;
    const size_t edc_at = mode2_edc_at(sector);
    const uint32_t stored = kiln_le32(sector + edc_at);
    if (stored != edc_between(sector, KILN_CD_SUBHEADER_AT, edc_at))
        return found | (is_form2(sector) && !stored ? SECTOR_NO_EDC : SECTOR_BAD_EDC);
    const unsigned ecc = is_form2(sector) ? 0 : verify_ecc(sector, false);
    return found | (ecc && !verify_ecc(sector, true) ? SECTOR_ECC_COVERS_ADDRESS : ecc);
}

unsigned sector_verify(const uint8_t *sector, uint32_t lba, unsigned mode) {
    uint8_t address[3];
    kiln_cd_put_address(address, lba);
    unsigned found = mode == 1 ? verify_mode1(sector) : verify_mode2(sector);
    if (memcmp(sector, KILN_CD_SYNC, KILN_CD_SYNC_BYTES) != 0)
        found |= SECTOR_BAD_SYNC;
    for (size_t i = 0; i < sizeof address; i++)
        if (sector[KILN_CD_ADDRESS_AT + i] != address[i])
            found |= SECTOR_BAD_ADDRESS;
    if (sector[KILN_CD_MODE_AT] != mode)
        found |= SECTOR_BAD_MODE;
    return found;
}
