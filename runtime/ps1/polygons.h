// What the three ways of turning a batch's polygons into packets share. The order of statements in
// them is deliberate: a read from RAM costs six cycles, but the GTE runs on meanwhile, and so do
// instructions that neither read memory nor need the result.
//
//     polygons_whole.c   a batch that is wholly in view: the fastest
//     polygons_part.c    any other, and mirrored ones
//     polygons_cut.c     the few polygons that polygons_part.c finds to need clipping or splitting
#ifndef KILN_RUNTIME_PS1_POLYGONS_H
#define KILN_RUNTIME_PS1_POLYGONS_H

#include "runtime/ps1/gte.h"
#include "runtime/ps1/mesh.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

// The instruction cache is 4 KB and direct-mapped, so link.ld lays the code that runs for each
// batch in a row, in this order. A whole batch needs the first two, and any other the last two.
#define WITH_WHOLE_BATCHES __attribute__((section(".text.kiln_batches.1")))
#define WITH_BATCHES __attribute__((section(".text.kiln_batches.2")))
#define WITH_PART_BATCHES __attribute__((section(".text.kiln_batches.3")))

// A vertex in the scratchpad. The GTE leaves `marks` and `fog` zero.
typedef struct {
    int16_t x, y;
    uint16_t depth;
    uint8_t marks, fog;
} Projected;

enum { // after the four KILN_OFF_ bits
    MARK_BEHIND = 1 << 4,
    MARK_BEYOND = 1 << 5,
    MARKS_OUTSIDE = (1 << 6) - 1, // a polygon is out of view if its corners share one of these
    MARK_NEAR = 1 << 6,           // its edges may need splitting
    MARK_UNPROJECTED = 1 << 7,    // the GTE's result cannot be used
};

// A polygon of a batch: its run's command, its flags above that, and in the upper half its offset
// in the batch.
typedef uint32_t Listed;

enum { LISTED_FLAGS = 8, LISTED_OFFSET = 16 };
enum { LONGEST_PACKET = 13 }; // words

ALWAYS_INLINE const uint32_t *listed_polygon(const KilnBatch *batch, Listed listed) {
    return (const uint32_t *)((const uint8_t *)batch + (listed >> LISTED_OFFSET));
}

// What a run's flags add to three times its polygons' depths.
ALWAYS_INLINE uint32_t depth_added(const Drawing *drawing, const KilnBatch *batch, uint32_t flags) {
    return (flags & KILN_RUN_GROUND ? 3 * KILN_GROUND_PUSH : 0) +
           (RARELY(flags & KILN_RUN_COVERED) ? 3 * scaled_length(drawing, batch->longest_edge) / 4
                                             : 0);
}

// There must be room for every packet.
void kiln_draw_whole_runs(const Drawing *drawing, const KilnBatch *batch, const KilnRun *first);
void kiln_draw_loose_batch(const KilnBatch *batch, int32_t bias);
void kiln_draw_part_runs(const Drawing *drawing, const KilnBatch *batch, const KilnRun *run,
                         bool fogged);

// Keeps polygons for kiln_draw_cut_polygons().
void kiln_cut_later(const Drawing *drawing, const KilnBatch *batch, const Listed *first,
                    const Listed *end);

// A read that the compiler may not move.
ALWAYS_INLINE uint32_t fetch(const uint32_t *word) {
    memory_barrier();
    const uint32_t value = *(const volatile uint32_t *)word;
    memory_barrier();
    return value;
}

ALWAYS_INLINE KilnTriple fetch_triple(const KilnTriple *triple) {
    return (KilnTriple){{fetch(&triple->xy[0]), fetch(&triple->xy[1]), fetch(&triple->xy[2])},
                        fetch(&triple->z01),
                        fetch(&triple->z2)};
}

// One statement, because the assembler would put a nop between separate ones.
ALWAYS_INLINE void set_vectors(KilnTriple triple) {
    __asm__ volatile(GTE_IN_ORDER("mtc2 %0, $0; mtc2 %1, $1; mtc2 %2, $2\n"
                                  "mtc2 %3, $3; mtc2 %4, $4; mtc2 %5, $5")
                     :
                     : "r"(triple.xy[0]), "r"(triple.z01), "r"(triple.xy[1]), "r"(triple.z01 >> 16),
                       "r"(triple.xy[2]), "r"(triple.z2));
}

// The scratchpad word that a byte of `indices` names.
ALWAYS_INLINE const uint32_t *scratch(uint32_t indices, unsigned corner) {
    const uint32_t shifted = corner ? indices >> (8 * corner - 2) : indices << 2;
    return (const uint32_t *)((uintptr_t)SCRATCHPAD | (shifted & 0x3FC));
}

// Fills the gap that NCLIP needs after its loads by reading two of the depths' words.
ALWAYS_INLINE void start_facing_test(const uint32_t *v0, const uint32_t *v1, const uint32_t *v2,
                                     uint32_t *z0, uint32_t *z1) {
    uint32_t first, second;
    __asm__ volatile(GTE_IN_ORDER("lwc2 $12, 0(%2); lwc2 $13, 0(%3); lwc2 $14, 0(%4)\n"
                                  "lw %0, 4(%2); lw %1, 4(%3); cop2 %5")
                     : "=&r"(first), "=r"(second)
                     : "r"(v0), "r"(v1), "r"(v2), "i"(GTE_NCLIP)
                     : "memory");
    *z0 = first;
    *z1 = second;
}

ALWAYS_INLINE uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

// `depth` is three times the polygon's.
ALWAYS_INLINE uint32_t slot_of(uint32_t depth, uint32_t shift, int32_t bias, uint32_t slot_count) {
    return slot_in_table((depth >> shift) + (uint32_t)bias, slot_count);
}

// The word before an untextured polygon's command. See kiln_packet_words().
ALWAYS_INLINE uint32_t prelude_of(uint32_t command) {
    return command & GPU_BLENDED ? gpu_word(GPU_SET_PAGE, PAGE_DITHER) : 0;
}

#endif
