#include "formats/level.h"

KILN_STATIC_ASSERT(sizeof(KilnLevelHeader) == 200 && sizeof(KilnPlacement) == 64 &&
                       sizeof(KilnSolid) == 40 && sizeof(KilnMarker) == 72,
                   "these are stored in files");

size_t kiln_level_item_size(KilnLevelSection section) {
    static const uint8_t sizes[KILN_LEVEL_SECTIONS] = {
        [KILN_LEVEL_BATCHES] = 1,
        [KILN_LEVEL_MESHES] = sizeof(KilnLevelMesh),
        [KILN_LEVEL_PLACEMENTS] = sizeof(KilnPlacement),
        [KILN_LEVEL_COLOURS] = sizeof(uint32_t),
        [KILN_LEVEL_CELLS] = sizeof(uint16_t),
        [KILN_LEVEL_ROWS] = 1,
        [KILN_LEVEL_VERTICES] = sizeof(KilnTmdVector),
        [KILN_LEVEL_FACES] = sizeof(KilnSolidFace),
        [KILN_LEVEL_NODES] = sizeof(KilnTreeNode),
        [KILN_LEVEL_SHAPES] = sizeof(KilnShape),
        [KILN_LEVEL_SOLIDS] = sizeof(KilnSolid),
        [KILN_LEVEL_MARKERS] = sizeof(KilnMarker),
        [KILN_LEVEL_PROPERTIES] = sizeof(KilnProperty),
        [KILN_LEVEL_TEXT] = 1,
    };
    return sizes[section];
}

static bool holds(const KilnLevel *level, KilnLevelSection section, uint32_t first,
                  uint32_t count) {
    const uint32_t all = kiln_level_count(level, section);
    return first <= all && count <= all - first;
}

static bool is_marker(const KilnLevel *level, uint16_t marker) {
    return marker == KILN_LEVEL_NONE || holds(level, KILN_LEVEL_MARKERS, marker, 1);
}

static bool is_in_reach(KilnVector point) {
    return (kiln_magnitude(point.x) | kiln_magnitude(point.y) | kiln_magnitude(point.z)) <
           2 * KILN_LEVEL_REACH;
}

static bool meshes_are_valid(const KilnLevel *level) {
    const uint32_t padded = kiln_level_count(level, KILN_LEVEL_BATCHES);
    if (padded < KILN_MESH_PADDING)
        return false;
    const KilnBytes batches = {level->batches, padded - KILN_MESH_PADDING};
    if (kiln_mesh_check(batches, 1) != KILN_OK)
        return false;
    size_t at = 0;
    for (size_t i = 0; i < kiln_level_count(level, KILN_LEVEL_MESHES); i++) {
        const KilnLevelMesh *const mesh = &level->meshes[i];
        uint32_t colours = 0, left = mesh->batch_count;
        if (mesh->offset != at)
            return false;
        for (; left && at < batches.size; left--) {
            const KilnBatch *const batch = (const KilnBatch *)(batches.data + at);
            colours += batch->colour_count;
            at += batch->words * 4U;
        }
        if (left || colours != mesh->colour_count)
            return false;
    }
    return true;
}

// Each placement has clusters of its own, which also bounds the work of a frame.
static bool placements_are_valid(const KilnLevel *level) {
    uint32_t clusters = 0, colour_bits = 0;
    for (size_t i = 0; i < kiln_level_count(level, KILN_LEVEL_PLACEMENTS); i++) {
        const KilnPlacement *const placement = &level->placements[i];
        if (!holds(level, KILN_LEVEL_MESHES, placement->mesh, 1) ||
            placement->door > level->header->door_count || placement->first_cluster != clusters ||
            !is_in_reach(placement->matrix.position) || !is_in_reach(placement->centre))
            return false;
        const KilnLevelMesh *const mesh = &level->meshes[placement->mesh];
        if (placement->flags & KILN_PLACED_COLOURS &&
            !holds(level, KILN_LEVEL_COLOURS, placement->first_colour, mesh->colour_count))
            return false;
        clusters += placement->flags & KILN_PLACED_CLUSTERS ? mesh->batch_count : 1U;
    }
    for (size_t i = 0; i < kiln_level_count(level, KILN_LEVEL_COLOURS); i++)
        colour_bits |= level->colours[i];
    return clusters == level->header->cluster_count && clusters <= KILN_LEVEL_CLUSTERS &&
           !(colour_bits >> 24);
}

