// Turns the units' products into the linker's assets.
#include <string.h>

#include "converters/build/build.h"

static bool is_complete(const Unit *unit) {
    return unit_is_ready(unit) && unit->variant->step.succeeded;
}

static const RuleSettings *rules_of(Build *build, const Unit *unit, const Member *member) {
    Resolved own = {.settings = unit->rules};
    if (member && member->source && unit->members.count > 1)
        manifest_resolve(build->job, &build->manifest, &member->source->rules, &rule_keys, &own);
    return own.settings;
}

static void pin_unless_pinned(int pin[2], int x, int y) {
    if (pin[0] == NOT_PINNED) {
        pin[0] = x;
        pin[1] = y;
    }
}

static AssetPins pins_of(const RuleSettings *rules, const AssetShape *shape) {
    AssetPins pins = rules->pins;
    pins.window = rules->window;
    if (rules->keep_place && shape->finished) {
        pin_unless_pinned(pins.at, shape->x, shape->y);
        pin_unless_pinned(pins.clut_at, shape->clut_x, shape->clut_y);
    }
    return pins;
}

// The TIMs of one unit, be they a sheet's pages or images that share, have one palette.
static void share_palette(Asset *assets, size_t count) {
    Asset *first = assets;
    for (Asset *later = first + 1; later < assets + count; later++) {
        if (!later->shape.clut_rows || later->shape.clut_rows != first->shape.clut_rows)
            continue;
        later->palette_owner = first->palette_owner;
        if (later->pins.clut_at[0] != NOT_PINNED)
            memcpy(first->pins.clut_at, later->pins.clut_at, sizeof later->pins.clut_at);
    }
    for (Asset *later = first + 1; later < assets + count; later++)
        if (later->palette_owner == first->palette_owner)
            memcpy(later->pins.clut_at, first->pins.clut_at, sizeof later->pins.clut_at);
}

static void add_assets(Build *build, Unit *unit) {
    Arena *arena = build->job->arena;
    Link *link = &build->link;
    const Record *record = unit->variant->step.record;
    const bool file_each = unit->members.count > 1 && unit->recipe->sharing == SHARE_RUN;
    Map members = {0};
    for (size_t i = 0; i < unit->members.count && file_each; i++)
        map_add(arena, &members, text_bytes(unit->members.items[i].output), i);
    unit->asset_count = (unsigned)record->products.count;
    for (unsigned i = 0; i < unit->asset_count; i++) {
        const Product *product = &record->products.items[i];
        const size_t *own = map_find(&members, text_bytes(product->name));
        const Member *member = unit->members.count == 1 ? unit->members.items : NULL;
        if (own)
            member = &unit->members.items[*own];
        Asset asset = {.name = product->name,
                       .source = member ? member->path : unit->variant->step.subject,
                       .shape = product->shape,
                       .pins = pins_of(rules_of(build, unit, member), &product->shape),
                       .palette_owner = unit->first_asset + i};
        if (!link->machine.target->sound_size) // its samples are mixed from main RAM
            asset.shape.sound_bytes = 0;
        if (i && !own)
            asset.pins.at[0] = asset.pins.at[1] = NOT_PINNED;
        LIST_PUSH(arena, &link->assets, asset);
        LIST_PUSH(arena, &build->origins,
                  (Origin){.unit = unit, .member = member, .product = product});
    }
    if (unit->asset_count)
        share_palette(&link->assets.items[unit->first_asset], unit->asset_count);
}

static void add_all(Build *build) {
    build->link.assets.count = build->origins.count = 0;
    for (size_t i = 0; i < build->units.count; i++) {
        Unit *unit = build->units.items[i];
        unit->first_asset = (unsigned)build->link.assets.count;
        unit->asset_count = 0;
        if (is_complete(unit))
            add_assets(build, unit);
    }
}

// --- Names

static KilnBytes in_lower_case(Arena *arena, const char *name) {
    return text_bytes(text_lowered(arena, name));
}

// Art folders often hold what an old converter made, beside its source. Gives whether any did.
static bool drop_superseded(Build *build) {
    Arena *arena = build->job->arena;
    const Asset *assets = build->link.assets.items;
    Numbers finished = {0};
    for (unsigned i = 0; i < build->origins.count; i++)
        if (build->origins.items[i].unit->recipe->finished)
            LIST_PUSH(arena, &finished, i);
    Map made = {0};
    for (size_t i = 0; i < build->origins.count && finished.count; i++)
        if (!build->origins.items[i].unit->recipe->finished)
            map_add(arena, &made, in_lower_case(arena, assets[i].name), i);
    bool any = false;
    for (size_t i = 0; i < finished.count; i++) {
        const unsigned old = finished.items[i];
        const KilnBytes name = in_lower_case(arena, assets[old].name);
        if (map_add(arena, &made, name, old))
            continue;
        const size_t *other = map_find(&made, name);
        job_warn(build->job, assets[old].source,
                 "is left out, since %s is made from %s; give one of them a rule with \"skip\"",
                 assets[*other].name, assets[*other].source);
        build->origins.items[old].unit->variant->step.succeeded = false;
        any = true;
    }
    return any;
}

