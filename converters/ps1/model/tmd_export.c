#include "converters/ps1/model/tmd_export.h"

#include "converters/base/path.h"
#include "converters/ps1/model/model.h"
#include "converters/ps1/model/preview.h"

bool tmd_read(Job *job, const Source *source, KilnTmd *tmd) {
    KilnBytes bytes;
    if (!source_bytes(job, source, &bytes))
        return false;
    TmdWalk walk = {.tmd = tmd, .fault = kiln_tmd_open(bytes, tmd)};
    if (walk.fault)
        return job_fail(job, source->path, "%s", kiln_status_text(walk.fault));
    while (tmd_walk(&walk))
        continue;
    return !walk.fault ||
           job_fail(job, source->path, "%s; `kiln check` says where",
                    kiln_status_text(walk.fault == KILN_TRUNCATED ? KILN_TRUNCATED : KILN_DAMAGED));
}

// The TIMs that may hold a model's textures.
typedef struct {
    Texts paths;
    LIST(KilnBytes) files;
} Candidates;

static bool add_tim(Job *job, const char *path, Candidates *candidates) {
    KilnBytes file;
    if (!input_bytes(job, path, &file))
        return false;
    LIST_PUSH(job->arena, &candidates->paths, path);
    LIST_PUSH(job->arena, &candidates->files, file);
    return true;
}

// Adds the TIMs whose names start with `prefix`, looking `depth` folders down.
static bool add_folder(Job *job, const char *folder, const char *prefix, unsigned depth,
                       Candidates *candidates) {
    Texts names;
    if (!input_list(job, folder, &names))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *path = path_join(job->arena, folder, name);
        const bool wanted = path_has_extension(name, "tim") && text_starts_with(name, prefix);
        const FileKind kind =
            wanted || (depth && name[0] != '.') ? input_examine(job, path).kind : FILE_ABSENT;
        if ((wanted && kind == FILE_REGULAR && !add_tim(job, path, candidates)) ||
            (depth && kind == FILE_DIRECTORY &&
             !add_folder(job, path, prefix, depth - 1, candidates)))
            return false;
    }
    return true;
}

static size_t count_bare(const KilnTmd *tmd, TmdTextures *textures) {
    size_t bare = 0;
    TexelOrigin origin;
    for (TmdWalk walk = {.tmd = tmd}; tmd_walk(&walk);)
        bare += walk.primitive.mode & KILN_TMD_TEXTURED &&
                !tmd_textures_find(textures, &walk.primitive, &origin);
    return bare;
}

// Models of different scenes may use one place in VRAM, and the TMD cannot say which TIM is its
// own.
static void warn_of_rivals(Job *job, const char *path, const KilnTmd *tmd, TmdTextures *textures,
                           const Texts *paths, size_t own_count) {
    for (TmdWalk walk = {.tmd = tmd}; tmd_walk(&walk);) {
        TexelOrigin origin;
        if (!tmd_textures_find(textures, &walk.primitive, &origin) ||
            textures->pictures.items[origin.picture].tim < own_count)
            continue;
        const size_t chosen = textures->pictures.items[origin.picture].tim;
        for (size_t rival = chosen + 1; rival < paths->count; rival++) {
            if (tim_serves(&textures->tims.items[rival], &walk.primitive)) {
                job_warn(job, path,
                         "is shown with %s, but %s lies in the same place; choose with --with",
                         paths->items[chosen], paths->items[rival]);
                return;
            }
        }
    }
}

// Those that `kiln tmd` wrote beside the model; if they are not enough, all that are near it.
static bool find_tims(Job *job, const char *path, const KilnTmd *tmd, const char *with,
                      Candidates *candidates, TmdTextures *textures) {
    enum { DEPTH_WITH = 4, DEPTH_BESIDE = 1 };
    Arena *arena = job->arena;
    const char *folder = with ? with : path_directory(arena, path);
    *textures = tmd_textures_new(arena, NULL, 0);
    if (!count_bare(tmd, textures))
        return true;
    const bool one_file = with && input_examine(job, with).kind != FILE_DIRECTORY;
    if (one_file ? !add_tim(job, with, candidates)
                 : !add_folder(job, folder, text_format(arena, "%s.", path_stem(arena, path)), 0,
                               candidates))
        return false;
    const size_t own_count = candidates->files.count;
    *textures = tmd_textures_new(arena, candidates->files.items, own_count);
    if (!one_file && count_bare(tmd, textures)) {
        if (!add_folder(job, folder, "", with ? DEPTH_WITH : DEPTH_BESIDE, candidates))
            return false;
        *textures = tmd_textures_new(arena, candidates->files.items, candidates->files.count);
        warn_of_rivals(job, path, tmd, textures, &candidates->paths, own_count);
    }
    const size_t bare = count_bare(tmd, textures);
    if (bare)
        job_warn(job, path,
                 "no TIM was found for %zu textured primitive%s; name their folder with --with",
                 bare, text_plural(bare));
    return true;
}

bool tmd_export_view(Job *job, const char *path, const KilnTmd *tmd, const TmdLegend *legend,
                     const ExportSettings *settings) {
    enum { PREVIEW_SIZE = 512 };
    Candidates candidates = {0};
    TmdTextures textures;
    if (!find_tims(job, path, tmd, settings->with, &candidates, &textures))
        return false;
    if (!path_has_extension(settings->output, "png"))
        return obj_export(job, tmd, legend, &textures, settings->output);
    const Image preview = model_preview(job->arena, tmd->bytes, candidates.files.items,
                                        candidates.files.count, PREVIEW_SIZE);
    return image_output_png(job, settings->output, &preview);
}

bool tmd_export(Job *job, const Source *source, const ExportSettings *settings) {
    KilnTmd tmd;
    const TmdLegend legend = {.units_per_metre = MODEL_UNITS_PER_METRE};
    return tmd_read(job, source, &tmd) &&
           tmd_export_view(job, source->path, &tmd, &legend, settings);
}
