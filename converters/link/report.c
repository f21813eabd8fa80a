#include "converters/link/report.h"

#include <math.h>
#include <string.h>

#include "converters/base/base64.h"
#include "converters/base/json.h"
#include "converters/read/image/colour.h"

extern const char report_page_html[]; // the Makefile makes it from report_page.html

static void add_text(Arena *arena, cJSON *object, const char *key, const char *text) {
    cJSON_AddStringToObject(object, key, text_printable(arena, text));
}

// What is zero or empty is left out, to keep the page of a large game small.
static void add_number(cJSON *object, const char *key, double number) {
    if (number != 0)
        cJSON_AddNumberToObject(object, key, number);
}

static void add_file(Arena *arena, cJSON *object, const char *key, KilnBytes file) {
    if (!file.size)
        return;
    KilnWriter text = arena_writer(arena);
    write_base64(&text, file);
    cJSON_AddItemToObject(object, key, cJSON_CreateStringReference(written_text(&text)));
}

static void append_number(cJSON *array, uint64_t number) {
    cJSON_AddItemToArray(array, cJSON_CreateNumber((double)number));
}

static cJSON *rect_of(VramRect rect) {
    return cJSON_CreateIntArray((const int[]){rect.x, rect.y, rect.width, rect.height}, 4);
}

// The page's lists of costs have an entry for each memory that the target has. Main RAM is last.
static void add_memories(cJSON *list, const Machine *machine) {
    for (Memory memory = 0; memory < MEMORY_COUNT; memory++) {
        const TargetMemory *rules = &machine->target->memories[memory];
        if (!rules->name)
            continue;
        cJSON *entry = json_append_object(list);
        cJSON_AddStringToObject(entry, "name", rules->name);
        cJSON_AddNumberToObject(entry, "capacity", (double)KILN_MAX(machine->capacity[memory], 1));
        if (!rules->map_size[0])
            continue;
        cJSON_AddItemToObject(entry, "map", cJSON_CreateIntArray(rules->map_size, 2));
        cJSON *reserved = cJSON_AddArrayToObject(entry, "reserved");
        for (size_t i = 0; i < machine->reserved.count; i++)
            cJSON_AddItemToArray(reserved, rect_of(machine->reserved.items[i]));
    }
}

static void add_scene(Arena *arena, cJSON *entry, const Report *report, size_t index) {
    const Link *link = report->link;
    const AssetSet *scene = &link->scenes.items[index];
    add_text(arena, entry, "name", scene->name);
    add_number(entry, "size", (double)report->scene_sizes[index]);
    add_number(entry, "fullest_when_loaded", scene_peak(link, scene, MEMORY_MAIN) != MEMORY_MAIN);
    cJSON *costs = cJSON_AddArrayToObject(entry, "costs");
    cJSON *shortfalls = cJSON_AddArrayToObject(entry, "short");
    for (Memory memory = 0; memory < MEMORY_COUNT; memory++) {
        if (!memory_name(link, memory))
            continue;
        append_number(costs, scene_cost(link, scene, memory));
        append_number(shortfalls, scene->shortfall[memory]);
    }
    cJSON *assets = cJSON_AddArrayToObject(entry, "assets");
    for (size_t i = 0; i < scene->assets.count; i++)
        append_number(assets, scene->assets.items[i]);
}

static void add_costs(cJSON *entry, const Link *link, unsigned index) {
    const Asset *asset = &link->assets.items[index];
    cJSON *costs = cJSON_AddArrayToObject(entry, "costs");
    for (Memory memory = 0; memory < MEMORY_COUNT; memory++)
        if (memory_name(link, memory))
            append_number(costs, asset_most_cost(link, index, memory));
    add_number(entry, "loaded", (double)asset_cost(link, asset, index, MEMORY_MAIN_LOADED));
    add_number(entry, "polygons", asset->shape.polygons);
    add_number(entry, "packet_bytes", asset->shape.packet_bytes);
    add_number(entry, "microseconds", asset->shape.draw_microseconds);
}

