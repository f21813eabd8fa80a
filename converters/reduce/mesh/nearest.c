#include "converters/reduce/mesh/nearest.h"

enum { LEAF_TRIANGLES = 4 };

static double along(const SurfaceTree *tree, size_t at, Vector axis) {
    const Vector *corners = tree->triangles[tree->numbers[at]].corners;
    return vector_dot(vector_add(vector_add(corners[0], corners[1]), corners[2]), axis);
}

// Hoare's selection: none before `middle` lies further along the axis than any after it.
static void part_at(const SurfaceTree *tree, size_t first, size_t middle, size_t end, Vector axis) {
    while (end - first > 1) {
        const double pivot = along(tree, (first + end - 1) / 2, axis);
        size_t low = first, high = end - 1;
        for (;; low++, high--) {
            while (along(tree, low, axis) < pivot)
                low++;
            while (along(tree, high, axis) > pivot)
                high--;
            if (low >= high)
                break;
            const uint32_t held = tree->numbers[low];
            tree->numbers[low] = tree->numbers[high];
            tree->numbers[high] = held;
        }
        if (middle <= high)
            end = high + 1;
        else
            first = high + 1;
    }
}

static void build(const SurfaceTree *tree, size_t node, size_t first, size_t end) {
    BoundingBox box = EMPTY_BOX;
    for (size_t i = first; i < end; i++)
        for (int corner = 0; corner < 3; corner++)
            box_add(&box, tree->triangles[tree->numbers[i]].corners[corner]);
    tree->boxes[node] = box;
    if (end - first <= LEAF_TRIANGLES)
        return;
    const Vector size = vector_subtract(box.high, box.low);
    const double largest = vector_largest(size);
    const Vector axis = {size.x == largest, size.x != largest && size.y == largest,
                         size.x != largest && size.y != largest};
    const size_t middle = (first + end) / 2;
    part_at(tree, first, middle, end, axis);
    build(tree, 2 * node + 1, first, middle);
    build(tree, 2 * node + 2, middle, end);
}

SurfaceTree surface_tree(Arena *arena, const SurfaceTriangle *triangles, uint32_t *numbers,
                         size_t count) {
    size_t leaves = 1;
    while (leaves * LEAF_TRIANGLES < count)
        leaves *= 2;
    SurfaceTree tree = {
        .triangles = triangles, .count = count, .boxes = ARENA_NEW(arena, BoundingBox, 2 * leaves)};
    tree.numbers = numbers;
    build(&tree, 0, 0, count);
    return tree;
}

typedef struct {
    const SurfaceTree *tree;
    Vector point, direction;
    double penalty;
    double distance; // of the best so far
    SurfacePoint best;
} Search;

static void offer(Search *search, SurfacePoint found, double penalty) {
    const Vector *corners = search->tree->triangles[found.triangle].corners;
    Vector gap = vector_scale(search->point, -1);
    for (int i = 0; i < 3; i++)
        gap = vector_add(gap, vector_scale(corners[i], found.weights[i]));
    const double distance = vector_length(gap) + penalty;
    if (distance < search->distance) {
        search->distance = distance;
        search->best = found;
    }
}

// Straight below the point, or else on a side that the point lies outside.
static void try_triangle(Search *search, uint32_t number) {
    const double like_facing = 0.3; // a cosine
    const SurfaceTriangle *triangle = &search->tree->triangles[number];
    const Vector *corners = triangle->corners;
    const double penalty =
        vector_dot(triangle->direction, search->direction) < like_facing ? search->penalty : 0;
    if (penalty >= search->distance)
        return;
    double areas[3];
    for (int i = 0; i < 3; i++) {
        const int from = (i + 1) % 3, to = (i + 2) % 3;
        areas[i] = vector_dot(triangle_normal(search->point, corners[from], corners[to]),
                              triangle->direction);
        if (areas[i] > 0)
            continue;
        const Vector side = vector_subtract(corners[to], corners[from]);
        const double share = vector_dot(vector_subtract(search->point, corners[from]), side) /
                             KILN_MAX(vector_dot(side, side), 1e-30);
        SurfacePoint on_side = {.triangle = number};
        on_side.weights[to] = KILN_CLAMP(share, 0, 1);
        on_side.weights[from] = 1 - on_side.weights[to];
        offer(search, on_side, penalty);
    }
    const double whole = areas[0] + areas[1] + areas[2];
    if (areas[0] > 0 && areas[1] > 0 && areas[2] > 0)
        offer(search,
              (SurfacePoint){number, {areas[0] / whole, areas[1] / whole, areas[2] / whole}},
              penalty);
}

static double gap_along(double low, double high, double at) {
    return at < low ? low - at : KILN_MAX(at - high, 0);
}

static double box_distance(const BoundingBox *box, Vector point) {
    return vector_length((Vector){gap_along(box->low.x, box->high.x, point.x),
                                  gap_along(box->low.y, box->high.y, point.y),
                                  gap_along(box->low.z, box->high.z, point.z)});
}

static void search_node(Search *search, size_t node, size_t first, size_t end) {
    if (end - first <= LEAF_TRIANGLES) {
        for (size_t i = first; i < end; i++)
            try_triangle(search, search->tree->numbers[i]);
        return;
    }
    const size_t ends[3] = {first, (first + end) / 2, end};
    const double distances[2] = {box_distance(&search->tree->boxes[2 * node + 1], search->point),
                                 box_distance(&search->tree->boxes[2 * node + 2], search->point)};
    for (size_t turn = 0; turn < 2; turn++) {
        const size_t child = turn ^ (distances[1] < distances[0]);
        if (distances[child] < search->distance)
            search_node(search, 2 * node + 1 + child, ends[child], ends[child + 1]);
    }
}

SurfacePoint surface_nearest(const SurfaceTree *tree, Vector point, Vector direction,
                             double penalty) {
    Search search = {.tree = tree,
                     .point = point,
                     .direction = direction,
                     .penalty = penalty,
                     .distance = INFINITY};
    search_node(&search, 0, 0, tree->count);
    return search.best;
}
