// The images that scanned sources need. Each is converted once, for all the sources that show it.
#include "converters/base/path.h"
#include "converters/build/build.h"
#include "converters/build/fingerprint.h"

struct ModelTexture {
    const Unit *model;       // the first to use it
    const Product *embedded; // of that model's scan, or NULL for a file
    uint64_t identity;       // of the file, or of the embedded bytes
    bool stands_alone;       // in a scene that has none of its models, so the game draws it itself
    Member member;
    void *use, *shaping; // see staging.h
    Numbers rules;       // its own and its models'
    const Unit *unit;
    unsigned index; // among the unit's members
};

typedef struct {
    LIST(ModelTexture *) all;
    Map by_identity;
} Textures;

static const Recipe *image_recipe(const Build *build) {
    return target_recipe(build->manifest.machine.target, source_type_named("image"), NULL);
}

static ModelTexture *find_texture(Build *build, const Unit *model, const Need *need,
                                  Textures *textures) {
    Arena *arena = build->job->arena;
    const char *path = need->path;
    uint64_t identity = need->embedded ? need->embedded->hash : 0;
    SourceFile *source = *path ? build_find_source(build, path) : NULL;
    if (*path)
        identity = hash_text(0, source ? source->path : sources_true_name(build->job, path));
    const size_t *known = map_find(&textures->by_identity, BYTES_OF(identity));
    if (known)
        return textures->all.items[*known];

    const Member *owner = &model->members.items[0];
    ModelTexture *texture = ARENA_NEW(arena, ModelTexture, 1);
    *texture = (ModelTexture){.model = model,
                              .embedded = need->embedded,
                              .identity = identity,
                              .use = arena_alloc(arena, 1, unit_staging(model)->use_size),
                              .shaping = arena_alloc(arena, 1, unit_staging(model)->shaping_size)};
    if (source) {
        source->claimed = true;
        LIST_PUSH(arena, &source->converted_by, image_recipe(build));
        LIST_PUSH(arena, &source->converted_by, model->recipe);
        texture->member = (Member){
            .name = source->name, .path = source->path, .source = source, .texture = texture};
        numbers_append(arena, &texture->rules, &source->rules);
    } else {
        const char *stem = path_with_extension(arena, owner->name, "");
        texture->member = (Member){.name = text_format(arena, "%s.%s.image", stem, need->name),
                                   .path = *path ? path : owner->path,
                                   .texture = texture};
    }
    map_add(arena, &textures->by_identity, BYTES_OF(texture->identity), textures->all.count);
    LIST_PUSH(arena, &textures->all, texture);
    return texture;
}

static bool give_unit(Build *build, ModelTexture *texture) {
    Resolved options;
    numbers_tidy(&texture->rules);
    if (!manifest_resolve(build->job, &build->manifest, &texture->rules,
                          texture->model->recipe->tool, &options))
        return false;
    unit_staging(texture->model)
        ->shape(texture->model->recipe->tool, options.settings, texture->stands_alone,
                texture->shaping);
    texture->unit = build_add_member(build, image_recipe(build), &texture->rules, texture->member);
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

bool textures_claim(Build *build) {
    Arena *arena = build->job->arena;
    Textures textures = {0};
    for (size_t i = 0; i < build->units.count; i++) {
        Unit *model = build->units.items[i];
        if (!model->scan.succeeded)
            continue;
        for (KilnReader note = kiln_reader(model->scan.record->note); kiln_reader_left(&note);) {
            const Need need = scan_read_need(model, &note);
            ModelTexture *texture = find_texture(build, model, &need, &textures);
            unit_staging(model)->merge(texture->use, need.use);
            arena_release(arena, need.use);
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

static bool load_order(Job *job, const Member *member, TextureOrder *order) {
    const ModelTexture *texture = member->texture;
    *order = (TextureOrder){.name = member->path,
                            .output = member->output,
                            .use = texture ? texture->use : NULL,
                            .shaping = texture ? texture->shaping : NULL};
    if (!texture || !texture->embedded)
        return image_load(job, member->path, &order->image);
    uint8_t *bytes;
    return cache_fetch(job, texture->model->build->runner.cache, texture->embedded, &bytes) &&
           image_decode(job, member->path, (KilnBytes){bytes, texture->embedded->shape.size},
                        &order->image);
}

bool member_picture(Job *job, const Member *member, Image *image) {
    TextureOrder order;
    if (!load_order(job, member, &order) ||
        (member->texture && !unit_staging(member->texture->model)->arrange(job, &order)))
        return false;
    *image = order.image;
    return true;
}

// Its note is the members' layouts.
static bool convert_textures(Job *job, const void *context, KilnWriter *note) {
    const Variant *variant = context;
    const Unit *unit = variant->unit;
    const Staging *staging = unit_staging(unit);
    const size_t count = unit->members.count;
    TextureOrder *orders = ARENA_NEW(job->arena, TextureOrder, count);
    for (size_t i = 0; i < count; i++)
        if (!load_order(job, &unit->members.items[i], &orders[i]))
            return false;
    void *layouts = arena_alloc(job->arena, count, staging->layout_size);
    if (!staging->convert(job, orders, count, variant_settings(job->arena, variant),
                          unit->rules->effort, layouts))
        return false;
    kiln_write_bytes(note, layouts, count * staging->layout_size);
    return true;
}

void textures_prepare(const Variant *variant, Step *step) {
    const Staging *staging = unit_staging(variant->unit);
    for (size_t i = 0; i < variant->unit->members.count; i++) {
        const ModelTexture *texture = variant->unit->members.items[i].texture;
        if (!texture)
            continue;
        const uint64_t which[] = {i, texture->embedded ? texture->identity : 0};
        step->key = HASH_VALUE(step->key, which);
        step->key = hash_bytes((KilnBytes){texture->use, staging->use_size}, step->key);
        step->key = hash_bytes((KilnBytes){texture->shaping, staging->shaping_size}, step->key);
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

KilnBytes texture_layout(const ModelTexture *texture) {
    const size_t size = unit_staging(texture->unit)->layout_size;
    return kiln_slice(texture->unit->variant->step.record->note, texture->index * size, size);
}
