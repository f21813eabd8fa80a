// Formats an MFS volume, and adds files to one.
#include <string.h>

#include "converters/base/path.h"
#include "converters/n64dd/disk/volume.h"

typedef struct {
    DdDisk *disk;
    DdVolume volume;
    const KilnDdTime *time;
} Edit;

// An entry that this game owns.
static KilnMfsEntry new_entry(const Edit *edit, unsigned flags, unsigned parent) {
    KilnMfsEntry entry = {.flags = flags, .parent = parent, .time = *edit->time};
    memcpy(entry.company, edit->disk->id.company, sizeof entry.company);
    memcpy(entry.game, edit->disk->id.game, sizeof entry.game);
    return entry;
}

static void store_table(Arena *arena, DdDisk *disk, const KilnMfs *table) {
    const KilnBytes bytes = {table->table, kiln_mfs_table_bytes(table->type)};
    kiln_mfs_seal(table);
    dd_write_bytes(arena, disk, dd_ram_lba(disk), bytes);
    dd_write_bytes(arena, disk, dd_ram_lba(disk) + KILN_MFS_TABLE_BLOCKS, bytes);
}

static bool fence_off_slots(Job *job, const DdDisk *disk, const KilnMfs *table) {
    KilnDdDirectory directory;
    if (!dd_open_directory(job, disk, &directory))
        return false;
    for (unsigned i = 0; i < directory.count; i++) {
        KilnDdEntry slot;
        kiln_dd_directory_entry(&directory, i, &slot);
        const int first = slot.lba - dd_ram_lba(disk);
        if (slot.copies && first < KILN_MFS_FIRST_DATA_BLOCK)
            return job_fail(job, disk->path,
                            "has the save slot %s where the MFS table goes; build the disk again, "
                            "with the volume",
                            slot.name);
        for (int block = first; slot.copies && block < first + slot.blocks; block++)
            kiln_mfs_set_link(table, (unsigned)block, KILN_MFS_UNMANAGED);
    }
    return true;
}

static bool format(Job *job, const Edit *edit, const char *name) {
    DdDisk *disk = edit->disk;
    const unsigned type = disk->system.type;
    uint8_t field[KILN_MFS_NAME_BYTES] = {0};
    if (!dd_to_shift_jis(job->arena, name, field, sizeof field))
        return job_fail(job, disk->path, "the volume name \"%s\" must fit %zu bytes of Shift-JIS",
                        name, sizeof field);
    const KilnMfs table = {.table = ARENA_NEW(job->arena, uint8_t, kiln_mfs_table_bytes(type)),
                           .type = type};
    kiln_mfs_format(&table, field, edit->time);
    KilnMfsEntry root = new_entry(edit, KILN_MFS_FOLDER, KILN_MFS_NO_PARENT);
    root.name[0] = '/';
    kiln_mfs_set_entry(&table, 0, &root);
    if (!fence_off_slots(job, disk, &table))
        return false;
    store_table(job->arena, disk, &table);
    disk->id.has_mfs = 1;
    return true;
}

// Sets the entry's name, and for a file its extension.
static bool spell(Job *job, const DdItem *item, const char *name, KilnMfsEntry *entry) {
    const char *dot = entry->flags & KILN_MFS_FILE ? strrchr(name, '.') : NULL;
    if (dot && dot > name && dot[1] &&
        dd_to_shift_jis(job->arena, dot + 1, entry->extension, sizeof entry->extension))
        name =
            text_from_bytes(job->arena, (KilnBytes){(const uint8_t *)name, (size_t)(dot - name)});
    else
        memset(entry->extension, 0, sizeof entry->extension);
    return dd_to_shift_jis(job->arena, name, entry->name, sizeof entry->name) ||
           job_fail(job, item->path,
                    "cannot go in an MFS volume, where \"%s\" must fit %zu bytes of Shift-JIS; "
                    "rename it",
                    name, sizeof entry->name);
}

// The node of this name in this folder, or else a vacant one.
static bool find_node(Job *job, const Edit *edit, const DdItem *item, const KilnMfsEntry *wanted,
                      DdNode **found) {
    const DdVolume *volume = &edit->volume;
    *found = NULL;
    for (DdNode *node = volume->nodes; node < volume->nodes + volume->count; node++) {
        const KilnMfsEntry *entry = &node->entry;
        if (!node->path && !*found)
            *found = node;
        if (!node->path || entry->parent != wanted->parent ||
            memcmp(entry->name, wanted->name, sizeof entry->name) != 0 ||
            memcmp(entry->extension, wanted->extension, sizeof entry->extension) != 0)
            continue;
        *found = node;
        return !((entry->flags ^ wanted->flags) & KILN_MFS_FOLDER) ||
               job_fail(job, item->path, "would make %s both a file and a folder in the MFS volume",
                        node->path);
    }
    return *found || job_fail(job, item->path,
                              "does not fit: the MFS volume has all its %u entries", volume->count);
}

static void fill_node(const Edit *edit, DdNode *node, const KilnMfsEntry *entry, const char *path) {
    *node = (DdNode){.entry = *entry, .path = path};
    kiln_mfs_set_entry(&edit->volume.table, (unsigned)(node - edit->volume.nodes), entry);
}

static unsigned unused_folder_id(const DdVolume *volume) {
    bool used[KILN_DD_END_LBA] = {0}; // more than a table has entries
    for (const DdNode *node = volume->nodes; node < volume->nodes + volume->count; node++)
        if (node->entry.flags & KILN_MFS_FOLDER && node->entry.first < KILN_COUNT(used))
            used[node->entry.first] = true;
    unsigned id = 1;
    while (used[id])
        id++;
    return id;
}

