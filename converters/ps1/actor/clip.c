// Each track is fitted to a tolerance of its own. The clip is then played by the console's code,
// and wherever a vertex strays too far, the tracks that move it are fitted again more tightly.
#include "converters/ps1/actor/clip.h"

#include "converters/ps1/actor/track.h"

typedef struct {
    Curve curve;
    double lever;     // how far a unit of its error can move a vertex
    double tolerance; // as such a distance
    KilnWriter bytes;
    bool stale;
} TrackFit;

typedef struct {
    ClipCompressor *compressor;
    ClipSamples samples;
    TrackFit *tracks; // KILN_TRACK_TARGETS for each joint
    KilnWriter bytes;
    double errors[KILN_JOINT_LIMIT]; // the most that each joint's vertices stray
} ClipFit;

// A vertex is rounded to a fine unit when it is stored, and again when it is posed.
static const double rounding_error = 1.5;

// --- What the samples need

static bool check_scale(ClipCompressor *compressor, const ClipFile *file, size_t joint,
                        const JointSample *sample) {
    const double largest = (double)INT16_MAX / KILN_ONE - 0.05;
    const Transform world = sample_world(sample);
    double most =
        fmax(vector_length(world.x), fmax(vector_length(world.y), vector_length(world.z)));
    compressor->stretch = fmax(compressor->stretch, most);
    for (int i = 0; i < 3; i++) {
        const double scale = sample->values[KILN_SCALE].parts[i];
        compressor->joints[joint].scaled |= fabs(scale - KILN_ONE) > 1;
        compressor->too_far |=
            !(fabsf(sample->values[KILN_TRANSLATION].parts[i]) < INT16_MAX - 1024);
        most = fmax(most, fabs(scale) / KILN_ONE);
    }
    return most < largest ||
           job_fail(compressor->job, file->model->path,
                    "scales the joint \"%s\" to %.3g times its size at rest, and the most is %.3g",
                    compressor->rig->joints.items[joint].name, most, largest);
}

// Gives the farthest that any box's corner comes from `centre`, and adds them all to `whole`.
static double reach_from(const Rig *rig, const ClipSamples *samples, Vector centre,
                         BoundingBox *whole) {
    double farthest = 0;
    for (size_t joint = 0; joint < rig->joints.count; joint++) {
        const BoundingBox *box = &rig->joints.items[joint].box;
        for (size_t i = 0; i < samples->count; i += samples->per_tick) {
            const Transform world = sample_world(&joint_samples(samples, joint)[i]);
            box_add(whole, world.origin);
            for (unsigned corner = 0; corner < 8 && !box_is_empty(box); corner++) {
                const Vector at = transform_point(&world, box_corner(box, corner));
                const Vector gap = vector_subtract(at, centre);
                farthest = KILN_MAX(farthest, vector_dot(gap, gap));
                box_add(whole, at);
            }
        }
    }
    return sqrt(farthest);
}

static bool survey(ClipCompressor *compressor, const ClipFile *file, const ClipSamples *samples,
                   KilnBounds *bounds) {
    const Rig *rig = compressor->rig;
    for (size_t joint = 0; joint < rig->joints.count; joint++) {
        for (size_t i = 0; i < samples->count; i += samples->per_tick)
            if (!check_scale(compressor, file, joint, &joint_samples(samples, joint)[i]))
                return false;
        KilnJoint *stored = &compressor->joints[joint];
        stored->scaled |=
            stored->parent != KILN_NO_JOINT && compressor->joints[stored->parent].scaled;
    }
    BoundingBox box = EMPTY_BOX;
    reach_from(rig, samples, (Vector){0}, &box);
    compressor->too_far |= !(farthest_reach(&box) + 2 * compressor->bound < INT16_MAX);
    if (compressor->too_far)
        return true;
    const double unit = 1 << compressor->shift;
    const KilnTmdVector centre = round_position(vector_scale(box_middle(&box), 1 / unit));
    const double radius = reach_from(rig, samples, vector_scale(vector_from(centre), unit), &box);
    *bounds =
        (KilnBounds){.x = centre.x,
                     .y = centre.y,
                     .z = centre.z,
                     .radius = (uint16_t)fmin((radius + compressor->bound) / unit + 2, UINT16_MAX)};
    return true;
}

bool compress_rest(ClipCompressor *compressor, const ClipFile *file, KilnBounds *bounds) {
    const Rig *rig = compressor->rig;
    const ClipSamples samples = clip_sample(compressor->job->arena, rig, file, NULL, 0, NULL);
    for (size_t i = 0; i < rig->joints.count; i++) {
        const RigJoint *joint = &rig->joints.items[i];
        const Quaternion axes =
            joint->stretches ? IDENTITY_TRS.rotation : rig_joint_axes(rig, joint);
        KilnJoint *stored = &compressor->joints[i];
        *stored = (KilnJoint){.axes = value_rounded(exact_rotation(axes)),
                              .parent = (uint8_t)KILN_MIN(joint->parent, KILN_NO_JOINT)};
        for (int target = 0; target < KILN_TRACK_TARGETS; target++)
            stored->rest[target] = value_rounded(joint_samples(&samples, i)->values[target]);
    }
    return survey(compressor, file, &samples, bounds);
}

