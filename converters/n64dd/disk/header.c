#include "converters/n64dd/disk/header.h"

#include <inttypes.h>

#include "converters/base/path.h"

static void write_entry(KilnWriter *out, const KilnDdEntry *entry, const char *identifier) {
    const char *kind = entry->copies ? "SLOT" : "FILE";
    write_format(out, "\n#define DD_%s_%s_NAME ", kind, identifier);
    write_c_string(out, entry->name);
    write_format(out, "\n#define DD_%s_%s_LBA %d\n", kind, identifier, entry->lba);
    write_format(out, "#define DD_%s_%s_BLOCKS %d\n", kind, identifier, entry->blocks);
    write_format(out, "#define DD_%s_%s_BYTES %" PRIu32 "\n", kind, identifier, entry->size);
    if (entry->copies)
        write_format(out, "#define DD_SLOT_%s_COPIES %u\n", identifier, entry->copies);
}

KilnBytes dd_header(Arena *arena, const KilnDdId *id, const KilnDdDirectory *directory,
                    const char *name) {
    KilnDdEntry *entries = ARENA_NEW(arena, KilnDdEntry, directory->count);
    const char **names = ARENA_NEW(arena, const char *, directory->count);
    for (unsigned i = 0; i < directory->count; i++) {
        kiln_dd_directory_entry(directory, i, &entries[i]);
        names[i] = entries[i].name;
    }
    const char **identifiers = text_identifiers(arena, names, directory->count);
    const char *guard = text_identifiers(arena, &name, 1)[0];

    KilnWriter out = arena_writer(arena);
    write_format(&out,
                 "/* Written by Kiln. LBAs count from the first block of the boot program. */\n");
    write_format(&out, "#ifndef DD_HEADER_%s\n#define DD_HEADER_%s\n\n", guard, guard);
    write_format(&out, "#define DD_GAME_CODE ");
    write_c_string(&out,
                   text_from_bytes(arena, (KilnBytes){(const uint8_t *)id->game, sizeof id->game}));
    write_format(&out, "\n#define DD_DISK_TYPE %u\n", directory->type);
    write_format(&out, "#define DD_RAM_LBA %d\n", kiln_dd_ram_lba(directory->type));
    write_format(&out, "#define DD_DIRECTORY_LBA %d\n", kiln_dd_id_directory(id));
    write_format(&out, "#define DD_DIRECTORY_BYTES %zu\n", directory->bytes.size);
    for (unsigned i = 0; i < directory->count; i++)
        write_entry(&out, &entries[i], identifiers[i]);
    write_format(&out, "\n#endif\n");
    return kiln_written(&out);
}

bool dd_write_header(Job *job, const DdDisk *disk, const char *path) {
    KilnDdDirectory directory;
    if (!dd_open_directory(job, disk, &directory))
        return false;
    if (!directory.bytes.data)
        return job_fail(job, disk->path, "has no Kiln directory to write a header from");
    return output_bytes(job, path, dd_header(job->arena, &disk->id, &directory, path_name(path)));
}
