// The soup to a level's meshes and placements.
#include "converters/ps1/level/level.h"
#include "converters/ps1/model/face_packet.h"

enum {
    CLUSTER_FACES = 32,
    SHARED_BATCH_FACES = 3 * CLUSTER_FACES,
    CLUSTER_WIDTH = 2 * LONGEST_LEVEL_EDGE,
    MESH_FACES = 512,      // of a mesh made from faces that are not shared
    COLOUR_TOLERANCE = 3,  // under half a step of the screen's, once a texture has doubled it
    RECENT_COLOURINGS = 32 // that a copy's is compared with
};

// One place where a mesh stands.
typedef struct {
    const uint32_t *faces; // of the soup: the same number, in the same order, for each copy
    KilnMatrix matrix;
    bool mirrored;
    uint8_t door;
} MeshCopy;

typedef struct {
    LevelBuilder *level;
    KilnMeshBuilder *batches;
    size_t cluster_count;

    // The mesh in hand.
    const MeshCopy *copies;
    size_t copy_count, face_count;
    const Soup *object;     // that it is, if that is shared
    Welder shades;          // a hash of a corner's colour in every copy
    LIST(uint32_t) colours; // for each of those, one for each copy
} ClusterWriter;

static SoupFace *face_in(const ClusterWriter *writer, size_t copy, size_t face) {
    return &writer->level->soup.items[writer->copies[copy].faces[face]];
}

// The corner that answers to one of the mesh's own. See add_faces() in compile.c.
static const SoupCorner *corner_in(const ClusterWriter *writer, size_t copy, size_t face,
                                   unsigned side) {
    const SoupFace *found = face_in(writer, copy, face);
    return &found->corners[side && writer->copies[copy].mirrored ? found->sides - side : side];
}

static uint32_t packed_colour(const float colour[3]) {
    uint32_t packed = 0;
    for (int i = 0; i < 3; i++)
        packed |= (uint32_t)(KILN_MIN(colour[i], 255) + 0.5F) << 8 * i;
    return packed;
}

static bool are_alike(uint32_t a, uint32_t b) {
    for (int shift = 0; shift < 24; shift += 8)
        if (kiln_magnitude((int32_t)(a >> shift & 0xFF) - (int32_t)(b >> shift & 0xFF)) >
            COLOUR_TOLERANCE)
            return false;
    return true;
}

// The builder takes a shade's number for its colour, so that corners share a word of the
// scratchpad only if they agree in every copy.
static uint32_t shade_of(ClusterWriter *writer, size_t face, unsigned side) {
    Arena *arena = writer->level->job->arena;
    const size_t first = writer->colours.count;
    for (size_t copy = 0; copy < writer->copy_count; copy++)
        LIST_PUSH(arena, &writer->colours,
                  packed_colour(corner_in(writer, copy, face, side)->colour));
    const uint64_t hash = hash_bytes(
        (KilnBytes){(const uint8_t *)(writer->colours.items + first), 4 * writer->copy_count}, 0);
    const uint32_t shade = WELD(arena, &writer->shades, &hash);
    writer->colours.count = writer->shades.count * writer->copy_count;
    return shade;
}

static bool is_shaded(const ClusterWriter *writer, size_t face) {
    for (size_t copy = 0; copy < writer->copy_count; copy++) {
        const uint32_t colour = packed_colour(corner_in(writer, copy, face, 0)->colour);
        for (unsigned side = 1; side < face_in(writer, 0, face)->sides; side++)
            if (!are_alike(colour, packed_colour(corner_in(writer, copy, face, side)->colour)))
                return true;
    }
    return false;
}