// --- Fitting

static size_t track_count(const ClipFit *fit) {
    return KILN_TRACK_TARGETS * fit->compressor->rig->joints.count;
}

static void start_tracks(ClipFit *fit) {
    const ClipCompressor *compressor = fit->compressor;
    Arena *arena = compressor->job->arena;
    fit->tracks = ARENA_NEW(arena, TrackFit, track_count(fit));
    for (size_t i = 0; i < track_count(fit); i++) {
        const size_t joint = i / KILN_TRACK_TARGETS, target = i % KILN_TRACK_TARGETS;
        const double lever = compressor->rig->joints.items[joint].lever;
        const double levers[] = {[KILN_ROTATION] = 2 * lever / KILN_QUATERNION_ONE,
                                 [KILN_TRANSLATION] = 1,
                                 [KILN_SCALE] = lever / KILN_ONE};
        fit->tracks[i] = (TrackFit){.curve = {.samples = &fit->samples,
                                              .joint = (uint8_t)joint,
                                              .target = (KilnTrackTarget)target,
                                              .rest = compressor->joints[joint].rest[target]},
                                    .lever = levers[target],
                                    .tolerance = 0.7 * compressor->bound,
                                    .bytes = arena_writer(arena),
                                    .stale = true};
    }
}

// Whether keys on every tick would still leave too little of the bound.
static bool needs_more_ticks(const ClipFit *fit) {
    for (const TrackFit *track = fit->tracks; track < fit->tracks + track_count(fit); track++)
        if (curve_least_error(&track->curve) * track->lever > fit->compressor->bound / 2)
            return true;
    return false;
}

static bool write_tracks(ClipFit *fit) {
    fit->bytes.size = 0;
    for (TrackFit *track = fit->tracks; track < fit->tracks + track_count(fit); track++) {
        track->bytes.size = track->stale ? 0 : track->bytes.size;
        if (track->stale && !curve_write(fit->compressor->job->arena, &track->curve,
                                         track->tolerance / track->lever, &track->bytes))
            return false;
        track->stale = false;
        kiln_write_bytes(&fit->bytes, track->bytes.data, track->bytes.size);
    }
    kiln_write_le64(&fit->bytes, KILN_NO_JOINT);
    return true;
}

// Squared. The error is an affine function of the point, so it is largest at a corner of the box.
static double box_error(const BoundingBox *box, const JointSample *exact,
                        const KilnMatrix *played) {
    Vector gaps[4];
    for (size_t i = 0; i < 4; i++) {
        const KilnVector column = i < 3 ? kiln_matrix_column(played, i) : played->position;
        const Vector real =
            vector_scale((Vector){column.x, column.y, column.z}, i < 3 ? 1.0 / KILN_ONE : 1);
        gaps[i] = vector_subtract(real, vector_from_model(exact->world[i]));
    }
    const Transform gap = {gaps[0], gaps[1], gaps[2], gaps[3]};
    const Vector middle = transform_point(&gap, box_middle(box));
    const Vector half = vector_scale(vector_subtract(box->high, box->low), 0.5);
    const Vector x = vector_scale(gap.x, half.x), y = vector_scale(gap.y, half.y),
                 z = vector_scale(gap.z, half.z);
    const Vector sum = vector_add(x, y), difference = vector_subtract(x, y);
    const Vector diagonals[4] = {vector_add(sum, z), vector_subtract(sum, z),
                                 vector_add(difference, z), vector_subtract(difference, z)};
    double worst = 0;
    for (size_t i = 0; i < 4; i++) {
        const double part =
            vector_dot(diagonals[i], diagonals[i]) + 2 * fabs(vector_dot(diagonals[i], middle));
        worst = KILN_MAX(worst, part);
    }
    return worst + vector_dot(middle, middle);
}