// Moves `*folder` down into `name`, which is made if need be.
static bool enter_folder(Job *job, const Edit *edit, const DdItem *item, const char *name,
                         unsigned *folder) {
    KilnMfsEntry entry = new_entry(edit, KILN_MFS_FOLDER, *folder);
    DdNode *node;
    if (!spell(job, item, name, &entry) || !find_node(job, edit, item, &entry, &node))
        return false;
    if (!node->path) {
        entry.first = unused_folder_id(&edit->volume);
        fill_node(edit, node, &entry, name);
    }
    *folder = node->entry.first;
    return true;
}

// Takes the lowest free blocks. Even an empty file takes one, which every reader accepts.
static bool store_contents(Job *job, const Edit *edit, const DdItem *item, KilnMfsEntry *entry) {
    const KilnMfs *table = &edit->volume.table;
    const uint32_t room = dd_volume_free_bytes(&edit->volume);
    Source source;
    if (!source_open(job, item->path, &source))
        return false;
    if (source.size > room || !room)
        return job_fail(job, item->path, "does not fit: the MFS volume lacks %s",
                        text_size(job->arena, KILN_MAX(source.size, 1) - room));
    entry->size = (uint32_t)source.size;
    uint8_t bytes[KILN_DD_LARGEST_BLOCK];
    unsigned previous = 0;
    for (unsigned block = KILN_MFS_FIRST_DATA_BLOCK, done = 0; done < entry->size || !previous;
         block++) {
        if (kiln_mfs_link(table, block) != KILN_MFS_FREE)
            continue;
        const int lba = dd_ram_lba(edit->disk) + (int)block;
        const uint32_t size = KILN_MIN(dd_block_bytes(edit->disk, lba), entry->size - done);
        if (!source_read(job, &source, done, bytes, size))
            return false;
        dd_write_bytes(job->arena, edit->disk, lba, (KilnBytes){bytes, size});
        kiln_mfs_set_link(table, block, KILN_MFS_LAST);
        if (previous)
            kiln_mfs_set_link(table, previous, block);
        else
            entry->first = block;
        previous = block;
        done += size;
    }
    source_close(&source);
    return true;
}

static bool add_file(Job *job, const Edit *edit, unsigned folder, const DdItem *item) {
    char *rest = text_copy(job->arena, item->name);
    const char *name = text_cut(&rest, "/");
    for (; rest; name = text_cut(&rest, "/"))
        if (!enter_folder(job, edit, item, name, &folder))
            return false;
    KilnMfsEntry entry = new_entry(edit, KILN_MFS_FILE, folder);
    DdNode *node;
    if (!spell(job, item, name, &entry) || !find_node(job, edit, item, &entry, &node))
        return false;
    if (node->path) {
        DdChain old = {0};
        dd_volume_chain(job->arena, &edit->volume, node, &old);
        for (size_t i = 0; i < old.count; i++)
            kiln_mfs_set_link(&edit->volume.table, old.items[i], KILN_MFS_FREE);
        job_note(job, item->path, "replaces %s in the MFS volume", item->name);
    }
    if (!store_contents(job, edit, item, &entry))
        return false;
    fill_node(edit, node, &entry, item->name);
    return true;
}

static bool slots_are_fenced_off(Job *job, const DdVolume *volume) {
    KilnDdDirectory directory;
    if (!dd_open_directory(job, volume->disk, &directory))
        return false;
    for (unsigned i = 0; i < directory.count; i++) {
        KilnDdEntry slot;
        kiln_dd_directory_entry(&directory, i, &slot);
        if (slot.copies && dd_volume_overlaps(volume, &slot))
            return job_fail(job, volume->disk->path,
                            "has an MFS volume that overlaps the save slot %s", slot.name);
    }
    return true;
}

static bool add_files(Job *job, Edit *edit, const DdItems *files) {
    const char *path = edit->disk->path;
    DdVolume *volume = &edit->volume;
    if (!dd_volume_open(job, edit->disk, volume))
        return false;
    if (!volume->table.table)
        return job_fail(job, path, "has no MFS volume; make one with --mfs-format");
    if (kiln_mfs_is_write_protected(&volume->table))
        return job_fail(job, path, "has an MFS volume that is write-protected");
    const DdNode *root = volume->nodes;
    while (root < volume->nodes + volume->count && (!root->path || *root->path))
        root++;
    Findings findings = findings_new(job->arena);
    dd_volume_check(volume, &findings);
    if (findings.totals[KILN_ERROR] || root == volume->nodes + volume->count)
        return job_fail(
            job, path,
            "has a damaged MFS volume, and adding to it could lose files; see kiln check");
    if (!slots_are_fenced_off(job, volume))
        return false;
    for (size_t i = 0; i < files->count; i++)
        if (!add_file(job, edit, root->entry.first, &files->items[i]))
            return false;
    store_table(job->arena, edit->disk, &volume->table);
    return true;
}

bool dd_volume_edit(Job *job, DdDisk *disk, const DdMfsPlan *plan, const KilnDdTime *time) {
    Edit edit = {.disk = disk, .time = time};
    if (!plan->name && !plan->files.count)
        return true;
    if (dd_ram_lba(disk) == KILN_DD_END_LBA)
        return job_fail(job, disk->path, "is a type 6 disk, which has no RAM area for MFS");
    if (!dd_check_names(job, disk->path, &plan->files) ||
        (plan->name && !format(job, &edit, plan->name)) ||
        (plan->files.count && !add_files(job, &edit, &plan->files)) ||
        !dd_measure_extents(job, disk, &disk->system))
        return false;
    dd_write_system_area(job->arena, disk);
    return true;
}
