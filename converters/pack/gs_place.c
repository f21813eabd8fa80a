#include "converters/pack/gs_place.h"

// The parts of a word that formats can own apart: bits 0-23, 24-27 and 28-31.
enum { LANES = 3, LOW_LANE = 1, ALL_LANES = 7 };

// A bit for each block.
typedef struct {
    uint64_t words[KILN_GS_BLOCKS / 64];
} BlockSet;

// What one scene has taken.
typedef struct {
    BlockSet lanes[LANES];
} Memory;

typedef struct {
    uint16_t start, end;
} Run;

// The blocks that a piece touches when it stands at block 0.
typedef struct {
    LIST(Run) runs;
    uint32_t span;
} Footprint;

typedef struct {
    GsItem *item;
    unsigned index;
    KilnGsPiece piece;
    uint32_t touched;
    size_t sharing; // its number of scenes, if that is to count in the order
} Entry;

typedef struct {
    bool page_aligned; // the GS draws faster from a texture whose pages are whole pages
    bool shared_first; // keeps what many scenes hold from cutting up the others' room
} Strategy;

static uint32_t buffer_blocks(const GsScreen *screen, unsigned bits) {
    return screen->frames ? kiln_gs_screen_blocks(screen->width, screen->height, bits) : 0;
}

uint32_t gs_screen_buffer(const GsScreen *screen, unsigned index) {
    return index * buffer_blocks(screen, screen->frame_bits);
}

uint32_t gs_screen_end(const GsScreen *screen) {
    return gs_screen_buffer(screen, screen->frames) + buffer_blocks(screen, screen->depth_bits);
}

static uint32_t blocks_touched(KilnGsPiece piece) {
    return piece.layout ? KILN_DIVIDE_UP(piece.width, 1U << piece.layout->block_width_log2) *
                              KILN_DIVIDE_UP(piece.height, 1U << piece.layout->block_height_log2)
                        : 0;
}

uint32_t gs_blocks_used(const KilnGsShape *shape) {
    uint32_t blocks = 0;
    for (unsigned i = 0; i < KILN_GS_PIECES; i++)
        blocks += blocks_touched(kiln_gs_piece(shape, i));
    return blocks;
}

static unsigned lanes_of(const KilnGsLayout *layout) {
    switch (layout->psm) {
    case KILN_PSMCT24:
        return LOW_LANE;
    case KILN_PSMT4HL:
        return 2;
    case KILN_PSMT4HH:
        return 4;
    case KILN_PSMT8H:
        return 6;
    default:
        return ALL_LANES;
    }
}

static void trace_footprint(Arena *arena, KilnGsPiece piece, Footprint *footprint) {
    const KilnGsBuffer buffer = kiln_gs_buffer(piece.layout, 0, piece.width);
    footprint->span = kiln_gs_piece_span(piece);
    footprint->runs.count = 0;
    bool *touched = ARENA_NEW(arena, bool, footprint->span);
    for (uint32_t y = 0; y < piece.height; y += 1U << piece.layout->block_height_log2)
        for (uint32_t x = 0; x < piece.width; x += 1U << piece.layout->block_width_log2)
            touched[kiln_gs_block(&buffer, x, y)] = true;
    for (uint32_t block = 0; block < footprint->span; block++) {
        if (touched[block] && (!block || !touched[block - 1]))
            LIST_PUSH(arena, &footprint->runs, (Run){(uint16_t)block});
        if (touched[block])
            footprint->runs.items[footprint->runs.count - 1].end = (uint16_t)(block + 1);
    }
    arena_release(arena, touched);
}

static void take_run(Memory *memory, unsigned lanes, uint32_t start, uint32_t end) {
    for (unsigned lane = 0; lane < LANES; lane++)
        for (uint32_t block = start; lanes >> lane & 1 && block < end; block++)
            memory->lanes[lane].words[block / 64] |= UINT64_C(1) << block % 64;
}

static void take(Memory *scenes, const Entry *entry, const Footprint *footprint, uint32_t base) {
    for (size_t i = 0; i < entry->item->scenes.count; i++)
        for (size_t run = 0; run < footprint->runs.count; run++)
            take_run(&scenes[entry->item->scenes.items[i]], lanes_of(entry->piece.layout),
                     base + footprint->runs.items[run].start,
                     base + footprint->runs.items[run].end);
}

static void add_taken(BlockSet *taken, const Memory *memory, unsigned lanes) {
    for (unsigned lane = 0; lane < LANES; lane++)
        for (size_t i = 0; lanes >> lane & 1 && i < KILN_COUNT(taken->words); i++)
            taken->words[i] |= memory->lanes[lane].words[i];
}

// 0 if the footprint fits at `base`; else how far it must at least move up to do so.
static uint32_t distance_to_fit(const BlockSet *taken, const Footprint *footprint, uint32_t base) {
    if (taken->words[base / 64] == UINT64_MAX)
        return 64 - base % 64;
    for (size_t i = 0; i < footprint->runs.count; i++) {
        const Run run = footprint->runs.items[i];
        for (uint32_t block = base + run.end; block-- > base + run.start;)
            if (taken->words[block / 64] >> block % 64 & 1)
                return block + 1 - (base + run.start);
    }
    return 0;
}