// Plays every `stride`th sample, and gives the largest error.
static double measure(ClipFit *fit, size_t stride) {
    const Rig *rig = fit->compressor->rig;
    const size_t count = rig->joints.count;
    double squares[KILN_JOINT_LIMIT] = {0}, worst = 0;
    for (size_t i = 0; i < fit->samples.count; i += stride) {
        KilnPoser poser = {.cursors = {{.track = (const KilnTrack *)fit->bytes.data,
                                        .moment = sample_moment(&fit->samples, i),
                                        .wide = fit->samples.ticks > UINT8_MAX}}};
        KilnMatrix matrices[KILN_JOINT_LIMIT];
        kiln_pose_joints(&poser, fit->compressor->joints, count, matrices);
        kiln_chain_joints(fit->compressor->joints, count, matrices);
        for (size_t joint = 0; joint < count; joint++) {
            const BoundingBox *box = &rig->joints.items[joint].box;
            const double square =
                box_is_empty(box)
                    ? 0
                    : box_error(box, &joint_samples(&fit->samples, joint)[i], &matrices[joint]);
            squares[joint] = KILN_MAX(squares[joint], square);
        }
    }
    for (size_t joint = 0; joint < count; joint++) {
        fit->errors[joint] = sqrt(squares[joint]) + rounding_error;
        worst = fmax(worst, fit->errors[joint]);
    }
    return worst;
}

// Gives false if every track that moves a straying vertex is as tight as it can be.
static bool tighten(ClipFit *fit) {
    const ClipCompressor *compressor = fit->compressor;
    const double tightest = compressor->bound / 50;
    bool any = false;
    for (size_t joint = compressor->rig->joints.count; joint-- > 0;) {
        const uint32_t parent = compressor->rig->joints.items[joint].parent;
        const double error = fit->errors[joint];
        if (parent != MODEL_NONE)
            fit->errors[parent] = fmax(fit->errors[parent], error);
        for (size_t i = 0; i < KILN_TRACK_TARGETS && error > compressor->bound; i++) {
            TrackFit *track = &fit->tracks[KILN_TRACK_TARGETS * joint + i];
            track->stale = track->tolerance > tightest;
            track->tolerance *= KILN_CLAMP(compressor->bound / error, 0.6, 0.88);
            any |= track->stale;
        }
    }
    return any;
}

// The ticks alone are played until they are within the bound, since that is quicker.
static bool fit_tracks(ClipFit *fit, double *error) {
    const double bound = fit->compressor->bound;
    for (size_t stride = fit->samples.per_tick;;) {
        if (!write_tracks(fit))
            return false;
        *error = measure(fit, stride);
        if (*error > bound && tighten(fit))
            continue;
        if (stride == 1)
            return true;
        stride = 1;
    }
}

static void release_fit(ClipFit *fit) {
    Arena *arena = fit->compressor->job->arena;
    for (size_t i = 0; i < track_count(fit); i++)
        arena_release(arena, fit->tracks[i].bytes.data);
    arena_release(arena, fit->tracks);
    arena_release(arena, fit->samples.joints);
}

static bool fail_too_long(const ClipCompressor *compressor, const ClipFile *file,
                          const ModelClip *source) {
    return job_fail(compressor->job, file->model->path,
                    "its clip \"%s\" lasts %.0f seconds, which is more than an actor can hold in "
                    "one; cut it up, or leave it out with --clips",
                    source->name, source->end - source->start);
}

bool compress_clip(ClipCompressor *compressor, const ClipFile *file, const ModelClip *source,
                   ScannedClip *clip) {
    // The second keeps the samples of one clip within 400 MB.
    enum { LONGEST_SECONDS = 600, MOST_JOINT_TICKS = 800000, TICKS_A_SECOND = 1000, FEWEST = 64 };
    const double seconds = source->end - source->start;
    if (seconds > LONGEST_SECONDS)
        return fail_too_long(compressor, file, source);
    Arena *arena = compressor->job->arena;
    const Rig *rig = compressor->rig;
    const uint32_t most =
        (uint32_t)fmin(fmax(seconds * TICKS_A_SECOND, FEWEST),
                       fmin(MOST_JOINT_TICKS / (double)rig->joints.count, UINT16_MAX));
    ClipFit fit = {.compressor = compressor, .bytes = arena_writer(arena)};
    double error = INFINITY;
    for (uint32_t ticks = clip_ticks(arena, source, most), tries = 0;
         error > compressor->bound && ticks <= most && tries < 3; ticks *= 2) {
        fit.samples = clip_sample(arena, rig, file, source, ticks, compressor->joints);
        start_tracks(&fit);
        const bool last = 2 * ticks > most;
        if (last || !needs_more_ticks(&fit)) {
            tries++;
            if (!survey(compressor, file, &fit.samples, &clip->stored.bounds))
                return false;
            if (compressor->too_far)
                error = 0;
            else if (!fit_tracks(&fit, &error))
                return fail_too_long(compressor, file, source);
        }
        clip->stored.ticks = (uint16_t)ticks;
        release_fit(&fit);
    }
    // Rounded down, but for the error of a float, so that each key is reached by its time.
    clip->stored.duration = (uint32_t)fmax(seconds * (1000 << KILN_TIME_BITS) + 0.05, 1);
    clip->stored.error = (uint16_t)fmin(ceil(16 * error), UINT16_MAX);
    clip->tracks = kiln_written(&fit.bytes);
    return true;
}
