// A level's polygons, read back from its file.
#include "converters/ps1/level/level.h"

static const KilnPlacement *placement_in_hand(const LevelWalk *walk) {
    return &walk->level->placements[walk->placements_begun - 1];
}

static bool next_batch(LevelWalk *walk) {
    const KilnLevel *level = walk->level;
    if (walk->batches_left) {
        walk->colours = walk->colours ? walk->colours + walk->batch->colour_count : NULL;
        walk->cluster += !!(placement_in_hand(walk)->flags & KILN_PLACED_CLUSTERS);
        walk->batch = kiln_batch_next(walk->batch);
    }
    while (!walk->batches_left) {
        if (walk->placements_begun == kiln_level_count(level, KILN_LEVEL_PLACEMENTS))
            return false;
        const KilnPlacement *placement = &level->placements[walk->placements_begun++];
        walk->batch = (const KilnBatch *)(level->batches + level->meshes[placement->mesh].offset);
        walk->batches_left = level->meshes[placement->mesh].batch_count;
        walk->colours = placement->flags & KILN_PLACED_COLOURS
                            ? level->colours + placement->first_colour
                            : NULL;
        walk->cluster = placement->first_cluster;
    }
    walk->batches_left--;
    return true;
}

bool level_walk(LevelWalk *walk) {
    while (!walk->polygons_left) {
        if (!next_batch(walk))
            return false;
        walk->polygons_left = (uint32_t)kiln_batch_polygon_count(walk->batch);
    }
    const KilnPlacement *placement = placement_in_hand(walk);
    KilnMeshPolygon *polygon = &walk->polygon;
    *polygon = kiln_batch_polygon(walk->batch, walk->colours, --walk->polygons_left);
    if (placement->flags & KILN_PLACED_MIRRORED) {
        const KilnMeshPolygon given = *polygon;
        polygon->corners[1] = given.corners[2];
        polygon->corners[2] = given.corners[1];
    }
    for (size_t i = 0; i < kiln_corner_count(polygon->command); i++) {
        const KilnTmdVector at = polygon->corners[i].position;
        const uint16_t *offset = placement->offset;
        walk->corners[i] = kiln_matrix_apply(
            &placement->matrix, (KilnVector){at.x + offset[0], at.y + offset[1], at.z + offset[2]});
    }
    walk->door = placement->door;
    return true;
}
