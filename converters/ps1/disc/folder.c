// A disc from plain files, with no project: finds the program and makes the disc boot it.
#include <string.h>

#include "converters/base/path.h"
#include "converters/common/elf.h"
#include "converters/common/exclusions.h"
#include "converters/ps1/disc/bios.h"
#include "converters/ps1/disc/sources.h"
#include "converters/ps1/disc/write.h"
#include "formats/psexe.h"

typedef LIST(DiscFile) DiscFiles;

// --- Finding the program ---------------------------------------------------------------------

typedef struct {
    Job *job;
    Disc *disc;
    const DiscFile *files;
    size_t count;
    const DiscFile *config, *program; // placed first, so passed over among the others
    bool has_license;
} Builder;

static const DiscFile *find_file(const Builder *builder, const char *path) {
    for (size_t i = 0; i < builder->count; i++) {
        char *name = iso_name(builder->job->arena, builder->files[i].path);
        const bool found = strcmp(name, path) == 0;
        arena_release(builder->job->arena, name);
        if (found)
            return &builder->files[i];
    }
    return NULL;
}

typedef enum { NO_PROGRAM, ELF_PROGRAM, EXE_PROGRAM } ProgramKind;

static bool identify(Job *job, const DiscFile *file, ProgramKind *kind) {
    DiscEntry probe = {.source = file->source, .bytes = file->bytes};
    KilnBytes head;
    if (!disc_measure_file(job, &probe) || !disc_read_head(job, &probe, 32, &head))
        return false;
    *kind = elf_is_linked(head) ? ELF_PROGRAM : NO_PROGRAM;
    if (kiln_has_text(head, 0, KILN_PSEXE_MAGIC))
        *kind = EXE_PROGRAM;
    arena_release(job->arena, head.data);
    return true;
}

// Looks in the root, or else below it. Leaves `program` NULL if there is none.
static bool search(Builder *builder, bool in_root, bool only_elf) {
    for (size_t i = 0; i < builder->count; i++) {
        const DiscFile *file = &builder->files[i];
        ProgramKind kind;
        if (!strchr(file->path, '/') != in_root)
            continue;
        if (!identify(builder->job, file, &kind))
            return false;
        if (kind == NO_PROGRAM || (only_elf && kind != ELF_PROGRAM))
            continue;
        if (builder->program)
            return job_fail(builder->job, builder->disc->origin,
                            "holds more than one program, %s and %s; choose one with --exe",
                            builder->program->path, file->path);
        builder->program = file;
    }
    return builder->program || !in_root || search(builder, false, only_elf);
}

// The program that --exe names, which may or may not be one of the files.
static const DiscFile *named_program(const Builder *builder, const char *source) {
    Job *job = builder->job;
    const FileInfo wanted = input_examine(job, source);
    for (size_t i = 0; i < builder->count; i++) {
        const DiscFile *file = &builder->files[i];
        if (!file->bytes.data && is_same_file(wanted, input_examine(job, file->source)))
            return file;
    }
    DiscFile *outside = ARENA_NEW(job->arena, DiscFile, 1);
    *outside = (DiscFile){.path = path_name(source), .source = source};
    return outside;
}

// Its own name where the BIOS can take that, but an ELF becomes an EXE.
static const char *boot_name(const Builder *builder) {
    Arena *arena = builder->job->arena;
    const char *name = path_name(builder->program->path);
    if (path_has_extension(name, "elf psexe ps-exe") || !*path_extension(name))
        name = path_with_extension(arena, name, "exe");
    name = iso_name(arena, name);
    if (!builder->has_license && !bios_is_serial_number(name))
        name = BIOS_UNUSED_SERIAL_NUMBER;
    const DiscFile *owner = find_file(builder, name);
    const bool usable = iso_name_is_valid(name, false) && iso_name_is_short(name, false);
    return usable && (!owner || owner == builder->program) ? name : "BOOT.EXE";
}

// --- Filling the disc ------------------------------------------------------------------------

// Adds the folders on the way too.
static DiscEntry *add_at(Job *job, Disc *disc, DiscKind kind, const char *path,
                         const char *source) {
    Arena *arena = job->arena;
    const char *above = path_directory(arena, path);
    DiscEntry *parent =
        *above ? add_at(job, disc, DISC_DIRECTORY, above, above) : disc->entries.items[0];
    return parent ? disc_add(job, disc, parent, kind, path_name(path), source, 0) : NULL;
}

static DiscEntry *add_file(Job *job, Disc *disc, const char *path, const DiscFile *file) {
    DiscEntry *entry = add_at(job, disc, DISC_DATA, path, file->source);
    if (!entry)
        return NULL;
    disc_set_bytes(entry, file->bytes);
    const bool measured = path_has_extension(path, "xa str")
                              ? disc_measure_stream(job, entry, false)
                              : disc_measure_file(job, entry);
    return measured ? entry : NULL;
}

static bool add_program(const Builder *builder, const char *path) {
    DiscEntry *entry = add_file(builder->job, builder->disc, path, builder->program);
    return entry && disc_prepare_program(builder->job, entry, true);
}

// The user's SYSTEM.CNF says what the program is called; an ELF of another name may supply it.
static bool boot_by_config(Builder *builder) {
    const char *path;
    if (!add_file(builder->job, builder->disc, BIOS_CONFIG_NAME, builder->config) ||
        !disc_find_boot_path(builder->job, builder->disc, true, &path))
        return false;
    if (!path)
        return !builder->program ||
               job_fail(builder->job, builder->config->source,
                        "boots a PlayStation 2, and --exe is for the PlayStation; put the program "
                        "in the folder, under the name on the BOOT2 line");
    if (!builder->program)
        builder->program = find_file(builder, path);
    if (!builder->program && !search(builder, true, true))
        return false;
    return builder->program ? add_program(builder, path)
                            : disc_fail_without_program(builder->job, builder->disc, path);
}