static void add_asset(Arena *arena, cJSON *entry, const Report *report, unsigned index) {
    const Asset *asset = &report->link->assets.items[index];
    const AssetShape *shape = &asset->shape;
    const AssetPlace *at = &asset->place;
    const ReportAsset *shown = &report->assets[index];
    add_text(arena, entry, "name", asset->name);
    cJSON_AddStringToObject(entry, "kind", asset_kind(shape->kind)->name);
    cJSON_AddNumberToObject(entry, "size", shape->size);
    add_costs(entry, report->link, index);
    add_number(entry, "width", shape->width);
    add_number(entry, "height", shape->height);
    add_number(entry, "bpp", shape->bpp);
    add_number(entry, "rate", shape->rate);
    add_number(entry, "streamed", shape->streamed);
    add_number(entry, "turns", asset->turn);
    add_number(entry, "lowered", shown->lowered);
    add_number(entry, "exact", shown->quality.psnr >= PSNR_EXACT);
    add_number(entry, "decibels", round(10 * (shown->quality.psnr + shown->quality.snr)) / 10);
    if (shape->cells)
        cJSON_AddItemToObject(
            entry, "rect",
            rect_of((VramRect){at->x, at->y, (int)shape->cells, (int)shape->height}));
    if (shape->clut_rows)
        cJSON_AddItemToObject(entry, "palette_rect",
                              rect_of((VramRect){at->clut_x, at->clut_y, (int)shape->clut_width,
                                                 (int)shape->clut_rows}));
    add_file(arena, entry, "thumbnail", shown->thumbnail);
    add_file(arena, entry, "picture", shown->picture);
    add_file(arena, entry, "before", shown->before);
    add_file(arena, entry, "sound", shown->sound);
    cJSON *clips = shown->clips.count ? cJSON_AddArrayToObject(entry, "clips") : NULL;
    for (size_t i = 0; i < shown->clips.count; i++) {
        const PreviewClip *clip = &shown->clips.items[i];
        cJSON *row = json_append_object(clips);
        add_text(arena, row, "name", clip->name);
        add_number(row, "frames", clip->frames);
        add_number(row, "seconds", clip->seconds);
        add_file(arena, row, "strip", clip->strip);
    }
}

static cJSON *report_data(Arena *arena, const Report *report) {
    const Link *link = report->link;
    const Target *target = link->machine.target;
    cJSON *root = json_new_object(arena);
    cJSON_AddStringToObject(root, "target", target->name);
    cJSON_AddBoolToObject(root, "placed", link->placed);
    add_memories(cJSON_AddArrayToObject(root, "memories"), &link->machine);
    add_number(root, "packet_area", target->packet_bytes);

    cJSON *list = cJSON_AddArrayToObject(root, "messages");
    for (size_t i = 0; i < report->messages.count; i++) {
        const Message *message = &report->messages.items[i];
        cJSON *entry = json_append_object(list);
        cJSON_AddStringToObject(entry, "severity", severity_name(message->severity));
        add_text(arena, entry, "file", message->file);
        add_text(arena, entry, "text", message->text);
    }
    list = cJSON_AddArrayToObject(root, "scenes");
    for (size_t i = 0; i < link->scenes.count; i++)
        add_scene(arena, json_append_object(list), report, i);
    list = cJSON_AddArrayToObject(root, "assets");
    for (unsigned i = 0; i < link->assets.count; i++)
        add_asset(arena, json_append_object(list), report, i);
    return root;
}

KilnBytes report_page(Arena *arena, const Report *report) {
    char *json = cJSON_PrintUnformatted(report_data(arena, report));
    if (!json)
        arena_exhausted(arena);
    arena_defer(arena, cJSON_free, json);
    const char *gap = strchr(report_page_html, '@');
    KilnWriter page = arena_writer(arena);
    kiln_write_bytes(&page, report_page_html, (size_t)(gap - report_page_html));
    // With no '<' in it, no name can end the script element that holds it.
    for (const char *rest = json; *rest; rest += *rest == '<') {
        const size_t length = strcspn(rest, "<");
        kiln_write_bytes(&page, rest, length);
        rest += length;
        kiln_write_text(&page, *rest ? "\\u003c" : "");
    }
    kiln_write_text(&page, gap + 1);
    return kiln_written(&page);
}
