// A binary tree over boxes, cut by the surface area heuristic. It gathers faces into clusters, and
// finds them for collision and for rays.
#ifndef KILN_REDUCE_LEVEL_BOX_TREE_H
#define KILN_REDUCE_LEVEL_BOX_TREE_H

#include "converters/base/arena.h"
#include "converters/read/model/vector.h"

// Nodes are in the order of a walk from the root, so a node's first child follows it.
typedef struct {
    BoundingBox box;
    uint32_t first, count; // in `order`: all the items beneath it
    uint32_t end;          // the node after all those beneath it
} BoxNode;

typedef struct {
    LIST(BoxNode) nodes; // none if there are no items
    uint32_t *order;
} BoxTree;

// A leaf holds up to `leaf_items`, and is no wider than `leaf_width` unless it holds one.
BoxTree box_tree(Arena *arena, const BoundingBox *boxes, size_t count, size_t leaf_items,
                 double leaf_width);

static inline bool box_tree_is_leaf(const BoxTree *tree, size_t node) {
    return tree->nodes.items[node].end == node + 1;
}

static inline bool boxes_meet(const BoundingBox *a, const BoundingBox *b) {
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.z <= b->high.z &&
           b->low.z <= a->high.z && a->low.y <= b->high.y && b->low.y <= a->high.y;
}

static inline BoundingBox box_grown(BoundingBox box, double margin) {
    const Vector all = {margin, margin, margin};
    return (BoundingBox){vector_subtract(box.low, all), vector_add(box.high, all)};
}

static inline void box_add_box(BoundingBox *box, const BoundingBox *other) {
    box_add(box, other->low);
    box_add(box, other->high);
}

static inline double box_width(const BoundingBox *box) {
    return vector_largest(vector_subtract(box->high, box->low));
}

// Half of its surface.
static inline double box_area(const BoundingBox *box) {
    const Vector size = vector_subtract(box->high, box->low);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

// Gives the items of the leaves that meet a box: `for (BoxSearch s = {&tree, box};
// box_search(&s);) use(s.item);`
typedef struct {
    const BoxTree *tree;
    BoundingBox box;
    uint32_t item;
    uint32_t node, next, left;
} BoxSearch;

bool box_search(BoxSearch *search);

#endif
