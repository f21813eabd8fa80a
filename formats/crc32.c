#include "formats/crc32.h"

// A CRC is linear, so a byte's table entry is the XOR of the entries of its set bits.
#define BIT(byte, bit, entry) ((((byte) >> (bit)) & 1U) * (entry))
#define ENTRY(n)                                                                                   \
    (BIT(n, 0, 0x77073096U) ^ BIT(n, 1, 0xEE0E612CU) ^ BIT(n, 2, 0x076DC419U) ^                    \
     BIT(n, 3, 0x0EDB8832U) ^ BIT(n, 4, 0x1DB71064U) ^ BIT(n, 5, 0x3B6E20C8U) ^                    \
     BIT(n, 6, 0x76DC4190U) ^ BIT(n, 7, 0xEDB88320U))
#define ENTRIES_4(n) ENTRY(n), ENTRY((n) + 1), ENTRY((n) + 2), ENTRY((n) + 3)
#define ENTRIES_16(n) ENTRIES_4(n), ENTRIES_4((n) + 4), ENTRIES_4((n) + 8), ENTRIES_4((n) + 12)
#define ENTRIES_64(n)                                                                              \
    ENTRIES_16(n), ENTRIES_16((n) + 16), ENTRIES_16((n) + 32), ENTRIES_16((n) + 48)

#ifdef KILN_SMALL_CRC32
// Four bits at a time, which takes twice as long and 960 bytes less.
#define NIBBLE_ENTRIES_4(n) ENTRY(n), ENTRY((n) + 16), ENTRY((n) + 32), ENTRY((n) + 48)
static const uint32_t table[16] = {NIBBLE_ENTRIES_4(0U), NIBBLE_ENTRIES_4(64U),
                                   NIBBLE_ENTRIES_4(128U), NIBBLE_ENTRIES_4(192U)};

static uint32_t shift_byte_out(uint32_t crc) {
    crc = table[crc & 15] ^ crc >> 4;
    return table[crc & 15] ^ crc >> 4;
}
#else
static const uint32_t table[256] = {ENTRIES_64(0U), ENTRIES_64(64U), ENTRIES_64(128U),
                                    ENTRIES_64(192U)};

static uint32_t shift_byte_out(uint32_t crc) {
    return table[crc & 0xFF] ^ crc >> 8;
}
#endif

uint32_t kiln_crc32(uint32_t crc, KilnBytes bytes) {
    crc = ~crc;
    for (size_t i = 0; i < bytes.size; i++)
        crc = shift_byte_out(crc ^ bytes.data[i]);
    return ~crc;
}
