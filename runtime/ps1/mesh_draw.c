// Fills the scratchpad from a batch, and hands each of its runs to the loop that suits it.
#include "runtime/ps1/polygons.h"

// --- Filling the scratchpad. Each function returns the word after its last. ----------------------

ALWAYS_INLINE uint32_t *project_vertices(const Drawing *drawing, const KilnTriple *triple,
                                         const KilnTriple *end, uint32_t *out) {
    const uint32_t xy = drawing->offset_xy, z = drawing->offset_z * 0x10001;
    for (KilnTriple next = fetch_triple(triple); triple != end; triple++, out += 6) {
        if (RARELY(xy | z))
            next = (KilnTriple){
                {next.xy[0] + xy, next.xy[1] + xy, next.xy[2] + xy}, next.z01 + z, next.z2 + z};
        set_vectors(next);
        GTE_RUN(GTE_RTPT);
        next = fetch_triple(triple + 1);
        GTE_STORE(GTE_SXY0, out[0]);
        GTE_STORE(GTE_SZ1, out[1]);
        GTE_STORE(GTE_SXY1, out[2]);
        GTE_STORE(GTE_SZ2, out[3]);
        GTE_STORE(GTE_SXY2, out[4]);
        GTE_STORE(GTE_SZ3, out[5]);
    }
    return out;
}

ALWAYS_INLINE uint32_t *light_normals(const KilnTriple *triple, const KilnTriple *end,
                                      uint32_t *out) {
    GTE_SET(GTE_RGBC, NEUTRAL_TINT);
    for (KilnTriple next = fetch_triple(triple); triple != end; triple++, out += 3) {
        set_vectors(next);
        GTE_RUN(GTE_NCCT);
        next = fetch_triple(triple + 1);
        GTE_STORE(GTE_RGB0, out[0]);
        GTE_STORE(GTE_RGB1, out[1]);
        GTE_STORE(GTE_RGB2, out[2]);
    }
    return out;
}

ALWAYS_INLINE KilnTint fetch_tint(const KilnTint *tint) {
    return (KilnTint){fetch(&tint->xy), fetch(&tint->z), fetch(&tint->colour)};
}

static uint32_t *light_tints(const KilnTint *tint, const KilnTint *end, uint32_t *out) {
    for (KilnTint next = fetch_tint(tint); tint != end; tint++, out++) {
        GTE_SET(GTE_VXY0, next.xy);
        GTE_SET(GTE_VZ0, next.z);
        GTE_SET(GTE_RGBC, next.colour);
        GTE_RUN(GTE_NCCS);
        next = fetch_tint(tint + 1);
        GTE_STORE(GTE_RGB2, *out);
    }
    return out;
}

// --- Marking vertices ----------------------------------------------------------------------------

// Too near, the GTE's division saturates and leaves a vertex closer to the screen's centre than it
// should be, so the sides that it is beyond are still right. Too wide, its x or y saturates.
ALWAYS_INLINE uint32_t marks_of(int32_t x, int32_t y, uint32_t depth, int32_t width, int32_t height,
                                uint32_t focal_length) {
    if (RARELY(depth == FARTHEST))
        return MARK_BEYOND | MARK_UNPROJECTED;
    uint32_t marks = kiln_off_screen(x, y, width, height);
    if (depth <= focal_length / 2)
        return marks | MARK_UNPROJECTED | (depth < KILN_NEAR_PLANE ? MARK_BEHIND : 0);
    const uint32_t across = kiln_magnitude(x - width / 2), down = kiln_magnitude(y - height / 2);
    if (across >= KILN_CLIP_WIDTH - 2 * KILN_CLIP_MARGIN ||
        down >= KILN_CLIP_HEIGHT - 2 * KILN_CLIP_MARGIN ||
        (RARELY(depth > 32000 * focal_length / KILN_CLIP_WIDTH) &&
         (KILN_MAX(across, down) + 2) * depth > 32000 * focal_length))
        marks |= MARK_UNPROJECTED;
    return marks;
}

// Gives the marks, and above them the fog, that it has added to any.
static uint32_t mark_distance(const Projected *end) {
    const Fog fog = kiln_camera.fog;
    const uint32_t far = far_distance();
    uint32_t any = 0;
    for (Projected *vertex = (Projected *)SCRATCHPAD; vertex != end; vertex++) {
        const uint32_t depth = vertex->depth;
        const uint32_t added =
            (depth > far ? MARK_BEYOND : 0) | (fog.apply ? fog_level(&fog, depth) << 8 : 0);
        *(uint16_t *)&vertex->marks |= (uint16_t)added;
        any |= added;
    }
    return any;
}

// Of a batch's vertices: the marks, and above them the fog, that any has, and that all have.
typedef struct {
    uint16_t any, all;
} BatchMarks;

static __attribute__((noinline)) BatchMarks mark_vertices(const Projected *end,
                                                          uint32_t longest_edge) {
    const int32_t width = kiln_frame.width, height = kiln_frame.height;
    const uint32_t focal_length = (uint32_t)kiln_camera.focal_length;
    // On the tallest screens, the top and bottom rows are past what the GTE is trusted with.
    const int32_t top = KILN_MAX(height / 2 - (KILN_CLIP_HEIGHT - 2 * KILN_CLIP_MARGIN) + 1, 0);
    const uint32_t rows = (uint32_t)(height - 2 * top), near = split_depth(longest_edge);
    const uint32_t plain_depths =
        KILN_MAX(KILN_MIN(kiln_camera.exact_depth, FARTHEST), near) - near;
    uint32_t any = 0, all = ~0U, deepest = 0;
    for (Projected *vertex = (Projected *)SCRATCHPAD; vertex != end; vertex++) {
        const int32_t x = vertex->x, y = vertex->y;
        const uint32_t depth = vertex->depth;
        deepest |= depth;
        uint32_t marks = 0;
        if ((uint32_t)x >= (uint32_t)width || (uint32_t)(y - top) >= rows ||
            depth - near >= plain_depths) {
            marks =
                marks_of(x, y, depth, width, height, focal_length) | (depth < near ? MARK_NEAR : 0);
            vertex->marks = (uint8_t)marks;
        }
        any |= marks;
        all &= marks;
    }
    if (deepest > clear_depth())
        any |= mark_distance(end);
    return (BatchMarks){(uint16_t)any, (uint16_t)all};
}

