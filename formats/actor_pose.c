// From a moment of a clip to each joint's matrix. `kiln export` and the console both run this.
#include "formats/actor.h"

#define INLINE static inline __attribute__((always_inline))

KilnClipCursor kiln_clip_cursor(const KilnActor *actor, const KilnClip *clip, uint32_t time,
                                bool once) {
    enum { SHARE_BITS = 30 };
    static const KilnTrack none = {.joint = KILN_NO_JOINT};
    if (!clip)
        return (KilnClipCursor){.track = &none};
    time = once ? KILN_MIN(time, clip->duration) : time % clip->duration;
    // Rounded up, so that a jump is not missed at its very time.
    const uint64_t share = kiln_fraction(time, clip->duration, SHARE_BITS) + 1;
    return (KilnClipCursor){.track = kiln_actor_at(actor, clip->tracks),
                            .moment =
                                (uint32_t)(share * clip->ticks >> (SHARE_BITS - KILN_TICK_BITS)),
                            .wide = clip->ticks > UINT8_MAX};
}

// The bits from `position` on: 25 or more.
INLINE uint32_t bits_at(const uint8_t *keys, uint32_t position) {
    typedef struct __attribute__((packed, may_alias)) {
        uint32_t value;
    } UnalignedWord;
    return ((const UnalignedWord *)(keys + position / 8))->value >> position % 8;
}

INLINE uint32_t tick_of(const KilnTrack *track, uint32_t key, bool wide) {
    return wide ? ((const uint16_t *)(track + 1))[key] : ((const uint8_t *)(track + 1))[key];
}

// Gives the last key that is not after the moment, and the share of the way to the next.
INLINE uint32_t find_key(const KilnTrack *track, uint32_t count, uint32_t moment, bool wide,
                         int32_t *share) {
    const uint32_t now = moment >> KILN_TICK_BITS;
    uint32_t low = 0, high = count, from = 0, to = 0;
    do {
        const uint32_t middle = (low + high) / 2, tick = tick_of(track, middle, wide);
        if (tick <= now) {
            low = middle;
            from = tick;
        } else {
            high = middle;
            to = tick;
        }
    } while (high - low > 1);
    if (high == count) {
        *share = 1 << KILN_TICK_BITS;
        return low - 1;
    }
    *share = (int32_t)((moment - (from << KILN_TICK_BITS)) / (to - from));
    return low;
}

INLINE void read_track(const KilnTrack *track, const KilnClipCursor *cursor,
                       KilnJointValue *value) {
    const uint32_t count = track->key_count;
    uint32_t widths = track->widths;
    if (count == 1) {
        for (size_t i = 0; i < 4; i++)
            value->parts[i] = track->base.parts[i];
        return;
    }
    const bool wide = cursor->wide;
    int32_t share;
    const uint32_t key = wide ? find_key(track, count, cursor->moment, true, &share)
                              : find_key(track, count, cursor->moment, false, &share);
    const uint8_t *const keys = (const uint8_t *)(track + 1) + (count << wide);
    const uint32_t pairs = (widths & 0x0F0F) + (widths >> 4 & 0x0F0F);
    const uint32_t stride = (pairs & 0xFF) + (pairs >> 8);
    const uint32_t down = KILN_TICK_BITS - (track->target_and_step & 15U);
    const int32_t half = 1 << down >> 1;
    uint32_t position = key * stride;
    for (size_t i = 0; i < 4; i++, position += widths & 15, widths >>= 4) {
        int32_t part = 0;
        if (widths & 15) {
            const uint32_t mask = (1U << (widths & 15)) - 1;
            const int32_t before = (int32_t)(bits_at(keys, position) & mask);
            const int32_t after = (int32_t)(bits_at(keys, position + stride) & mask);
            part = ((after - before) * share + (before << KILN_TICK_BITS) + half) >> down;
        }
        value->parts[i] = (int16_t)(track->base.parts[i] + part);
    }
}

// Points `values` at what the clip has for the joint, which it reads into `room`.
static __attribute__((noinline)) void read_joint(KilnClipCursor *cursor, size_t joint,
                                                 KilnJointValue room[KILN_TRACK_TARGETS],
                                                 const KilnJointValue *values[KILN_TRACK_TARGETS]) {
    const KilnTrack *track = cursor->track;
    for (; track->joint == joint; track = kiln_track_next(track)) {
        const size_t target = track->target_and_step >> 4;
        read_track(track, cursor, &room[target]);
        values[target] = &room[target];
    }
    cursor->track = track;
}

