// A level's collision. A shared object is one shape, placed many times; all the other faces are cut
// into shapes by where they are. They are the source's own, not yet cut for textures or for light.
#include "converters/ps1/level/level.h"
#include "converters/reduce/level/merge.h"

enum { LEAF_FACES = 2, SHAPE_FACES = 8192, SHAPE_WIDTH = 60000 };

static const double FLAT = 1.5; // units that a quad's corner may be off its plane

typedef struct {
    KilnVector corners[4];
    unsigned sides;
    uint16_t marker;
} SolidPolygon;

typedef LIST(SolidPolygon) SolidPolygons;

typedef struct {
    KilnSolid solid;
    BoundingBox box;
} BoundedSolid;

typedef struct {
    LevelBuilder *level;
    LIST(BoundedSolid) solids;
    KilnWriter nodes; // the shapes'
} SolidWriter;

static Vector solid_normal(const SolidPolygon *polygon) {
    const KilnVector *at = polygon->corners;
    return vector_unit(
        vector_cross(vector_from_whole(kiln_vector_subtract(at[2], at[0])),
                     vector_from_whole(kiln_vector_subtract(at[polygon->sides - 1], at[1]))));
}

static void add_face(const Mesh *mesh, const Face *face, const Transform *transform,
                     uint16_t marker, SolidPolygons *polygons) {
    SolidPolygon polygon = {.sides = face_sides(face), .marker = marker};
    for (unsigned i = 0; i < polygon.sides; i++)
        polygon.corners[i] =
            whole_vector(transform_point(transform, mesh_position(mesh, face->corners[i])));
    const Vector normal = solid_normal(&polygon);
    const Vector side =
        vector_from_whole(kiln_vector_subtract(polygon.corners[1], polygon.corners[0]));
    if (polygon.sides == 4 && fabs(vector_dot(normal, side)) > FLAT) {
        for (unsigned half = 0; half < 2; half++) {
            const Face triangle = face_half(face, half);
            add_face(mesh, &triangle, transform, marker, polygons);
        }
    } else if (vector_length(normal) > 0) {
        LIST_PUSH(mesh->arena, polygons, polygon);
    }
}

// With nothing but positions, triangles pair up across the seams of textures.
static Mesh bare_mesh(const Mesh *mesh) {
    Mesh bare = {.arena = mesh->arena};
    for (const Face *face = mesh->faces.items; face < mesh->faces.items + mesh->faces.count;
         face++) {
        Face copy = {.corners[3] = NO_CORNER};
        for (unsigned i = 0; i < face_sides(face); i++)
            copy.corners[i] = mesh_add_corner(
                &bare, &(Corner){.position = mesh_corner(mesh, face->corners[i])->position});
        LIST_PUSH(bare.arena, &bare.faces, copy);
    }
    mesh_drop_duplicates(&bare);
    mesh_pair_triangles(&bare);
    mesh_merge_quads(&bare);
    mesh_subdivide(&bare, LONGEST_LEVEL_EDGE, SIZE_MAX);
    return bare;
}

static void add_faces(const Mesh *mesh, const Transform *transform, uint16_t marker,
                      SolidPolygons *polygons) {
    for (size_t i = 0; i < mesh->faces.count; i++)
        add_face(mesh, &mesh->faces.items[i], transform, marker, polygons);
}

static BoxTree tree_of(Arena *arena, const SolidPolygons *polygons) {
    BoundingBox *boxes = ARENA_NEW(arena, BoundingBox, polygons->count);
    for (size_t i = 0; i < polygons->count; i++) {
        boxes[i] = EMPTY_BOX;
        for (unsigned corner = 0; corner < polygons->items[i].sides; corner++)
            box_add(&boxes[i], vector_from_whole(polygons->items[i].corners[corner]));
    }
    const BoxTree tree =
        box_tree(arena, boxes, polygons->count, LEAF_FACES, 2 * LONGEST_LEVEL_EDGE);
    arena_release(arena, boxes);
    return tree;
}

static void write_nodes(KilnWriter *writer, const BoxTree *tree, size_t root, Vector origin,
                        double unit) {
    const BoxNode *nodes = tree->nodes.items;
    for (size_t i = root; i < nodes[root].end; i++) {
        const Vector low = vector_scale(vector_subtract(nodes[i].box.low, origin), 1 / unit);
        const Vector high = vector_scale(vector_subtract(nodes[i].box.high, origin), 1 / unit);
        const bool leaf = box_tree_is_leaf(tree, i);
        const KilnTreeNode node = {
            .low = {(int16_t)floor(low.x), (int16_t)floor(low.y), (int16_t)floor(low.z)},
            .high = {(int16_t)ceil(high.x), (int16_t)ceil(high.y), (int16_t)ceil(high.z)},
            .link = (uint16_t)(leaf ? nodes[i].first - nodes[root].first : nodes[i].end - root),
            .count = (uint16_t)(leaf ? nodes[i].count : 0)};
        kiln_write_bytes(writer, &node, sizeof node);
    }
}