// Fails both units, so that neither file takes the name. Gives whether there were any.
static bool refuse_clashes(Build *build) {
    const size_t failures = build->runner.failures;
    Map owners = {0};
    for (size_t i = 0; i < build->link.assets.count; i++) {
        const Asset *asset = &build->link.assets.items[i];
        if (map_add(build->job->arena, &owners, text_bytes(asset->name), i))
            continue;
        const size_t other = *map_find(&owners, text_bytes(asset->name));
        job_say(build->job, KILN_ERROR, asset->source, 0,
                "would become %s, and so would %s; rename one, or give it a rule with \"skip\"",
                asset->name, build->link.assets.items[other].source);
        build->origins.items[i].unit->variant->step.succeeded = false;
        build->origins.items[other].unit->variant->step.succeeded = false;
        build->runner.failures += 2;
    }
    return build->runner.failures > failures;
}

// --- Turns

// Of sources with several products, the first pages take turns, then the second pages, and so on.
static const char *turn_name(Build *build, unsigned index) {
    const Origin *origin = &build->origins.items[index];
    const AssetShape *shape = &build->link.assets.items[index].shape;
    const char *name = rules_of(build, origin->unit, origin->member)->turns;
    if (!name || shape->streamed || !(shape->video_bytes || shape->sound_bytes))
        return NULL;
    const bool has_pages = shape->video_bytes && origin->unit->members.count == 1;
    return text_format(build->job->arena, "%c%u %s", shape->video_bytes ? 'v' : 's',
                       has_pages ? index - origin->unit->first_asset : 0, name);
}

// Those without a pin take that of the first in their turn that has one.
static void spread_pins(Asset *assets, size_t count) {
    for (unsigned pass = 0; pass < 2; pass++) {
        for (Asset *asset = assets; asset < assets + count; asset++) {
            if (!asset->turn)
                continue;
            AssetPins *first = &assets[asset->turn - 1].pins;
            AssetPins *to = pass ? &asset->pins : first, *from = pass ? first : &asset->pins;
            pin_unless_pinned(to->at, from->at[0], from->at[1]);
            if (asset->palette_turn && assets[asset->turn - 1].palette_turn)
                pin_unless_pinned(to->clut_at, from->clut_at[0], from->clut_at[1]);
            to->address = to->address == NOT_PINNED ? from->address : to->address;
        }
    }
}

static void give_turns(Build *build) {
    Asset *assets = build->link.assets.items;
    const size_t count = build->link.assets.count;
    Map firsts = {0};
    for (unsigned i = 0; i < count; i++) {
        const char *name = turn_name(build, i);
        if (!name)
            continue;
        map_add(build->job->arena, &firsts, text_bytes(name), i);
        assets[i].turn = assets[i].palette_turn =
            1 + (unsigned)*map_find(&firsts, text_bytes(name));
    }
    // A shared palette must stay if anything that stays uses it.
    for (size_t i = 0; i < count; i++)
        if (!assets[i].turn)
            assets[assets[i].palette_owner].palette_turn = 0;
    for (size_t i = 0; i < count; i++)
        assets[i].palette_turn = assets[assets[i].palette_owner].palette_turn;
    spread_pins(assets, count);
}

// --- Needs

static bool find_needs(Build *build, bool may_warn) {
    Job *job = build->job;
    Link *link = &build->link;
    Numbers candidates = {0};
    for (unsigned i = 0; i < link->assets.count; i++)
        if (link->assets.items[i].shape.finished && link->assets.items[i].shape.video_bytes)
            LIST_PUSH(job->arena, &candidates, i);
    for (unsigned i = 0; i < link->assets.count; i++) {
        Asset *asset = &link->assets.items[i];
        const Origin *origin = &build->origins.items[i];
        const AssetKind *kind = asset_kind(asset->shape.kind);
        for (size_t j = 0; j < origin->unit->textures.count && i == origin->unit->first_asset; j++)
            LIST_PUSH(job->arena, &asset->needs, texture_asset(origin->unit->textures.items[j]));
        if (!asset->shape.finished || !kind->find_needs)
            continue;
        uint8_t *bytes;
        if (!cache_fetch(job, build->runner.cache, origin->product, &bytes))
            return false;
        const size_t earlier_messages = job->messages.count;
        kind->find_needs(job, (KilnBytes){bytes, asset->shape.size}, link->assets.items,
                         &candidates, asset);
        job->messages.count = may_warn ? job->messages.count : earlier_messages;
        arena_release(job->arena, bytes);
        for (size_t j = 0; j < asset->needs.count; j++)
            build->origins.items[asset->needs.items[j]].needed = true;
    }
    return true;
}

bool build_collect_assets(Build *build, bool first_time) {
    add_all(build);
    if (first_time && drop_superseded(build))
        add_all(build);
    if (first_time && refuse_clashes(build))
        add_all(build);
    give_turns(build);
    return find_needs(build, first_time);
}
