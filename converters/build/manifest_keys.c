// The manifest's own keys, and the JSON Schema made from them and from the tools' options.
#include <stdlib.h>
#include <string.h>

#include "converters/base/json.h"
#include "converters/build/manifest.h"
#include "converters/link/archive_write.h"

static bool parse_reverb(const char *text, void *field) {
    enum { LARGEST = 256 << 10 };
    static const Choice presets[] = {
        {"off", 0},       {"room", 9920},  {"studio", 28640}, {"hall", 44512},
        {"space", 63168}, {"echo", 98368}, {"delay", 98368},  {0}};
    static const Option forms[] = {{"", OPTION_CHOICE, .choices = presets},
                                   {"", OPTION_INTEGER, .high = LARGEST}};
    Arena arena = {0};
    const bool valid =
        !option_set(&arena, &forms[0], text, field) || !option_set(&arena, &forms[1], text, field);
    arena_free(&arena);
    return valid;
}

static const Choice frame_bits[] = {{"16", 16}, {"24", 24}, {"32", 32}, {0}};
static const Choice depth_bits[] = {{"0", 0}, {"16", 16}, {"24", 24}, {"32", 32}, {0}};

const Option manifest_options[] = {
    {"screen", OPTION_PAIR, offsetof(Manifest, machine.screen), "WxH",
     "the size of the frame buffers (default: 320x240, or 640x448 on the PS2)", 1, 2048},
    {"frame-bits", OPTION_CHOICE, offsetof(Manifest, machine.gs.frame_bits), .choices = frame_bits,
     .help = "the depth of the PS2's two frame buffers (default: 32)"},
    {"depth-bits", OPTION_CHOICE, offsetof(Manifest, machine.gs.depth_bits), .choices = depth_bits,
     .help = "the depth of the PS2's depth buffer, or 0 for none (default: 16)"},
    {"reverb", OPTION_CUSTOM, offsetof(Manifest, machine.reverb_bytes),
     "off, room, studio, hall, space, echo, delay or up to 262144 bytes", .parse = parse_reverb,
     .help = "the sound RAM to leave for reverb (default: off)"},
    {"ram", OPTION_INTEGER, offsetof(Manifest, machine.ram_bytes), "N",
     "the bytes of main RAM that a scene may fill (default: what the program leaves)", 1,
     ARCHIVE_LIMIT},
    {"program", OPTION_TEXT, offsetof(Manifest, machine.program), "NAME",
     .help = "the program that the Net Yaroze's load lists start, named from the output folder"},
    {"fit", OPTION_FLAG, offsetof(Manifest, fit),
     .help = "lower depths and sample rates until every scene fits"},
    {"compress", OPTION_FLAG, offsetof(Manifest, compress),
     .help = "pack the archives' entries with LZ4"},
    {0},
};

const Option disc_options[] = {
    {"image", OPTION_TEXT, offsetof(MediumKeys, image), "NAME",
     .help = "the image's name in the output folder (default: game.bin, or game.ndd)"},
    {"executable", OPTION_FILE, offsetof(MediumKeys, executable), "FILE",
     .help = "the game: an ELF, a PS-EXE or a 64DD boot program"},
    {"project", OPTION_FILE, offsetof(MediumKeys, project), "FILE",
     .help = "a project file that lays the PlayStation disc out, in place of Kiln"},
    {"license", OPTION_FILE, offsetof(MediumKeys, license), "FILE",
     .help = "a PlayStation licence file of your own"},
    {"label", OPTION_TEXT, offsetof(MediumKeys, label), "NAME",
     .help = "the PlayStation disc's volume name"},
    {"audio", OPTION_FILES, offsetof(MediumKeys, audio), "FILE",
     .help = "sounds that become CD-DA tracks, and no VAG"},
    {"layout", OPTION_FILE, offsetof(MediumKeys, layout), "FILE",
     .help = "a 64DD layout, with the disk's ID and save slots, to which the archives are added"},
    {"type", OPTION_INTEGER, offsetof(MediumKeys, type), "N",
     "the 64DD disk type (default: the one that leaves the most writable room)", 0, 6},
    {0},
};

