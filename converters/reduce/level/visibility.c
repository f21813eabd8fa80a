// Rays start on a cluster's faces, and mark every cell that they cross as one that sees it. After
// a first scatter they are aimed where there is doubt: at the unmarked cells beside marked ones,
// as variations of a ray that is known to have got that far. The search ends when that finds no
// more.
#include "converters/reduce/level/visibility.h"

#include <string.h>

#include "converters/reduce/level/occluders.h"

enum {
    FINEST_SHIFT = 10,         // 2 m
    SURROUND = KILN_METRE / 4, // round a floor, for an eye that leans out
    CELLS_A_CLUSTER = 48,      // at most, in the grid, which bounds the table's bytes
    FEWEST_CELLS = 512,
    MOST_CELLS = 65536,
    SEEING_CELLS = 256, // at most, on average, for a cluster, which bounds the time
    TRIAL_CLUSTERS = 8,
    WORTH_TRIALS = 48,
    SCATTERED_RAYS = 128, // in each round
    AIMED_RAYS = 2,       // in each round, from each marked cell to each unmarked beside it
    QUIET_RAYS = 2800,    // in a row that find nothing, to end a search
    MOST_RAYS = 24000,
    TASKS = 16,
};

// A ray that crossed a cell.
typedef struct {
    ModelVector inside;
    uint32_t face;
    uint32_t search; // that marked the cell
} Witness;

typedef struct {
    const Soup *soup;
    Occluders occluders;
    Visibility grid;
    size_t cluster_count;
    unsigned patience;
    uint32_t *faces, *starts; // the faces of each cluster
    double *areas;            // for each of those, summed from its cluster's first
    bool *has_floor;          // for each cell: an eye in it may be above one. No other has a row.
    LIST(uint32_t) floored;   // those cells
    Witness *witnesses;       // a grid's worth for each task
    uint32_t *marked;         // likewise
} Sighting;

typedef struct {
    const Sighting *sighting;
    uint32_t number; // the cluster's, plus 1
    RaySampler sampler;
    Witness *witnesses;
    uint32_t *marked;
    size_t marked_count, found, rays, rays_at_last_find;
} Search;

static void mark_cell(Search *search, uint32_t cell, uint32_t face, const SightLine *line,
                      double along) {
    const Sighting *sighting = search->sighting;
    Witness *witness = &search->witnesses[cell];
    const bool is_new = witness->search != search->number;
    const Vector inside = vector_add(line->origin, vector_scale(line->direction, along));
    if (line->behind && !(is_new && sighting->has_floor[cell] &&
                          occluders_are_underfoot(&sighting->occluders, inside)))
        return;
    if (is_new)
        search->marked[search->marked_count++] = cell;
    if (is_new && sighting->has_floor[cell]) {
        search->found++;
        search->rays_at_last_find = search->rays;
    }
    *witness = (Witness){.inside = model_vector(inside), .face = face, .search = search->number};
}

// The walk of Amanatides and Woo, which may start outside the grid.
static void mark_cells(Search *search, uint32_t face, const SightLine *line) {
    const Visibility *grid = &search->sighting->grid;
    const double width = 1 << grid->shift;
    const Vector offset = vector_subtract(line->origin, vector_from_whole(grid->origin));
    const double start[3] = {offset.x, offset.y, offset.z};
    const double along[3] = {line->direction.x, line->direction.y, line->direction.z};
    double slopes[3], entry = line->from, end = line->to;
    for (int axis = 0; axis < 3; axis++) {
        slopes[axis] = 1 / (fabs(along[axis]) > 1e-12 ? along[axis] : 1e-12);
        const double low = -start[axis] * slopes[axis],
                     high = low + width * grid->size[axis] * slopes[axis];
        entry = KILN_MAX(entry, KILN_MIN(low, high));
        end = KILN_MIN(end, KILN_MAX(low, high));
    }
    if (entry >= end)
        return;

    const int32_t strides[3] = {1, (int32_t)grid->size[0],
                                (int32_t)(grid->size[0] * grid->size[1])};
    double next[3];
    int32_t moves[3], left[3], cell = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t last = (int32_t)grid->size[axis] - 1;
        const int32_t place = (int32_t)(start[axis] + along[axis] * entry) >> grid->shift;
        const int32_t at = KILN_CLAMP(place, 0, last);
        const bool forward = slopes[axis] > 0;
        next[axis] = ((at + forward) * width - start[axis]) * slopes[axis];
        moves[axis] = forward ? strides[axis] : -strides[axis];
        left[axis] = forward ? last - at : at;
        cell += at * strides[axis];
    }
    for (;;) {
        int axis = next[1] < next[0];
        axis = next[2] < next[axis] ? 2 : axis;
        const double leave = KILN_MIN(next[axis], end);
        mark_cell(search, (uint32_t)cell, face, line,
                  entry + (leave - entry) * sample_share(&search->sampler));
        if (next[axis] >= end || !left[axis]--)
            return;
        entry = next[axis];
        next[axis] += width * fabs(slopes[axis]);
        cell += moves[axis];
    }
}

