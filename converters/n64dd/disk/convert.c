#include "converters/n64dd/disk/convert.h"

#include <stdlib.h>
#include <string.h>

#include "converters/base/path.h"
#include "converters/n64dd/disk/build.h"
#include "converters/n64dd/disk/header.h"
#include "converters/n64dd/disk/saves.h"
#include "converters/n64dd/disk/volume.h"

static bool add_slot(Job *job, const char *text, KilnDdChecksum checksum, DdPlan *plan) {
    char *name = text_copy(job->arena, text);
    char *colon = strrchr(name, ':');
    char *end = NULL;
    const unsigned long long size = colon ? strtoull(colon + 1, &end, 10) : 0;
    if (!size || size > INT32_MAX || *end)
        return job_misuse(job, "--slot needs a name and a size in bytes, as in save:4096, not %s",
                          text);
    *colon = '\0';
    const DdItem slot = {.name = name,
                         .lba = DD_ANY,
                         .copies = checksum == KILN_DD_CRC32 ? 2 : 1,
                         .size = (uint32_t)size,
                         .checksum = checksum};
    LIST_PUSH(job->arena, &plan->items, slot);
    return true;
}

static bool add_to_mfs(Job *job, const DdSettings *settings, const Exclusions *exclusions,
                       DdMfsPlan *mfs) {
    mfs->name = settings->mfs_format ? settings->mfs_format : mfs->name;
    for (size_t i = 0; i < settings->mfs_add.count; i++) {
        const char *path = settings->mfs_add.items[i];
        if (input_examine(job, path).kind != FILE_DIRECTORY)
            dd_add_file(job->arena, &mfs->files, path_name(path), path);
        else if (!dd_add_folder(job, &mfs->files, "", path, exclusions))
            return false;
    }
    return true;
}

// Options win over what a layout says.
static bool build(Job *job, const DdSettings *settings, const Exclusions *exclusions, DdPlan *plan,
                  DdDisk **disk) {
    plan->type = settings->type != DD_ANY ? settings->type : plan->type;
    plan->region = settings->region ? settings->region : plan->region;
    plan->game = settings->game ? settings->game : plan->game;
    plan->boot = settings->boot ? settings->boot : plan->boot;
    plan->load_address = settings->load_address ? settings->load_address : plan->load_address;
    plan->boot_room = settings->boot_room ? (uint32_t)settings->boot_room : plan->boot_room;
    for (size_t i = 0; i < settings->slots.count; i++)
        if (!add_slot(job, settings->slots.items[i], settings->checksum, plan))
            return false;
    if (!add_to_mfs(job, settings, exclusions, &plan->mfs))
        return false;
    if (plan->mfs.files.count && !plan->mfs.name)
        plan->mfs.name = "";
    if (settings->merge && (settings->mfs_format || settings->mfs_add.count))
        return job_misuse(job, "--merge would replace the new MFS volume; use two steps");
    return dd_build(job, plan, disk) &&
           (!settings->merge || dd_merge_save(job, *disk, settings->merge));
}

static bool edit_image(Job *job, const char *input, const DdSettings *settings,
                       const Exclusions *exclusions, DdDisk **disk) {
    if (settings->game || settings->boot || settings->load_address || settings->boot_room ||
        settings->slots.count)
        return job_misuse(job,
                          "--game, --slot and the options of the boot program are for a new disk; "
                          "kiln export gives a layout to build one from");
    Source source;
    DdMfsPlan mfs = {0};
    KilnDdTime time;
    if (!source_open(job, input, &source) || !dd_open(job, &source, disk))
        return false;
    if (settings->type != DD_ANY && settings->type != (int)(*disk)->system.type)
        return job_fail(job, input, "is a type %u disk, and its blocks fit no other type",
                        (*disk)->system.type);
    return (!settings->merge || dd_merge_save(job, *disk, settings->merge)) &&
           (!settings->region || dd_set_region(job, *disk, settings->region)) &&
           add_to_mfs(job, settings, exclusions, &mfs) && dd_default_time(job, &time) &&
           dd_volume_edit(job, *disk, &mfs, &time);
}

bool dd_convert(Job *job, const Request *request, const DdSettings *settings) {
    const char *input = request->inputs.items[0];
    DdContainer container = settings->container;
    if (!dd_choose_container(job, request->output, &container))
        return false;
    const char *const named[] = {request->output, request->depfile, settings->header,
                                 settings->boot, settings->merge};
    Exclusions exclusions = {0};
    for (size_t i = 0; i < KILN_COUNT(named); i++)
        exclude_file(job, &exclusions, named[i]);

    DdPlan plan = {
        .path = input, .type = DD_ANY, .old_image = settings->merge ? NULL : request->output};
    DdDisk *disk = NULL;
    bool made;
    if (strcmp(input, "-") != 0 && input_examine(job, input).kind == FILE_DIRECTORY) {
        made = dd_add_folder(job, &plan.items, "", input, &exclusions) &&
               build(job, settings, &exclusions, &plan, &disk);
    } else if (path_has_extension(input, "xml")) {
        made = dd_read_layout(job, input, &exclusions, &plan) &&
               build(job, settings, &exclusions, &plan, &disk);
    } else {
        made = edit_image(job, input, settings, &exclusions, &disk);
        job->may_replace_inputs =
            !settings->header && !request->depfile && !settings->container &&
            is_same_file(job->host->examine(job, input), job->host->examine(job, request->output));
    }
    return made && dd_write_image(job, disk, container, request->output) &&
           (!settings->header || dd_write_header(job, disk, settings->header));
}
