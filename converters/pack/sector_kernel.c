#include "converters/pack/sector_kernel.h"

#include <string.h>

#ifdef KERNEL_FOR_AVX2
enum { WIDTH = 32 };
#else
enum { WIDTH = 16 };
#endif

typedef uint8_t Vector __attribute__((vector_size(WIDTH)));
typedef int8_t SignedVector __attribute__((vector_size(WIDTH)));

// The loops below have fixed bounds. Unrolled, their masks and offsets become constants.
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 32")

INLINE Vector load(const void *at) {
    Vector vector;
    memcpy(&vector, at, sizeof vector);
    return vector;
}

INLINE void store(uint8_t *at, Vector vector) {
    memcpy(at, &vector, sizeof vector);
}

// Ones in the lanes from `first` up to `end`, either of which may lie outside the vector.
INLINE Vector lanes_between(int first, int end) {
    static const int8_t numbers[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                       11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                       22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    const SignedVector lane = (SignedVector)load(numbers);
    return (Vector)((lane >= (int8_t)KILN_CLAMP(first, 0, WIDTH)) &
                    (lane < (int8_t)KILN_CLAMP(end, 0, WIDTH)));
}

// --- EDC -------------------------------------------------------------------------------------
//
// The CRC's polynomial is (x + 1) F, where F = x^31 + x^15 + x^3 + 1. Since x + 1 divides F too,
// the polynomial divides every power of F. Squaring only spreads the terms, so F^(8 stride) is
// still four terms, now whole bytes apart: dividing by it takes three XORs a vector and no table,
// and leaves a remainder of 31 strides that has the message's CRC.

enum { LONGEST_REMAINDER = 512 };

// Divides `size` bytes, which are `first` and then those at `rest`, and leaves 32 strides.
INLINE void shorten(Vector first, const uint8_t *rest, size_t size, size_t stride,
                    uint8_t *remainder) {
    _Alignas(WIDTH) uint8_t history[LONGEST_REMAINDER + KILN_CD_SECTOR_BYTES + WIDTH];
    uint8_t *quotient = history + LONGEST_REMAINDER;
    const size_t kept = 32 * stride, divided = size - kept;
    UNROLLED for (size_t i = 0; i < kept; i += WIDTH) {
        store(quotient - kept + i, (Vector){0});
        if (i <= kept / 2)
            store(quotient + divided + i, (Vector){0});
    }
    store(quotient, first);
    for (size_t i = WIDTH; i < divided; i += WIDTH) {
        uint8_t *at = quotient + i;
        store(at, load(rest + i - WIDTH) ^ load(at - 31 * stride) ^ load(at - 28 * stride) ^
                      load(at - 16 * stride));
    }
    UNROLLED for (size_t i = 0; i < kept; i += WIDTH) {
        const uint8_t *at = quotient + divided + i;
        Vector sum = load(rest + divided + i - WIDTH) ^ load(at - 31 * stride);
        if (i < 28 * stride)
            sum ^= load(at - 28 * stride);
        if (i < 16 * stride)
            sum ^= load(at - 16 * stride);
        store(remainder + i, sum);
    }
}

INLINE uint64_t load_word(const uint8_t *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

// The same by F^4, whose terms are 64, 112 and 124 bits apart, which leaves two words.
INLINE void shorten_words(const uint8_t *bytes, size_t size, uint64_t remainder[2]) {
    uint64_t next = load_word(bytes), after = 0;
    UNROLLED for (size_t i = 8; i < size - 8; i += 8) {
        const uint64_t quotient = next;
        next = load_word(bytes + i) ^ after ^ quotient ^ quotient << 48 ^ quotient << 60;
        after = quotient >> 16 ^ quotient >> 4;
    }
    remainder[0] = next;
    remainder[1] = load_word(bytes + size - 8) ^ after;
}

// Divides by F itself, 16 bits at a time. The quotient's parity then settles the factor x + 1.
INLINE uint32_t edc_of_words(const uint64_t words[2]) {
    const uint32_t reflected_f = 0x90010001;
    uint32_t remainder = 0, quotients = 0;
    UNROLLED for (size_t bit = 0; bit < 128; bit += 16) {
        const uint32_t quotient = (remainder ^ (uint32_t)(words[bit / 64] >> bit % 64)) & 0xFFFF;
        remainder = remainder >> 16 ^ quotient ^ quotient << 12 ^ quotient << 15;
        quotients ^= quotient;
    }
    return remainder ^ (reflected_f & -(uint32_t)__builtin_parity(quotients));
}

uint32_t KERNEL(sector_edc)(const uint8_t *bytes, size_t size) {
    // Zeros in front change nothing, and make the length a whole number of vectors.
    const size_t odd = size % WIDTH;
    _Alignas(WIDTH) uint8_t first[2 * WIDTH] = {0}, shorter[LONGEST_REMAINDER], shortest[128];
    uint64_t words[2];
    store(first + WIDTH, load(bytes));
    shorten(load(first + odd), bytes + odd, size - odd + WIDTH, sizeof shorter / 32, shorter);
    shorten(load(shorter), shorter + WIDTH, sizeof shorter, sizeof shortest / 32, shortest);
    shorten_words(shortest, sizeof shortest, words);
    return edc_of_words(words);
}

// --- ECC -------------------------------------------------------------------------------------
//
// From its header on, a sector is rows of 43 two-byte words. Each lane sums one codeword in
// GF(2^8), plainly and weighted by falling powers of alpha, and the parities cancel both sums.

enum {
    ROW_BYTES = 86,
    P_ROWS = 24,
    Q_ROWS = 26,
    HEADER_BYTES = 4,
    ONE_OVER_ALPHA_PLUS_ONE = 0xF4,
};

typedef struct {
    Vector plain, weighted;
} Sums;

INLINE Vector top_bits(Vector value) {
    return (Vector)((SignedVector)value < 0);
}

INLINE Vector times_alpha(Vector value) {
    return (value + value) ^ (top_bits(value) & 0x1D);
}

INLINE Vector times(Vector value, Vector factor) {
    Vector product = {0};
    UNROLLED for (int bit = 0; bit < 8; bit++) {
        product = times_alpha(product) ^ (value & top_bits(factor));
        factor += factor;
    }
    return product;
}

INLINE void add_symbols(Sums *sums, Vector symbols) {
    sums->plain ^= symbols;
    sums->weighted = times_alpha(sums->weighted) ^ symbols;
}

// The weights must count the two parities: alpha^2 for the last symbol of the data.
INLINE void store_parities(Vector plain, Vector weighted, uint8_t *first, uint8_t *second) {
    const Vector parity = times(plain ^ weighted, (Vector){0} + ONE_OVER_ALPHA_PLUS_ONE);
    store(first, parity);
    store(second, parity ^ plain);
}

INLINE Vector header_mask(bool with_address) {
    return with_address ? ~(Vector){0} : lanes_between(HEADER_BYTES, WIDTH);
}

// P's codewords are the columns. The last vector overlaps the one before it.
void KERNEL(sector_p)(const uint8_t *sector, bool with_address, uint8_t *parity) {
    enum { VECTORS = KILN_DIVIDE_UP(ROW_BYTES, WIDTH) };
    const uint8_t *rows = sector + KILN_CD_ADDRESS_AT;
    Sums sums[VECTORS];
    UNROLLED for (int v = 0; v < VECTORS; v++) {
        const Vector symbols = load(rows + KILN_MIN(v * WIDTH, ROW_BYTES - WIDTH));
        sums[v].plain = sums[v].weighted = v ? symbols : symbols & header_mask(with_address);
    }
    for (int row = 1; row < P_ROWS; row++) {
        UNROLLED for (int v = 0; v < VECTORS; v++) {
            const int column = KILN_MIN(v * WIDTH, ROW_BYTES - WIDTH);
            add_symbols(&sums[v], load(rows + row * ROW_BYTES + column));
        }
    }
    UNROLLED for (int v = 0; v < VECTORS; v++) {
        uint8_t *at = parity + KILN_MIN(v * WIDTH, ROW_BYTES - WIDTH);
        store_parities(sums[v].plain, times_alpha(times_alpha(sums[v].weighted)), at,
                       at + ROW_BYTES);
    }
}

// Q's codewords are the diagonals, which wrap round the 26 rows. Sliding each row one word
// further left turns them into columns: the word in column c of row r lands in lane 32 + c - r,
// and the lanes that are 26 apart are parts of one diagonal.
enum {
    SLIDE_BYTES = 64,
    LANE_VECTORS = 160 / WIDTH,
    DIAGONAL_BYTES = 2 * Q_ROWS,
    LAST_DIAGONAL_AT = SLIDE_BYTES + 2 - DIAGONAL_BYTES,
};

// alpha^(76 - i) in both bytes: the weight of the word in lane l of row r is entry l + r.
static const uint16_t weights[] = {
    0x1E1E, 0x0F0F, 0x8989, 0xCACA, 0x6565, 0xBCBC, 0x5E5E, 0x2F2F, 0x9999, 0xC2C2, 0x6161, 0xBEBE,
    0x5F5F, 0xA1A1, 0xDEDE, 0x6F6F, 0xB9B9, 0xD2D2, 0x6969, 0xBABA, 0x5D5D, 0xA0A0, 0x5050, 0x2828,
    0x1414, 0x0A0A, 0x0505, 0x8C8C, 0x4646, 0x2323, 0x9F9F, 0xC1C1, 0xEEEE, 0x7777, 0xB5B5, 0xD4D4,
    0x6A6A, 0x3535, 0x9494, 0x4A4A, 0x2525, 0x9C9C, 0x4E4E, 0x2727, 0x9D9D, 0xC0C0, 0x6060, 0x3030,
    0x1818, 0x0C0C, 0x0606, 0x0303, 0x8F8F, 0xC9C9, 0xEAEA, 0x7575, 0xB4B4, 0x5A5A, 0x2D2D, 0x9898,
    0x4C4C, 0x2626, 0x1313, 0x8787, 0xCDCD, 0xE8E8, 0x7474, 0x3A3A, 0x1D1D, 0x8080, 0x4040, 0x2020,
    0x1010, 0x0808, 0x0404, 0x0202, 0x0101, 0x8E8E, 0x4747, 0xADAD, 0xD8D8, 0x6C6C, 0x3636, 0x1B1B,
    0x8383, 0xCFCF, 0xE9E9, 0xFAFA, 0x7D7D, 0xB0B0, 0x5858, 0x2C2C, 0x1616, 0x0B0B, 0x8B8B, 0xCBCB,
    0xEBEB, 0xFBFB, 0xF3F3, 0xF7F7, 0xF5F5, 0xF4F4, 0x7A7A, 0x3D3D, 0x9090};

// Where in its row the first lane of vector `v` falls, in bytes.
INLINE int slid_column(int v, int row) {
    return v * WIDTH - SLIDE_BYTES + 2 * row;
}

INLINE void sum_slid_rows(const uint8_t *rows, bool with_address, uint8_t *plain,
                          uint8_t *weighted) {
    Sums sums[LANE_VECTORS] = {0};
    int last_rows[LANE_VECTORS] = {0};
    UNROLLED for (int row = 0; row < Q_ROWS; row++) {
        UNROLLED for (int v = 0; v < LANE_VECTORS; v++) {
            const int column = slid_column(v, row);
            if (column <= -WIDTH || column >= ROW_BYTES)
                continue;
            const Vector inside = row || column ? lanes_between(-column, ROW_BYTES - column)
                                                : header_mask(with_address);
            add_symbols(&sums[v], load(rows + row * ROW_BYTES + column) & inside);
            last_rows[v] = row;
        }
    }
    UNROLLED for (int v = 0; v < LANE_VECTORS; v++) {
        store(plain + v * WIDTH, sums[v].plain);
        store(weighted + v * WIDTH,
              times(sums[v].weighted, load(weights + v * WIDTH / 2 + last_rows[v])));
    }
}

INLINE Vector join_diagonals(const uint8_t *lanes) {
    return load(lanes) ^ load(lanes + DIAGONAL_BYTES) ^ load(lanes + 2 * DIAGONAL_BYTES);
}

void KERNEL(sector_q)(const uint8_t *sector, bool with_address, uint8_t *parity) {
    enum { USED = LANE_VECTORS * WIDTH };
    _Alignas(WIDTH) uint8_t plain[USED + 32], weighted[USED + 32];
    memset(plain + USED, 0, sizeof plain - USED);
    memset(weighted + USED, 0, sizeof weighted - USED);
    sum_slid_rows(sector + KILN_CD_ADDRESS_AT, with_address, plain, weighted);

    // The lanes hold the diagonals last first.
    _Alignas(WIDTH) uint8_t first[64], second[64];
    UNROLLED for (size_t at = 0; at < DIAGONAL_BYTES; at += WIDTH) {
        store_parities(join_diagonals(plain + LAST_DIAGONAL_AT + at),
                       join_diagonals(weighted + LAST_DIAGONAL_AT + at), first + at, second + at);
    }
    UNROLLED for (size_t at = 0; at < DIAGONAL_BYTES; at += 2) {
        memcpy(parity + at, first + DIAGONAL_BYTES - 2 - at, 2);
        memcpy(parity + DIAGONAL_BYTES + at, second + DIAGONAL_BYTES - 2 - at, 2);
    }
}
