#include "converters/ps1/model/import.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <stdlib.h>

#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/ps1/model/gltf.h"
#include "converters/ps1/model/wavefront.h"
#include "converters/read/model/referenced_file.h"

static const struct {
    const char *name, *extension;
} formats[] = {
    [SOURCE_OBJ] = {"OBJ", "obj"},  [SOURCE_GLTF] = {"glTF", "gltf"},
    [SOURCE_GLB] = {"glTF", "glb"}, [SOURCE_COLLADA] = {"COLLADA", "dae"},
    [SOURCE_FBX] = {"FBX", "fbx"},  [SOURCE_BINARY_FBX] = {"FBX", "fbx"},
};

// All that Assimp may open. It knows the model by an alias, whose extension picks the importer.
typedef struct {
    Job *job;
    const char *path, *alias;
    KilnBytes model;
    Map companion_numbers;
    LIST(KilnBytes) companions;

    const char *missing; // the first file that it asked for in vain
    bool unreadable;     // a file that it asked for has left an error in the job
    bool unrecognised, dropped_faces;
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
    offset += origin == aiOrigin_CUR ? open->offset : origin == aiOrigin_END ? open->bytes.size : 0;
    if (offset > open->bytes.size)
        return aiReturn_FAILURE;
    open->offset = offset;
    return aiReturn_SUCCESS;
}

static void offer_companion(Files *files, const char *name, KilnBytes bytes) {
    map_add(files->job->arena, &files->companion_numbers, text_bytes(name),
            files->companions.count);
    LIST_PUSH(files->job->arena, &files->companions, bytes);
}

static bool read_companion(Files *files, const char *name, KilnBytes *bytes) {
    Job *job = files->job;
    const size_t *known = map_find(&files->companion_numbers, text_bytes(name));
    if (known) {
        *bytes = files->companions.items[*known];
        return true;
    }
    name = text_copy(job->arena, name);
    const char *found = find_referenced_file(job, files->path, name);
    if (!found) {
        files->missing = files->missing ? files->missing : name;
        return false;
    }
    files->unreadable = !input_bytes(job, found, bytes);
    if (files->unreadable)
        return false;
    offer_companion(files, name, *bytes);
    return true;
}

static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode) {
    Files *files = (Files *)io->UserData;
    KilnBytes bytes = files->model;
    if (*mode != 'r' || files->unrecognised || files->unreadable ||
        (strcmp(name, files->alias) != 0 && !read_companion(files, name, &bytes)))
        return NULL;
    OpenFile *open = ARENA_NEW(files->job->arena, OpenFile, 1);
    *open = (OpenFile){{.ReadProc = read_file,
                        .TellProc = tell_file,
                        .FileSizeProc = size_of_file,
                        .SeekProc = seek_file},
                       bytes};
    return &open->file;
}

static void close_file(struct aiFileIO *io, struct aiFile *file) {
    arena_release(((Files *)io->UserData)->job->arena, file);
}

// Two things that Assimp only logs. The C interface cannot switch importers off, so when it starts
// to try all forty of them, the file is taken away.
static void hear_log(const char *message, char *context) {
    Files *files = (Files *)context;
    files->unrecognised |= strstr(message, "File extension not known") != NULL;
    files->dropped_faces |= strstr(message, "out-of-range indices") != NULL;
}

static void release_scene(void *scene) {
    aiReleaseImport(scene);
}

static const struct aiScene *run_assimp(Files *files, Shading shading) {
    const float crease_degrees = 60;
    struct aiFileIO io = {open_file, close_file, (char *)files};
    const struct aiLogStream log = {hear_log, (char *)files};
    struct aiPropertyStore *properties = aiCreatePropertyStore();
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    aiSetImportPropertyFloat(properties, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, crease_degrees);
    const unsigned steps =
        shading == SHADING_SMOOTH ? aiProcess_DropNormals | aiProcess_GenSmoothNormals : 0;
    aiAttachLogStream(&log);
    const struct aiScene *scene =
        aiImportFileExWithProperties(files->alias, steps, &io, properties);
    aiDetachLogStream(&log);
    aiReleasePropertyStore(properties);
    if (scene)
        arena_defer(files->job->arena, release_scene, (void *)scene);
    return scene;
}