static KilnMeshPolygon make_polygon(ClusterWriter *writer, size_t face) {
    const SoupFace *first = face_in(writer, 0, face);
    KilnMeshPolygon polygon = {.command = first->command | (first->sides == 4 ? KILN_TMD_QUAD : 0),
                               .flags = first->flags,
                               .page = first->page,
                               .clut = first->clut};
    uint8_t any = 0;
    for (size_t copy = 0; copy < writer->copy_count; copy++) {
        polygon.flags &= face_in(writer, copy, face)->flags;
        any |= face_in(writer, copy, face)->flags;
    }
    polygon.flags |= any & KILN_RUN_TWO_SIDED;
    const bool shaded = is_shaded(writer, face);
    for (unsigned place = 0; place < first->sides; place++) {
        const unsigned side = gpu_corner(place);
        const SoupCorner *corner = corner_in(writer, 0, face, side);
        polygon.corners[place].position =
            round_position(writer->object ? soup_position(&writer->object->items[face], side)
                                          : vector_from_whole(kiln_vector_subtract(
                                                corner->at, writer->copies[0].matrix.position)));
        polygon.corners[place].uv = (uint16_t)((unsigned)(corner->texel[0] + 0.5F) |
                                               (unsigned)(corner->texel[1] + 0.5F) << 8);
        polygon.corners[place].colour = shade_of(writer, face, shaded ? side : 0);
    }
    return polygon;
}

// Cuts faces into leaves of a box tree.
static BoxTree tree_of(const LevelBuilder *level, const uint32_t *faces, size_t count,
                       size_t leaf_faces) {
    BoundingBox *boxes = ARENA_NEW(level->job->arena, BoundingBox, count);
    for (size_t i = 0; i < count; i++)
        boxes[i] = soup_box(&level->soup.items[faces[i]]);
    const BoxTree tree = box_tree(level->job->arena, boxes, count, leaf_faces, CLUSTER_WIDTH);
    arena_release(level->job->arena, boxes);
    return tree;
}

// --- Placements ----------------------------------------------------------------------------------

// Splits an exact placement's position into a multiple of KILN_ONE and an offset of the vertices.
static void take_offset(KilnPlacement *placement) {
    KilnMatrix *matrix = &placement->matrix;
    KilnVector offset;
    int32_t *const along[3] = {&offset.x, &offset.y, &offset.z};
    for (size_t axis = 0; axis < 3; axis++) {
        *along[axis] =
            kiln_vector_dot(kiln_matrix_column(matrix, axis), matrix->position) & (KILN_ONE - 1);
        placement->offset[axis] = (uint16_t)*along[axis];
    }
    matrix->position = kiln_vector_subtract(matrix->position, kiln_matrix_turn(matrix, offset));
}

static void bound_copy(const ClusterWriter *writer, size_t copy, KilnPlacement *placement) {
    enum { TURNING_SLACK = 16 };
    BoundingBox box = EMPTY_BOX;
    for (size_t face = 0; face < writer->face_count; face++) {
        const BoundingBox round = soup_box(face_in(writer, copy, face));
        box_add_box(&box, &round);
    }
    placement->centre = whole_vector(box_middle(&box));
    double radius = 0;
    for (size_t face = 0; face < writer->face_count; face++)
        for (unsigned side = 0; side < face_in(writer, copy, face)->sides; side++)
            radius =
                fmax(radius, vector_length(vector_from_whole(kiln_vector_subtract(
                                 corner_in(writer, copy, face, side)->at, placement->centre))));
    placement->radius = (uint16_t)(radius + TURNING_SLACK);
}

static void add_placement(ClusterWriter *writer, size_t copy, KilnPlacement placement,
                          size_t clusters) {
    const MeshCopy *where = &writer->copies[copy];
    placement.matrix = where->matrix;
    placement.door = where->door;
    placement.first_cluster = (uint16_t)writer->cluster_count;
    placement.scale = (uint16_t)(kiln_vector_length(kiln_matrix_column(&where->matrix, 0)) + 2);
    placement.flags |= placement_flags(&where->matrix);
    bound_copy(writer, copy, &placement);
    if (is_exact_placement(&where->matrix))
        take_offset(&placement);
    write_with_matrix(&writer->level->sections[KILN_LEVEL_PLACEMENTS], &placement,
                      sizeof placement);
    for (size_t face = 0; face < writer->face_count; face++)
        face_in(writer, copy, face)->cluster += (uint32_t)writer->cluster_count;
    writer->cluster_count += clusters;
}

