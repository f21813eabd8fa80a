#include "converters/ps1/disc/check.h"

#include <string.h>

#include "converters/base/path.h"
#include "converters/ps1/disc/bios.h"
#include "converters/ps1/disc/disc.h"

static void check_volume_size(const Volume *volume) {
    const CdImage *image = volume->image;
    const uint32_t stated = kiln_le32(volume->descriptor + KILN_ISO_VOLUME_SECTORS_AT);
    const VolumeExtent *last = &volume->extents.items[volume->extents.count - 1];
    bool has_links = false;
    for (size_t i = 0; i < volume->entries.count; i++)
        has_links |= volume->entries.items[i].is_link;
    // Some tools count the audio tracks and some do not. Without a cue they may be in other files.
    if (stated == image->sectors || stated == image->tracks.items[0].end)
        return;
    const bool cut_short = stated > image->sectors && (image->has_cue || !has_links);
    const bool loses_files = stated < last->lba + last->sectors;
    report_at(volume->findings, KILN_ISO_DESCRIPTOR_LBA, NULL,
              cut_short || loses_files ? KILN_ERROR : KILN_WARNING, "iso-volume-size",
              "the volume says that it has %u sectors, and the image has %u", stated,
              image->sectors);
}

static void check_name(const Volume *volume, const VolumeEntry *entry) {
    if (!iso_name_is_valid(entry->name, entry->is_directory) ||
        strlen(entry->name) > KILN_ISO_NAME_LIMIT)
        report_on(volume, entry, KILN_WARNING, "iso-name",
                  "is not a name of ISO 9660, which has up to 31 of A-Z, 0-9, _ and one dot");
    else if (!iso_name_is_short(entry->name, entry->is_directory))
        report_on(volume, entry, KILN_NOTE, "bios-long-name",
                  "is longer than 8.3, so only a game's own file code can open it");
    if (entry->is_directory && entry->level == KILN_ISO_LEVEL_LIMIT + 1)
        report_on(volume, entry, KILN_WARNING, "iso-depth",
                  "is the eighth folder down, and ISO 9660 holds seven");
    if (strlen(entry->path) + strlen("/;1") > KILN_ISO_PATH_LIMIT)
        report_on(volume, entry, KILN_WARNING, "iso-path-length",
                  "is longer than the 255 characters that ISO 9660 holds");
}

static void check_link(const Volume *volume, const VolumeEntry *link) {
    const CdTrack *track = volume_linked_track(volume, link);
    const CdTrack *around = cd_track_at(volume->image, link->lba);
    if (!volume->image->has_cue)
        report_on(volume, link, KILN_WARNING, "xa-audio-link",
                  "names an audio track, which cannot be checked without a cue sheet");
    else if (!track)
        report_on(volume, link, around && !around->format->mode ? KILN_WARNING : KILN_ERROR,
                  "xa-audio-link", "names an audio track, but none starts here");
    else if (link->sectors > volume->image->sectors - link->lba)
        report_on(volume, link, KILN_WARNING, "xa-audio-link", "runs past the end of the disc");
}

static void check_attributes(const Volume *volume, const VolumeEntry *entry) {
    const unsigned attributes = entry->xa.attributes;
    if (attributes && entry->is_directory != (bool)(attributes & KILN_ISO_XA_DIRECTORY))
        report_on(volume, entry, KILN_WARNING, "xa-attributes",
                  "its XA attributes and its flags disagree on whether it is a directory");
    if (attributes && !(attributes & DISC_STREAM_ATTRIBUTES & ~(unsigned)KILN_ISO_XA_FORM1) &&
        !entry->is_directory && !entry->is_link && path_has_extension(entry->name, "xa"))
        report_on(volume, entry, KILN_WARNING, "xa-stored-as-data",
                  "is stored as plain data, which the drive cannot play; give it type=\"mixed\"");
    if (entry->is_unlisted)
        report_on(volume, entry, KILN_NOTE, "iso-unlisted-directory", "is only in the path table");
}

// kiln disc lists the boot files first in a directory that the BIOS cannot read to its end.
static bool is_out_of_order(const Volume *volume, size_t index, bool crowded) {
    const VolumeEntry *entry = &volume->entries.items[index], *before = entry - 1;
    return index > 1 && !entry->is_unlisted && before->parent == entry->parent &&
           strcmp(before->name, entry->name) > 0 && !(crowded && before->record_number < 4);
}

static void check_directories(const Volume *volume) {
    enum { CROWDED = 1, UNSORTED = 2 };
    const VolumeEntry *entries = volume->entries.items;
    uint8_t *faults = ARENA_NEW(volume->image->job->arena, uint8_t, volume->entries.count);
    for (size_t i = 1; i < volume->entries.count; i++)
        if (!bios_sees_record(entries[i].record_number, entries[i].record_end))
            faults[entries[i].parent] |= CROWDED;
    for (size_t i = 1; i < volume->entries.count; i++)
        if (is_out_of_order(volume, i, faults[entries[i].parent] & CROWDED))
            faults[entries[i].parent] |= UNSORTED;
    size_t directories = 0;
    for (size_t i = 0; i < volume->entries.count; i++) {
        directories += entries[i].is_directory;
        if (faults[i] & CROWDED)
            report_on(volume, &entries[i], i ? KILN_NOTE : KILN_WARNING, "bios-crowded-directory",
                      "lists more than the BIOS reads, which is one sector and 38 names");
        if (faults[i] & UNSORTED)
            report_on(volume, &entries[i], volume->new_type ? KILN_NOTE : KILN_WARNING,
                      "iso-sort-order", "is not sorted by name");
    }
    if (directories > BIOS_DIRECTORY_LIMIT ||
        kiln_le32(volume->descriptor + KILN_ISO_PATH_TABLE_BYTES_AT) > KILN_ISO_BLOCK_BYTES)
        report_at(volume->findings, NO_LBA, NULL, KILN_WARNING, "bios-directory-count",
                  "has %zu directories, and the BIOS keeps 45, from one sector of the path table",
                  directories);
}

static void check_dates(const Volume *volume) {
    const VolumeEntry *entry = volume->entries.items, *end = entry + volume->entries.count;
    while (entry < end && entry->date[0])
        entry++;
    if (entry < end)
        report_on(volume, entry, KILN_NOTE, "iso-year", "is dated 1900, as on many pressed discs");
    if (iso_date_from_long(volume->descriptor + KILN_ISO_DATES_AT).year <= 1900)
        report_at(volume->findings, KILN_ISO_DESCRIPTOR_LBA, NULL, KILN_NOTE, "iso-year",
                  "the volume's year is 0000 or 1900, as on many pressed discs");
}

void check_tree(const Volume *volume) {
    check_volume_size(volume);
    for (size_t i = 1; i < volume->entries.count; i++) {
        const VolumeEntry *entry = &volume->entries.items[i];
        check_name(volume, entry);
        check_attributes(volume, entry);
        if (entry->is_link)
            check_link(volume, entry);
    }
    check_directories(volume);
    check_dates(volume);
}
