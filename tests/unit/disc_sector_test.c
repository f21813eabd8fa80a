#include <string.h>

#include "converters/pack/sector.h"
#include "converters/pack/sector_kernel.h"
#include "tests/support/unit.h"

static uint32_t plain_edc(const uint8_t *bytes, size_t size) {
    uint32_t crc = 0;
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xD8018001 : 0);
    }
    return crc;
}

// A Reed-Solomon codeword sums to zero both plainly and weighted by falling powers of alpha.
static void assert_codeword(const uint8_t *symbols, size_t count) {
    unsigned plain = 0, weighted = 0;
    for (size_t i = 0; i < count; i++) {
        plain ^= symbols[i];
        weighted = (weighted << 1 ^ (weighted & 0x80 ? 0x11D : 0)) ^ symbols[i];
    }
    assert_int_equal(plain, 0);
    assert_int_equal(weighted, 0);
}

static void assert_parities(const uint8_t *sector) {
    const uint8_t *bytes = sector + KILN_CD_ADDRESS_AT;
    uint8_t symbols[45];
    for (size_t column = 0; column < 86; column++) {
        for (size_t row = 0; row < 26; row++)
            symbols[row] = bytes[86 * row + column];
        assert_codeword(symbols, 26);
    }
    for (size_t lane = 0; lane < 52; lane++) {
        for (size_t m = 0; m < 43; m++)
            symbols[m] = bytes[(43 * (lane / 2) + 44 * m) % 1118 * 2 + lane % 2];
        symbols[43] = sector[KILN_CD_Q_AT + lane];
        symbols[44] = sector[KILN_CD_Q_AT + 52 + lane];
        assert_codeword(symbols, 45);
    }
}

static void the_edc_has_its_known_answers(void **state) {
    (void)state;
    uint8_t sector[KILN_CD_SECTOR_BYTES] = {0};
    memcpy(sector + 2048 - 9, "123456789", sizeof "123456789");
    assert_int_equal(KERNEL_PICK(sector_edc)(sector, 2048), 0x6EC2EDC4);
    memset(sector, 0, sizeof sector);
    sector_put_subheader(sector, (Subheader){.submode = KILN_CD_FORM2});
    sector_seal(sector, 4500 - 150 + 76);
    assert_memory_equal(sector + KILN_CD_FORM2_EDC_AT, "\x3F\x13\xB0\xBE", 4);
    assert_memory_equal(sector + KILN_CD_ADDRESS_AT, "\x01\x01\x01\x02", 4);
    assert_int_equal(kiln_cd_address_lba(sector + KILN_CD_ADDRESS_AT), 4500 - 150 + 76);
}

static void both_kernels_agree_with_the_plain_edc(void **state) {
    (void)state;
    Random random = {1};
    uint8_t bytes[KILN_CD_SECTOR_BYTES];
    for (size_t size = 2048; size <= sizeof bytes; size++) {
        random_fill(&random, bytes, sizeof bytes);
        const uint8_t *start = bytes + sizeof bytes - size;
        assert_int_equal(sector_edc_baseline(start, size), plain_edc(start, size));
        assert_int_equal(KERNEL_PICK(sector_edc)(start, size), plain_edc(start, size));
    }
}

static void both_kernels_make_codewords(void **state) {
    (void)state;
    Random random = {2};
    uint8_t sector[KILN_CD_SECTOR_BYTES];
    for (int i = 0; i < 100; i++) {
        const bool with_address = i & 1, baseline = i & 2;
        random_fill(&random, sector, sizeof sector);
        (baseline ? sector_p_baseline : KERNEL_PICK(sector_p))(sector, with_address,
                                                               sector + KILN_CD_P_AT);
        (baseline ? sector_q_baseline : KERNEL_PICK(sector_q))(sector, with_address,
                                                               sector + KILN_CD_Q_AT);
        if (!with_address)
            memset(sector + KILN_CD_ADDRESS_AT, 0, 4);
        assert_parities(sector);
    }
}

static void a_flipped_bit_in_any_byte_is_damage(void **state) {
    (void)state;
    Random random = {3};
    uint8_t sector[KILN_CD_SECTOR_BYTES];
    for (int form2 = 0; form2 < 2; form2++) {
        random_fill(&random, sector, sizeof sector);
        sector_put_subheader(sector, (Subheader){1, 2, form2 ? KILN_CD_FORM2 : 0, 3});
        sector_seal(sector, 1234);
        assert_int_equal(sector_verify(sector, 1234, 2), 0);
        for (size_t i = 0; i < sizeof sector; i++) {
            const uint8_t bit = (uint8_t)(1 << random_below(&random, 8));
            sector[i] ^= bit;
            assert_true(sector_verify(sector, 1234, 2) & SECTOR_DAMAGED);
            assert_true(sector_resembles_data(sector));
            sector[i] ^= bit;
        }
    }
}

static void mode_1_is_verified_over_its_header(void **state) {
    (void)state;
    Random random = {4};
    uint8_t sector[KILN_CD_SECTOR_BYTES] = {0};
    random_fill(&random, sector, KILN_CD_MODE1_EDC_AT);
    sector_put_header(sector, 7);
    sector[KILN_CD_MODE_AT] = 1;
    kiln_put_le32(sector + KILN_CD_MODE1_EDC_AT, plain_edc(sector, KILN_CD_MODE1_EDC_AT));
    sector_cover_address(sector);
    assert_int_equal(sector_verify(sector, 7, 1), 0);
    sector[100] ^= 1;
    assert_int_equal(sector_verify(sector, 7, 1), SECTOR_BAD_EDC);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_edc_has_its_known_answers),
        cmocka_unit_test(both_kernels_agree_with_the_plain_edc),
        cmocka_unit_test(both_kernels_make_codewords),
        cmocka_unit_test(a_flipped_bit_in_any_byte_is_damage),
        cmocka_unit_test(mode_1_is_verified_over_its_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
