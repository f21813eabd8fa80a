#include "converters/ps1/disc/check.h"

#include <string.h>

#include "converters/ps1/disc/bios.h"
#include "converters/ps1/disc/disc.h"
#include "formats/psexe.h"

enum { LICENSE_TEXT_LBA = 4 };

static bool check_license(const Volume *volume, Boot *boot) {
    // The BIOS prints the text in fixed columns, which split the region's name.
    static const char *const regions[][2] = {{"Entertainment Amer", "America"},
                                             {"Entertainment Euro", "Europe"},
                                             {"Entertainment Inc", "Japan"}};
    uint8_t text[128];
    if (!cd_read_data(volume->image, LICENSE_TEXT_LBA, sizeof text, text))
        return false;
    for (size_t i = 0; i < KILN_COUNT(regions); i++)
        if (bytes_hold((KilnBytes){text, sizeof text}, regions[i][0]))
            boot->region = regions[i][1];
    if (boot->region)
        report_at(volume->findings, LICENSE_TEXT_LBA, NULL, KILN_NOTE, "licence-region",
                  "the licence text is for %s", boot->region);
    else
        report_at(volume->findings, LICENSE_TEXT_LBA, NULL, KILN_NOTE, "licence-absent",
                  "there is no licence text, which Japanese and later European consoles insist on");
    return true;
}

static const VolumeEntry *find_file(const Volume *volume, const char *path) {
    const VolumeEntry *entry = volume_find(volume, path);
    return entry && !entry->is_directory && !entry->is_link ? entry : NULL;
}

static void check_reach(const Volume *volume, const VolumeEntry *file) {
    if (!bios_sees_record(file->record_number, file->record_end))
        report_on(
            volume, file, KILN_ERROR, "boot-out-of-sight",
            "is name %u in its directory, past those that the BIOS reads; move others to a folder",
            file->record_number - 1);
    if (!iso_name_is_short(file->name, false) || strpbrk(file->name, "abcdefghijklmnopqrstuvwxyz"))
        report_on(volume, file, KILN_ERROR, "boot-name",
                  "is not an 8.3 name in upper case, so the BIOS cannot open it");
    if (file->parent)
        report_on(volume, file, KILN_WARNING, "boot-not-in-root",
                  "is not in the root, the only directory that every BIOS is sure to search");
    if (file->lba + file->sectors > BIOS_RETRY_SECTORS)
        report_on(volume, file, KILN_NOTE, "boot-late",
                  "lies past the first minute, where the BIOS retries a read at the wrong place");
}

// Checks a boot file's place, and reads its first sector if it has one.
static bool open_boot_file(const Volume *volume, const VolumeEntry *file,
                           uint8_t buffer[KILN_ISO_BLOCK_BYTES], KilnBytes *head) {
    check_reach(volume, file);
    volume->findings->lba = file->lba;
    volume->findings->owner = file->path;
    *head = (KilnBytes){buffer, file->is_readable ? KILN_MIN(file->size, KILN_ISO_BLOCK_BYTES) : 0};
    return cd_read_data(volume->image, file->lba, head->size, buffer);
}

bool check_boot(const Volume *volume, Boot *boot) {
    *boot = (Boot){0};
    KilnChecker *checker = &volume->findings->checker;
    uint8_t buffer[KILN_ISO_BLOCK_BYTES];
    KilnBytes head;
    const VolumeEntry *config = find_file(volume, BIOS_CONFIG_NAME);
    if (!check_license(volume, boot) || (config && !open_boot_file(volume, config, buffer, &head)))
        return false;
    const char *path =
        config ? bios_read_config(volume->image->job->arena, head, checker) : BIOS_DEFAULT_PROGRAM;
    boot->program = path ? find_file(volume, path) : NULL;
    if (path && !boot->program && config)
        kiln_report(checker, KILN_ERROR, "boot-missing", "boots %s, which is not on the disc",
                    path);
    if (!boot->program && !config)
        report_at(volume->findings, NO_LBA, NULL, KILN_WARNING, "boot-none",
                  "has neither SYSTEM.CNF nor PSX.EXE, so it is a data disc and will not boot");
    if (!boot->program)
        return true;
    if (!open_boot_file(volume, boot->program, buffer, &head))
        return false;
    if (boot->program->is_readable)
        kiln_psexe_check(head, boot->program->size, checker);
    return true;
}