// --- Batches -------------------------------------------------------------------------------------

// `marks` are those that any vertex has.
static void draw_runs(const Drawing *drawing, const KilnBatch *batch, const KilnRun *run,
                      uint32_t marks, size_t used_words) {
    const bool whole = !marks && !drawing->mirrored;
    for (size_t left = batch->run_count; left--; run = kiln_run_next(run)) {
        int32_t bias = drawing->depth_bias;
        if (RARELY(run->flags & KILN_RUN_COVERED))
            bias += (int32_t)(3 * scaled_length(drawing, batch->longest_edge) / 4 >>
                              kiln_frame.depth_shift);
        if (whole && !(run->flags & (KILN_RUN_TWO_SIDED | KILN_RUN_FLOOR))) {
            kiln_draw_whole_run(run, bias);
            continue;
        }
        const int32_t facing = drawing->mirrored ? -1 : 1;
        RunDrawing part = {.drawing = drawing,
                           .batch = batch,
                           .run = *run,
                           .bias = bias,
                           .facing = run->flags & KILN_RUN_TWO_SIDED ? 0 : facing,
                           .fogged = marks >> 8,
                           .spare = SCRATCHPAD + used_words};
        part.run.flags |= drawing->flags;
        if (part.fogged)
            part.run.command |= GPU_GOURAUD;
        if (run->flags & KILN_RUN_GROUND)
            part.bias += 3 * KILN_GROUND_PUSH >> kiln_frame.depth_shift;
        kiln_draw_part_run(&part, (const uint32_t *)(run + 1));
    }
}

static Sight sight_of(const Drawing *drawing, const KilnBatch *batch) {
    const uint32_t *const bounds = (const uint32_t *)&batch->bounds;
    const uint32_t z_and_radius = bounds[1];
    GTE_SET(GTE_VXY0, bounds[0] + drawing->offset_xy);
    GTE_SET(GTE_VZ0, z_and_radius + drawing->offset_z);
    GTE_RUN(GTE_TRANSFORM);
    const uint32_t radius = scaled_length(drawing, z_and_radius >> 16);
    const uint32_t longest_edge = scaled_length(drawing, batch->longest_edge);
    const KilnVector centre = {GTE_GET(GTE_MAC1), GTE_GET(GTE_MAC2), GTE_GET(GTE_MAC3)};
    return kiln_sight(&centre, radius, longest_edge);
}

void kiln_draw_batch(const Drawing *drawing, const KilnBatch *batch, const uint32_t *colours) {
    const Placing *const joints = drawing->joints;
    Sight sight = drawing->sight;
    if (sight == SIGHT_PART && !joints)
        sight = sight_of(drawing, batch);
    if (sight == SIGHT_NONE)
        return;
    if (batch->loose && sight == SIGHT_WHOLE && !joints && !drawing->mirrored) {
        kiln_draw_loose_batch(batch, drawing->depth_bias);
        return;
    }

    const KilnGroup *const groups = (const KilnGroup *)(batch + 1);
    const KilnGroup *const groups_end = groups + batch->group_count;
    const KilnTriple *next = (const KilnTriple *)groups_end;
    uint32_t *out = SCRATCHPAD;
    for (const KilnGroup *group = groups; group != groups_end; group++) {
        if (joints)
            kiln_load_view(&joints[group->joint].view);
        const KilnTriple *const end = next + group->vertex_triples;
        out = project_vertices(drawing, next, end, out);
        next = end;
    }
    BatchMarks marks = {0};
    if (sight == SIGHT_PART)
        marks = mark_vertices((const Projected *)out, scaled_length(drawing, batch->longest_edge));
    if (marks.all & MARKS_OUTSIDE)
        return;

    for (const KilnGroup *group = groups; group != groups_end; group++) {
        if (joints)
            kiln_load_lights(&joints[group->joint].lights);
        const KilnTriple *const end = next + group->normal_triples;
        const KilnTint *const tints = (const KilnTint *)end;
        if (next != end)
            out = light_normals(next, end, out);
        next = (const KilnTriple *)(tints + group->tint_count);
        if (next != end)
            out = light_tints(tints, (const KilnTint *)next, out);
    }

    const size_t colour_count = batch->colour_count;
    if (!colours)
        colours = (const uint32_t *)next;
    for (const uint32_t *const end = colours + (colour_count & ~3U); colours != end;
         colours += 4, out += 4) {
        const uint32_t a = colours[0], b = colours[1], c = colours[2], d = colours[3];
        out[0] = a, out[1] = b, out[2] = c, out[3] = d;
    }
    for (size_t left = colour_count % 4; left; left--)
        *out++ = *colours++;

    draw_runs(drawing, batch, (const KilnRun *)next + colour_count, marks.any,
              (size_t)(out - SCRATCHPAD));
}

void kiln_draw_batches(const Drawing *drawing, const KilnBatch *first, const KilnBatch *end) {
    kiln_load_view(&drawing->placing.view);
    kiln_load_lights(&drawing->placing.lights);
    for (const KilnBatch *batch = first; batch != end; batch = kiln_batch_next(batch))
        kiln_draw_batch(drawing, batch, NULL);
}
