#include "converters/base/format.h"
#include "converters/ps1/disc/check.h"

// Each file of a format that Kiln knows, but for the `program` that check_boot() has seen to.
static void check_members(const Volume *volume, const VolumeEntry *program) {
    for (size_t i = 0; i < volume->extents.count; i++) {
        const VolumeEntry *file = volume->extents.items[i].entry;
        if (!file || file->is_directory || file == program || !format_claims(file->name))
            continue;
        const Source source = cd_file(volume->image, file->name, file->lba, file->size,
                                      volume_is_stream(volume, file));
        volume->findings->lba = file->lba;
        volume->findings->owner = file->path;
        format_check_member_source(&source, volume->findings);
    }
}

bool check_files(const Volume *volume) {
    Boot boot;
    if (!volume->entries.count)
        return true;
    check_tree(volume);
    if (!check_boot(volume, &boot))
        return false;
    check_members(volume, boot.program);
    return true;
}
