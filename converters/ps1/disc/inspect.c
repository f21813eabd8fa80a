// CD images in kiln info, check and export.
#include <string.h>

#include "converters/base/format.h"
#include "converters/base/json.h"
#include "converters/base/path.h"
#include "converters/ps1/disc/check.h"
#include "converters/ps1/disc/disc.h"
#include "converters/ps1/disc/export.h"

static bool check_disc(Job *job, const Source *source, Findings *findings) {
    CdImage image;
    Volume volume;
    if (!cd_open(job, source, findings, &image))
        return false;
    if (!image.tracks.count)
        return true;
    return volume_read(&image, findings, &volume) && check_sectors(&volume) && check_files(&volume);
}

typedef struct {
    Findings findings;
    CdImage image;
    Volume volume;
} OpenDisc;

static bool open_disc(Job *job, const Source *source, OpenDisc *disc) {
    disc->findings = findings_new(job->arena);
    disc->volume = (Volume){0};
    if (!cd_open(job, source, &disc->findings, &disc->image))
        return false;
    if (!disc->image.tracks.count)
        return cd_fail_with_first_error(job, source->path, &disc->findings);
    return volume_read(&disc->image, &disc->findings, &disc->volume);
}

static void describe_tracks(const CdImage *image, cJSON *facts) {
    cJSON *tracks = cJSON_AddArrayToObject(facts, "tracks");
    for (size_t i = 0; i < image->tracks.count; i++) {
        const CdTrack *track = &image->tracks.items[i];
        cJSON *row = json_append_object(tracks);
        cJSON_AddNumberToObject(row, "track", (double)i + 1);
        cJSON_AddStringToObject(row, "type", track->format->name);
        cJSON_AddNumberToObject(row, "gap", track->lba - track->start);
        cJSON_AddNumberToObject(row, "lba", track->lba);
        cJSON_AddNumberToObject(row, "sectors", track->end - track->lba);
        cJSON_AddStringToObject(row, "length", cue_time(track->end - track->lba).text);
    }
}

static const char *type_name(const Volume *volume, const VolumeEntry *entry) {
    if (entry->is_directory)
        return "dir";
    if (entry->is_link)
        return "da";
    return volume_is_stream(volume, entry) ? "mixed" : "data";
}

// A directory's records stand together among the entries, but an unlisted directory does not.
static void describe_tree(Arena *arena, const Volume *volume, cJSON *facts) {
    const VolumeEntry *entries = volume->entries.items;
    size_t *first_child = ARENA_NEW(arena, size_t, volume->entries.count);
    size_t *next_sibling = ARENA_NEW(arena, size_t, volume->entries.count);
    for (size_t i = volume->entries.count; i-- > 1;) {
        next_sibling[i] = first_child[entries[i].parent];
        first_child[entries[i].parent] = i;
    }
    cJSON *files = cJSON_AddArrayToObject(facts, "files");
    for (size_t i = first_child[0]; i;) {
        const VolumeEntry *entry = &entries[i];
        cJSON *row = json_append_object(files);
        cJSON_AddNumberToObject(row, "lba", entry->lba);
        cJSON_AddNumberToObject(row, "sectors", entry->sectors);
        cJSON_AddNumberToObject(row, "bytes", entry->size);
        cJSON_AddStringToObject(row, "type", type_name(volume, entry));
        cJSON_AddStringToObject(row, "path", entry->path);
        if (first_child[i]) {
            i = first_child[i];
            continue;
        }
        while (i && !next_sibling[i])
            i = entries[i].parent;
        i = next_sibling[i];
    }
}

static bool describe_disc(Job *job, const Source *source, cJSON *facts) {
    OpenDisc disc;
    Boot boot;
    if (!open_disc(job, source, &disc))
        return false;
    const Volume *volume = &disc.volume;
    if (!volume->entries.count)
        return cd_fail_with_first_error(job, source->path, &disc.findings);
    if (!check_boot(volume, &boot))
        return false;
    if (!volume->is_complete)
        job_warn(job, source->path,
                 "is damaged, so files may be missing here; kiln check tells more");
    for (size_t i = 0; i < DISC_IDENTIFIER_COUNT; i++) {
        const char *text = volume_text(volume, disc_fields[i].offset, disc_fields[i].size);
        if (*text)
            cJSON_AddStringToObject(facts, disc_fields[i].name, text);
    }
    const IsoDate date = iso_date_from_long(volume->descriptor + KILN_ISO_DATES_AT);
    cJSON_AddStringToObject(facts, "created",
                            text_format(job->arena, "%04u-%02u-%02u %02u:%02u:%02u", date.year,
                                        date.month, date.day, date.hour, date.minute, date.second));
    cJSON_AddStringToObject(facts, "licence", boot.region ? boot.region : "none");
    cJSON_AddStringToObject(facts, "boots", boot.program ? boot.program->path : "nothing");
    cJSON_AddNumberToObject(facts, "sectors", disc.image.sectors);
    cJSON_AddStringToObject(facts, "length", cue_time(disc.image.sectors).text);
    describe_tracks(&disc.image, facts);
    describe_tree(job->arena, volume, facts);
    return true;
}

static bool export_disc(Job *job, const Source *source, const ExportSettings *settings) {
    OpenDisc disc;
    if (strcmp(settings->output, "-") == 0)
        return job_misuse(job, "a disc is exported to a folder, not to standard output");
    if (!open_disc(job, source, &disc))
        return false;
    return disc.volume.entries.count ? disc_export(&disc.volume, settings->output)
                                     : cd_fail_with_first_error(job, source->path, &disc.findings);
}

// A raw XA stream starts with sectors too, but with sound in them.
static bool recognise_raw_image(KilnBytes head, uint64_t size) {
    return size > KILN_ISO_DESCRIPTOR_LBA * KILN_CD_SECTOR_BYTES &&
           (sector_resembles_data(head.data) ||
            sector_resembles_data(head.data + KILN_CD_SECTOR_BYTES)) &&
           !(head.data[KILN_CD_SUBMODE_AT] & head.data[KILN_CD_SUBMODE_AT + sizeof(Subheader)] &
             (KILN_CD_AUDIO | KILN_CD_REAL_TIME));
}

const Format cd_image_format = {
    .name = "CD image",
    .extensions = "bin img",
    .recognise = recognise_raw_image,
    .check_source = check_disc,
    .describe = describe_disc,
    .export = export_disc,
};

// Neither of these has a magic number in its first sectors.
const Format cd_named_format = {
    .name = "CD image",
    .extensions = "cue iso",
    .check_source = check_disc,
    .describe = describe_disc,
    .export = export_disc,
};
