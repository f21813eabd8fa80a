#include "converters/reduce/mesh/closed.h"

#include "converters/reduce/mesh/sets.h"

typedef struct {
    int32_t x, y, z;
    uint32_t joint;
} Place;

// Its ends are places, the lesser first.
typedef struct {
    uint32_t ends[2];
} PlaceEdge;

typedef struct {
    uint32_t face; // the first along it
    int balance;   // faces that run along it one way, less those that run the other
} EdgeUse;

static uint32_t *number_places(const Mesh *mesh) {
    uint32_t *numbers = ARENA_NEW(mesh->arena, uint32_t, mesh->corners.count);
    Welder places = {0};
    for (uint32_t i = 0; i < mesh->corners.count; i++) {
        const Corner *corner = mesh_corner(mesh, i);
        const KilnTmdVector at = corner->position;
        const Place place = {.x = at.x, .y = at.y, .z = at.z, .joint = corner->joint};
        numbers[i] = WELD(mesh->arena, &places, &place);
    }
    welder_release(mesh->arena, &places);
    return numbers;
}

// Six times what it adds to the volume of its surface.
static double face_volume(const Mesh *mesh, const Face *face) {
    double volume = 0;
    for (unsigned i = 2; i < face_sides(face); i++)
        volume += vector_dot(mesh_position(mesh, face->corners[0]),
                             vector_cross(mesh_position(mesh, face->corners[i - 1]),
                                          mesh_position(mesh, face->corners[i])));
    return volume;
}

bool *mesh_find_closed(const Mesh *mesh, const bool *see_through) {
    Arena *arena = mesh->arena;
    const size_t count = mesh->faces.count;
    uint32_t *places = number_places(mesh), *surfaces = sets_new(arena, count);
    Welder edges = {0};
    EdgeUse *uses = ARENA_NEW(arena, EdgeUse, 4 * count);
    for (uint32_t i = 0; i < count; i++) {
        const Face *face = &mesh->faces.items[i];
        for (unsigned side = 0; side < face_sides(face) && !see_through[i]; side++) {
            const uint32_t from = places[face->corners[side]];
            const uint32_t to = places[face->corners[(side + 1) % face_sides(face)]];
            const PlaceEdge edge = {{KILN_MIN(from, to), KILN_MAX(from, to)}};
            const uint32_t known = edges.count, number = WELD(arena, &edges, &edge);
            uses[number].face = number == known ? i : uses[number].face;
            uses[number].balance += ORDER(from, to);
            sets_join(surfaces, uses[number].face, i);
        }
    }
    double *volumes = ARENA_NEW(arena, double, count);
    for (uint32_t i = 0; i < count; i++)
        volumes[sets_find(surfaces, i)] += face_volume(mesh, &mesh->faces.items[i]);
    for (uint32_t i = 0; i < edges.count; i++)
        if (uses[i].balance)
            volumes[sets_find(surfaces, uses[i].face)] = -1;
    bool *closed = ARENA_NEW(arena, bool, count);
    for (uint32_t i = 0; i < count; i++)
        closed[i] = !see_through[i] && volumes[sets_find(surfaces, i)] >= 0;
    welder_release(arena, &edges);
    const void *const spent[] = {places, surfaces, uses, volumes};
    for (size_t i = 0; i < KILN_COUNT(spent); i++)
        arena_release(arena, spent[i]);
    return closed;
}
