// Finds files on the disc by name. The root's place and the last directory sector are remembered,
// so that after the first file, one in the same folder costs a single seek.
#include "formats/iso9660.h"
#include "runtime/ps1/internal.h"

// What `lba` and `size` describe: the volume descriptor, what is left of a directory, the file.
enum { AT_VOLUME, AT_DIRECTORY, AT_FILE };

// A directory holds at most this much, so that a damaged size cannot keep a search going.
enum { DIRECTORY_LIMIT = 256 * KILN_ISO_BLOCK_BYTES };

static _Alignas(4) uint8_t sector[KILN_ISO_BLOCK_BYTES];
static uint32_t sector_lba; // of what `sector` holds, or 0
static uint32_t root_lba, root_size;

static bool is_separator(char character) {
    return character == '/' || character == '\\';
}

static KilnStatus start_read(uint32_t lba, void *to, size_t size) {
    const KilnStatus status = kiln_cd_read(lba, to, size);
    return status == KILN_OK ? KILN_BUSY : status;
}

// Looks for the path's next part in `sector`. KILN_OK means that the search goes on.
static KilnStatus search_sector(KilnFile *file) {
    const KilnBytes directory = {sector, sizeof sector};
    KilnIsoRecord record;
    KilnStatus status;
    if (file->stage == AT_VOLUME) {
        status = kiln_iso_root(directory, &record);
        if (status != KILN_OK)
            return status;
        root_lba = record.lba;
        root_size = record.size;
    } else {
        while (is_separator(*file->path))
            file->path++;
        size_t length = 0;
        while (file->path[length] && !is_separator(file->path[length]))
            length++;
        status =
            kiln_iso_find(directory, (KilnBytes){(const uint8_t *)file->path, length}, &record);
        if (status == KILN_NOT_FOUND && file->size > sizeof sector) {
            file->lba++;
            file->size = KILN_MIN(file->size, DIRECTORY_LIMIT) - sizeof sector;
            return KILN_OK;
        }
        if (status != KILN_OK)
            return status;
        file->path += length;
    }
    const bool is_directory = record.flags & KILN_ISO_DIRECTORY;
    file->lba = record.lba;
    file->size = record.size;
    file->stage = is_directory ? AT_DIRECTORY : AT_FILE;
    return is_directory == (*file->path != '\0') ? KILN_OK : KILN_NOT_FOUND;
}

// Goes as far as it can without the drive.
static KilnStatus advance(KilnFile *file) {
    while (file->stage != AT_FILE) {
        if (!sector_lba || file->lba != sector_lba) {
            sector_lba = 0;
            return start_read(file->lba, sector, sizeof sector);
        }
        const KilnStatus status = search_sector(file);
        if (status != KILN_OK)
            return status;
    }
    if (!file->to)
        return KILN_OK;
    if (file->size > file->capacity)
        return kiln_no_ram(file->size, file->capacity);
    return start_read(file->lba, file->to, file->size);
}

void kiln_file_read(KilnFile *file, const char *path, void *to, size_t capacity) {
    *file = (KilnFile){.lba = root_lba ? root_lba : KILN_ISO_DESCRIPTOR_LBA,
                       .size = root_size,
                       .path = path,
                       .to = to,
                       .capacity = capacity,
                       .stage = root_lba ? AT_DIRECTORY : AT_VOLUME};
    file->status = advance(file);
}

KilnStatus kiln_file_poll(KilnFile *file) {
    if (file->status != KILN_BUSY)
        return file->status;
    file->status = kiln_cd_poll();
    if (file->status == KILN_OK && file->stage != AT_FILE) {
        sector_lba = file->lba;
        file->status = file->lba ? advance(file) : KILN_DAMAGED;
    }
    return file->status;
}

KilnStatus kiln_file_wait(KilnFile *file) {
    while (kiln_file_poll(file) == KILN_BUSY)
        continue;
    return file->status;
}
