// Cuts polygons of any shape into faces, by clipping ears.
#include "converters/reduce/mesh/mesh.h"

static bool same_position(const Mesh *mesh, uint32_t a, uint32_t b) {
    return memcmp(&mesh_corner(mesh, a)->position, &mesh_corner(mesh, b)->position,
                  sizeof(KilnTmdVector)) == 0;
}

static Vector normal_of(const Mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    return triangle_normal(mesh_position(mesh, a), mesh_position(mesh, b), mesh_position(mesh, c));
}

static double add_triangle(Mesh *mesh, uint32_t a, uint32_t b, uint32_t c, const Face *like) {
    const double area = vector_length(normal_of(mesh, a, b, c)) / 2;
    if (area > 0)
        LIST_PUSH(mesh->arena, &mesh->faces,
                  (Face){{a, b, c, NO_CORNER}, like->material, like->piece});
    return area;
}

// A corner of the outline that is left, seen along the axis that the polygon faces most.
typedef struct Link {
    int64_t x, y;
    uint32_t corner;
    struct Link *before, *after;
} Link;

// Positive if a, b, c run the polygon's own way round.
static int64_t turn(const Link *a, const Link *b, const Link *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const Link *a, const Link *b) {
    return a->x == b->x && a->y == b->y;
}

static bool is_ear(const Link *tip) {
    const Link *a = tip->before, *c = tip->after;
    if (turn(a, tip, c) <= 0)
        return false;
    // An outline that runs out to a hole and back passes twice through the same points.
    for (const Link *other = c->after; other != a; other = other->after)
        if (turn(c, a, other) >= 0 && turn(a, tip, other) >= 0 && turn(tip, c, other) >= 0 &&
            !coincide(other, a) && !coincide(other, tip) && !coincide(other, c))
            return false;
    return true;
}

static Link *flatten(const Mesh *mesh, const uint32_t *ring, size_t count) {
    Vector normal = {0};
    for (size_t i = 2; i < count; i++)
        normal = vector_add(normal, normal_of(mesh, ring[0], ring[i - 1], ring[i]));
    const double facing[3] = {normal.x, normal.y, normal.z};
    int axis = 0;
    for (int i = 1; i < 3; i++)
        axis = fabs(facing[i]) > fabs(facing[axis]) ? i : axis;
    Link *links = ARENA_NEW(mesh->arena, Link, count);
    for (size_t i = 0; i < count; i++) {
        const KilnTmdVector position = mesh_corner(mesh, ring[i])->position;
        const int64_t at[3] = {position.x, position.y, position.z};
        links[i] = (Link){.x = at[(axis + 1) % 3] * (facing[axis] < 0 ? -1 : 1),
                          .y = at[(axis + 2) % 3],
                          .corner = ring[i],
                          .before = &links[(i + count - 1) % count],
                          .after = &links[(i + 1) % count]};
    }
    return links;
}

// An outline that crosses itself may have no ear; then the corner that costs least goes.
static Link *find_ear(Link *first) {
    Link *flattest = first, *tip = first;
    int64_t least = INT64_MAX;
    do {
        if (is_ear(tip))
            return tip;
        const int64_t area = turn(tip->before, tip, tip->after);
        if (KILN_MAX(area, -area) < least) {
            least = KILN_MAX(area, -area);
            flattest = tip;
        }
        tip = tip->after;
    } while (tip != first);
    return flattest;
}

static double add_ears(Mesh *mesh, const uint32_t *ring, size_t count, const Face *like) {
    Link *links = flatten(mesh, ring, count);
    double area = 0;
    // From the second corner on, a convex polygon becomes the fan that modellers show.
    for (Link *tip = &links[1]; count >= 3; count--, tip = tip->after) {
        tip = find_ear(tip);
        area += add_triangle(mesh, tip->before->corner, tip->corner, tip->after->corner, like);
        tip->before->after = tip->after;
        tip->after->before = tip->before;
    }
    arena_release(mesh->arena, links);
    return area;
}

double mesh_add_polygon(Mesh *mesh, uint32_t *ring, size_t count, const Face *like) {
    if (count == 3)
        return add_triangle(mesh, ring[0], ring[1], ring[2], like);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!kept || !same_position(mesh, ring[kept - 1], ring[i]))
            ring[kept++] = ring[i];
    if (kept > 1 && same_position(mesh, ring[0], ring[kept - 1]))
        kept--;
    if (kept != 4 || !mesh_is_quad(mesh, ring))
        return kept < 3 ? 0 : add_ears(mesh, ring, kept, like);
    LIST_PUSH(mesh->arena, &mesh->faces,
              (Face){{ring[0], ring[1], ring[2], ring[3]}, like->material, like->piece});
    return vector_length(vector_add(normal_of(mesh, ring[0], ring[1], ring[2]),
                                    normal_of(mesh, ring[0], ring[2], ring[3]))) /
           2;
}
