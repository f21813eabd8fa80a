#include "converters/reduce/level/tracer.h"

typedef struct {
    Arena *arena;
    const Soup *soup;
    const uint32_t *triangles;
    BoxTree tree;
    Tracer tracer;
} TracerBuilder;

static Vector triangle_corner(const Soup *soup, uint32_t triangle, unsigned corner) {
    return soup_position(&soup->items[triangle / 2], corner ? corner + triangle % 2 : 0);
}

static void set_lane(float lanes[3][TRACER_LANES], size_t lane, Vector vector) {
    lanes[0][lane] = (float)vector.x;
    lanes[1][lane] = (float)vector.y;
    lanes[2][lane] = (float)vector.z;
}

static uint32_t add_leaf(TracerBuilder *builder, const BoxNode *node) {
    TracerLeaf leaf = {0};
    for (size_t lane = 0; lane < node->count; lane++) {
        const uint32_t triangle = builder->triangles[builder->tree.order[node->first + lane]];
        const Vector corner = triangle_corner(builder->soup, triangle, 0);
        set_lane(leaf.corner, lane, corner);
        set_lane(leaf.first, lane,
                 vector_subtract(triangle_corner(builder->soup, triangle, 1), corner));
        set_lane(leaf.second, lane,
                 vector_subtract(triangle_corner(builder->soup, triangle, 2), corner));
        leaf.triangles[lane] = triangle;
    }
    LIST_PUSH(builder->arena, &builder->tracer.leaves, leaf);
    return TRACER_LEAF | (uint32_t)(builder->tracer.leaves.count - 1);
}

// Opens the binary tree's fullest nodes until there are eight.
static uint32_t add_node(TracerBuilder *builder, uint32_t root) {
    const BoxNode *nodes = builder->tree.nodes.items;
    uint32_t children[TRACER_LANES] = {root};
    size_t count = builder->tree.nodes.count ? 1 : 0;
    while (count && count < TRACER_LANES) {
        size_t fullest = 0;
        for (size_t i = 1; i < count; i++)
            fullest = nodes[children[i]].count > nodes[children[fullest]].count ? i : fullest;
        if (box_tree_is_leaf(&builder->tree, children[fullest]))
            break;
        children[count++] = nodes[++children[fullest]].end;
    }

    const size_t number = builder->tracer.nodes.count;
    TracerNode node = {0};
    LIST_PUSH(builder->arena, &builder->tracer.nodes, node);
    for (size_t lane = 0; lane < TRACER_LANES; lane++) {
        const BoundingBox box =
            lane < count ? box_grown(nodes[children[lane]].box, 0.5) : EMPTY_BOX;
        set_lane(node.bounds[0], lane, box.low);
        set_lane(node.bounds[1], lane, box.high);
        if (lane < count)
            node.children[lane] = box_tree_is_leaf(&builder->tree, children[lane])
                                      ? add_leaf(builder, &nodes[children[lane]])
                                      : add_node(builder, children[lane]);
    }
    builder->tracer.nodes.items[number] = node;
    return (uint32_t)number;
}

Tracer tracer_new(Arena *arena, const Soup *soup) {
    uint32_t *triangles = ARENA_NEW(arena, uint32_t, 2 * soup->count);
    BoundingBox *boxes = ARENA_NEW(arena, BoundingBox, 2 * soup->count);
    size_t count = 0;
    for (uint32_t triangle = 0; triangle < 2 * soup->count; triangle++) {
        const SoupFace *face = &soup->items[triangle / 2];
        if (face->see_through || triangle % 2 + 3 > face->sides)
            continue;
        boxes[count] = EMPTY_BOX;
        for (unsigned corner = 0; corner < 3; corner++)
            box_add(&boxes[count], triangle_corner(soup, triangle, corner));
        triangles[count++] = triangle;
    }
    TracerBuilder builder = {.arena = arena,
                             .soup = soup,
                             .triangles = triangles,
                             .tree = box_tree(arena, boxes, count, TRACER_LANES, INFINITY),
                             .tracer.trace = KERNEL_PICK(trace_ray)};
    add_node(&builder, 0);
    arena_release(arena, boxes);
    arena_release(arena, triangles);
    arena_release(arena, builder.tree.nodes.items);
    return builder.tracer;
}

Vector sample_direction(RaySampler *sampler) {
    for (;;) {
        const Vector point = sample_cube(sampler);
        const double squared = vector_dot(point, point);
        if (squared <= 1 && squared > 1e-4)
            return vector_scale(point, 1 / sqrt(squared));
    }
}

Vector sample_face(RaySampler *sampler, const SoupFace *face) {
    const unsigned half = face->sides == 4 && sample_share(sampler) < 0.5;
    double a = sample_share(sampler), b = sample_share(sampler);
    if (a + b > 1) {
        a = 1 - a;
        b = 1 - b;
    }
    return vector_add(vector_scale(soup_position(face, 0), 1 - a - b),
                      vector_add(vector_scale(soup_position(face, 1 + half), a),
                                 vector_scale(soup_position(face, 2 + half), b)));
}
