#include "formats/actor.h"

KILN_STATIC_ASSERT(sizeof(KilnActorHeader) == 28 && sizeof(KilnJoint) == 40 &&
                       sizeof(KilnClip) == 24 && sizeof(KilnTrack) == 16,
                   "these are stored in files");

// Its bytes are there to be read.
static bool track_is_valid(const KilnTrack *track, size_t tick_bytes) {
    const size_t count = track->key_count, widths = track->widths;
    const size_t bits = (widths & 15) + (widths >> 4 & 15) + (widths >> 8 & 15) + (widths >> 12);
    const size_t needed = count > 1 ? count * tick_bytes + KILN_DIVIDE_UP(count * bits, 8) : 0;
    if (!count || sizeof *track + needed > track->words * 4U ||
        track->target_and_step >> 4 >= KILN_TRACK_TARGETS ||
        (track->target_and_step & 15) >= KILN_TICK_BITS)
        return false;
    const uint8_t *at = (const uint8_t *)(track + 1);
    for (size_t i = 0, earlier = 0; count > 1 && i < count; i++, at += tick_bytes) {
        const size_t tick = tick_bytes == 2 ? kiln_le16(at) : *at;
        if (i ? tick < earlier : tick != 0)
            return false;
        earlier = tick;
    }
    return true;
}

// Tracks are laid end to end from `*at`, so that checking takes no longer than the file is.
static bool clip_is_valid(KilnBytes file, const KilnClip *clip, unsigned joint_count, size_t *at) {
    if (clip->tracks != *at || !clip->duration || !clip->ticks)
        return false;
    for (unsigned earlier = 0; kiln_has(file, *at, KILN_TRACKS_END_BYTES);) {
        const KilnTrack *const track = (const KilnTrack *)(file.data + *at);
        if (track->joint == KILN_NO_JOINT) {
            *at += KILN_TRACKS_END_BYTES;
            return true;
        }
        const size_t size = track->words * 4U;
        if (size < sizeof *track || !kiln_has(file, *at, size) || track->joint < earlier ||
            track->joint >= joint_count || !track_is_valid(track, clip->ticks > UINT8_MAX ? 2 : 1))
            return false;
        earlier = track->joint;
        *at += size;
    }
    return false;
}

static bool tables_are_valid(KilnBytes file, const KilnActor *actor, size_t tracks_at) {
    const KilnActorHeader *const header = actor->header;
    const uint32_t end = header->names_end;
    bool valid = end && end <= file.size && !file.data[end - 1];
    for (size_t i = 0; i < header->joint_count; i++) {
        const KilnJoint *const joint = &actor->joints[i];
        valid &= joint->name < end && (joint->parent < i || joint->parent == KILN_NO_JOINT);
    }
    for (size_t i = 0; i < header->part_count; i++)
        valid &= actor->part_names[i] < end;
    for (const KilnClip *clip = actor->clips; valid && clip < actor->clips + header->clip_count;
         clip++)
        valid = clip->name < end && clip_is_valid(file, clip, header->joint_count, &tracks_at);
    return valid;
}

KilnStatus kiln_actor_open(KilnBytes file, KilnActor *actor) {
    if (!kiln_has_text(file, 0, KILN_ACTOR_MAGIC))
        return KILN_WRONG_FORMAT;
    if ((uintptr_t)file.data % 4)
        return KILN_BAD_ARGUMENT;
    const KilnActorHeader *const header = (const KilnActorHeader *)file.data;
    if (file.size < sizeof *header)
        return KILN_TRUNCATED;
    if (header->version > KILN_ACTOR_VERSION)
        return KILN_NEWER_VERSION;
    if (!header->version || header->shift > KILN_SHIFT_LIMIT || !header->height ||
        header->joint_count - 1U >= KILN_JOINT_LIMIT ||
        header->part_count - 1U >= KILN_PART_LIMIT ||
        header->detail_count - 1U >= KILN_DETAIL_LIMIT)
        return KILN_DAMAGED;
    const size_t mesh_count = (size_t)header->detail_count * header->part_count;
    const size_t tracks_at = kiln_actor_tracks_at(header);
    if (tracks_at > file.size)
        return KILN_TRUNCATED;
    KilnActor opened = {.header = header, .joints = (const KilnJoint *)(header + 1)};
    opened.clips = (const KilnClip *)(opened.joints + header->joint_count);
    opened.part_names = (const uint32_t *)(opened.clips + header->clip_count);
    opened.details = (const KilnActorDetail *)(opened.part_names + header->part_count);
    opened.meshes = (const uint32_t *)(opened.details + header->detail_count);
    if (!kiln_has(file, opened.meshes[mesh_count], KILN_MESH_PADDING))
        return KILN_TRUNCATED;
    if (!tables_are_valid(file, &opened, tracks_at))
        return KILN_DAMAGED;
    for (const uint32_t *mesh = opened.meshes; mesh < opened.meshes + mesh_count; mesh++)
        if (mesh[0] > mesh[1] || mesh[1] > file.size ||
            kiln_mesh_check(kiln_slice(file, mesh[0], mesh[1] - mesh[0]), header->joint_count) !=
                KILN_OK)
            return KILN_DAMAGED;
    *actor = opened;
    return KILN_OK;
}

static int name_order(const KilnActor *actor, uint32_t offset, const char *name) {
    const char *own = kiln_actor_name(actor, offset);
    for (; *own && *own == *name; name++)
        own++;
    return (uint8_t)*own - (uint8_t)*name;
}

const KilnClip *kiln_actor_clip(const KilnActor *actor, const char *name) {
    for (size_t low = 0, high = name ? actor->header->clip_count : 0; low < high;) {
        const size_t middle = (low + high) / 2;
        const int order = name_order(actor, actor->clips[middle].name, name);
        if (!order)
            return &actor->clips[middle];
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

unsigned kiln_actor_joint_number(const KilnActor *actor, const char *name) {
    for (unsigned i = 0; i < actor->header->joint_count; i++)
        if (!name_order(actor, actor->joints[i].name, name))
            return i;
    return KILN_NO_JOINT;
}

KilnParts kiln_actor_part(const KilnActor *actor, const char *name) {
    KilnParts part = 1;
    for (size_t i = 0; i < actor->header->part_count; i++, part += part)
        if (!name_order(actor, actor->part_names[i], name))
            return part;
    return 0;
}

uint32_t kiln_actor_clip_milliseconds(const KilnActor *actor, const char *name) {
    const KilnClip *const clip = kiln_actor_clip(actor, name);
    return clip ? ((clip->duration - 1) >> KILN_TIME_BITS) + 1 : 0;
}
