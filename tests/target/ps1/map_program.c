// A small game on fixtures/sheets/level.tmx: its actors start where the map's objects are, fall,
// and walk to the right until the tiles' collision shapes stop them.
#include "tests/target/ps1/report.h"

typedef struct {
    const char *name;
    int32_t x, y;
} Actor;

// It climbs a step of one pixel, and no more.
static void move(Actor *actor, const KilnMapData *data, const KilnMapLayer *ground) {
    if (!kiln_mapdata_hit(data, ground, actor->x, actor->y + 1, NULL)) {
        actor->y++;
        return;
    }
    for (int32_t rise = 0; rise <= 1; rise++) {
        if (!kiln_mapdata_hit(data, ground, actor->x + 1, actor->y - rise, NULL)) {
            *actor = (Actor){actor->name, actor->x + 1, actor->y - rise};
            return;
        }
    }
}

int main(void) {
    KilnMemory memory = kiln_free_memory();
    KilnScene scene;
    KilnMap map;
    KilnMapData data;
    KilnMapLayer ground, objects;
    KILN_MUST(kiln_init(&(KilnSetup){0}, &memory));
    KILN_MUST(kiln_scene_load(&scene, "LEVEL.KAR", memory));
    KILN_MUST(kiln_scene_map(&scene, "level.kmp", &map));
    KILN_MUST(kiln_mapdata_view(&map.table, &data));
    EXPECT(kiln_mapdata_find_layer(&data, "ground", &ground), true);
    EXPECT(kiln_mapdata_find_layer(&data, "actors", &objects), true);

    KilnMapObject start;
    EXPECT(kiln_mapdata_find_object(&data, objects.objects, "hero", &start), true);
    Actor hero = {start.class_name, start.x, start.y};
    int32_t highest = INT32_MAX;
    report("%s starts at %d,%d", hero.name, (int)hero.x, (int)hero.y);
    for (int frame = 0; frame < 70; frame++) {
        move(&hero, &data, &ground);
        highest = hero.x > start.x ? KILN_MIN(highest, hero.y) : highest;
        kiln_rectangle(KILN_OVERLAY, (KilnArea){hero.x, hero.y, 1, 1}, KILN_RGB(255, 255, 255),
                       KILN_SOLID);
        for (unsigned i = 0; i < data.counts[KILN_MAP_LAYERS]; i++) {
            const KilnMapLayer layer = kiln_mapdata_layer(&data, i);
            if (layer.kind == KILN_TILE_LAYER)
                kiln_map_layer(9 - (int)i, &map, layer.number, 0, 0, 0);
            else
                kiln_map_pictures(9 - (int)i, &map, &data, &layer, 0, 0);
        }
        kiln_show_frame();
    }
    report("%s climbs to %d and stops at %d,%d", hero.name, (int)highest, (int)hero.x, (int)hero.y);
    finish();
}