// Gives false, having spent no ray, if the face looks the other way.
static bool cast(Search *search, uint32_t number, Vector on_face, Vector direction) {
    const Occluders *occluders = &search->sighting->occluders;
    const SoupFace *face = &search->sighting->soup->items[number];
    const Vector normal = soup_normal(face);
    const double facing = vector_dot(normal, direction);
    if (facing == 0 || (facing < 0 && !soup_is_two_sided(face)))
        return false;
    SightLine line = {
        .origin = vector_add(on_face, vector_scale(vector_unit(normal), facing < 0 ? -1 : 1)),
        .direction = vector_unit(direction)};
    search->rays++;
    while (sight_line_next(occluders, &line))
        if (!line.behind || occluders->backs_are_seen)
            mark_cells(search, number, &line);
    return true;
}

// By area as often as not: a small face may be near the eye.
static uint32_t choose_face(Search *search) {
    const Sighting *sighting = search->sighting;
    size_t low = sighting->starts[search->number - 1], high = sighting->starts[search->number] - 1;
    if (sample_share(&search->sampler) < 0.5)
        return sighting->faces[low + sample_below(&search->sampler, high - low + 1)];
    const double area = sample_share(&search->sampler) * sighting->areas[high];
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (sighting->areas[middle] < area)
            low = middle + 1;
        else
            high = middle;
    }
    return sighting->faces[low];
}

static void scatter(Search *search) {
    const uint32_t face = choose_face(search);
    const Vector origin = sample_face(&search->sampler, &search->sighting->soup->items[face]);
    const Vector direction = sample_direction(&search->sampler);
    if (!cast(search, face, origin, direction))
        cast(search, face, origin, vector_scale(direction, -1));
}

static Vector clamped(Vector point, const BoundingBox *box) {
    return (Vector){KILN_CLAMP(point.x, box->low.x, box->high.x),
                    KILN_CLAMP(point.y, box->low.y, box->high.y),
                    KILN_CLAMP(point.z, box->low.z, box->high.z)};
}

// From the witness's face or any other, to the cell's side near where the witness passed. Targets
// spill over and are brought back, so that many lie on the cell's edges, where a view just touches.
static void aim(Search *search, const Witness *witness, const BoundingBox *cell) {
    RaySampler *sampler = &search->sampler;
    const double width = cell->high.x - cell->low.x;
    const double spread = sample_share(sampler);
    const Vector target = clamped(vector_add(vector_from_model(witness->inside),
                                             vector_scale(sample_cube(sampler), width * spread)),
                                  cell);
    uint32_t face = sample_share(sampler) < 0.4 ? witness->face : choose_face(search);
    for (int tries = 0; tries < 4; tries++, face = choose_face(search)) {
        const Vector origin = sample_face(sampler, &search->sighting->soup->items[face]);
        if (cast(search, face, origin, vector_subtract(target, origin)))
            return;
    }
}

static BoundingBox cell_box(const Visibility *grid, uint32_t cell) {
    const uint32_t row = cell / grid->size[0], layer = row / grid->size[1];
    const double width = 1 << grid->shift;
    const Vector low =
        vector_add(vector_from_whole(grid->origin),
                   vector_scale((Vector){cell % grid->size[0], row % grid->size[1], layer}, width));
    return box_grown((BoundingBox){low, vector_add(low, (Vector){width, width, width})}, -2);
}

static bool is_in_doubt(const Search *search, uint32_t cell) {
    return search->sighting->has_floor[cell] && search->witnesses[cell].search != search->number;
}

static void aim_beside(Search *search, uint32_t cell) {
    const Visibility *grid = &search->sighting->grid;
    const uint32_t strides[3] = {1, grid->size[0], grid->size[0] * grid->size[1]};
    const uint32_t here[3] = {cell % strides[1], cell % strides[2] / strides[1], cell / strides[2]};
    for (unsigned side = 0; side < 6; side++) {
        const unsigned axis = side / 2;
        if (here[axis] == (side % 2 ? grid->size[axis] - 1 : 0))
            continue;
        const uint32_t beside = side % 2 ? cell + strides[axis] : cell - strides[axis];
        for (int i = 0; i < AIMED_RAYS && is_in_doubt(search, beside); i++) {
            const BoundingBox box = cell_box(grid, beside);
            aim(search, &search->witnesses[cell], &box);
        }
    }
}

