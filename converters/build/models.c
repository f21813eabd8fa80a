// Models in a build: each is scanned, each image is converted once for all the models that use it,
// and each model is compiled when its textures have their places.
#include <string.h>

#include "converters/base/output.h"
#include "converters/base/path.h"
#include "converters/build/build.h"
#include "converters/build/fingerprint.h"
#include "converters/ps1/model/model_options.h"

struct ModelTexture {
    const Unit *model; // the first to use it
    unsigned image;    // which of that model's it is
    uint64_t identity; // of the file, or of the embedded bytes
    bool embedded;
    bool stands_alone; // in a scene that has none of its models, so the game draws it itself
    Member member;
    TextureUse use;
    Numbers rules; // its own and its models'
    TextureShaping shaping;
    const Unit *unit;
    unsigned index; // among the unit's members
};

static const TmdSettings *settings_of(const Unit *model) {
    return model->options.settings;
}

static bool fetch_scene(Job *job, const Unit *model, KilnBytes *scene) {
    const Product *product = &model->variant->step.record->products.items[0];
    uint8_t *bytes;
    const bool fetched = cache_fetch(job, model->build->runner.cache, product, &bytes);
    *scene = (KilnBytes){bytes, product->shape.size};
    return fetched;
}

// --- Scanning

static bool scan(Job *job, const void *context, KilnWriter *note) {
    const Unit *model = context;
    const char *path = model->members.items[0].path;
    KilnBytes scene;
    ModelImages images;
    if (!model_scan(job, path, &settings_of(model)->model, &scene) ||
        !model_images(job, path, scene, &images))
        return false;
    for (const ModelImage *image = images.items; image < images.items + images.count; image++) {
        write_string(note, image->path ? image->path : "");
        write_string(note, image->name);
        kiln_write_le64(note, content_hash(image->embedded));
        kiln_write_bytes(note, &image->use, sizeof image->use);
    }
    return output_bytes(job, "scene", scene);
}

void model_prepare_scan(const Unit *model, Step *step) {
    step->key = hash_text(step->key, model->build->art); // the scene holds its images' paths
    step->work = scan;
    step->isolates = true;
    step->context = model;
    step->measure = false;
}

// --- Textures

typedef struct {
    LIST(ModelTexture *) all;
    Map by_identity;
} Textures;

static ModelTexture *read_texture(Build *build, const Unit *model, KilnReader *note,
                                  Textures *textures) {
    Arena *arena = build->job->arena;
    const char *path = read_string(note);
    const char *name = read_string(note);
    uint64_t identity = kiln_read_le64(note);
    SourceFile *source = *path ? build_find_source(build, path) : NULL;
    if (*path) {
        const FileInfo info = examine_once(build->job, path);
        identity = hash_bytes(file_identity(&info), 0);
    }
    const size_t *known = map_find(&textures->by_identity, BYTES_OF(identity));
    if (known)
        return textures->all.items[*known];

    const Member *owner = &model->members.items[0];
    ModelTexture *texture = ARENA_NEW(arena, ModelTexture, 1);
    *texture = (ModelTexture){model, (unsigned)model->textures.count, identity, !*path};
    if (source) {
        source->claimed = true;
        source->converted_as |= 1 << RECIPE_IMAGE | 1 << RECIPE_MODEL;
        texture->member = (Member){source->name, source->path, .source = source, texture};
        numbers_append(arena, &texture->rules, &source->rules);
    } else {
        const char *stem = path_with_extension(arena, owner->name, "");
        texture->member = (Member){text_format(arena, "%s.%s.image", stem, name),
                                   *path ? path : owner->path, .texture = texture};
    }
    map_add(arena, &textures->by_identity, BYTES_OF(texture->identity), textures->all.count);
    LIST_PUSH(arena, &textures->all, texture);
    return texture;
}