// By content where that is certain, then by name, and for standard input by likelihood.
static bool identify(Job *job, const Source *source, SourceFormat *format) {
    uint8_t buffer[1024];
    const KilnBytes head = {buffer, KILN_MIN(source->size, sizeof buffer)};
    if (!source_read(job, source, 0, buffer, head.size))
        return false;
    if (!head.size)
        return job_fail(job, source->path, "is empty");
    if (kiln_has_text(head, 0, "glTF") || kiln_has_text(head, 0, "Kaydara FBX")) {
        *format = buffer[0] == 'g' ? SOURCE_GLB : SOURCE_BINARY_FBX;
        return true;
    }
    for (*format = 0; *format < KILN_COUNT(formats); ++*format)
        if (path_has_extension(source->path, formats[*format].extension))
            return true;
    *format = bytes_hold(head, "<COLLADA")             ? SOURCE_COLLADA
              : bytes_hold(head, "FBXHeaderExtension") ? SOURCE_FBX
              : buffer[0] == '{'                       ? SOURCE_GLTF
                                                       : SOURCE_OBJ;
    return strcmp(source->path, "-") == 0 ||
           job_fail(job, source->path,
                    "is not a model that Kiln reads; export it as OBJ, glTF, COLLADA or FBX");
}

// Assimp refuses a COLLADA number that has blanks before it, as Autodesk's exporter writes them,
// and takes blanks round a file's name for part of it.
static void trim_round_tags(char *text) {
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
}

static bool read_model(Job *job, const Source *source, Import *import, MaterialLibrary *library,
                       KilnBytes *bytes) {
    const SourceFormat format = import->format;
    if (format == SOURCE_GLB || format == SOURCE_BINARY_FBX)
        return source_bytes(job, source, bytes);
    char *text;
    if (!source_text(job, source, &text))
        return false;
    if (format == SOURCE_COLLADA)
        trim_round_tags(text);
    *bytes = text_bytes(text);
    if (format != SOURCE_OBJ)
        return true;
    const bool sound = obj_restate(job, source->path, text, library, &import->object_names, bytes);
    arena_release(job->arena, text);
    return sound;
}

static bool restate_gltf(Files *files, Import *import) {
    RestatedGltf restated;
    if (!gltf_restate(files->job, files->path, files->model, &restated))
        return false;
    if (restated.json.size) {
        import->format = SOURCE_GLTF;
        files->model = restated.json;
        offer_companion(files, GLTF_CHUNK_NAME, restated.chunk);
        offer_companion(files, GLTF_FLOATS_NAME, restated.floats);
    }
    return true;
}

static Surface surface_by_number(const MaterialLibrary *library,
                                 const struct aiMaterial *material) {
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    char *end;
    const size_t number = strtoul(name.data, &end, 10);
    return end != name.data && number < library->surfaces.count ? library->surfaces.items[number]
                                                                : plain_surface("default");
}

bool import_model(Job *job, const char *path, Shading shading, Import *import) {
    Source source;
    MaterialLibrary library = {0};
    Files files = {job, path};
    *import = (Import){path};
    if (!source_open(job, path, &source) || !identify(job, &source, &import->format) ||
        !read_model(job, &source, import, &library, &files.model) ||
        (is_gltf(import) && !restate_gltf(&files, import)))
        return false;
    const char *format = formats[import->format].name;
    files.alias = text_format(job->arena, "kiln-source.%s", formats[import->format].extension);
    const struct aiScene *scene = import->scene = run_assimp(&files, shading);
    if (files.unreadable)
        return false;
    if (files.dropped_faces)
        return job_fail(job, path, "has a face with a vertex index out of range; export it again");
    if (files.unrecognised)
        return job_fail(job, path, "is not %s, or is damaged or cut short", format);
    if (!scene && files.missing)
        return fail_without_data(job, path, files.missing);
    if (!scene || !scene->mRootNode)
        return job_fail(job, path, "cannot be read as %s: %s", format, aiGetErrorString());

    Surface *surfaces = ARENA_NEW(job->arena, Surface, scene->mNumMaterials);
    for (unsigned i = 0; i < scene->mNumMaterials; i++)
        surfaces[i] = import->format == SOURCE_OBJ
                          ? surface_by_number(&library, scene->mMaterials[i])
                          : import_surface(job->arena, import, scene->mMaterials[i]);
    import->surfaces = surfaces;
    return true;
}

const struct aiMetadataEntry *import_metadata(const Import *import, const char *key) {
    const struct aiMetadata *metadata = import->scene->mMetaData;
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++)
        if (strcmp(metadata->mKeys[i].data, key) == 0)
            return &metadata->mValues[i];
    return NULL;
}
