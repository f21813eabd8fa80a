// A 64DD disk as the last stage of `kiln build`.
#include "converters/common/linking/medium.h"

#include "converters/n64dd/disk/build.h"
#include "converters/n64dd/disk/saves.h"

#define DISK_HEADER_NAME "disk.h"

static bool plan_disk(Job *job, const MediumContents *contents, DdPlan *plan) {
    const MediumKeys *keys = &contents->keys;
    *plan = (DdPlan){.path = keys->layout ? keys->layout : contents->subject,
                     .type = DD_ANY,
                     .boot_room = DD_USUAL_BOOT_ROOM};
    if (keys->layout && !dd_read_layout(job, keys->layout, NULL, plan))
        return false;
    plan->type = keys->type != DD_ANY ? keys->type : plan->type;
    plan->boot = keys->executable ? keys->executable : plan->boot;
    for (size_t i = 0; i < contents->files.count; i++)
        dd_add_file(job->arena, &plan->items, contents->files.items[i].name,
                    contents->files.items[i].source);
    return true;
}

static bool write_disk(Job *job, const MediumContents *contents, const char *image) {
    DdPlan plan;
    if (!plan_disk(job, contents, &plan))
        return false;
    plan.old_image = image;
    return dd_build_image(job, &plan, image);
}

static bool header(Job *job, const MediumContents *contents, KilnBytes *text) {
    DdPlan plan;
    return plan_disk(job, contents, &plan) && dd_plan_header(job, &plan, DISK_HEADER_NAME, text);
}

const Medium dd_medium = {
    .extensions = "ndd d64 mame",
    .always = true,
    .write = write_disk,
    .keeps_saves_of = dd_is_own_image,
    .header_name = DISK_HEADER_NAME,
    .header = header,
};