// Gives its number. Its first node is counted from the first of the shapes', for now.
static size_t add_shape(SolidWriter *writer, const SolidPolygons *polygons, const BoxTree *tree,
                        size_t root, KilnVector origin) {
    Arena *arena = writer->level->job->arena;
    KilnWriter *sections = writer->level->sections;
    const BoxNode *node = &tree->nodes.items[root];
    KilnShape shape = {
        .first_vertex = (uint32_t)(sections[KILN_LEVEL_VERTICES].size / sizeof(KilnTmdVector)),
        .first_face = (uint32_t)(sections[KILN_LEVEL_FACES].size / sizeof(KilnSolidFace)),
        .first_node = (uint32_t)(writer->nodes.size / sizeof(KilnTreeNode)),
        .face_count = (uint16_t)node->count,
        .node_count = (uint16_t)(node->end - root)};
    Welder vertices = {0};
    for (size_t i = 0; i < node->count; i++) {
        const SolidPolygon *polygon = &polygons->items[tree->order[node->first + i]];
        KilnSolidFace face = {.normal = round_position(
                                  vector_scale(solid_normal(polygon), 1 << KILN_SOLID_NORMAL_BITS)),
                              .marker = polygon->marker};
        for (unsigned corner = 0; corner < 4; corner++) {
            const KilnVector at = kiln_vector_subtract(
                polygon->corners[KILN_MIN(corner, polygon->sides - 1)], origin);
            face.vertices[corner] = (uint16_t)WELD(arena, &vertices, &at);
        }
        kiln_write_bytes(&sections[KILN_LEVEL_FACES], &face, sizeof face);
    }
    for (size_t i = 0; i < vertices.count; i++) {
        const KilnTmdVector at =
            round_position(vector_from_whole(((const KilnVector *)vertices.records)[i]));
        kiln_write_bytes(&sections[KILN_LEVEL_VERTICES], &at, sizeof at);
    }
    shape.vertex_count = (uint16_t)vertices.count;
    welder_release(arena, &vertices);
    write_nodes(&writer->nodes, tree, root, vector_from_whole(origin), 1);
    kiln_write_bytes(&sections[KILN_LEVEL_SHAPES], &shape, sizeof shape);
    return sections[KILN_LEVEL_SHAPES].size / sizeof shape - 1;
}

// A shape, and the box round it in its own space.
typedef struct {
    size_t number;
    Vector origin; // in the space of the polygons that it was made from
    BoundingBox box;
} MadeShape;

typedef LIST(MadeShape) MadeShapes;

static MadeShapes add_shapes(SolidWriter *writer, const SolidPolygons *polygons) {
    Arena *arena = writer->level->job->arena;
    const BoxTree tree = tree_of(arena, polygons);
    MadeShapes made = {0};
    for (size_t node = 0; node < tree.nodes.count;) {
        const BoxNode *root = &tree.nodes.items[node];
        if (root->count > SHAPE_FACES || box_width(&root->box) > SHAPE_WIDTH) {
            node++;
            continue;
        }
        const KilnVector origin = whole_vector(box_middle(&root->box));
        LIST_PUSH(arena, &made,
                  (MadeShape){add_shape(writer, polygons, &tree, node, origin),
                              vector_from_whole(origin), root->box});
        node = root->end;
    }
    return made;
}

static void place_shapes(SolidWriter *writer, const MadeShapes *shapes, const Transform *transform,
                         NodeUse use) {
    enum { TURNING_SLACK = 16 };
    for (const MadeShape *shape = shapes->items; shape < shapes->items + shapes->count; shape++) {
        Transform moved = *transform;
        moved.origin = transform_point(transform, shape->origin);
        BoundedSolid placed = {
            .solid = {.matrix = console_matrix(&moved),
                      .shape = (uint16_t)shape->number,
                      .scale = (uint16_t)round(vector_length(moved.x) * KILN_ONE),
                      .marker = use.marker,
                      .door = (uint8_t)use.door},
            .box = EMPTY_BOX};
        placed.solid.flags = placement_flags(&placed.solid.matrix);
        const Vector ends[2] = {shape->box.low, shape->box.high};
        for (unsigned i = 0; i < 8; i++)
            box_add(&placed.box,
                    transform_point(transform,
                                    (Vector){ends[i & 1].x, ends[i >> 1 & 1].y, ends[i >> 2].z}));
        placed.box = box_grown(placed.box, TURNING_SLACK);
        LIST_PUSH(writer->level->job->arena, &writer->solids, placed);
    }
}

