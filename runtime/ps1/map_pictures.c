// Draws a map's image layers and tile objects.
#include "runtime/ps1/internal.h"

typedef struct {
    int depth;
    const KilnTexture *pages;
    KilnLook look;
} PartStyle;

static void draw_part(void *context, const KilnMapPart *part) {
    const PartStyle *style = context;
    draw_sheet_rect(style->depth, style->pages, &style->look, &part->rect, part->x, part->y);
}

void kiln_map_pictures(int depth, const KilnMap *map, const KilnMapData *data,
                       const KilnMapLayer *layer, int32_t x, int32_t y) {
    PartStyle style = {.depth = depth,
                       .pages = map->pages,
                       .look.blend = layer->look.opacity == UINT8_MAX ? KILN_SOLID : KILN_MIX};
    kiln_mapdata_draw(
        data, layer,
        &(KilnMapView){.x = x, .y = y, .width = kiln_frame.width, .height = kiln_frame.height},
        draw_part, &style);
}