const Tool rule_keys = {
    .name = "build",
    .options =
        (const Option[]){
            {"target", OPTION_CHOICE, offsetof(RuleSettings, target), .choices = target_choices,
             .help = "apply this rule on one target alone"},
            {"skip", OPTION_FLAG, offsetof(RuleSettings, skip), .help = "leave these files out"},
            {"copy", OPTION_FLAG, offsetof(RuleSettings, copy),
             .help = "copy these files unchanged"},
            {"as", OPTION_TEXT, offsetof(RuleSettings, as), "FORMAT",
             .help = "what to make of sounds or models (default: vag, or tmd)"},
            {"share", OPTION_TEXT, offsetof(RuleSettings, share), "NAME",
             .help = "files that give one name share a palette, a bank or an XA stream"},
            {"effort", OPTION_CHOICE, offsetof(RuleSettings, effort), .choices = effort_choices,
             .help = "how long to search for a better result (default: that of --effort)"},
            {"fit", OPTION_FLAG, offsetof(RuleSettings, fit),
             .help = "false keeps these files from being lowered"},
            {"at", OPTION_PAIR, offsetof(RuleSettings, pins.at), "X,Y",
             "pin the pixels here in VRAM", 0, 65535},
            {"clut-at", OPTION_PAIR, offsetof(RuleSettings, pins.clut_at), "X,Y",
             "pin the palette here in VRAM", 0, 65535},
            {"address", OPTION_INTEGER, offsetof(RuleSettings, pins.address), "N",
             "pin the samples here in sound RAM", 0, 2 << 20},
            {"keep-place", OPTION_FLAG, offsetof(RuleSettings, keep_place),
             .help = "pin a finished TIM where it says that it belongs"},
            {"turns", OPTION_TEXT, offsetof(RuleSettings, turns), "NAME",
             .help = "files that give one name take turns in one place, and stay in main RAM"},
            {"window", OPTION_FLAG, offsetof(RuleSettings, window),
             .help = "align the texture so that the GPU's texture window can repeat it"},
            {0},
        },
    .settings_size = sizeof(RuleSettings),
    .defaults = &(const RuleSettings){.fit = true, .pins = NO_PINS, .target = EVERY_TARGET},
};

// --- The schema

static cJSON *add_form(cJSON *forms, const char *json) {
    cJSON *form = cJSON_Parse(json);
    cJSON_AddItemToArray(forms, form);
    return form;
}

static void add_range(cJSON *form, const Option *option) {
    cJSON_AddNumberToObject(form, "minimum", option->low);
    cJSON_AddNumberToObject(form, "maximum", option->high);
}

static void add_choices(cJSON *form, const Choice *choice) {
    cJSON *names = cJSON_AddArrayToObject(form, "enum");
    for (; choice->name; choice++) {
        cJSON_AddItemToArray(names, cJSON_CreateString(choice->name));
        if (!choice->name[strspn(choice->name, "0123456789")])
            cJSON_AddItemToArray(names, cJSON_CreateNumber(strtod(choice->name, NULL)));
    }
}

static const char one_or_more[] =
    "{\"type\": [\"string\", \"array\"], \"items\": {\"type\": \"string\"}}";

static void add_forms(cJSON *forms, const Option *option) {
    static const char *const shapes[] = {
        [OPTION_FLAG] = "{\"type\": \"boolean\"}",
        [OPTION_INTEGER] = "{\"type\": [\"integer\", \"string\"]}",
        [OPTION_NUMBER] = "{\"type\": \"number\"}",
        [OPTION_CHOICE] = "{}",
        [OPTION_PAIR] = "{\"type\": [\"string\", \"array\"], \"minItems\": 2, \"maxItems\": 2}",
        [OPTION_TEXT] = "{\"type\": \"string\"}",
        [OPTION_FILE] = "{\"type\": \"string\"}",
        [OPTION_FILES] = one_or_more,
        [OPTION_CUSTOM] = "{\"type\": [\"string\", \"number\", \"array\"]}",
    };
    cJSON *form = add_form(forms, shapes[option->kind]);
    if (option->kind == OPTION_INTEGER || option->kind == OPTION_NUMBER)
        add_range(form, option);
    if (option->kind == OPTION_CHOICE)
        add_choices(form, option->choices);
}