static bool colours_are_alike(const uint32_t *a, const uint32_t *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!are_alike(a[i], b[i]))
            return false;
    return true;
}

// `shades` has the number of each of the mesh's colours. The first copy's are the mesh's own, and
// any other uses those of an earlier one that is lit alike.
static void add_placements(ClusterWriter *writer, const KilnLevelMesh *mesh,
                           const uint32_t *shades) {
    Arena *arena = writer->level->job->arena;
    KilnWriter *section = &writer->level->sections[KILN_LEVEL_COLOURS];
    const size_t count = mesh->colour_count, start = section->size / 4;
    uint32_t *own = ARENA_NEW(arena, uint32_t, 2 * count), *colours = own + count;
    for (size_t i = 0; i < count; i++)
        own[i] = writer->colours.items[shades[i] * writer->copy_count];
    for (size_t copy = 0; copy < writer->copy_count; copy++) {
        KilnPlacement placement = {
            .mesh = (uint16_t)(writer->level->sections[KILN_LEVEL_MESHES].size / sizeof *mesh),
            .flags = writer->object ? 0 : KILN_PLACED_CLUSTERS};
        for (size_t i = 0; i < count; i++)
            colours[i] = writer->colours.items[shades[i] * writer->copy_count + copy];
        if (!colours_are_alike(colours, own, count)) {
            const size_t end = section->size / 4;
            size_t at = end - KILN_MIN(end - start, RECENT_COLOURINGS * count);
            while (at < end &&
                   !colours_are_alike(colours, (const uint32_t *)section->data + at, count))
                at += count;
            if (at == end)
                kiln_write_bytes(section, colours, 4 * count);
            placement.first_colour = (uint32_t)at;
            placement.flags |= KILN_PLACED_COLOURS;
        }
        add_placement(writer, copy, placement, writer->object ? 1 : mesh->batch_count);
    }
    arena_release(arena, own);
}

// --- Meshes --------------------------------------------------------------------------------------

// Each leaf under `root` becomes a batch, or two. The tree's items count the mesh's faces.
static void add_mesh(ClusterWriter *writer, const BoxTree *tree, size_t root) {
    Arena *arena = writer->level->job->arena;
    KilnWriter *batches = &writer->level->sections[KILN_LEVEL_BATCHES];
    KilnLevelMesh mesh = {.offset = (uint32_t)batches->size};
    *writer->batches = (KilnMeshBuilder){.writer = batches};
    for (size_t node = root; node < tree->nodes.items[root].end; node++) {
        const BoxNode *leaf = &tree->nodes.items[node];
        if (!box_tree_is_leaf(tree, node))
            continue;
        size_t faces[SHARED_BATCH_FACES];
        bool shaded = false; // then all are, since starting a run costs more than three colours
        for (size_t i = 0; i < leaf->count; i++) {
            faces[i] = writer->object ? tree->order[leaf->first + i]
                                      : leaf->first + i - tree->nodes.items[root].first;
            shaded |= is_shaded(writer, faces[i]);
        }
        for (size_t i = 0; i < leaf->count; i++) {
            const size_t face = faces[i];
            KilnMeshPolygon polygon = make_polygon(writer, face);
            polygon.command |= shaded ? KILN_TMD_GOURAUD : 0;
            kiln_mesh_add(writer->batches, &polygon);
            if (!writer->object)
                face_in(writer, 0, face)->cluster = writer->batches->batch_count;
        }
        kiln_mesh_end_batch(writer->batches);
    }
    mesh.batch_count = (uint16_t)writer->batches->batch_count;
    mesh.longest_edge = writer->batches->longest_edge;

    LIST(uint32_t) shades = {0};
    for (size_t at = mesh.offset; at < batches->size;) {
        const KilnBatch *batch = (const KilnBatch *)(batches->data + at);
        uint32_t *colours = (uint32_t *)(batches->data + at) +
                            (kiln_batch_colours(batch) - (const uint32_t *)batch);
        for (size_t i = 0; i < batch->colour_count; i++) {
            LIST_PUSH(arena, &shades, colours[i]);
            colours[i] = writer->colours.items[colours[i] * writer->copy_count];
        }
        at += batch->words * 4U;
    }
    mesh.colour_count = (uint32_t)shades.count;
    add_placements(writer, &mesh, shades.items);
    kiln_write_bytes(&writer->level->sections[KILN_LEVEL_MESHES], &mesh, sizeof mesh);
    arena_release(arena, shades.items);
    welder_release(arena, &writer->shades);
    writer->colours.count = 0;
}