// The lowest base that fits, or KILN_GS_BLOCKS.
static uint32_t first_fit(const BlockSet *taken, const Footprint *footprint, uint32_t alignment) {
    for (uint32_t base = 0; base + footprint->span <= KILN_GS_BLOCKS;) {
        const uint32_t distance = distance_to_fit(taken, footprint, base);
        if (!distance)
            return base;
        base = KILN_ROUND_UP(base + distance, alignment);
    }
    return KILN_GS_BLOCKS;
}

static void place_entry(const Memory *screen, Memory *scenes, const Entry *entry,
                        const Footprint *footprint, Strategy strategy) {
    GsItem *item = entry->item;
    BlockSet taken = {0};
    add_taken(&taken, screen, lanes_of(entry->piece.layout));
    for (size_t i = 0; i < item->scenes.count; i++)
        add_taken(&taken, &scenes[item->scenes.items[i]], lanes_of(entry->piece.layout));

    const bool aligned = strategy.page_aligned && entry->touched >= KILN_GS_PAGE_BLOCKS;
    const uint32_t base = first_fit(&taken, footprint, aligned ? KILN_GS_PAGE_BLOCKS : 1);
    if (base == KILN_GS_BLOCKS) {
        item->placed = false;
        item->shortfall += entry->touched;
        return;
    }
    item->blocks[entry->index] = (uint16_t)base;
    take(scenes, entry, footprint, base);
}

static int compare_pieces(KilnGsPiece a, KilnGsPiece b) {
    if (a.layout != b.layout)
        return ORDER(a.layout->psm, b.layout->psm);
    return a.width != b.width ? ORDER(b.width, a.width) : ORDER(b.height, a.height);
}

// The largest go first, so that palettes and small levels find the gaps.
static int compare_entries(const void *first, const void *second) {
    const Entry *a = first, *b = second;
    const int keys[] = {
        ORDER(b->sharing, a->sharing),      ORDER(b->touched, a->touched),
        compare_pieces(a->piece, b->piece), ORDER(a->item, b->item),
        ORDER(a->index, b->index),
    };
    size_t i = 0;
    while (i + 1 < KILN_COUNT(keys) && !keys[i])
        i++;
    return keys[i];
}

// Gives the blocks that found no room.
static uint64_t try_strategy(Arena *arena, const Memory *screen, GsItem *items, size_t count,
                             size_t scene_count, Strategy strategy) {
    LIST(Entry) entries = {0};
    for (GsItem *item = items; item != items + count; item++) {
        item->placed = true;
        item->shortfall = 0;
        for (unsigned index = 0; item->scenes.count && index < KILN_GS_PIECES; index++) {
            const KilnGsPiece piece = kiln_gs_piece(&item->shape, index);
            if (piece.layout)
                LIST_PUSH(arena, &entries,
                          (Entry){item, index, piece, blocks_touched(piece),
                                  strategy.shared_first ? item->scenes.count : 0});
        }
    }
    LIST_SORT(&entries, compare_entries);

    Memory *scenes = ARENA_NEW(arena, Memory, scene_count);
    Footprint footprint = {0};
    for (size_t i = 0; i < entries.count; i++) {
        if (!i || compare_pieces(entries.items[i - 1].piece, entries.items[i].piece))
            trace_footprint(arena, entries.items[i].piece, &footprint);
        place_entry(screen, scenes, &entries.items[i], &footprint, strategy);
    }
    arena_release(arena, scenes);
    arena_release(arena, footprint.runs.items);
    arena_release(arena, entries.items);

    uint64_t shortfall = 0;
    for (size_t i = 0; i < count; i++)
        shortfall += items[i].shortfall;
    return shortfall;
}

bool gs_place(Arena *arena, const GsScreen *screen, GsItem *items, size_t count,
              size_t scene_count) {
    static const Strategy strategies[] = {{true, true}, {false, true}, {false, false}};
    const uint32_t depth = KILN_MIN(gs_screen_buffer(screen, screen->frames), KILN_GS_BLOCKS);
    const uint32_t end = KILN_MIN(gs_screen_end(screen), KILN_GS_BLOCKS);
    Memory buffers = {0};
    take_run(&buffers, screen->frame_bits == 24 ? LOW_LANE : ALL_LANES, 0, depth);
    take_run(&buffers, screen->depth_bits == 24 ? LOW_LANE : ALL_LANES, depth, end);

    size_t best = 0;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < KILN_COUNT(strategies) && least; i++) {
        const uint64_t left =
            try_strategy(arena, &buffers, items, count, scene_count, strategies[i]);
        best = left < least ? i : best;
        least = KILN_MIN(least, left);
    }
    // A failure is reported as the try that came nearest.
    return !least || !try_strategy(arena, &buffers, items, count, scene_count, strategies[best]);
}
