// Unpacks a 64DD image into a folder, with a layout that builds it again.
#include <inttypes.h>

#include "converters/base/path.h"
#include "converters/n64dd/disk/format.h"
#include "converters/n64dd/disk/volume.h"

typedef struct {
    Job *job;
    const DdDisk *disk;
    const char *folder;
    KilnWriter layout;
    uint32_t crc; // of the file written last
} Export;

static void write_attribute(Export *export, const char *name, const char *value) {
    write_format(&export->layout, " %s=\"", name);
    write_xml_text(&export->layout, value);
    kiln_write_text(&export->layout, "\"");
}

static void write_code(Export *export, const char *name, const char *code, size_t size) {
    const char *text =
        text_from_bytes(export->job->arena, (KilnBytes){(const uint8_t *)code, size});
    if (*text)
        write_attribute(export, name, text);
}

static void begin_layout(Export *export) {
    const DdDisk *disk = export->disk;
    write_format(&export->layout, "<disk type=\"%u\" region=\"%s\"", disk->system.type,
                 dd_region_name(&disk->system));
    write_code(export, "game", disk->id.game, sizeof disk->id.game);
    write_code(export, "company", disk->id.company, sizeof disk->id.company);
    KilnDdTime time;
    kiln_dd_id_time(&disk->id, &time);
    if (kiln_dd_time_is_valid(&time))
        write_attribute(export, "date", dd_time_text(export->job->arena, &time));
    write_format(&export->layout, " version=\"%u\" number=\"%u\">\n", disk->id.version,
                 disk->id.disk_number);
}

static bool copy_out(Export *export, const char *name, int lba, uint32_t size) {
    return dd_read_to_file(export->job, export->disk, lba, size,
                           path_join(export->job->arena, export->folder, name), &export->crc);
}

// Writes a file, and starts the element that names it.
static bool save(Export *export, const char *element, const char *name, int lba, uint32_t size) {
    write_format(&export->layout, "  <%s", element);
    write_attribute(export, "source", name);
    return copy_out(export, name, lba, size);
}

static bool last_file_matches(const Export *export, const char *name, uint32_t crc) {
    return export->crc == crc ||
           job_fail(export->job, export->disk->path, "%s is damaged: it fails its CRC-32", name);
}

static bool export_boot(Export *export, uint32_t size) {
    if (!size)
        return true;
    if (!save(export, "boot", "boot.bin", 0, size))
        return false;
    write_format(&export->layout, " address=\"0x%08" PRIX32 "\"/>\n",
                 export->disk->system.boot_address);
    return true;
}

static bool export_file(Export *export, const KilnDdEntry *file) {
    const char *name = path_join(export->job->arena, "files", file->name);
    return save(export, "file", name, file->lba, file->size) &&
           last_file_matches(export, file->name, file->crc);
}

static bool export_slot(Export *export, const KilnDdEntry *slot) {
    Job *job = export->job;
    KilnDdSlotPass copies[2];
    if (!dd_read_slot(job, export->disk, slot, copies))
        return false;
    const int newest = kiln_dd_slot_newest(copies, slot->copies);
    if (newest < 0) {
        job_warn(job, export->disk->path, "the save in %s is damaged, and is left out", slot->name);
        kiln_write_text(&export->layout, "  <slot");
    } else if (!save(export, "slot", path_join(job->arena, "saves", slot->name),
                     kiln_dd_copy_lba(slot, export->disk->system.type, (unsigned)newest),
                     slot->size)) {
        return false;
    }
    write_format(&export->layout, " size=\"%" PRIu32 "\" copies=\"%u\" checksum=\"%s\"", slot->size,
                 slot->copies, dd_checksum_name(slot->checksum));
    return true;
}

static bool export_directory(Export *export, const KilnDdDirectory *directory) {
    Job *job = export->job;
    if (!export_boot(export, directory->boot_size) ||
        !last_file_matches(export, "the boot program", directory->boot_crc))
        return false;
    int blocks = 0;
    for (unsigned i = 0; i < directory->count; i++) {
        KilnDdEntry entry;
        kiln_dd_directory_entry(directory, i, &entry);
        blocks += entry.blocks;
        if (blocks > KILN_DD_END_LBA)
            return job_fail(job, export->disk->path, "lists more blocks than a disk has");
        if (!path_stays_inside(entry.name))
            return job_fail(job, export->disk->path,
                            "names a file \"%s\", which would land outside the folder", entry.name);
        if (!(entry.copies ? export_slot(export, &entry) : export_file(export, &entry)))
            return false;
        write_attribute(export, "name", entry.name);
        if (entry.blocks)
            write_format(&export->layout, " lba=\"%d\"", entry.lba);
        kiln_write_text(&export->layout, "/>\n");
    }
    return true;
}

// With no directory, all that can be told apart is the boot program and the rest of each area.
static bool export_areas(Export *export, bool has_volume) {
    KilnDdSystem used;
    if (!dd_measure_extents(export->job, export->disk, &used))
        return false;
    const int boot_end = KILN_MIN(used.boot_blocks, used.rom_end);
    if (!export_boot(export, kiln_dd_bytes_between(used.type, 0, boot_end)))
        return false;
    if (used.rom_end > boot_end) {
        if (!save(export, "file", "rom.bin", boot_end,
                  kiln_dd_bytes_between(used.type, boot_end, used.rom_end)))
            return false;
        write_format(&export->layout, " lba=\"%d\"/>\n", boot_end);
    }
    return has_volume || !used.ram_end ||
           copy_out(export, "ram.bin", used.ram_start,
                    kiln_dd_bytes_between(used.type, used.ram_start, used.ram_end));
}

static bool export_volume(Export *export, const DdVolume *volume) {
    kiln_write_text(&export->layout, "  <mfs");
    write_attribute(export, "name", volume->name);
    kiln_write_text(&export->layout, "><folder source=\"mfs\"/></mfs>\n");
    return dd_volume_extract(export->job, volume,
                             path_join(export->job->arena, export->folder, "mfs"));
}

bool dd_export(Job *job, const Source *source, const ExportSettings *settings) {
    DdDisk *disk;
    KilnDdDirectory directory;
    DdVolume volume;
    if (!dd_open_whole(job, source, &disk, &directory, &volume))
        return false;
    Export export = {
        .job = job, .disk = disk, .folder = settings->output, .layout = arena_writer(job->arena)};
    begin_layout(&export);
    if (!(directory.bytes.data ? export_directory(&export, &directory)
                               : export_areas(&export, volume.table.table)) ||
        (volume.table.table && !export_volume(&export, &volume)))
        return false;
    kiln_write_text(&export.layout, "</disk>\n");
    return output_bytes(job, path_join(job->arena, export.folder, "layout.xml"),
                        kiln_written(&export.layout));
}
