// assets.h. It holds macros alone, so that C, C++ and assembly can all include it, and nothing
// that depends on pixels or samples, so that repainting a texture does not recompile the game.
#include <inttypes.h>

#include "converters/base/path.h"
#include "converters/link/link.h"

const char **link_disc_names(Arena *arena, const Link *link) {
    enum { STEM_CHARACTERS = 20 }; // with a number and an extension, within ISO 9660's 30
    const Medium *medium = link->machine.medium;
    const size_t scene_count = link->scenes.count;
    const char **names = ARENA_NEW(arena, const char *, scene_count + link->assets.count);
    Texts stems = {0};
    Numbers owners = {0};
    for (unsigned i = 0; i < scene_count + link->assets.count; i++) {
        if (i < scene_count)
            names[i] = scene_file_name(arena, link, &link->scenes.items[i]);
        else if (link->assets.items[i - scene_count].shape.streamed)
            names[i] = link->assets.items[i - scene_count].name;
        if (!names[i] || !medium || !medium->short_names)
            continue;
        LIST_PUSH(arena, &owners, i);
        LIST_PUSH(arena, &stems,
                  text_format(arena, "%.*s", STEM_CHARACTERS, path_stem(arena, names[i])));
    }
    const char **unique = text_identifiers(arena, stems.items, stems.count);
    for (size_t i = 0; i < owners.count; i++) {
        const char *extension = path_extension(names[owners.items[i]]);
        names[owners.items[i]] =
            text_format(arena, "%s.%s", unique[i], text_identifier(arena, extension));
    }
    return names;
}

static void define_asset(Macros *header, const Machine *machine, const Asset *asset) {
    const AssetShape *shape = &asset->shape;
    const AssetKind *kind = asset_kind(shape->kind);
    define_text(header, "", asset->name);
    if (kind->define && !shape->streamed)
        kind->define(header, asset);
    if (shape->width) {
        define_number(header, "_WIDTH", shape->width);
        define_number(header, "_HEIGHT", shape->height);
        define_number(header, "_BPP", shape->bpp);
    }
    if (shape->sound_bytes && !shape->streamed) {
        define_bits(header, "_ADDRESS", asset->place.address);
        define_number(header, "_BYTES", shape->sound_bytes);
    }
    if (asset->place.ram_address)
        define_bits(header, "_RAM", asset->place.ram_address);
    if (shape->rate)
        define_number(header, "_RATE", shape->rate);
    if (shape->rate && machine->target->pitch)
        define_bits(header, "_PITCH", machine->target->pitch(shape->rate));
}

static void define_machine(Macros *header, const Machine *machine) {
    define_number(header, "SCREEN_WIDTH", (uint64_t)machine->screen[0]);
    define_number(header, "SCREEN_HEIGHT", (uint64_t)machine->screen[1]);
    if (machine->target->sound_size)
        define_number(header, "REVERB_BYTES", (uint64_t)machine->reverb_bytes);
    if (machine->target->define)
        machine->target->define(header, machine);
}

// Names that would clash each end in a hash of their own. Numbered in order, they would come to
// mean other assets when a file was added.
static const char **stable_identifiers(Arena *arena, const char **names, size_t count) {
    const char **plain = ARENA_NEW(arena, const char *, count);
    Map uses = {0};
    for (size_t i = 0; i < count; i++) {
        plain[i] = text_identifier(arena, names[i]);
        if (!map_add(arena, &uses, text_bytes(plain[i]), 1))
            ++*map_find(&uses, text_bytes(plain[i]));
    }
    for (size_t i = 0; i < count; i++)
        if (*map_find(&uses, text_bytes(plain[i])) > 1)
            plain[i] = text_format(arena, "%s_%06X", plain[i],
                                   (unsigned)(hash_bytes(text_bytes(names[i]), 0) >> 40));
    return text_identifiers(arena, plain, count);
}

// "Walk" in knight.kac is ASSET_KNIGHT_KAC_CLIP_WALK.
static void define_inner_names(Arena *arena, Macros *header, const AssetKind *kind,
                               KilnBytes file) {
    InnerNames inner = {0};
    kind->list_names(arena, file, &inner);
    const char **names = ARENA_NEW(arena, const char *, inner.count);
    for (size_t i = 0; i < inner.count; i++)
        names[i] = text_format(arena, "%s %s", inner.items[i].what, inner.items[i].name);
    const char **identifiers = stable_identifiers(arena, names, inner.count);
    for (size_t i = 0; i < inner.count; i++)
        define_text(header, text_format(arena, "_%s", identifiers[i]), inner.items[i].name);
}

KilnBytes link_header(Arena *arena, const Link *link, const KilnBytes *files) {
    Macros header = {.text = arena_writer(arena), .prefix = "ASSETS_", .identifier = ""};
    kiln_write_text(&header.text, HEADER_OPENING "; kiln-build(1) explains the names. */\n"
                                                 "#ifndef ASSETS_H\n#define ASSETS_H\n\n");
    define_machine(&header, &link->machine);

    const char **on_disc = link_disc_names(arena, link);
    const size_t scene_count = link->scenes.count;
    const char **names = ARENA_NEW(arena, const char *, KILN_MAX(scene_count, link->assets.count));
    for (size_t i = 0; i < scene_count; i++)
        names[i] = link->scenes.items[i].name;
    const char **identifiers = stable_identifiers(arena, names, scene_count);
    uint64_t largest = 0;
    for (size_t i = 0; i < scene_count; i++) {
        kiln_write_u8(&header.text, '\n');
        header.identifier = identifiers[i];
        header.prefix = "SCENE_";
        define_text(&header, "", on_disc[i]);
        header.prefix = "BYTES_FOR_SCENE_";
        define_number(&header, "", scene_load_bytes(link, &link->scenes.items[i]));
        largest = KILN_MAX(largest, scene_load_bytes(link, &link->scenes.items[i]));
    }
    write_format(&header.text, "\n#define BYTES_FOR_ANY_SCENE %" PRIu64 "\n", largest);

    // Every name ends in an extension of Kiln's, "FILE" or a number, so none is another's macro.
    for (size_t i = 0; i < link->assets.count; i++) {
        const Asset *asset = &link->assets.items[i];
        names[i] = asset->shape.any_name ? text_format(arena, "%s file", asset->name) : asset->name;
    }
    identifiers = stable_identifiers(arena, names, link->assets.count);
    header.prefix = "ASSET_";
    for (size_t i = 0; i < link->assets.count; i++) {
        kiln_write_u8(&header.text, '\n');
        header.identifier = identifiers[i];
        define_asset(&header, &link->machine, &link->assets.items[i]);
        const AssetKind *kind = asset_kind(link->assets.items[i].shape.kind);
        if (kind->list_names)
            define_inner_names(arena, &header, kind, files[i]);
        if (on_disc[scene_count + i])
            define_text(&header, "_ON_DISC", on_disc[scene_count + i]);
    }
    kiln_write_text(&header.text, "\n#endif\n");
    return kiln_written(&header.text);
}