// For a cell that is seen across a gap in the grid, or through the back of a wall.
static void aim_anywhere(Search *search) {
    const Sighting *sighting = search->sighting;
    const uint32_t cell =
        sighting->floored.items[sample_below(&search->sampler, sighting->floored.count)];
    if (!is_in_doubt(search, cell))
        return;
    const BoundingBox box = cell_box(&sighting->grid, cell);
    aim(search, &(Witness){.inside = model_vector(box_middle(&box)), .face = choose_face(search)},
        &box);
}

// The rest of the cells are then taken to see it too: proving that they do not would take most of
// the time, and save little.
static bool is_widely_seen(const Search *search) {
    return search->found >= search->sighting->floored.count * 3 / 4;
}

static Search search_from(const Sighting *sighting, size_t task, size_t cluster,
                          size_t quiet_rays) {
    Search search = {.sighting = sighting,
                     .number = (uint32_t)cluster + 1,
                     .sampler = {cluster},
                     .witnesses = sighting->witnesses + task * sighting->grid.cell_count,
                     .marked = sighting->marked + task * sighting->grid.cell_count};
    const size_t most_rays = MOST_RAYS * sighting->patience;
    bool more = sighting->starts[cluster] != sighting->starts[cluster + 1];
    for (size_t round = 0; more && round < most_rays / SCATTERED_RAYS; round++) {
        for (int i = 0; i < SCATTERED_RAYS; i++) {
            scatter(&search);
            aim_anywhere(&search);
        }
        for (size_t i = 0; i < search.marked_count; i++)
            aim_beside(&search, search.marked[i]);
        more = search.rays - search.rays_at_last_find < quiet_rays && search.rays < most_rays &&
               !is_widely_seen(&search);
    }
    return search;
}

// A task takes whole bytes of the rows, so that no two write to one.
static void search_clusters(void *context, size_t task) {
    const Sighting *sighting = context;
    const Visibility *grid = &sighting->grid;
    for (size_t cluster = 0; cluster < sighting->cluster_count; cluster++) {
        if (cluster / 8 % TASKS != task)
            continue;
        const Search search = search_from(sighting, task, cluster, QUIET_RAYS * sighting->patience);
        const bool everywhere = is_widely_seen(&search);
        const uint32_t *cells = everywhere ? sighting->floored.items : search.marked;
        for (size_t i = 0; i < (everywhere ? sighting->floored.count : search.marked_count); i++)
            if (sighting->has_floor[cells[i]])
                grid->rows[cells[i] * grid->row_bytes + cluster / 8] |= (uint8_t)(1 << cluster % 8);
    }
}

static void gather_clusters(Arena *arena, Sighting *sighting) {
    const Soup *soup = sighting->soup;
    uint32_t *starts = ARENA_NEW(arena, uint32_t, sighting->cluster_count + 2);
    for (size_t i = 0; i < soup->count; i++)
        starts[soup->items[i].cluster + 2]++;
    for (size_t i = 2; i < sighting->cluster_count + 2; i++)
        starts[i] += starts[i - 1];
    sighting->faces = ARENA_NEW(arena, uint32_t, soup->count);
    for (uint32_t i = 0; i < soup->count; i++)
        sighting->faces[starts[soup->items[i].cluster + 1]++] = i;
    sighting->starts = starts;
    sighting->areas = ARENA_NEW(arena, double, soup->count);
    for (size_t i = 0; i < soup->count; i++) {
        const SoupFace *face = &soup->items[sighting->faces[i]];
        const double before = i == starts[face->cluster] ? 0 : sighting->areas[i - 1];
        sighting->areas[i] = before + vector_length(soup_normal(face));
    }
}

// Where an eye may be above a floor.
static BoundingBox space_above(const SoupFace *floor) {
    BoundingBox box = box_grown(soup_box(floor), SURROUND);
    box.low.y -= HIGHEST_EYE - SURROUND;
    box.high.y -= SURROUND + 1;
    return box;
}