static bool give_unit(Build *build, ModelTexture *texture) {
    Resolved options;
    numbers_tidy(&texture->rules);
    if (!manifest_resolve(build->job, &build->manifest, &texture->rules,
                          texture->model->conversion->tool, &options))
        return false;
    texture->shaping = ((const TmdSettings *)options.settings)->texture.shaping;
    texture->shaping.no_crop |= texture->stands_alone;
    texture->unit =
        build_add_member(build, &recipes[RECIPE_IMAGE], &texture->rules, texture->member);
    texture->index = texture->unit ? (unsigned)texture->unit->members.count - 1 : 0;
    return texture->unit;
}

static size_t source_index(const Build *build, const Member *member) {
    return (size_t)(member->source - build->sources.items);
}

static void find_lone_textures(const Build *build, const Textures *textures,
                               const DeclaredScene *scene) {
    bool *unexplained = ARENA_NEW(build->job->arena, bool, build->sources.count);
    for (size_t i = 0; i < scene->sources.count; i++)
        unexplained[scene->sources.items[i]] = true;
    for (size_t i = 0; i < build->units.count; i++) {
        const Unit *model = build->units.items[i];
        for (size_t j = 0; j < model->textures.count; j++) {
            const Member *image = &model->textures.items[j]->member;
            if (image->source && unexplained[source_index(build, model->members.items)])
                unexplained[source_index(build, image)] = false;
        }
    }
    for (size_t i = 0; i < textures->all.count; i++) {
        ModelTexture *texture = textures->all.items[i];
        texture->stands_alone |=
            texture->member.source && unexplained[source_index(build, &texture->member)];
    }
    arena_release(build->job->arena, unexplained);
}

bool models_claim_textures(Build *build) {
    Arena *arena = build->job->arena;
    Textures textures = {0};
    for (size_t i = 0; i < build->units.count; i++) {
        Unit *model = build->units.items[i];
        if (model->recipe != &recipes[RECIPE_MODEL] || !model->variant->step.succeeded)
            continue;
        for (KilnReader note = kiln_reader(model->variant->step.record->note);
             kiln_reader_left(&note);) {
            ModelTexture *texture = read_texture(build, model, &note, &textures);
            TextureUse use;
            read_struct(&note, &use, sizeof use);
            texture_merge(&texture->use, &use);
            numbers_append(arena, &texture->rules, &model->members.items[0].source->rules);
            LIST_PUSH(arena, &model->textures, texture);
        }
    }
    for (size_t i = 0; i < build->manifest.scenes.count && textures.all.count; i++)
        find_lone_textures(build, &textures, &build->manifest.scenes.items[i]);
    for (size_t i = 0; i < textures.all.count; i++)
        if (!give_unit(build, textures.all.items[i]))
            return false;
    return true;
}

static bool load_source(Job *job, const Member *member, TextureSource *source) {
    const ModelTexture *texture = member->texture;
    *source = texture ? (TextureSource){member->path, .use = &texture->use, texture->shaping}
                      : (TextureSource){member->path};
    if (!texture || !texture->embedded)
        return image_load(job, member->path, &source->image);
    KilnBytes scene;
    ModelImages images;
    return fetch_scene(job, texture->model, &scene) &&
           model_images(job, member->path, scene, &images) &&
           image_decode(job, member->path, images.items[texture->image].embedded, &source->image);
}

bool member_picture(Job *job, const Member *member, Image *image) {
    TextureSource source;
    TextureLayout layout;
    if (!load_source(job, member, &source) ||
        !texture_arrange(job, &source, &(TimSettings)TIM_DEFAULTS, &layout))
        return false;
    *image = source.image;
    return true;
}

static bool convert_textures(Job *job, const void *context, KilnWriter *note) {
    const Variant *variant = context;
    const Unit *unit = variant->unit;
    const size_t count = unit->members.count;
    TextureSource *sources = ARENA_NEW(job->arena, TextureSource, count);
    for (size_t i = 0; i < count; i++)
        if (!load_source(job, &unit->members.items[i], &sources[i]))
            return false;
    const TimSettings *settings = variant_settings(job->arena, variant);
    TimFile *files = ARENA_NEW(job->arena, TimFile, count);
    TextureLayout *layouts = ARENA_NEW(job->arena, TextureLayout, count);
    if (!texture_convert(job, sources, count, settings, unit->rules->effort, variant->step.measure,
                         files, layouts))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!tim_output(job, unit->members.items[i].output, &files[i], settings))
            return false;
    kiln_write_bytes(note, layouts, count * sizeof *layouts);
    return true;
}

