#include "converters/reduce/level/box_tree.h"

enum { BINS = 16 };

typedef struct {
    Arena *arena;
    const BoundingBox *boxes;
    size_t leaf_items;
    double leaf_width;
    BoxTree tree;
} TreeBuilder;

typedef struct {
    int axis;
    double low, scale; // from a centre to its bin
    size_t bin;        // the first on the far side
    double cost;
} Cut;

static double along(Vector vector, int axis) {
    return (const double[]){vector.x, vector.y, vector.z}[axis];
}

static size_t bin_of(const Cut *cut, const BoundingBox *box) {
    return (size_t)((along(box_middle(box), cut->axis) - cut->low) * cut->scale);
}

// Neither side may have under an eighth, which keeps the tree shallow and its leaves well filled.
static void try_axis(const TreeBuilder *builder, const uint32_t *items, size_t count, Cut cut,
                     Cut *best) {
    BoundingBox boxes[BINS];
    size_t counts[BINS] = {0};
    for (size_t bin = 0; bin < BINS; bin++)
        boxes[bin] = EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        const size_t bin = bin_of(&cut, &builder->boxes[items[i]]);
        box_add_box(&boxes[bin], &builder->boxes[items[i]]);
        counts[bin]++;
    }
    double far_areas[BINS];
    BoundingBox far = EMPTY_BOX, near = EMPTY_BOX;
    for (size_t bin = BINS; bin--;) {
        if (counts[bin])
            box_add_box(&far, &boxes[bin]);
        far_areas[bin] = box_area(&far);
    }
    const size_t least = KILN_MAX(KILN_MAX(count / 8, KILN_MIN(count, builder->leaf_items) / 3), 1);
    for (size_t bin = 0, before = 0; bin < BINS && before + least <= count;
         before += counts[bin++]) {
        cut.bin = bin;
        cut.cost = box_area(&near) * (double)before + far_areas[bin] * (double)(count - before);
        if (before >= least && cut.cost < best->cost)
            *best = cut;
        if (counts[bin])
            box_add_box(&near, &boxes[bin]);
    }
}

// Gives how many it has brought to the front.
static size_t part_items(const TreeBuilder *builder, uint32_t *items, size_t count) {
    BoundingBox centres = EMPTY_BOX;
    for (size_t i = 0; i < count; i++)
        box_add(&centres, box_middle(&builder->boxes[items[i]]));
    Cut best = {.cost = INFINITY}, widest = {.scale = INFINITY, .bin = BINS / 2};
    for (int axis = 0; axis < 3; axis++) {
        const double low = along(centres.low, axis), width = along(centres.high, axis) - low;
        if (!(width > 0))
            continue;
        const Cut cut = {.axis = axis, .low = low, .scale = (BINS - 0.01) / width, .bin = BINS / 2};
        try_axis(builder, items, count, cut, &best);
        widest = cut.scale < widest.scale ? cut : widest;
    }
    if (isinf(widest.scale))
        return count / 2;
    const Cut cut = isinf(best.cost) ? widest : best;
    size_t near = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t item = items[i];
        if (bin_of(&cut, &builder->boxes[item]) < cut.bin) {
            items[i] = items[near];
            items[near++] = item;
        }
    }
    return near;
}

static void add_node(TreeBuilder *builder, size_t first, size_t count) {
    BoxTree *tree = &builder->tree;
    BoxNode node = {.box = EMPTY_BOX, .first = (uint32_t)first, .count = (uint32_t)count};
    for (size_t i = 0; i < count; i++)
        box_add_box(&node.box, &builder->boxes[tree->order[first + i]]);
    const size_t number = tree->nodes.count;
    LIST_PUSH(builder->arena, &tree->nodes, node);
    if (count > builder->leaf_items || (count > 1 && box_width(&node.box) > builder->leaf_width)) {
        const size_t near = part_items(builder, tree->order + first, count);
        add_node(builder, first, near);
        add_node(builder, first + near, count - near);
    }
    tree->nodes.items[number].end = (uint32_t)tree->nodes.count;
}

BoxTree box_tree(Arena *arena, const BoundingBox *boxes, size_t count, size_t leaf_items,
                 double leaf_width) {
    TreeBuilder builder = {.arena = arena,
                           .boxes = boxes,
                           .leaf_items = leaf_items,
                           .leaf_width = leaf_width,
                           .tree.order = ARENA_NEW(arena, uint32_t, count)};
    for (uint32_t i = 0; i < count; i++)
        builder.tree.order[i] = i;
    if (count)
        add_node(&builder, 0, count);
    return builder.tree;
}

bool box_search(BoxSearch *search) {
    const BoxTree *tree = search->tree;
    while (!search->left) {
        if (search->node >= tree->nodes.count)
            return false;
        const BoxNode *node = &tree->nodes.items[search->node];
        const bool meets = boxes_meet(&node->box, &search->box);
        if (meets && box_tree_is_leaf(tree, search->node)) {
            search->next = node->first;
            search->left = node->count;
        }
        search->node = meets ? search->node + 1 : node->end;
    }
    search->left--;
    search->item = tree->order[search->next++];
    return true;
}