// Rows are checked as they are unpacked.
static bool grid_is_valid(const KilnLevel *level) {
    const KilnLevelHeader *const header = level->header;
    const uint32_t layer = (uint32_t)header->grid_size[0] * header->grid_size[1];
    return header->cell_shift < 32 && header->row_shift < 16 &&
           (uint64_t)layer * header->grid_size[2] == kiln_level_count(level, KILN_LEVEL_CELLS);
}

// Leaves must take the items in turn, so that no walk meets one twice.
static bool tree_is_valid(const KilnTreeNode *nodes, uint32_t count, uint32_t items) {
    uint32_t taken = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t link = nodes[i].link;
        if (nodes[i].count ? link != taken : link <= i || link > count)
            return false;
        taken += nodes[i].count;
    }
    return taken == items;
}

static bool shapes_are_valid(const KilnLevel *level) {
    uint32_t faces = 0, nodes = level->header->tree_nodes;
    for (size_t i = 0; i < kiln_level_count(level, KILN_LEVEL_SHAPES); i++) {
        const KilnShape *const shape = &level->shapes[i];
        if (shape->first_face != faces || shape->first_node != nodes ||
            !holds(level, KILN_LEVEL_VERTICES, shape->first_vertex, shape->vertex_count) ||
            !holds(level, KILN_LEVEL_FACES, faces, shape->face_count) ||
            !holds(level, KILN_LEVEL_NODES, nodes, shape->node_count) ||
            !tree_is_valid(level->nodes + nodes, shape->node_count, shape->face_count))
            return false;
        nodes += shape->node_count;
        for (const uint32_t end = faces + shape->face_count; faces < end; faces++) {
            const KilnSolidFace *const face = &level->faces[faces];
            for (size_t corner = 0; corner < 4; corner++)
                if (face->vertices[corner] >= shape->vertex_count)
                    return false;
            if (!is_marker(level, face->marker))
                return false;
        }
    }
    return true;
}

static bool solids_are_valid(const KilnLevel *level) {
    const KilnLevelHeader *const header = level->header;
    for (size_t i = 0; i < kiln_level_count(level, KILN_LEVEL_SOLIDS); i++) {
        const KilnSolid *const solid = &level->solids[i];
        if (!holds(level, KILN_LEVEL_SHAPES, solid->shape, 1) || solid->scale < KILN_ONE / 4 ||
            solid->door > header->door_count || !is_marker(level, solid->marker) ||
            !is_in_reach(solid->matrix.position))
            return false;
    }
    return holds(level, KILN_LEVEL_NODES, 0, header->tree_nodes) &&
           holds(level, KILN_LEVEL_SOLIDS, 0, header->tree_solids) &&
           tree_is_valid(level->nodes, header->tree_nodes, header->tree_solids);
}

static bool markers_are_valid(const KilnLevel *level) {
    const uint32_t text = kiln_level_count(level, KILN_LEVEL_TEXT);
    for (size_t i = 0; i < kiln_level_count(level, KILN_LEVEL_MARKERS); i++) {
        const KilnMarker *const marker = &level->markers[i];
        if (marker->name >= text || marker->door > level->header->door_count ||
            marker->kind > KILN_MARKER_OTHER ||
            !holds(level, KILN_LEVEL_PROPERTIES, marker->first_property, marker->property_count))
            return false;
    }
    for (size_t i = 0; i < kiln_level_count(level, KILN_LEVEL_PROPERTIES); i++)
        if (level->properties[i].name >= text || level->properties[i].text >= text)
            return false;
    return !text || !level->text[text - 1];
}

