#include "converters/n64dd/disk/volume.h"

#include <string.h>

#include "converters/base/encoding.h"
#include "converters/base/path.h"

// Microsoft's Shift-JIS, which unlike the standard one keeps '\' and '~' as they are in ASCII.
static const char shift_jis[] = "CP932";

char *dd_from_shift_jis(Arena *arena, const uint8_t *field, size_t size) {
    const char *stored = text_from_bytes(arena, (KilnBytes){field, size});
    const KilnBytes text = encoding_convert(arena, "UTF-8", shift_jis, text_bytes(stored));
    return text_printable(arena, text.data ? (const char *)text.data : stored);
}

bool dd_to_shift_jis(Arena *arena, const char *text, uint8_t *field, size_t size) {
    const KilnBytes stored = encoding_convert(arena, shift_jis, "UTF-8", text_bytes(text));
    if (!stored.data || stored.size > size)
        return false;
    memcpy(field, stored.data, stored.size);
    return true;
}

static const char *leaf_name(Arena *arena, const KilnMfsEntry *entry) {
    char *name = dd_from_shift_jis(arena, entry->name, sizeof entry->name);
    if (entry->extension[0] && !(entry->flags & KILN_MFS_FOLDER))
        name = text_format(arena, "%s.%s", name,
                           dd_from_shift_jis(arena, entry->extension, sizeof entry->extension));
    for (char *at = name; (at = strpbrk(at, "/\\"));)
        *at = '_';
    return path_stays_inside(name) ? name : text_format(arena, "_%s", name);
}

static DdNode *folder_with_id(const DdVolume *volume, unsigned id) {
    for (DdNode *node = volume->nodes; node < volume->nodes + volume->count; node++)
        if (node->entry.flags & KILN_MFS_FOLDER && node->entry.first == id)
            return node;
    return NULL;
}

static void find_path(Arena *arena, const DdVolume *volume, DdNode *node) {
    if (node->path || !(node->entry.flags & (KILN_MFS_FOLDER | KILN_MFS_FILE)))
        return;
    if (node->entry.flags & KILN_MFS_FOLDER && node->entry.parent == KILN_MFS_NO_PARENT) {
        node->path = "";
        return;
    }
    // It stays lost if the search comes back to it through a ring of folders.
    node->path = leaf_name(arena, &node->entry);
    node->lost = true;
    DdNode *parent = folder_with_id(volume, node->entry.parent);
    if (!parent)
        return;
    find_path(arena, volume, parent);
    node->lost = parent->lost;
    node->path = path_join(arena, parent->path, node->path);
}

static int condition(const KilnMfs *table) {
    return kiln_mfs_has_magic(table) ? 1 + kiln_mfs_checksum_holds(table) : 0;
}

bool dd_volume_open(Job *job, const DdDisk *disk, DdVolume *volume) {
    const unsigned type = disk->system.type;
    *volume = (DdVolume){.disk = disk};
    if (dd_ram_lba(disk) == KILN_DD_END_LBA)
        return true;
    const uint32_t size = kiln_mfs_table_bytes(type);
    uint8_t *tables;
    if (!dd_read_bytes(job, disk, dd_ram_lba(disk), 2 * size, &tables))
        return false;
    volume->primary = (KilnMfs){.table = tables, .type = type};
    volume->backup = (KilnMfs){.table = tables + size, .type = type};
    const KilnMfs *better = condition(&volume->backup) > condition(&volume->primary)
                                ? &volume->backup
                                : &volume->primary;
    if (!kiln_mfs_has_magic(better))
        return true;

    volume->table = *better;
    volume->name = dd_from_shift_jis(job->arena, kiln_mfs_name(better), KILN_MFS_NAME_BYTES);
    volume->count = kiln_mfs_entry_count(type);
    volume->nodes = ARENA_NEW(job->arena, DdNode, volume->count);
    for (unsigned i = 0; i < volume->count; i++)
        kiln_mfs_entry(better, i, &volume->nodes[i].entry);
    for (unsigned i = 0; i < volume->count; i++)
        find_path(job->arena, volume, &volume->nodes[i]);
    return true;
}

