// Checks an MFS volume: its two tables, its folders and its chains of blocks.
#include <string.h>

#include "converters/n64dd/disk/volume.h"

static void check_tables(const DdVolume *volume, Findings *findings) {
    KilnChecker *checker = &findings->checker;
    const KilnMfs *primary = &volume->primary;
    findings->owner = "MFS table";
    findings->lba = dd_ram_lba(volume->disk);
    const bool intact = kiln_mfs_has_magic(primary) && kiln_mfs_checksum_holds(primary);
    if (!intact)
        kiln_report(checker, KILN_ERROR, "mfs-table", "fails its checksum, and its backup %s",
                    volume->table.table != primary->table && kiln_mfs_checksum_holds(&volume->table)
                        ? "is intact"
                        : "is damaged too");
    if (kiln_mfs_stated_type(&volume->table) != primary->type)
        kiln_report(checker, KILN_ERROR, "mfs-type", "is for a type %u disk, but this is type %u",
                    kiln_mfs_stated_type(&volume->table), primary->type);
    findings->lba += KILN_MFS_TABLE_BLOCKS;
    if (intact &&
        memcmp(primary->table, volume->backup.table, kiln_mfs_table_bytes(primary->type)) != 0)
        kiln_report(checker, KILN_WARNING, "mfs-backup", "differs from its backup");
}

static void check_chain(const DdVolume *volume, const DdNode *file, const char **owners,
                        Findings *findings) {
    DdChain chain = {0};
    const char *problem = dd_volume_chain(findings->arena, volume, file, &chain);
    if (problem)
        kiln_report(&findings->checker, KILN_ERROR, "mfs-chain", "%s", problem);
    const char *other = NULL;
    for (size_t i = 0; i < chain.count; i++) {
        other = other ? other : owners[chain.items[i]];
        owners[chain.items[i]] = file->path;
    }
    if (other)
        kiln_report(&findings->checker, KILN_ERROR, "mfs-shared-block", "shares blocks with %s",
                    other);
    arena_release(findings->arena, chain.items);
}

static void check_leaks(const DdVolume *volume, const char *const *owners, Findings *findings) {
    const unsigned blocks = kiln_mfs_block_count(volume->table.type);
    unsigned leaked = 0;
    for (unsigned block = KILN_MFS_FIRST_DATA_BLOCK; block < blocks; block++) {
        const unsigned link = kiln_mfs_link(&volume->table, block);
        leaked += !owners[block] && link != KILN_MFS_FREE && link != KILN_MFS_UNMANAGED &&
                  link != KILN_MFS_UNUSABLE;
    }
    findings->owner = "MFS table";
    if (leaked)
        kiln_report(&findings->checker, KILN_WARNING, "mfs-leak",
                    "counts %u block%s as used that no file owns", leaked, text_plural(leaked));
}

void dd_volume_check(const DdVolume *volume, Findings *findings) {
    const char **owners = ARENA_NEW(findings->arena, const char *, KILN_DD_END_LBA);
    check_tables(volume, findings);
    findings->lba = NO_LBA;
    for (const DdNode *node = volume->nodes; node < volume->nodes + volume->count; node++) {
        findings->owner = node->path;
        if (node->lost)
            kiln_report(&findings->checker, KILN_ERROR, "mfs-parent",
                        "is in no folder that leads to the root");
        if (dd_node_is_file(node))
            check_chain(volume, node, owners, findings);
    }
    check_leaks(volume, owners, findings);
}