static void find_floored_cells(Arena *arena, Sighting *sighting) {
    const Visibility *grid = &sighting->grid;
    sighting->has_floor = ARENA_NEW(arena, bool, grid->cell_count);
    sighting->floored.count = 0;
    for (const SoupFace *face = sighting->soup->items;
         face < sighting->soup->items + sighting->soup->count; face++) {
        if (!soup_is_floor(face))
            continue;
        const BoundingBox box = space_above(face);
        const KilnVector low = kiln_vector_subtract(whole_vector(box.low), grid->origin);
        const KilnVector high = kiln_vector_subtract(whole_vector(box.high), grid->origin);
        for (int32_t z = low.z >> grid->shift; z <= high.z >> grid->shift; z++)
            for (int32_t y = low.y >> grid->shift; y <= high.y >> grid->shift; y++)
                for (int32_t x = low.x >> grid->shift; x <= high.x >> grid->shift; x++)
                    sighting->has_floor[((size_t)z * grid->size[1] + (size_t)y) * grid->size[0] +
                                        (size_t)x] = true;
    }
    for (uint32_t cell = 0; cell < grid->cell_count; cell++)
        if (sighting->has_floor[cell])
            LIST_PUSH(arena, &sighting->floored, cell);
}

static Visibility lay_grid(BoundingBox box, unsigned shift) {
    const KilnVector size = whole_vector(vector_subtract(box.high, box.low));
    Visibility grid = {.origin = whole_vector(box.low),
                       .size = {(uint32_t)(size.x >> shift) + 1, (uint32_t)(size.y >> shift) + 1,
                                (uint32_t)(size.z >> shift) + 1},
                       .shift = shift};
    const uint64_t cells = (uint64_t)grid.size[0] * grid.size[1] * grid.size[2];
    grid.cell_count = (size_t)KILN_MIN(cells, UINT32_MAX);
    return grid;
}

// In the open, where each cluster is seen from afar, small cells would cost much and tell little.
static bool is_too_fine(Arena *arena, Sighting *sighting) {
    const size_t cells = sighting->grid.cell_count, clusters = sighting->cluster_count;
    if (cells > KILN_CLAMP(CELLS_A_CLUSTER * clusters, FEWEST_CELLS, MOST_CELLS))
        return true;
    find_floored_cells(arena, sighting);
    arena_release(arena, sighting->witnesses);
    arena_release(arena, sighting->marked);
    sighting->witnesses = ARENA_NEW(arena, Witness, (TASKS + 1) * cells);
    sighting->marked = ARENA_NEW(arena, uint32_t, (TASKS + 1) * cells);
    const size_t trials = KILN_MIN(TRIAL_CLUSTERS, clusters);
    size_t seeing = 0;
    for (size_t i = 0; i < trials; i++)
        seeing += search_from(sighting, TASKS, i * clusters / trials, 0).found;
    return seeing > SEEING_CELLS * trials;
}

// Whether a table would hide an eighth of the level, by a trial of some clusters.
static bool is_worth_a_table(const Sighting *sighting) {
    const size_t clusters = sighting->cluster_count, cells = sighting->floored.count;
    const size_t trials = KILN_MIN(WORTH_TRIALS, clusters);
    size_t hidden = 0;
    for (size_t i = 0; i < trials && 8 * hidden < trials * cells; i++) {
        const Search search = search_from(sighting, 0, i * clusters / trials, QUIET_RAYS);
        hidden += is_widely_seen(&search) ? 0 : cells - search.found;
    }
    memset(sighting->witnesses, 0, sighting->grid.cell_count * sizeof(Witness));
    return 8 * hidden >= trials * cells;
}

Visibility soup_visibility(const Job *job, const Soup *soup, const Tracer *tracer,
                           size_t cluster_count, unsigned patience) {
    Arena *arena = job->arena;
    BoundingBox box = EMPTY_BOX;
    for (size_t i = 0; i < soup->count; i++) {
        const BoundingBox above = space_above(&soup->items[i]);
        if (soup_is_floor(&soup->items[i]))
            box_add_box(&box, &above);
    }
    if (box.low.x > box.high.x)
        return (Visibility){0};
    Sighting sighting = {.soup = soup,
                         .occluders = occluders_new(job, soup, tracer),
                         .cluster_count = cluster_count,
                         .patience = patience};
    gather_clusters(arena, &sighting);
    unsigned shift = FINEST_SHIFT;
    do
        sighting.grid = lay_grid(box, shift++);
    while (is_too_fine(arena, &sighting));
    if (!is_worth_a_table(&sighting))
        return (Visibility){0};

    sighting.grid.row_bytes = KILN_DIVIDE_UP(cluster_count, 8);
    sighting.grid.rows = arena_alloc(arena, sighting.grid.cell_count, sighting.grid.row_bytes);
    job_parallel(job, TASKS, search_clusters, &sighting);
    arena_release(arena, sighting.witnesses);
    return sighting.grid;
}