static uint32_t block_bytes(const DdVolume *volume, unsigned block) {
    return dd_block_bytes(volume->disk, dd_ram_lba(volume->disk) + (int)block);
}

const char *dd_volume_chain(Arena *arena, const DdVolume *volume, const DdNode *file,
                            DdChain *chain) {
    const unsigned blocks = kiln_mfs_block_count(volume->table.type);
    bool seen[KILN_DD_END_LBA] = {0};
    uint32_t room = 0;
    chain->count = 0;
    // An empty file may have no block at all.
    if (!file->entry.size && file->entry.first == KILN_MFS_FREE)
        return NULL;
    for (unsigned block = file->entry.first; block != KILN_MFS_LAST;
         block = kiln_mfs_link(&volume->table, block)) {
        if (block < KILN_MFS_FIRST_DATA_BLOCK || block >= blocks)
            return "its chain of blocks breaks off";
        if (seen[block])
            return "its chain of blocks runs in a ring";
        seen[block] = true;
        LIST_PUSH(arena, chain, block);
        room += block_bytes(volume, block);
    }
    return room < file->entry.size ? "its chain of blocks is too short for its size" : NULL;
}

uint32_t dd_volume_free_bytes(const DdVolume *volume) {
    const unsigned blocks = kiln_mfs_block_count(volume->table.type);
    uint32_t bytes = 0;
    for (unsigned block = KILN_MFS_FIRST_DATA_BLOCK; block < blocks; block++)
        if (kiln_mfs_link(&volume->table, block) == KILN_MFS_FREE)
            bytes += block_bytes(volume, block);
    return bytes;
}

bool dd_volume_overlaps(const DdVolume *volume, const KilnDdEntry *slot) {
    const unsigned first = (unsigned)(slot->lba - dd_ram_lba(volume->disk));
    for (unsigned block = first; volume->table.table && block < first + (unsigned)slot->blocks;
         block++)
        if (block < KILN_MFS_FIRST_DATA_BLOCK ||
            kiln_mfs_link(&volume->table, block) != KILN_MFS_UNMANAGED)
            return true;
    return false;
}

static bool extract_file(Job *job, const DdVolume *volume, const DdNode *file, const DdChain *chain,
                         const char *path) {
    Output *output = output_open(job, path);
    uint8_t block[KILN_DD_LARGEST_BLOCK];
    for (size_t i = 0; output->size < file->entry.size; i++) {
        const int lba = dd_ram_lba(volume->disk) + (int)chain->items[i];
        const size_t size =
            KILN_MIN(dd_block_bytes(volume->disk, lba), file->entry.size - output->size);
        if (!dd_read_block(job, volume->disk, lba, block) ||
            !output_write(job, output, (KilnBytes){block, size}))
            return false;
    }
    return output_close(job, output);
}

bool dd_volume_extract(Job *job, const DdVolume *volume, const char *directory) {
    Arena *arena = job->arena;
    bool used[KILN_DD_END_LBA] = {0};
    DdChain chain = {0};
    Map taken = {0};
    for (unsigned i = 0; i < volume->count; i++) {
        const DdNode *node = &volume->nodes[i];
        if (!node->path)
            continue;
        const char *path = *node->path ? path_join(arena, directory, node->path) : directory;
        if (!dd_node_is_file(node)) {
            if (!output_directory(job, path))
                return false;
            continue;
        }
        const char *problem = dd_volume_chain(arena, volume, node, &chain);
        for (size_t link = 0; link < chain.count && !problem; link++) {
            problem = used[chain.items[link]] ? "it shares blocks with another file" : NULL;
            used[chain.items[link]] = true;
        }
        if (problem)
            return job_fail(job, volume->disk->path, "cannot give up the MFS file %s: %s",
                            node->path, problem);
        // Two games may each keep a file of the same name.
        while (!map_add(arena, &taken, text_bytes(path), i))
            path = text_format(arena, "%s~%u", path, i);
        if (!extract_file(job, volume, node, &chain, path))
            return false;
    }
    return true;
}