static int compare_doors(const void *a, const void *b) {
    return ORDER(((const BoundedSolid *)a)->solid.door, ((const BoundedSolid *)b)->solid.door);
}

static bool write_solids(SolidWriter *writer) {
    LevelBuilder *level = writer->level;
    KilnWriter *sections = level->sections;
    LIST_SORT(&writer->solids, compare_doors);
    BoundingBox *boxes = ARENA_NEW(level->job->arena, BoundingBox, writer->solids.count);
    BoundingBox all = {vector_from_whole(level->header.low), vector_from_whole(level->header.high)};
    size_t still = 0;
    for (size_t i = 0; i < writer->solids.count; i++) {
        boxes[i] = writer->solids.items[i].box;
        still += !writer->solids.items[i].solid.door;
        box_add_box(&all, &boxes[i]);
    }
    level->header.low = whole_vector(all.low);
    level->header.high = whole_vector(all.high);
    const BoxTree tree = box_tree(level->job->arena, boxes, still, 1, INFINITY);
    if (tree.nodes.count > UINT16_MAX ||
        sections[KILN_LEVEL_SHAPES].size / sizeof(KilnShape) > UINT16_MAX)
        return false;
    for (size_t i = 0; i < writer->solids.count; i++)
        write_with_matrix(&sections[KILN_LEVEL_SOLIDS],
                          &writer->solids.items[i < still ? tree.order[i] : i].solid,
                          sizeof(KilnSolid));
    if (still)
        write_nodes(&sections[KILN_LEVEL_NODES], &tree, 0, (Vector){0}, 1 << KILN_LEVEL_TREE_SHIFT);
    kiln_write_bytes(&sections[KILN_LEVEL_NODES], writer->nodes.data, writer->nodes.size);
    level->header.tree_nodes = (uint16_t)tree.nodes.count;
    level->header.tree_solids = (uint16_t)still;
    for (size_t i = 0; i < sections[KILN_LEVEL_SHAPES].size / sizeof(KilnShape); i++)
        ((KilnShape *)sections[KILN_LEVEL_SHAPES].data)[i].first_node += level->header.tree_nodes;
    return true;
}

bool level_write_solids(LevelBuilder *builder, const Mesh *meshes) {
    Arena *arena = builder->job->arena;
    const ScannedLevel *scanned = builder->scanned;
    SolidWriter writer = {.level = builder, .nodes = arena_writer(arena)};
    SolidPolygons loose[1 + KILN_LEVEL_DOORS] = {0};
    Mesh *bare = ARENA_NEW(arena, Mesh, scanned->model.objects.count);
    MadeShapes *shapes = ARENA_NEW(arena, MadeShapes, scanned->model.objects.count);
    for (const PlacedObject *placed = scanned->placed.items;
         placed < scanned->placed.items + scanned->placed.count; placed++) {
        if (placed->use.roles & ROLE_PASSABLE)
            continue;
        Mesh *mesh = &bare[placed->object];
        if (!mesh->arena)
            *mesh = bare_mesh(&meshes[placed->object]);
        if (!placed->use.shared || mesh->faces.count < FEWEST_SHARED_FACES) {
            add_faces(mesh, &placed->transform, placed->use.marker, &loose[placed->use.door]);
            continue;
        }
        if (!shapes[placed->object].count) {
            SolidPolygons polygons = {0};
            add_faces(mesh, &IDENTITY_TRANSFORM, KILN_LEVEL_NONE, &polygons);
            shapes[placed->object] = add_shapes(&writer, &polygons);
        }
        place_shapes(&writer, &shapes[placed->object], &placed->transform, placed->use);
    }
    for (size_t door = 0; door < KILN_COUNT(loose); door++) {
        const MadeShapes made = add_shapes(&writer, &loose[door]);
        place_shapes(&writer, &made, &IDENTITY_TRANSFORM,
                     (NodeUse){.marker = KILN_LEVEL_NONE, .door = (uint16_t)door});
    }
    return write_solids(&writer);
}
