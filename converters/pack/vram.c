// Free space is kept as the list of all maximal free rectangles (Jylänki, "A Thousand Ways to Pack
// the Bin", 2010). A try that leaves blocks over is repeated with those blocks moved forward.
#include "converters/pack/vram.h"

#include "converters/base/disjoint_sets.h"

void vram_reserve_screen(Arena *arena, VramRects *reserved, int width, int height) {
    LIST_PUSH(arena, reserved, (VramRect){0, 0, width, height});
    if (2 * height <= VRAM_HEIGHT)
        LIST_PUSH(arena, reserved, (VramRect){0, height, width, height});
}

static int right(VramRect rect) {
    return rect.x + rect.width;
}

static int bottom(VramRect rect) {
    return rect.y + rect.height;
}

bool vram_overlap(VramRect a, VramRect b) {
    return KILN_MAX(a.x, b.x) < KILN_MIN(right(a), right(b)) &&
           KILN_MAX(a.y, b.y) < KILN_MIN(bottom(a), bottom(b));
}

static bool contains(VramRect outer, VramRect inner) {
    return inner.x >= outer.x && inner.y >= outer.y && right(inner) <= right(outer) &&
           bottom(inner) <= bottom(outer);
}

static const VramRect all_vram = {0, 0, VRAM_WIDTH, VRAM_HEIGHT};

// --- The rules

// The first legal x at or after `x`. U is 8 bits, so a page is 256 texels wide; a wider picture is
// drawn in strips, and starts on a page so that the strips are whole pages.
static int legal_x(const VramBlock *block, int x) {
    enum { PALETTE_STEP = 16 };
    const int step = block->bpp ? KILN_MAX(block->align_x, 1) : PALETTE_STEP;
    const int page_cells = 16 * block->bpp;
    x = KILN_ROUND_UP(x, step);
    const bool leaves_page =
        block->bpp && block->bpp < 24 && x % VRAM_PAGE_STEP + block->rect.width > page_cells;
    return leaves_page ? KILN_ROUND_UP(x, VRAM_PAGE_STEP) : x;
}

static int legal_y(const VramBlock *block, int y) {
    if (block->align_y)
        y = KILN_ROUND_UP(y, block->align_y);
    const bool leaves_page = block->bpp && y % VRAM_PAGE_ROWS + block->rect.height > VRAM_PAGE_ROWS;
    return leaves_page ? KILN_ROUND_UP(y, VRAM_PAGE_ROWS) : y;
}

bool vram_legal(const VramBlock *block) {
    return contains(all_vram, block->rect) && legal_x(block, block->rect.x) == block->rect.x &&
           legal_y(block, block->rect.y) == block->rect.y;
}

// --- Free space

typedef struct {
    Arena *arena;
    VramRects free;
    VramRects pieces; // scratch for occupy()
} Space;

static bool inside_any(VramRect rect, const VramRect *others, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (contains(others[i], rect))
            return true;
    return false;
}

static void occupy(Space *space, VramRect used) {
    size_t kept = 0;
    space->pieces.count = 0;
    for (size_t i = 0; i < space->free.count; i++) {
        const VramRect old = space->free.items[i];
        if (!vram_overlap(old, used)) {
            space->free.items[kept++] = old;
            continue;
        }
        const VramRect sides[] = {{old.x, old.y, used.x - old.x, old.height},
                                  {right(used), old.y, right(old) - right(used), old.height},
                                  {old.x, old.y, old.width, used.y - old.y},
                                  {old.x, bottom(used), old.width, bottom(old) - bottom(used)}};
        for (size_t side = 0; side < KILN_COUNT(sides); side++)
            if (sides[side].width > 0 && sides[side].height > 0)
                LIST_PUSH(space->arena, &space->pieces, sides[side]);
    }
    space->free.count = kept;
    for (size_t i = 0; i < space->pieces.count; i++) {
        const VramRect *piece = &space->pieces.items[i];
        if (!inside_any(*piece, piece + 1, space->pieces.count - i - 1) &&
            !inside_any(*piece, space->free.items, space->free.count))
            LIST_PUSH(space->arena, &space->free, *piece);
    }
}

static void clear_space(Space *space, const VramRects *reserved) {
    space->free.count = 0;
    LIST_PUSH(space->arena, &space->free, all_vram);
    for (size_t i = 0; i < reserved->count; i++)
        occupy(space, reserved->items[i]);
}

int64_t vram_free_cells(Arena *arena, const VramRects *reserved) {
    Space space = {.arena = arena};
    int64_t cells = 0;
    for (clear_space(&space, reserved); space.free.count; occupy(&space, space.free.items[0]))
        cells += space.free.items[0].width * space.free.items[0].height;
    return cells;
}

// --- One block

typedef enum { LEFTMOST, SNUGGEST, FIT_COUNT } Fit;

// Lower is better. `room` is the free rectangle whose corner the block would take.
static int64_t score(Fit fit, VramRect at, VramRect room) {
    const int spare_x = right(room) - right(at);
    const int spare_y = bottom(room) - bottom(at);
    const int64_t position = (int64_t)at.x * VRAM_HEIGHT + at.y;
    if (fit == LEFTMOST)
        return position;
    return ((int64_t)KILN_MIN(spare_x, spare_y) * VRAM_WIDTH + KILN_MAX(spare_x, spare_y)) << 20 |
           position;
}

