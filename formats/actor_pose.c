// From a moment of a clip to each joint's matrix. `kiln export` and the console both run this.
#include "formats/actor.h"

#define INLINE static inline __attribute__((always_inline))

KilnClipCursor kiln_clip_cursor(const KilnActor *actor, const KilnClip *clip, uint32_t time,
                                bool once) {
    enum { SHARE_BITS = 30 };
    static const _Alignas(4) KilnTrack none = {.joint = KILN_NO_JOINT};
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

// Words may be read from bytes and halfwords, since a read from the console's RAM takes six cycles
// whatever its size.
typedef uint32_t __attribute__((may_alias)) Word;

// The 32 bits from `position` on.
INLINE uint32_t bits_at(const Word *words, uint32_t position) {
    const Word *const at = words + position / 32;
    return at[0] >> position % 32 | at[1] << 1 << (~position % 32);
}

INLINE void unpack_value(const KilnJointValue *stored, int32_t value[4]) {
    const uint32_t low = ((const Word *)stored)[0], high = ((const Word *)stored)[1];
    value[0] = (int16_t)low;
    value[1] = (int32_t)low >> 16;
    value[2] = (int16_t)high;
    value[3] = (int32_t)high >> 16;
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

// Two neighbouring keys, whose parts are taken off their low ends.
typedef struct {
    uint32_t before, after, widths;
    int32_t share;
    uint32_t down; // from a field with the share's binary places, to a value
} KeyPair;

INLINE int32_t next_part(KeyPair *pair, int32_t base) {
    const uint32_t width = pair->widths & 15, mask = (1U << width) - 1;
    const int32_t before = (int32_t)(pair->before & mask), after = (int32_t)(pair->after & mask);
    pair->before >>= width;
    pair->after >>= width;
    pair->widths >>= 4;
    const int32_t half = 1 << pair->down >> 1;
    return (int16_t)(base + (((after - before) * pair->share + (before << KILN_TICK_BITS) + half) >>
                             pair->down));
}

// `step` is the track's own, which the caller has read.
static __attribute__((noinline)) void read_track(const KilnTrack *track, uint32_t step,
                                                 const KilnClipCursor *cursor, int32_t value[4]) {
    const uint32_t count_and_widths = ((const Word *)track)[1];
    const uint32_t count = count_and_widths & 0xFFFF;
    if (count == 1) {
        unpack_value(&track->base, value);
        return;
    }
    KeyPair pair = {.widths = count_and_widths >> 16, .down = KILN_TICK_BITS - step};
    const bool wide = cursor->wide;
    const uint32_t key = wide ? find_key(track, count, cursor->moment, true, &pair.share)
                              : find_key(track, count, cursor->moment, false, &pair.share);
    const uint32_t sums = (pair.widths & 0x0F0F) + (pair.widths >> 4 & 0x0F0F);
    const uint32_t stride = (sums & 0xFF) + (sums >> 8),
                   position = 8 * (count << wide) + key * stride;
    const Word *const words = (const Word *)(track + 1);
    int32_t base[4];
    unpack_value(&track->base, base);
    pair.before = bits_at(words, position);
    pair.after = bits_at(words, position + stride);
    value[0] = next_part(&pair, base[0]);
    value[1] = next_part(&pair, base[1]);
    if (stride > 32) {
        pair.before = bits_at(words, position + (sums & 0xFF));
        pair.after = bits_at(words, position + (sums & 0xFF) + stride);
    }
    value[2] = next_part(&pair, base[2]);
    value[3] = next_part(&pair, base[3]);
}

// Gives a bit for each target that the clip has a track for.
INLINE uint32_t read_joint(KilnClipCursor *cursor, size_t joint, int32_t values[][4]) {
    const Word *track = (const Word *)cursor->track;
    uint32_t targets = 0;
    for (uint32_t head = *track; (head & 0xFF) == joint; track += head >> 16, head = *track) {
        const uint32_t target = head >> 12 & 15;
        read_track((const KilnTrack *)track, head >> 8 & 15, cursor, values[target]);
        targets |= 1U << target;
    }
    cursor->track = (const KilnTrack *)track;
    return targets;
}

// A quaternion and its negative are one rotation. Two that are each within a quarter turn of no
// rotation need no dot product to tell which is nearer.
INLINE bool are_opposed(const int32_t a[4], const int32_t b[4]) {
    enum { QUARTER_TURN = KILN_QUATERNION_ONE * 3 / 4 };
    if (a[3] > QUARTER_TURN && b[3] > QUARTER_TURN)
        return false;
    return (a[0] * b[0] >> 2) + (a[1] * b[1] >> 2) + (a[2] * b[2] >> 2) + (a[3] * b[3] >> 2) < 0;
}

INLINE int32_t mixed(int32_t from, int32_t to, int32_t blend) {
    return from + (((to - from) * blend + KILN_ONE / 2) >> KILN_ONE_BITS);
}

// Leaves the result among the first clip's values. `first` and `second` are from read_joint().
static __attribute__((noinline)) void blend_target(KilnPoser *poser, const KilnJoint *joint,
                                                   size_t target, const uint32_t first,
                                                   const uint32_t second) {
    int32_t *const a = poser->values[0][target], *const b = poser->values[1][target];
    if (!((first & second) >> target & 1))
        unpack_value(&joint->rest[target], first >> target & 1 ? b : a);
    if (target == KILN_ROTATION && are_opposed(a, b))
        for (size_t i = 0; i < 4; i++)
            b[i] = -b[i];
    const int32_t blend = poser->blend;
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        a[i] = mixed(a[i], b[i], blend);
}

INLINE int16_t entry(int32_t products) {
    return (int16_t)((products + (1 << 13)) >> 14);
}

// Dividing by the squared length makes a true rotation of any quaternion, with no square root.
INLINE void set_rotation(const int32_t quaternion[4], KilnMatrix *matrix) {
    enum { SHORTEST = 1 << 10, ONE = 1 << 26 };
    const int32_t x = quaternion[0], y = quaternion[1], z = quaternion[2], w = quaternion[3];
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

void kiln_quaternion_matrix(const KilnJointValue *quaternion, KilnMatrix *matrix) {
    int32_t value[4];
    unpack_value(quaternion, value);
    set_rotation(value, matrix);
}

static __attribute__((noinline)) void scale_columns(KilnMatrix *matrix, const int32_t scale[4]) {
    for (size_t row = 0; row < 3; row++)
        for (size_t column = 0; column < 3; column++)
            matrix->at[row][column] = (int16_t)kiln_times(matrix->at[row][column], scale[column]);
}

INLINE void get_value(const KilnPoser *poser, const KilnJoint *joint, uint32_t targets,
                      size_t target, int32_t value[4]) {
    if (!(targets >> target & 1)) {
        unpack_value(&joint->rest[target], value);
        return;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        value[i] = poser->values[0][target][i];
}

void kiln_pose_joints(KilnPoser *poser, const KilnJoint *joints, size_t count,
                      KilnMatrix *matrices) {
    for (size_t i = 0; i < count; i++, joints++, matrices++) {
        uint32_t targets = read_joint(&poser->cursors[0], i, poser->values[0]);
        if (poser->blend) {
            const uint32_t first = targets,
                           second = read_joint(&poser->cursors[1], i, poser->values[1]);
            targets |= second;
            for (size_t target = 0; targets >> target; target++)
                if (targets >> target & 1)
                    blend_target(poser, joints, target, first, second);
        }
        int32_t value[4];
        get_value(poser, joints, targets, KILN_ROTATION, value);
        set_rotation(value, matrices);
        get_value(poser, joints, targets, KILN_TRANSLATION, value);
        matrices->position = (KilnVector){value[0], value[1], value[2]};
        if (joints->scaled) {
            get_value(poser, joints, targets, KILN_SCALE, poser->values[1][KILN_SCALE]);
            scale_columns(matrices, poser->values[1][KILN_SCALE]);
        }
    }
}
