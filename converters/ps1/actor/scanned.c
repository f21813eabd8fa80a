// What actor_scan() hands to actor_compile(), as flat bytes.
#include "converters/base/stored.h"
#include "converters/ps1/actor/actor.h"

void scanned_actor_write(KilnWriter *writer, const ScannedActor *scanned) {
    kiln_write_bytes(writer, &scanned->header, sizeof scanned->header);
    kiln_write_bytes(writer, &scanned->stretch, sizeof scanned->stretch);
    kiln_write_le32(writer, (uint32_t)scanned->joints.count);
    for (size_t i = 0; i < scanned->joints.count; i++) {
        write_string(writer, scanned->joint_names.items[i]);
        kiln_write_bytes(writer, &scanned->joints.items[i], sizeof(ScannedJoint));
    }
    kiln_write_le32(writer, (uint32_t)scanned->clips.count);
    for (size_t i = 0; i < scanned->clips.count; i++) {
        const ScannedClip *clip = &scanned->clips.items[i];
        write_string(writer, clip->name);
        kiln_write_bytes(writer, &clip->stored, sizeof clip->stored);
        kiln_write_le32(writer, (uint32_t)clip->tracks.size);
        kiln_write_bytes(writer, clip->tracks.data, clip->tracks.size);
    }
    scanned_write(writer, &scanned->model);
}

bool scanned_actor_read(Job *job, const char *path, KilnBytes bytes, ScannedActor *scanned) {
    KilnReader reader = kiln_reader(bytes);
    *scanned = (ScannedActor){0};
    read_struct(&reader, &scanned->header, sizeof scanned->header);
    read_struct(&reader, &scanned->stretch, sizeof scanned->stretch);
    for (uint32_t left = kiln_read_le32(&reader); left && !reader.overrun; left--) {
        ScannedJoint joint;
        LIST_PUSH(job->arena, &scanned->joint_names, read_string(&reader));
        read_struct(&reader, &joint, sizeof joint);
        LIST_PUSH(job->arena, &scanned->joints, joint);
    }
    for (uint32_t left = kiln_read_le32(&reader); left && !reader.overrun; left--) {
        ScannedClip clip = {.name = read_string(&reader)};
        read_struct(&reader, &clip.stored, sizeof clip.stored);
        clip.tracks = kiln_read_bytes(&reader, kiln_read_le32(&reader));
        LIST_PUSH(job->arena, &scanned->clips, clip);
    }
    return scanned_read(job, path, kiln_read_bytes(&reader, kiln_reader_left(&reader)),
                        &scanned->model);
}