static bool boot_by_search(Builder *builder) {
    Job *job = builder->job;
    if (!builder->program)
        builder->program = find_file(builder, BIOS_DEFAULT_PROGRAM);
    if (!builder->program && !search(builder, true, false))
        return false;
    if (!builder->program) {
        job_note(
            job, builder->disc->origin,
            "holds no executable (a PS-EXE or an ELF), so this is a data disc and will not boot");
        return true;
    }
    const char *name = boot_name(builder);
    const DiscFile config = {.path = BIOS_CONFIG_NAME,
                             .source = BIOS_CONFIG_NAME,
                             .bytes = bios_write_config(job->arena, name)};
    DiscEntry *entry = add_file(job, builder->disc, config.path, &config);
    if (entry)
        entry->boots = true;
    ProgramKind kind;
    if (!entry || !add_program(builder, name) || !identify(job, builder->program, &kind))
        return false;
    // A game may load its own executable again, by the name that it has in the folder.
    if (kind == EXE_PROGRAM && strcmp(name, BIOS_UNUSED_SERIAL_NUMBER) == 0 &&
        strcmp(name, iso_name(job->arena, builder->program->path)) != 0 &&
        iso_name_is_valid(iso_name(job->arena, builder->program->path), false))
        builder->program = NULL;
    return true;
}

static bool fill(Builder *builder, const DiscSettings *settings) {
    builder->config = find_file(builder, BIOS_CONFIG_NAME);
    if (settings->executable)
        builder->program = named_program(builder, settings->executable);
    if (builder->config ? !boot_by_config(builder) : !boot_by_search(builder))
        return false;
    for (size_t i = 0; i < builder->count; i++) {
        const DiscFile *file = &builder->files[i];
        if (file != builder->config && file != builder->program &&
            !add_file(builder->job, builder->disc, file->path, file))
            return false;
    }
    return true;
}

static bool build(Job *job, const char *subject, DiscFiles files, Texts empty_folders,
                  const DiscSettings *settings, const char *image) {
    IsoDate created;
    if (!iso_date_default(job, &created))
        return false;
    Disc *disc = disc_new(job->arena, subject, &created);
    disc->any_names = settings->any_names;
    disc->identifiers[DISC_VOLUME] = "PLAYSTATION";
    Builder builder = {.job = job,
                       .disc = disc,
                       .files = files.items,
                       .count = files.count,
                       .has_license = settings->license};
    if (!fill(&builder, settings))
        return false;
    for (size_t i = 0; i < empty_folders.count; i++)
        if (!add_at(job, disc, DISC_DIRECTORY, empty_folders.items[i], empty_folders.items[i]))
            return false;
    // A drive reads ahead, and fails on the last file if the track ends with it.
    disc_add_dummy(job->arena, disc, DISC_GAP_SECTORS, 0);
    return disc_write(job, disc, settings, image);
}

bool disc_build_files(Job *job, const char *subject, const DiscFile *files, size_t count,
                      const DiscSettings *settings, const char *image) {
    DiscFiles list = {0};
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(job->arena, &list, files[i]);
    return build(job, subject, list, (Texts){0}, settings, image);
}

// --- Walking a folder ------------------------------------------------------------------------

typedef struct {
    Job *job;
    const char *root;
    Exclusions exclusions;
    DiscFiles files;
    Texts empty_folders;
} Walk;

static bool walk_folder(Walk *walk, const char *path, unsigned level) {
    Job *job = walk->job;
    Arena *arena = job->arena;
    const char *folder = *path ? path_join(arena, walk->root, path) : walk->root;
    if (level > KILN_ISO_LEVEL_LIMIT)
        return job_fail(job, folder,
                        "is the eighth folder down, and ISO 9660 holds seven; move it up, or "
                        "remove the link that leads round in a circle");
    Texts names, folders = {0};
    if (!input_list(job, folder, &names))
        return false;
    const size_t files_before = walk->files.count;
    for (size_t i = 0; i < names.count; i++) {
        const char *inside = path_join(arena, path, names.items[i]);
        const char *source = path_join(arena, walk->root, inside);
        const FileInfo info = job->host->examine(job, source);
        if (is_excluded(&walk->exclusions, names.items[i], info))
            continue;
        if (info.kind == FILE_DIRECTORY)
            LIST_PUSH(arena, &folders, inside);
        else
            LIST_PUSH(arena, &walk->files, (DiscFile){inside, source});
    }
    if (*path && !folders.count && walk->files.count == files_before)
        LIST_PUSH(arena, &walk->empty_folders, path);
    for (size_t i = 0; i < folders.count; i++)
        if (!walk_folder(walk, folders.items[i], level + 1))
            return false;
    return true;
}

bool disc_build_folder(Job *job, const char *folder, const DiscSettings *settings,
                       const char *image) {
    Walk walk = {.job = job, .root = folder};
    const char *const named[] = {image,
                                 disc_cue_path(job, settings, image),
                                 settings->listing,
                                 settings->header,
                                 settings->bare_header,
                                 settings->license,
                                 settings->depfile};
    for (size_t i = 0; i < KILN_COUNT(named); i++)
        exclude_file(job, &walk.exclusions, named[i]);
    for (size_t i = 0; i < settings->audio.count; i++)
        exclude_file(job, &walk.exclusions, settings->audio.items[i]);
    return walk_folder(&walk, "", 1) &&
           build(job, folder, walk.files, walk.empty_folders, settings, image);
}
