// Runs Assimp on the files of a call.
#include "converters/read/model/assimp/import.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <string.h>

// All that Assimp may open.
typedef struct {
    Arena *arena;
    const AssimpCall *call;
    AssimpFile model; // under an alias, whose extension picks the importer
} Files;

typedef struct {
    struct aiFile file;
    KilnBytes bytes;
    size_t offset;
} OpenFile;

static size_t read_file(struct aiFile *file, char *buffer, size_t size, size_t count) {
    OpenFile *open = (OpenFile *)file;
    count = size ? KILN_MIN(count, (open->bytes.size - open->offset) / size) : 0;
    if (count)
        memcpy(buffer, open->bytes.data + open->offset, size * count);
    open->offset += size * count;
    return count;
}

static size_t tell_file(struct aiFile *file) {
    return ((OpenFile *)file)->offset;
}

static size_t size_of_file(struct aiFile *file) {
    return ((OpenFile *)file)->bytes.size;
}

static enum aiReturn seek_file(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    OpenFile *open = (OpenFile *)file;
    if (origin != aiOrigin_SET)
        offset += origin == aiOrigin_CUR ? open->offset : open->bytes.size;
    if (offset > open->bytes.size)
        return aiReturn_FAILURE;
    open->offset = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode) {
    const Files *files = (const Files *)io->UserData;
    const AssimpFile *found = &files->model;
    for (size_t i = 0; strcmp(name, found->name) != 0 && i < files->call->others.count; i++)
        found = &files->call->others.items[i];
    if (*mode != 'r' || strcmp(name, found->name) != 0)
        return NULL;
    OpenFile *open = ARENA_NEW(files->arena, OpenFile, 1);
    *open = (OpenFile){.file = {.ReadProc = read_file,
                                .TellProc = tell_file,
                                .FileSizeProc = size_of_file,
                                .SeekProc = seek_file},
                       .bytes = found->bytes};
    return &open->file;
}

static void close_file(struct aiFileIO *io, struct aiFile *file) {
    arena_release(((const Files *)io->UserData)->arena, file);
}

// Assimp refuses a COLLADA number that has blanks before it, as Autodesk's exporter writes them,
// and takes blanks round a file's name for part of it.
static KilnBytes trim_round_tags(char *text) {
    static const char blanks[] = " \t\r\n";
    char *to = text;
    for (const char *from = text; *from;) {
        size_t length = strcspn(from, "<>");
        const char *bracket = from + length;
        while (*bracket == '<' && length && strchr(blanks, from[length - 1]))
            length--;
        to = (char *)memmove(to, from, length) + length;
        if (!*bracket)
            break;
        from = bracket + 1 + (*bracket == '>' ? strspn(bracket + 1, blanks) : 0);
        *to++ = *bracket;
    }
    *to = '\0';
    return text_bytes(text);
}

// Assimp gives a COLLADA mesh that has no material the one whose id sorts first.
static KilnBytes with_plain_material(Arena *arena, KilnBytes text) {
    const uint8_t *end = bytes_find(text, text_bytes("</COLLADA>"));
    if (!end || !bytes_hold(text, "<material "))
        return text;
    KilnWriter whole = arena_writer(arena);
    kiln_write_bytes(&whole, text.data, (size_t)(end - text.data));
    kiln_write_text(&whole, "<library_effects><effect id='!'/></library_effects>"
                            "<library_materials><material id='!' name='default'>"
                            "<instance_effect url='#!'/></material></library_materials></COLLADA>");
    return kiln_written(&whole);
}

static void release_scene(void *scene) {
    aiReleaseImport(scene);
}

// With pivots preserved, each step of an FBX node's transform becomes a node. Without, a parent's
// geometric transform moves its children, and pivots go wrong under animation.
static const struct aiScene *run_assimp(Files *files) {
    struct aiFileIO io = {open_file, close_file, (char *)files};
    struct aiPropertyStore *properties = aiCreatePropertyStore();
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 1);
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    const struct aiScene *scene =
        aiImportFileExWithProperties(files->model.name, 0, &io, properties);
    aiReleasePropertyStore(properties);
    if (scene)
        arena_defer(files->arena, release_scene, (void *)scene);
    return scene;
}

const char *import_model(Arena *arena, const AssimpCall *call, SourceModel *model) {
    Import import = {.arena = arena,
                     .fbx = !strcmp(call->extension, "fbx"),
                     .collada = !strcmp(call->extension, "dae"),
                     .gltf = text_in_list(call->extension, "gltf glb"),
                     .model = {.metres = 1}};
    Files files = {.arena = arena,
                   .call = call,
                   .model = {text_format(arena, "kiln-source.%s", call->extension), call->model}};
    if (import.collada)
        files.model.bytes =
            with_plain_material(arena, trim_round_tags(text_from_bytes(arena, call->model)));
    import.scene = run_assimp(&files);
    if (!import.scene || !import.scene->mRootNode)
        return aiGetErrorString();
    import.drafts = ARENA_NEW(arena, MaterialDraft, import.scene->mNumMaterials);
    for (unsigned i = 0; i < import.scene->mNumMaterials; i++) {
        import.drafts[i] = import_material(&import, import.scene->mMaterials[i]);
        LIST_PUSH(arena, &import.model.materials, import.drafts[i].material);
    }
    const char *fault = import_nodes(&import);
    import_clips(&import);
    *model = import.model;
    return fault;
}

const struct aiMetadataEntry *import_metadata(const Import *import, const char *key) {
    const struct aiMetadata *metadata = import->scene->mMetaData;
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++)
        if (strcmp(metadata->mKeys[i].data, key) == 0)
            return &metadata->mValues[i];
    return NULL;
}
