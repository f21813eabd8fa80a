// Finds a scene's pictures, and its tables with their pages.
#include <string.h>

#include "runtime/common/blit.h"

KilnStatus kiln_find_picture(const KilnArchive *scene, const char *name, KilnPicture *picture) {
    KilnBytes file;
    const KilnStatus status = kiln_archive_file(scene, name, &file);
    return status == KILN_OK ? kiln_picture_view(file, picture) : status;
}

// The pages of NAME.ksp are NAME.kbm, NAME.1.kbm and so on.
static bool is_page(const char *name, const char *table, unsigned page) {
    const char *dot = strrchr(table, '.');
    const size_t stem = dot ? (size_t)(dot - table) : strlen(table);
    if (strncmp(name, table, stem) != 0)
        return false;
    name += stem;
    if (page) {
        char room[KILN_NUMBER_BYTES];
        const char *number = kiln_number_text((int32_t)page, room);
        if (*name != '.' || strncmp(name + 1, number, strlen(number)) != 0)
            return false;
        name += 1 + strlen(number);
    }
    return strcmp(name, kiln_picture_extension) == 0;
}

static KilnStatus find_page(KilnPages *pages, const char *table, unsigned page) {
    for (uint32_t i = 0; i < KILN_MIN(pages->scene.count, UINT16_MAX); i++) {
        const KilnArchiveEntry entry = kiln_archive_entry(&pages->scene, i);
        if (is_page(entry.name, table, page)) {
            pages->entries[page] = (uint16_t)i;
            return kiln_picture_view(kiln_archive_bytes(&pages->scene, &entry), &pages->first);
        }
    }
    return KILN_NOT_FOUND;
}

// Last first, so that the view which remains is the first page's.
static KilnStatus find_pages(const KilnArchive *scene, const char *table, unsigned count,
                             KilnPages *pages) {
    *pages = (KilnPages){.scene = *scene};
    KilnStatus status = KILN_OK;
    while (count-- && status == KILN_OK)
        status = find_page(pages, table, count);
    return status;
}

KilnStatus kiln_find_sheet(const KilnArchive *scene, const char *name, KilnPagedSheet *sheet) {
    KilnBytes file;
    KilnStatus status = kiln_archive_file(scene, name, &file);
    if (status == KILN_OK)
        status = kiln_sprites_view(file, &sheet->table);
    return status == KILN_OK ? find_pages(scene, name, sheet->table.page_count, &sheet->pages)
                             : status;
}

KilnStatus kiln_find_font(const KilnArchive *scene, const char *name, KilnPagedFont *font) {
    KilnBytes file;
    KilnStatus status = kiln_archive_file(scene, name, &file);
    if (status == KILN_OK)
        status = kiln_font_view(file, &font->table);
    return status == KILN_OK ? find_pages(scene, name, font->table.page_count, &font->pages)
                             : status;
}

KilnStatus kiln_find_map(const KilnArchive *scene, const char *name, KilnPagedMap *map) {
    KilnBytes file;
    KilnStatus status = kiln_archive_file(scene, name, &file);
    if (status == KILN_OK)
        status = kiln_tilemap_view(file, &map->table);
    return status == KILN_OK ? find_pages(scene, name, map->table.page_count, &map->pages) : status;
}