// A quaternion and its negative are one rotation, and the nearer of them is taken.
static void blend_value(const KilnJointValue *a, const KilnJointValue *b, bool rotation,
                        int32_t blend, KilnJointValue *blended) {
    int32_t dot = 0;
    for (size_t i = 0; rotation && i < 4; i++)
        dot += a->parts[i] * b->parts[i] >> 2;
    for (size_t i = 0; i < 3U + rotation; i++) {
        const int32_t from = a->parts[i], to = dot < 0 ? -b->parts[i] : b->parts[i];
        blended->parts[i] =
            (int16_t)(from + (((to - from) * blend + KILN_ONE / 2) >> KILN_ONE_BITS));
    }
}

INLINE int16_t entry(int32_t products) {
    return (int16_t)((products + (1 << 13)) >> 14);
}

// Dividing by the squared length makes a true rotation of any quaternion, with no square root.
INLINE void set_rotation(const KilnJointValue *quaternion, KilnMatrix *matrix) {
    enum { SHORTEST = 1 << 10, ONE = 1 << 26 };
    const int32_t x = quaternion->parts[0], y = quaternion->parts[1], z = quaternion->parts[2],
                  w = quaternion->parts[3];
    const uint32_t square = (((uint32_t)(x * x) + (uint32_t)(y * y)) / 2 +
                             ((uint32_t)(z * z) + (uint32_t)(w * w)) / 2) >>
                            10;
    const int32_t inverse = (int32_t)((1U << 30) / KILN_MAX(square, SHORTEST));
    const int32_t x2 = (x * inverse + (1 << 13)) >> 14, y2 = (y * inverse + (1 << 13)) >> 14,
                  z2 = (z * inverse + (1 << 13)) >> 14;
    const int32_t xx = x2 * x, yy = y2 * y, zz = z2 * z, xy = x2 * y, yz = y2 * z, zx = z2 * x;
    const int32_t xw = x2 * w, yw = y2 * w, zw = z2 * w;
    matrix->at[0][0] = entry(ONE - yy - zz);
    matrix->at[0][1] = entry(xy - zw);
    matrix->at[0][2] = entry(zx + yw);
    matrix->at[1][0] = entry(xy + zw);
    matrix->at[1][1] = entry(ONE - zz - xx);
    matrix->at[1][2] = entry(yz - xw);
    matrix->at[2][0] = entry(zx - yw);
    matrix->at[2][1] = entry(yz + xw);
    matrix->at[2][2] = entry(ONE - xx - yy);
}

void kiln_quaternion_matrix(KilnJointValue quaternion, KilnMatrix *matrix) {
    set_rotation(&quaternion, matrix);
}

static __attribute__((noinline)) void scale_columns(KilnMatrix *matrix,
                                                    const KilnJointValue *scale) {
    for (size_t row = 0; row < 3; row++)
        for (size_t column = 0; column < 3; column++)
            matrix->at[row][column] =
                (int16_t)kiln_times(matrix->at[row][column], scale->parts[column]);
}

void kiln_pose_joints(const KilnJoint *joints, size_t count, KilnClipCursor cursors[2],
                      int32_t blend, KilnMatrix *matrices) {
    for (size_t i = 0; i < count; i++) {
        const KilnJointValue *const rest = joints[i].rest;
        KilnJointValue room[2][KILN_TRACK_TARGETS];
        const KilnJointValue *values[KILN_TRACK_TARGETS] = {&rest[0], &rest[1], &rest[2]};
        read_joint(&cursors[0], i, room[0], values);
        if (blend) {
            const KilnJointValue *others[KILN_TRACK_TARGETS] = {&rest[0], &rest[1], &rest[2]};
            read_joint(&cursors[1], i, room[1], others);
            for (size_t target = 0; target < KILN_TRACK_TARGETS; target++) {
                if (values[target] == others[target])
                    continue;
                blend_value(values[target], others[target], target == KILN_ROTATION, blend,
                            &room[0][target]);
                values[target] = &room[0][target];
            }
        }
        set_rotation(values[KILN_ROTATION], &matrices[i]);
        if (joints[i].scaled)
            scale_columns(&matrices[i], values[KILN_SCALE]);
        const int16_t *const at = values[KILN_TRANSLATION]->parts;
        matrices[i].position = (KilnVector){at[0], at[1], at[2]};
    }
}