// Several tools may have a key, each with its own values and its own line of help.
static void add_key(Arena *arena, cJSON *keys, const Option *option, const char *tool) {
    cJSON *key = json_member(keys, option->name);
    if (!key) {
        key = cJSON_AddObjectToObject(keys, option->name);
        cJSON_AddStringToObject(key, "description", "");
        cJSON_AddArrayToObject(key, "anyOf");
    }
    cJSON *description = json_member(key, "description");
    const char *so_far = cJSON_GetStringValue(description);
    if (!strstr(so_far, option->help))
        cJSON_SetValuestring(description,
                             text_format(arena, "%s%s%s%s%s", so_far, *so_far ? "; " : "", tool,
                                         *tool ? ": " : "", option->help));
    add_forms(json_member(key, "anyOf"), option);
}

static cJSON *add_table(Arena *arena, cJSON *object, const Option *table) {
    cJSON_AddStringToObject(object, "type", "object");
    cJSON_AddFalseToObject(object, "additionalProperties");
    cJSON *keys = cJSON_AddObjectToObject(object, "properties");
    for (; table->name; table++)
        add_key(arena, keys, table, "");
    return keys;
}

static cJSON *add_parsed(cJSON *object, const char *name, const char *json) {
    cJSON *item = cJSON_Parse(json);
    cJSON_AddItemToObject(object, name, item);
    return item;
}

cJSON *manifest_schema(Arena *arena) {
    cJSON *root = json_new_object(arena);
    cJSON_AddStringToObject(root, "$schema", "http://json-schema.org/draft-07/schema#");
    cJSON_AddStringToObject(root, "title", MANIFEST_NAME);
    cJSON *keys = add_table(arena, root, manifest_options);
    add_parsed(keys, "$schema", "{\"type\": \"string\"}");
    add_parsed(
        keys, "reserved",
        "{\"description\": \"rectangles of VRAM to leave alone, each [x, y, width, height]\","
        " \"type\": \"array\", \"items\": {\"type\": \"array\", \"minItems\": 4, \"maxItems\": 4,"
        " \"items\": {\"type\": \"integer\"}}}");
    add_parsed(
        keys, "buffers",
        "{\"description\": \"the corners in VRAM of the frame buffers, each [x, y]\","
        " \"type\": \"array\", \"minItems\": 1, \"maxItems\": 2, \"items\": {\"type\": \"array\","
        " \"minItems\": 2, \"maxItems\": 2, \"items\": {\"type\": \"integer\"}}}");
    cJSON *scenes = add_parsed(
        keys, "scenes", "{\"description\": \"each scene's patterns\", \"type\": \"object\"}");
    add_parsed(scenes, "additionalProperties", one_or_more);
    cJSON *disc = add_parsed(keys, "disc", "{\"description\": \"go on to a disc image\"}");
    add_table(arena, disc, disc_options);
    cJSON_ReplaceItemInObject(disc, "type", cJSON_Parse("[\"object\", \"boolean\"]"));

    cJSON *rules =
        add_parsed(keys, "rules", "{\"description\": \"later rules win\", \"type\": \"array\"}");
    keys = add_table(arena, add_parsed(rules, "items", "{\"required\": [\"match\"]}"),
                     rule_keys.options);
    add_parsed(keys, "match", one_or_more);
    const Texts words = recipe_words(arena);
    cJSON_AddItemToObject(json_member(keys, "as"), "enum",
                          cJSON_CreateStringArray(words.items, (int)words.count));
    for (const Tool *const *tool = recipe_tools(arena); *tool; tool++)
        for (const Option *option = (*tool)->options; option && option->name; option++)
            if (option_in_manifest(option))
                add_key(arena, keys, option, (*tool)->name);
    return root;
}
