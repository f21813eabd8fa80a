// `kiln info`, `check` and `export` for actors.
#include "converters/base/format.h"
#include "converters/ps1/actor/actor.h"
#include "converters/ps1/actor/selection.h"
#include "converters/ps1/model/tmd_export.h"

static bool recognise(KilnBytes head, uint64_t size) {
    (void)size;
    return kiln_has_text(head, 0, KILN_ACTOR_MAGIC);
}

static bool check(Job *job, const Source *source, Findings *findings) {
    KilnBytes file;
    KilnActor actor;
    if (!source_bytes(job, source, &file))
        return false;
    const KilnStatus status = kiln_actor_open(aligned_bytes(job->arena, file), &actor);
    static const char *const codes[] = {[KILN_WRONG_FORMAT] = "actor-id",
                                        [KILN_TRUNCATED] = "actor-truncated",
                                        [KILN_DAMAGED] = "actor-damaged",
                                        [KILN_NEWER_VERSION] = "actor-version"};
    if (status != KILN_OK)
        kiln_report(&findings->checker, KILN_ERROR, codes[KILN_MIN(status, KILN_NEWER_VERSION)],
                    "%s", kiln_status_text(status));
    return true;
}

static bool read_actor(Job *job, const Source *source, KilnActor *actor) {
    KilnBytes file;
    return source_bytes(job, source, &file) && actor_open(job, source->path, file, actor);
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    KilnActor actor;
    if (!read_actor(job, source, &actor))
        return false;
    actor_describe(&actor, facts);
    return true;
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    KilnActor actor;
    if (!read_actor(job, source, &actor))
        return false;
    const KilnActorHeader *header = actor.header;
    const KilnClip *clip = kiln_actor_clip(&actor, settings->clip);
    Texts names = {0};
    if (settings->clip && !clip) {
        for (size_t i = 0; i < header->clip_count; i++)
            LIST_PUSH(job->arena, &names, kiln_actor_name(&actor, actor.clips[i].name));
        return fail_unknown_name(job, source->path, "clip", settings->clip, &names);
    }
    if (!clip && settings->seconds > 0)
        return job_misuse(job, "--time needs --clip");
    if (settings->level >= header->detail_count)
        return job_fail(job, source->path, "has no level of detail %d; its last is %d",
                        settings->level, header->detail_count - 1);
    const uint32_t time = (uint32_t)ceil(settings->seconds * (1000 << KILN_TIME_BITS));
    const KilnTmd tmd =
        actor_pose_tmd(job->arena, &actor, (size_t)settings->level, clip, time, &names);
    const TmdLegend legend = {.units_per_metre = KILN_METRE << header->shift,
                              .object_names = names.items};
    return tmd_export_view(job, source->path, &tmd, &legend, settings);
}

const Format actor_format = {
    .name = "Kiln actor",
    .extensions = "kac",
    .recognise = recognise,
    .check_source = check,
    .describe = describe,
    .export_extensions = "obj png",
    .export = export,
};