static bool place(Space *space, VramBlock *block, Fit fit) {
    int64_t best = INT64_MAX;
    VramRect at = block->rect;
    for (size_t i = 0; i < space->free.count; i++) {
        const VramRect room = space->free.items[i];
        if (room.width < at.width || room.height < at.height)
            continue;
        at.x = legal_x(block, room.x);
        at.y = legal_y(block, room.y);
        if (contains(room, at) && score(fit, at, room) < best) {
            best = score(fit, at, room);
            block->rect = at;
        }
    }
    if (best != INT64_MAX)
        occupy(space, block->rect);
    return best != INT64_MAX;
}

// --- All blocks

typedef struct {
    VramBlock *block;
    unsigned family; // scenes that share blocks, however indirectly, are packed together
    int64_t urgency;
} Entry;

static int by_urgency(const void *left, const void *right_entry) {
    const Entry *a = left, *b = right_entry;
    int order = ORDER(a->family, b->family);
    order = order ? order : ORDER(b->block->pinned, a->block->pinned);
    order = order ? order : scenes_order(a->block->scenes, b->block->scenes);
    order = order ? order : ORDER(b->urgency, a->urgency);
    return order ? order : ORDER(a->block, b->block);
}

// Places the entries in order, and gives the number left over.
static size_t try_packing(Space *space, const VramRects *reserved, Entry *entries, size_t count,
                          Fit fit) {
    size_t left_over = 0;
    const SceneSet *cleared_for = NULL;
    sort_items(entries, count, sizeof *entries, by_urgency);
    for (size_t i = 0; i < count; i++) {
        VramBlock *block = entries[i].block;
        if (!block->pinned && (!cleared_for || scenes_order(*cleared_for, block->scenes))) {
            cleared_for = &block->scenes;
            clear_space(space, reserved);
            for (const Entry *earlier = entries; earlier < entries + i; earlier++)
                if (earlier->block->placed && scenes_meet(earlier->block->scenes, block->scenes))
                    occupy(space, earlier->block->rect);
        }
        block->placed = block->pinned || place(space, block, fit);
        left_over += !block->placed;
    }
    return left_over;
}

static int64_t first_urgency(VramRect rect, unsigned round) {
    const int64_t by_height = (int64_t)rect.height * VRAM_WIDTH + rect.width;
    const int64_t by_area = (int64_t)rect.width * rect.height * 16;
    return round / FIT_COUNT % 2 ? by_area : by_height;
}

static bool pack_family(Space *space, const VramRects *reserved, Entry *entries, size_t count,
                        unsigned tries) {
    enum { ROUNDS = 2 * FIT_COUNT, BLOCK_TRIES = 200000 };
    // Many blocks make each try slow, but they are small, and small blocks pack at once.
    const size_t tries_a_round = KILN_MAX(KILN_MIN(tries, BLOCK_TRIES / count) / ROUNDS, 1);
    // Each order and fit is first tried once, as one of them usually does.
    for (unsigned round = 0; round < (tries_a_round > 1 ? 2 * ROUNDS : ROUNDS); round++) {
        for (size_t i = 0; i < count; i++)
            entries[i].urgency = first_urgency(entries[i].block->rect, round);
        for (size_t try = 0; try < (round < ROUNDS ? 1 : tries_a_round); try++) {
            if (!try_packing(space, reserved, entries, count, (Fit)(round % FIT_COUNT)))
                return true;
            for (size_t i = 0; i < count; i++)
                if (!entries[i].block->placed)
                    entries[i].urgency += KILN_MIN(entries[i].urgency / 4, 1 << 16) + (1 << 14);
        }
    }
    return false;
}

bool vram_pack(Arena *arena, const VramRects *reserved, VramBlock *blocks, size_t count,
               size_t scene_count, unsigned tries) {
    unsigned *parents = ARENA_NEW(arena, unsigned, scene_count);
    for (unsigned scene = 0; scene < scene_count; scene++)
        parents[scene] = scene;
    LIST(Entry) entries = {0};
    for (VramBlock *block = blocks; block < blocks + count; block++) {
        block->placed = !block->scenes.count || !block->rect.width || !block->rect.height;
        if (block->placed)
            continue;
        LIST_PUSH(arena, &entries, (Entry){block});
        for (size_t i = 1; i < block->scenes.count; i++)
            set_join(parents, block->scenes.items[i], block->scenes.items[0]);
    }
    for (size_t i = 0; i < entries.count; i++)
        entries.items[i].family = set_root(parents, entries.items[i].block->scenes.items[0]);
    LIST_SORT(&entries, by_urgency);

    Space space = {.arena = arena};
    bool all_placed = true;
    for (size_t first = 0, end = 0; first < entries.count; first = end) {
        while (end < entries.count && entries.items[end].family == entries.items[first].family)
            end++;
        all_placed &= pack_family(&space, reserved, entries.items + first, end - first, tries);
    }
    arena_release(arena, entries.items);
    return all_placed;
}