void textures_prepare(const Variant *variant, Step *step) {
    for (size_t i = 0; i < variant->unit->members.count; i++) {
        const ModelTexture *texture = variant->unit->members.items[i].texture;
        if (!texture)
            continue;
        const TextureShaping *shaping = &texture->shaping;
        const uint64_t rest[] = {i, texture->embedded ? texture->identity : 0,
                                 (uint64_t)shaping->max_size, shaping->no_crop, shaping->no_repeat};
        step->key = HASH_VALUE(HASH_VALUE(step->key, texture->use), rest);
        // A model that comes to name another file changes nothing else here.
        if (!texture->embedded && !texture->member.source)
            step->key = hash_text(step->key, texture->member.path);
        step->key_reason = "its options, or what its models show of it, have changed";
        step->work = convert_textures;
    }
}

unsigned texture_asset(const ModelTexture *texture) {
    return texture->unit->first_asset + texture->index;
}

bool texture_converted(const ModelTexture *texture) {
    return texture->unit->variant->step.succeeded;
}

// --- Compiling

typedef struct {
    const Unit *model;
    PlacedTexture *textures;
} Compilation;

static bool compile(Job *job, const void *context, KilnWriter *note) {
    (void)note;
    const Compilation *compilation = context;
    const Unit *model = compilation->model;
    KilnBytes scene, tmd;
    Output *output = output_open(job, model->output);
    output->shape.kind = KILN_ASSET_MODEL;
    return fetch_scene(job, model, &scene) &&
           model_compile(job, model->members.items[0].path, scene, &settings_of(model)->model,
                         compilation->textures, &tmd, output->facts) &&
           output_write(job, output, tmd);
}

static bool place_textures(const Build *build, const Unit *model, PlacedTexture *placed) {
    for (size_t i = 0; i < model->textures.count; i++) {
        const ModelTexture *texture = model->textures.items[i];
        const Asset *asset = &build->link.assets.items[texture_asset(texture)];
        if (asset->rejected)
            return false;
        placed[i] = (PlacedTexture){
            .x = asset->place.x, asset->place.y, asset->place.clut_x, asset->place.clut_y};
        const uint8_t *layouts = texture->unit->variant->step.record->note.data;
        memcpy(&placed[i].layout, layouts + texture->index * sizeof(TextureLayout),
               sizeof(TextureLayout));
    }
    return true;
}

void models_compile(Build *build) {
    Arena *arena = build->job->arena;
    Steps steps = {0};
    for (size_t i = 0; i < build->units.count; i++) {
        Unit *model = build->units.items[i];
        if (model->recipe != &recipes[RECIPE_MODEL] || !model->asset_count)
            continue;
        Compilation *compilation = ARENA_NEW(arena, Compilation, 1);
        *compilation = (Compilation){model, ARENA_NEW(arena, PlacedTexture, model->textures.count)};
        if (!place_textures(build, model, compilation->textures))
            continue;
        const Step *scanned = &model->variant->step;
        const KilnBytes places = {(const uint8_t *)compilation->textures,
                                  model->textures.count * sizeof(PlacedTexture)};
        model->compile = (Step){
            .name = text_format(arena, "/compile/%s", scanned->name),
            .subject = scanned->subject,
            .key = hash_bytes(places,
                              HASH_VALUE(scanned->key, scanned->record->products.items[0].hash)),
            .key_reason = "it has changed, or its textures have moved",
            .work = compile,
            .context = compilation,
            .weight = scanned->weight,
            .measure = build->settings->report,
        };
        LIST_PUSH(arena, &steps, &model->compile);
    }
    steps_run(&build->runner, &steps);
    for (size_t i = 0; i < steps.count; i++) {
        const unsigned index = ((const Compilation *)steps.items[i]->context)->model->first_asset;
        if (!steps.items[i]->succeeded)
            continue;
        build->origins.items[index].product = &steps.items[i]->record->products.items[0];
        build->link.assets.items[index].shape = build->origins.items[index].product->shape;
    }
}
