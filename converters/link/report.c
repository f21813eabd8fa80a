#include "converters/link/report.h"

#include "converters/base/base64.h"
#include "converters/read/image/colour.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
    "style-src 'unsafe-inline'; img-src data:; media-src data:\">\n"
    "<title>Kiln build report</title>\n<style>\n"
    "body{max-width:1024px;margin:2em auto;padding:0 1em;font:15px/1.4 system-ui,sans-serif;"
    "background:#17181c;color:#e4e2dd;color-scheme:dark}\n"
    "h1,h2{font-weight:600}h2{margin-top:2em;border-bottom:1px solid #333}\n"
    "p{margin:1em 0 .3em}small,p span{color:#a09d96}\n"
    ".map,.bar{position:relative;background:#000;outline:1px solid #444}\n"
    ".map{aspect-ratio:2}.bar{height:22px}\n"
    ".map>*,.bar>*{position:absolute;background-size:100% 100%;image-rendering:pixelated}\n"
    ".map a{background-color:#333;box-shadow:inset 0 0 0 1px #fff4}\n"
    ".map .clut{background-color:#fc4;box-shadow:none;min-height:1px}\n"
    ".map div{display:grid;place-items:center;overflow:hidden;color:#89a;background:#1d2733;"
    "box-shadow:inset 0 0 0 1px #345}\n"
    ".bar a{height:100%;background:#d9773b;box-shadow:inset -1px 0 #000}\n"
    "a[title]:hover{outline:2px solid #fff;z-index:1}\n"
    "a[title]:hover::after{content:attr(title);position:absolute;bottom:100%;padding:2px 6px;"
    "white-space:nowrap;background:#fff;color:#000}\n"
    ".cards{display:grid;grid-template-columns:repeat(auto-fill,minmax(300px,1fr));gap:12px}\n"
    "figure{margin:0;padding:10px;border-radius:6px;background:#23252b;overflow-wrap:anywhere}\n"
    "figure:target{outline:2px solid #d9773b}audio{width:100%}\n"
    ".pictures{display:flex;gap:6px;margin-bottom:6px}\n"
    ".pictures div{flex:1;height:150px;background-color:#3a3d45;background-size:contain;"
    "background-repeat:no-repeat;background-position:center;image-rendering:pixelated}\n";

typedef struct {
    Arena *arena;
    KilnWriter html;
    const Link *link;
} Page;

static void write_data(Page *page, const char *type, KilnBytes bytes) {
    write_format(&page->html, "data:%s;base64,", type);
    write_base64(&page->html, bytes);
}

// A picture is a style, so that it is stored once however many scenes show it.
static void write_picture_style(Page *page, char kind, size_t asset, KilnBytes png) {
    if (!png.size)
        return;
    write_format(&page->html, ".%c%zu{background-image:url(", kind, asset);
    write_data(page, "image/png", png);
    kiln_write_text(&page->html, ")}\n");
}

// --- Scenes

static void write_link(Page *page, unsigned asset, const char *class, const char *style,
                       const char *what) {
    write_format(&page->html, "<a href=\"#asset%u\" class=\"%s\" style=\"%s\" title=\"", asset,
                 class, style);
    write_xml_text(&page->html, page->link->assets.items[asset].name);
    write_format(&page->html, "%s\"></a>\n", what);
}

static const char *rect_style(Arena *arena, VramRect rect) {
    return text_format(arena, "left:%.3f%%;top:%.3f%%;width:%.3f%%;height:%.3f%%",
                       100.0 * rect.x / VRAM_WIDTH, 100.0 * rect.y / VRAM_HEIGHT,
                       100.0 * rect.width / VRAM_WIDTH, 100.0 * rect.height / VRAM_HEIGHT);
}

static void write_vram(Page *page, const AssetSet *scene) {
    Arena *arena = page->arena;
    const VramRects *reserved = &page->link->machine.reserved;
    kiln_write_text(&page->html, "<div class=\"map\">\n");
    for (size_t i = 0; i < reserved->count; i++)
        write_format(&page->html, "<div style=\"%s\">%d&times;%d</div>\n",
                     rect_style(arena, reserved->items[i]), reserved->items[i].width,
                     reserved->items[i].height);
    for (size_t i = 0; i < scene->assets.count; i++) {
        const unsigned index = scene->assets.items[i];
        const AssetShape *shape = &page->link->assets.items[index].shape;
        const AssetPlace *at = &page->link->assets.items[index].place;
        if (shape->cells)
            write_link(
                page, index, text_format(arena, "a%u", index),
                rect_style(arena, (VramRect){at->x, at->y, (int)shape->cells, (int)shape->height}),
                text_format(arena, " at %u,%u", at->x, at->y));
        if (shape->clut_rows)
            write_link(page, index, "clut",
                       rect_style(arena, (VramRect){at->clut_x, at->clut_y, (int)shape->clut_width,
                                                    (int)shape->clut_rows}),
                       text_format(arena, ": palette at %u,%u", at->clut_x, at->clut_y));
    }
    kiln_write_text(&page->html, "</div>\n");
}

// Each asset's share of `whole`, side by side.
static void write_bar(Page *page, const AssetSet *scene, Memory memory, uint64_t whole) {
    uint64_t so_far = 0;
    kiln_write_text(&page->html, "<div class=\"bar\">\n");
    for (size_t i = 0; i < scene->assets.count; i++) {
        const unsigned index = scene->assets.items[i];
        const uint64_t cost =
            asset_cost(page->link, &page->link->assets.items[index], index, memory);
        if (cost)
            write_link(page, index, "",
                       text_format(page->arena, "left:%.3f%%;width:%.3f%%",
                                   100 * (double)so_far / (double)whole,
                                   100 * (double)cost / (double)whole),
                       text_format(page->arena, ": %s", text_size(page->arena, cost)));
        so_far += cost;
    }
    kiln_write_text(&page->html, "</div>\n");
}

