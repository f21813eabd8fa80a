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

static __attribute__((noinline)) uint32_t *light_tints(const KilnTint *tint, const KilnTint *end,
                                                       uint32_t *out) {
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

#define OUT_OF_VIEW UINT32_MAX

// Marks the vertices whose place in the view has passed the 16 bits that the GTE keeps.
static __attribute__((noinline)) uint32_t mark_overflows(const Projected *end) {
    const int32_t x = kiln_frame.width / 2, y = kiln_frame.height / 2;
    const uint32_t most = 32000 * (uint32_t)kiln_camera.focal_length;
    uint32_t any = 0;
    for (Projected *vertex = (Projected *)SCRATCHPAD; vertex != end; vertex++) {
        const uint32_t wide = larger(kiln_magnitude(vertex->x - x), kiln_magnitude(vertex->y - y));
        if (vertex->depth == FARTHEST)
            vertex->marks = MARK_BEYOND | MARK_UNPROJECTED;
        else if ((wide + 2) * vertex->depth > most)
            vertex->marks |= MARK_UNPROJECTED;
        any |= vertex->marks;
    }
    return any;
}

// Gives the marks, and above them the fog, that it has added to any.
static __attribute__((noinline)) uint32_t mark_distance(const Projected *end) {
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

// Gives the marks, and above them the fog, that any vertex has, or OUT_OF_VIEW.
//
// It compares x and y together, as the halves of a word. A carry between them can move y by one,
// which the margins allow for.
//
// Too near, the GTE's division saturates and leaves a vertex closer to the screen's centre than it
// should be, so the sides that it is beyond are still right. Too wide, its x or y saturates.
WITH_PART_BATCHES static __attribute__((noinline)) uint32_t mark_vertices(const Projected *end,
                                                                          uint32_t longest_edge) {
    const uint32_t signs = 0x80008000, margin = pair(KILN_CLIP_MARGIN, KILN_CLIP_MARGIN);
    const uint32_t size = pair(kiln_frame.width, kiln_frame.height), centre = size / 2 & ~signs;
    const uint32_t reach = pair(KILN_CLIP_WIDTH, KILN_CLIP_HEIGHT) - 2 * margin - pair(1, 1);
    const uint32_t nearest = (uint32_t)kiln_camera.focal_length / 2 + 1,
                   near = split_depth(longest_edge);
    // Often none needs a mark. The tallest screens pass what the GTE is trusted with.
    const uint32_t plain_depths =
        size >> 17 < reach >> 16 ? KILN_MAX(clear_depth(), near) - near : 0;
    Projected *vertex = (Projected *)SCRATCHPAD;
    for (; vertex != end; vertex++) {
        const uint32_t xy = ((const uint32_t *)vertex)[0];
        if ((xy | (size - xy)) & signs || vertex->depth - near >= plain_depths)
            break;
    }
    uint32_t any = 0, all = vertex == (Projected *)SCRATCHPAD ? ~0U : 0, deepest = 0;
    for (; vertex != end; vertex++) {
        const uint32_t xy = ((const uint32_t *)vertex)[0], depth = vertex->depth;
        const uint32_t sides = ((xy + margin) & signs) >> 1 | ((size + margin - xy) & signs);
        uint32_t marks = sides >> 14 | sides >> 28 | (depth < near ? MARK_NEAR : 0);
        deepest = larger(deepest, depth);
        if (RARELY(depth < nearest))
            marks |= MARK_UNPROJECTED | (depth < KILN_NEAR_PLANE ? MARK_BEHIND : 0);
        else if (RARELY(((xy + (reach - centre)) | (reach + centre - xy)) & signs))
            marks |= MARK_UNPROJECTED;
        vertex->marks = (uint8_t)marks;
        any |= marks;
        all &= marks;
    }
    any &= UINT8_MAX;
    if (all & MARKS_OUTSIDE && deepest != FARTHEST)
        return OUT_OF_VIEW;
    // Within the GPU's limits, nothing nearer than this can overflow.
    const uint32_t exact =
        any ? 32000 / KILN_CLIP_WIDTH * 2 * (nearest - 1) : kiln_camera.exact_depth;
    if (RARELY(deepest > exact || deepest == FARTHEST))
        any = mark_overflows(end);
    return deepest > clear_depth() ? any | mark_distance(end) : any;
}

// --- Batches -------------------------------------------------------------------------------------

// Of a batch of a rigid mesh.
ALWAYS_INLINE Sight sight_of(const Drawing *drawing, const KilnBatch *batch) {
    const uint32_t *const bounds = (const uint32_t *)&batch->bounds;
    const uint32_t z_and_radius = bounds[1];
    GTE_SET(GTE_VXY0, bounds[0] + drawing->offset_xy);
    GTE_SET(GTE_VZ0, z_and_radius + drawing->offset_z);
    GTE_RUN(GTE_TRANSFORM);
    const uint32_t radius = scaled_length(drawing, z_and_radius >> 16);
    const KilnVector centre = {GTE_GET(GTE_MAC1), GTE_GET(GTE_MAC2), GTE_GET(GTE_MAC3)};
    return sight_of_sphere(centre, radius, scaled_length(drawing, batch->longest_edge));
}

// The reads come together, since each that follows another is quicker.
WITH_WHOLE_BATCHES __attribute__((noinline)) void kiln_load_view(const KilnMatrix *view) {
    const uint32_t *const from = (const uint32_t *)view;
    const uint32_t turn[5] = {from[0], from[1], from[2], from[3], from[4]};
    const KilnVector position = view->position;
    memory_barrier();
    GTE_SET_MATRIX(GTE_ROTATION, turn);
    GTE_SET_VECTOR(GTE_TRANSLATION, position);
}

// `next` is the first normal. Gives what follows the last, and moves `*shades` on.
WITH_WHOLE_BATCHES static __attribute__((noinline)) const KilnTriple *
light_groups(const Placing *joints, const KilnBatch *batch, const KilnTriple *next,
             uint32_t **shades) {
    const KilnGroup *group = (const KilnGroup *)(batch + 1);
    uint32_t *out = *shades;
    for (const KilnGroup *const groups_end = group + batch->group_count; group != groups_end;
         group++) {
        if (joints) {
            const uint32_t *const from = (const uint32_t *)&joints[group->joint].lights;
            const uint32_t lights[5] = {fetch(from), fetch(from + 1), fetch(from + 2),
                                        fetch(from + 3), fetch(from + 4)};
            GTE_SET_MATRIX(GTE_LIGHT_DIRECTIONS, lights);
        }
        const KilnTriple *const end = next + group->normal_triples;
        const KilnTint *const tints = (const KilnTint *)end;
        if (next != end)
            out = light_normals(next, end, out);
        next = (const KilnTriple *)(tints + group->tint_count);
        if (next != end)
            out = light_tints(tints, (const KilnTint *)next, out);
    }
    *shades = out;
    return next;
}

WITH_BATCHES static __attribute__((noinline)) void
draw_batch(const Drawing *drawing, const KilnBatch *batch, const uint32_t *colours, Sight sight) {
    const Placing *const joints = drawing->joints;
    const KilnGroup *const groups = (const KilnGroup *)(batch + 1);
    const KilnGroup *const groups_end = groups + batch->group_count;
    const KilnTriple *next = (const KilnTriple *)groups_end;
    uint32_t *out = SCRATCHPAD;
    bool lit = false;
    for (const KilnGroup *group = groups; group != groups_end; group++) {
        if (joints)
            kiln_load_view(&joints[group->joint].view);
        const KilnTriple *const end = next + group->vertex_triples;
        lit |= group->normal_triples | group->tint_count;
        out = project_vertices(drawing, next, end, out);
        next = end;
    }
    uint32_t marks = 0;
    if (sight == SIGHT_PART)
        marks = mark_vertices((const Projected *)out, scaled_length(drawing, batch->longest_edge));
    if (marks == OUT_OF_VIEW)
        return;
    if (lit) {
        uint32_t *shades = out;
        next = light_groups(joints, batch, next, &shades);
        out = shades;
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

    const KilnRun *const runs = (const KilnRun *)next + colour_count;
    // No polygon's packet is over five times its size.
    if (marks || drawing->mirrored || kiln_frame.end - kiln_frame.next < 5 * batch->words)
        kiln_draw_part_runs(drawing, batch, runs, marks >> 8);
    else
        kiln_draw_whole_runs(drawing, batch, runs);
}

WITH_BATCHES void kiln_draw_batch(const Drawing *drawing, const KilnBatch *batch,
                                  const uint32_t *colours) {
    const Sight sight = drawing->sight == SIGHT_PART && !drawing->joints ? sight_of(drawing, batch)
                                                                         : drawing->sight;
    if (sight == SIGHT_WHOLE && batch->loose && !drawing->joints && !drawing->mirrored)
        kiln_draw_loose_batch(batch, drawing->depth_bias);
    else if (sight != SIGHT_NONE)
        draw_batch(drawing, batch, colours, sight);
}

void kiln_draw_batches(const Drawing *drawing, const KilnBatch *first, const KilnBatch *end) {
    kiln_load_view(&drawing->placing.view);
    kiln_load_lights(&drawing->placing.lights);
    for (const KilnBatch *batch = first; batch != end; batch = kiln_batch_next(batch))
        kiln_draw_batch(drawing, batch, NULL);
    kiln_draw_cut_polygons();
}