typedef LIST(uint32_t) FaceNumbers;

static int32_t rounded_down(double along) {
    return (int32_t)floor(along / KILN_ONE) * KILN_ONE;
}

// Faces that are not shared are cut into meshes by where they are.
static void add_loose_faces(ClusterWriter *writer, const FaceNumbers *faces, uint8_t door) {
    const BoxTree tree = tree_of(writer->level, faces->items, faces->count, CLUSTER_FACES);
    for (size_t i = 0; i < faces->count; i++)
        tree.order[i] = faces->items[tree.order[i]];
    for (size_t node = 0; node < tree.nodes.count;) {
        const BoxNode *root = &tree.nodes.items[node];
        if (root->count > MESH_FACES || box_width(&root->box) > WIDEST_LEVEL_MESH) {
            node++;
            continue;
        }
        MeshCopy copy = {.faces = tree.order + root->first,
                         .matrix = console_matrix(&IDENTITY_TRANSFORM),
                         .door = door};
        copy.matrix.position =
            (KilnVector){rounded_down(root->box.low.x), rounded_down(root->box.low.y),
                         rounded_down(root->box.low.z)};
        writer->copies = &copy;
        writer->copy_count = 1;
        writer->face_count = root->count;
        writer->object = NULL;
        add_mesh(writer, &tree, node);
        node = root->end;
    }
}

size_t level_write_clusters(LevelBuilder *builder) {
    Arena *arena = builder->job->arena;
    const ScannedLevel *scanned = builder->scanned;
    FaceNumbers loose[1 + KILN_LEVEL_DOORS] = {0};
    typedef LIST(MeshCopy) MeshCopies;
    MeshCopies *copies = ARENA_NEW(arena, MeshCopies, scanned->model.objects.count);
    uint32_t *numbers = ARENA_NEW(arena, uint32_t, builder->soup.count);
    for (uint32_t i = 0; i < builder->soup.count; i++) {
        const uint32_t owner = builder->soup.items[i].owner;
        const PlacedObject *placed = &scanned->placed.items[owner];
        numbers[i] = i;
        if (!builder->shared[owner])
            LIST_PUSH(arena, &loose[placed->use.door], i);
        else if (i == 0 || builder->soup.items[i - 1].owner != owner)
            LIST_PUSH(arena, &copies[placed->object],
                      (MeshCopy){.faces = numbers + i,
                                 .matrix = console_matrix(&placed->transform),
                                 .mirrored = transform_mirrors(&placed->transform),
                                 .door = (uint8_t)placed->use.door});
    }

    ClusterWriter writer = {.level = builder, .batches = ARENA_NEW(arena, KilnMeshBuilder, 1)};
    for (size_t door = 0; door < KILN_COUNT(loose); door++)
        add_loose_faces(&writer, &loose[door], (uint8_t)door);
    for (size_t i = 0; i < scanned->model.objects.count; i++) {
        if (!copies[i].count)
            continue;
        writer.copies = copies[i].items;
        writer.copy_count = copies[i].count;
        writer.face_count = builder->objects[i].count;
        writer.object = &builder->objects[i];
        const BoxTree tree =
            tree_of(builder, writer.copies->faces, writer.face_count, SHARED_BATCH_FACES);
        add_mesh(&writer, &tree, 0);
    }
    kiln_write_fill(&builder->sections[KILN_LEVEL_BATCHES], 0, KILN_MESH_PADDING);
    builder->header.cluster_count = (uint16_t)writer.cluster_count;
    return writer.cluster_count;
}