static KilnStatus find_sections(KilnLevel *level, KilnBytes file) {
    if (!kiln_has_text(file, 0, KILN_LEVEL_MAGIC))
        return KILN_WRONG_FORMAT;
    if ((uintptr_t)file.data % 4)
        return KILN_BAD_ARGUMENT;
    const KilnLevelHeader *const header = (const KilnLevelHeader *)file.data;
    if (file.size < sizeof *header)
        return KILN_TRUNCATED;
    if (header->version != KILN_LEVEL_VERSION)
        return header->version ? KILN_NEWER_VERSION : KILN_DAMAGED;

    const void *starts[KILN_LEVEL_SECTIONS];
    for (KilnLevelSection i = 0; i < KILN_LEVEL_SECTIONS; i++) {
        const uint32_t offset = header->sections[i].offset;
        if (offset % 4)
            return KILN_DAMAGED;
        if (offset > file.size ||
            header->sections[i].count > (file.size - offset) / kiln_level_item_size(i))
            return KILN_TRUNCATED;
        starts[i] = file.data + offset;
    }
    *level = (KilnLevel){
        .header = header,
        .batches = starts[KILN_LEVEL_BATCHES],
        .meshes = starts[KILN_LEVEL_MESHES],
        .placements = starts[KILN_LEVEL_PLACEMENTS],
        .colours = starts[KILN_LEVEL_COLOURS],
        .cells = starts[KILN_LEVEL_CELLS],
        .rows = starts[KILN_LEVEL_ROWS],
        .vertices = starts[KILN_LEVEL_VERTICES],
        .faces = starts[KILN_LEVEL_FACES],
        .nodes = starts[KILN_LEVEL_NODES],
        .shapes = starts[KILN_LEVEL_SHAPES],
        .solids = starts[KILN_LEVEL_SOLIDS],
        .markers = starts[KILN_LEVEL_MARKERS],
        .properties = starts[KILN_LEVEL_PROPERTIES],
        .text = starts[KILN_LEVEL_TEXT],
    };
    return KILN_OK;
}

KilnStatus kiln_level_open(KilnLevel *level, KilnBytes file) {
    static const KilnLevelHeader empty;
    KilnStatus status = find_sections(level, file);
    if (status == KILN_OK &&
        !(level->header->door_count <= KILN_LEVEL_DOORS && meshes_are_valid(level) &&
          placements_are_valid(level) && grid_is_valid(level) && solids_are_valid(level) &&
          shapes_are_valid(level) && markers_are_valid(level)))
        status = KILN_DAMAGED;
    if (status != KILN_OK)
        *level = (KilnLevel){.header = &empty};
    return status;
}

static uint32_t row_at(const KilnLevel *level, KilnVector eye) {
    const KilnLevelHeader *const header = level->header;
    const KilnVector offset = kiln_vector_subtract(eye, header->grid_origin);
    const uint32_t x = (uint32_t)offset.x >> header->cell_shift;
    const uint32_t y = (uint32_t)offset.y >> header->cell_shift;
    const uint32_t z = (uint32_t)offset.z >> header->cell_shift;
    const uint16_t *const size = header->grid_size;
    return x < size[0] && y < size[1] && z < size[2] ? level->cells[(z * size[1] + y) * size[0] + x]
                                                     : KILN_LEVEL_NONE;
}

bool kiln_level_visible(const KilnLevel *level, KilnVector eye,
                        uint8_t clusters[KILN_LEVEL_CLUSTERS / 8]) {
    const uint32_t row = row_at(level, eye), end = kiln_level_count(level, KILN_LEVEL_ROWS);
    const size_t size = KILN_DIVIDE_UP(level->header->cluster_count, 8U);
    size_t filled = 0;
    uint32_t at = row == KILN_LEVEL_NONE ? end : row << level->header->row_shift;
    while (filled < size && at < end) {
        const uint8_t byte = level->rows[at++];
        if (byte)
            clusters[filled++] = byte;
        else if (at < end)
            for (size_t zeros = level->rows[at++]; zeros && filled < size; zeros--)
                clusters[filled++] = 0;
    }
    while (filled < size)
        clusters[filled++] = 0xFF;
    return row != KILN_LEVEL_NONE;
}
