// Everything that reads an actor, and two of its clips blended as the console does it.
#include "converters/ps1/actor/actor.h"
#include "tests/support/memory_job.h"

extern const Format actor_format;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Format without_preview = actor_format;
    without_preview.export_extensions = "obj";
    exercise_format(&without_preview, (KilnBytes){data, size});

    KilnActor actor;
    if (kiln_actor_open((KilnBytes){data, size}, &actor) != KILN_OK)
        return 0;
    for (uint32_t i = 0; i < actor.header->clip_count; i++) {
        KilnPoser poser = {
            .cursors = {kiln_clip_cursor(&actor, &actor.clips[i], 7919 * (uint32_t)size, i % 2),
                        kiln_clip_cursor(&actor, actor.clips, UINT32_MAX, true)},
            .blend = KILN_ONE / 3};
        KilnMatrix matrices[KILN_JOINT_LIMIT];
        kiln_pose_joints(&poser, actor.joints, actor.header->joint_count, matrices);
        kiln_chain_joints(actor.joints, actor.header->joint_count, matrices);
    }
    return 0;
}