static void write_scene(Page *page, const AssetSet *scene, uint64_t archive_size) {
    Arena *arena = page->arena;
    const Link *link = page->link;
    kiln_write_text(&page->html, "<h2>Scene ");
    write_xml_text(&page->html, scene->name);
    kiln_write_text(&page->html, "</h2>\n");
    for (Memory memory = 0; memory < MEMORY_COUNT; memory++) {
        const uint64_t capacity = link->machine.capacity[memory],
                       cost = scene_cost(link, scene, memory);
        if (!capacity)
            continue;
        write_format(&page->html, "<p>%s <span>%s of %s, %.0f%%</span></p>\n",
                     memory_name(link, memory), text_size(arena, cost), text_size(arena, capacity),
                     100 * (double)cost / (double)capacity);
        if (link->machine.target->memories[memory].map_size[0])
            write_vram(page, scene);
        else
            write_bar(page, scene, memory, KILN_MAX(capacity, cost));
    }
    write_format(&page->html, "<p>archive <span>%s on the disc</span></p>\n",
                 text_size(arena, archive_size));
}

// --- Assets

static void write_card(Page *page, size_t index, const ReportCard *card) {
    KilnWriter *html = &page->html;
    const Asset *asset = &page->link->assets.items[index];
    const AssetShape *shape = &asset->shape;
    write_format(html, "<figure id=\"asset%zu\">", index);
    if (card->after.size) {
        kiln_write_text(html, "<div class=\"pictures\">");
        if (card->before.size)
            write_format(html, "<div class=\"b%zu\" role=\"img\" aria-label=\"before\"></div>",
                         index);
        write_format(html, "<div class=\"a%zu\" role=\"img\" aria-label=\"after\"></div></div>",
                     index);
    }
    if (card->sound.size) {
        kiln_write_text(html, "<audio controls preload=\"none\" src=\"");
        write_data(page, "audio/wav", card->sound);
        kiln_write_text(html, "\"></audio>");
    }
    kiln_write_text(html, "<figcaption>");
    write_xml_text(html, asset->name);
    write_format(html, "<br><small>%s", text_size(page->arena, shape->size));
    if (shape->width)
        write_format(html, ", %u&times;%u", shape->width, shape->height);
    if (shape->bpp)
        write_format(html, ", %u bits", shape->bpp);
    if (shape->rate)
        write_format(html, ", %u Hz", shape->rate);
    if (card->polygons)
        write_format(html, ", %u polygon%s", card->polygons, text_plural(card->polygons));
    if (card->psnr >= PSNR_EXACT)
        kiln_write_text(html, ", exact");
    else if (card->psnr > 0 || card->snr > 0)
        write_format(html, ", %s %.1f dB", card->psnr > 0 ? "PSNR" : "SNR", card->psnr + card->snr);
    write_format(html, "%s</small></figcaption></figure>\n", shape->streamed ? ", streamed" : "");
}

static void write_cards(Page *page, const ReportCard *cards) {
    static const struct {
        const char *heading;
        unsigned kinds;
    } sections[] = {
        {"Textures <small>before and after</small>",
         1 << KILN_ASSET_TIM | 1 << KILN_ASSET_GS | 1 << KILN_ASSET_BITMAP},
        {"Models", 1 << KILN_ASSET_MODEL},
        {"Sounds and music",
         1 << KILN_ASSET_SOUND | 1 << KILN_ASSET_PCM | 1 << KILN_ASSET_BANK | 1 << KILN_ASSET_SONG},
        {"Other files", 1 << KILN_ASSET_FILE | 1 << KILN_ASSET_TABLE},
    };
    for (size_t section = 0; section < KILN_COUNT(sections); section++) {
        bool any = false;
        for (size_t i = 0; i < page->link->assets.count; i++) {
            if (!(sections[section].kinds >> page->link->assets.items[i].shape.kind & 1))
                continue;
            if (!any)
                write_format(&page->html, "<h2>%s</h2>\n<div class=\"cards\">\n",
                             sections[section].heading);
            any = true;
            write_card(page, i, &cards[i]);
        }
        kiln_write_text(&page->html, any ? "</div>\n" : "");
    }
}

KilnBytes report_page(Arena *arena, const Link *link, const ReportCard *cards,
                      const uint64_t *archive_sizes) {
    Page page = {arena, arena_writer(arena), link};
    kiln_write_text(&page.html, head);
    for (size_t i = 0; i < link->assets.count; i++) {
        write_picture_style(&page, 'b', i, cards[i].before);
        write_picture_style(&page, 'a', i, cards[i].after);
    }
    write_format(&page.html,
                 "</style>\n<h1>Kiln build report <small>%zu asset%s in %zu scene%s</small></h1>\n",
                 link->assets.count, text_plural(link->assets.count), link->scenes.count,
                 text_plural(link->scenes.count));
    for (size_t i = 0; i < link->scenes.count; i++)
        write_scene(&page, &link->scenes.items[i], archive_sizes[i]);
    write_cards(&page, cards);
    kiln_write_text(&page.html, "</html>\n");
    return kiln_written(&page.html);
}
