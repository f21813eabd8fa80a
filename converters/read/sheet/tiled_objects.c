#include "converters/read/sheet/tiled_objects.h"

#include <math.h>
#include <string.h>

#include "converters/base/path.h"
#include "converters/read/sheet/tiled_file.h"
#include "converters/read/sheet/tiled_outline.h"

// An object takes what it lacks from its template, and then from its tile.
enum { OWN, TEMPLATE, TILE, OWNERS };

typedef struct {
    TiledElement owners[OWNERS];
    int64_t id, visible;
    uint32_t tile;
    const TilePicture *picture;
    KilnMapShape shape;
    const xmlNode *shape_element;
    TiledPoint corner, size, turn;
    double degrees;
    double order; // of drawing
    uint32_t parts;
} Object;

// --- Templates

static bool read_template(TiledObjects *objects, const TiledElement *user, TiledTemplate *read) {
    Job *job = objects->records->atlas->job;
    const char *path = user->path;
    const xmlNode *root;
    int64_t tile = 0;
    if (!tiled_open_named(job, &path, user->element, "template", "template", &root))
        return false;
    read->object = (TiledElement){path, tiled_child(root, "object")};
    if (!read->object.element)
        return job_fail(job, path, "is a template with no object");
    if (!xml_integer(job, path, read->object.element, "gid", 0, UINT32_MAX, &tile))
        return false;
    read->tile = (uint32_t)tile;
    return !tile || tile_sets_adopt(objects->sets, path, tiled_child(root, "tileset"), &read->tile);
}

static bool apply_template(TiledObjects *objects, Object *object) {
    Arena *arena = objects->records->atlas->job->arena;
    const TiledElement *own = &object->owners[OWN];
    const char *written = xml_attribute(own->element, "template");
    if (!written)
        return true;
    const KilnBytes key = text_bytes(path_join(arena, path_directory(arena, own->path), written));
    if (map_add(arena, &objects->template_index, key, objects->templates.count)) {
        TiledTemplate read;
        if (!read_template(objects, own, &read))
            return false;
        LIST_PUSH(arena, &objects->templates, read);
    }
    const TiledTemplate *found =
        &objects->templates.items[*map_find(&objects->template_index, key)];
    object->owners[TEMPLATE] = found->object;
    object->tile = found->tile;
    return true;
}

// --- Reading

static void find_shape(Object *object, const xmlNode *element) {
    static const char *const names[] = {
        [KILN_SHAPE_ELLIPSE] = "ellipse", [KILN_SHAPE_CAPSULE] = "capsule",
        [KILN_SHAPE_POLYGON] = "polygon", [KILN_SHAPE_POLYLINE] = "polyline",
        [KILN_SHAPE_POINT] = "point",     [KILN_SHAPE_TEXT] = "text"};
    for (KilnMapShape shape = KILN_SHAPE_ELLIPSE; shape < KILN_COUNT(names); shape++) {
        if (tiled_child(element, names[shape])) {
            object->shape = shape;
            object->shape_element = tiled_child(element, names[shape]);
        }
    }
}

static bool read_attributes(Job *job, const TiledElement *from, Object *object) {
    const char *path = from->path;
    const xmlNode *element = from->element;
    find_shape(object, element);
    return !element || (tiled_fraction(job, path, element, "x", &object->corner.x) &&
                        tiled_fraction(job, path, element, "y", &object->corner.y) &&
                        tiled_fraction(job, path, element, "width", &object->size.x) &&
                        tiled_fraction(job, path, element, "height", &object->size.y) &&
                        tiled_fraction(job, path, element, "rotation", &object->degrees) &&
                        xml_integer(job, path, element, "id", 0, UINT32_MAX, &object->id) &&
                        xml_integer(job, path, element, "visible", 0, 1, &object->visible));
}

// Where a tile object's place lies within its box, from 0 to 1.
static TiledPoint anchor_of(const TileSet *set) {
    const char *alignment = xml_attribute(set->element, "objectalignment");
    if (!alignment || text_in_list(alignment, "unspecified"))
        return (TiledPoint){0, 1};
    return (TiledPoint){0.5 + 0.5 * (!!strstr(alignment, "right") - !!strstr(alignment, "left")),
                        0.5 + 0.5 * (!!strstr(alignment, "bottom") - !!strstr(alignment, "top"))};
}

static void stand_on_tile(Object *object, const TilePicture *picture) {
    const Image *image = picture->image;
    const TileSet *set = picture->set;
    object->shape = KILN_SHAPE_TILE;
    object->picture = picture;
    object->owners[TILE] = (TiledElement){set->path, picture->details};
    object->size.x = object->size.x > 0 ? object->size.x : image->width;
    object->size.y = object->size.y > 0 ? object->size.y : image->height;
    const TiledPoint anchor = anchor_of(set);
    const TiledPoint shift = tiled_turned(
        (TiledPoint){
            object->size.x * ((double)set->offset_x / KILN_MAX(image->width, 1) - anchor.x),
            object->size.y * ((double)set->offset_y / KILN_MAX(image->height, 1) - anchor.y)},
        object->turn);
    object->corner.x += shift.x;
    object->corner.y += shift.y;
}

static bool read_object(TiledObjects *objects, const TiledGroup *group, const xmlNode *element,
                        Object *object) {
    Job *job = objects->records->atlas->job;
    const char *path = group->element.path;
    *object = (Object){.owners[OWN] = {path, element}, .visible = true};
    if (!apply_template(objects, object))
        return false;
    int64_t tile = object->tile;
    if (!read_attributes(job, &object->owners[TEMPLATE], object) ||
        !read_attributes(job, &object->owners[OWN], object) ||
        !xml_integer(job, path, element, "gid", 0, UINT32_MAX, &tile))
        return false;
    object->tile = tiled_clean_id((uint32_t)tile);
    object->id = object->id ? object->id : ++objects->last_id;
    object->order = object->corner.y;
    object->corner.x += group->x;
    object->corner.y += group->y;
    object->turn = tiled_turn(object->degrees);
    if (object->tile) {
        const TilePicture *picture =
            tile_sets_picture(objects->sets, object->tile, xml_line(element));
        if (!picture)
            return false;
        stand_on_tile(object, picture);
    }
    const double extent = fabs(object->corner.x) + fabs(object->corner.y) + fabs(object->size.x) +
                          fabs(object->size.y);
    return extent <= KILN_MAP_PLACE_LIMIT / 4.0 ||
           job_fail_at(job, path, xml_line(element),
                       "has an object that reaches over %d pixels from the origin",
                       KILN_MAP_PLACE_LIMIT / 4);
}

// --- Pictures

static int compare_order(const void *first, const void *second) {
    const Object *a = *(Object *const *)first, *b = *(Object *const *)second;
    if (a->visible != b->visible)
        return ORDER(b->visible, a->visible);
    return a->order != b->order ? ORDER(a->order, b->order) : ORDER(a, b);
}

static bool add_picture(MapRecords *records, const TiledGroup *group, Object *object) {
    Arena *arena = records->atlas->job->arena;
    const SheetRegion bounds = tiled_turned_bounds(arena, object->size, object->turn);
    if (!atlas_spend(records->atlas, bounds.width * bounds.height))
        return false;
    Image picture =
        tiled_transformed(arena, object->picture->image, object->size, object->turn, bounds);
    image_tint(&picture, group->tint);
    const size_t first = map_records_count(records, KILN_MAP_PARTS);
    if (!map_records_add_picture(records, &picture, llround(object->corner.x) + bounds.x,
                                 llround(object->corner.y) + bounds.y))
        return false;
    object->parts = map_span(records, KILN_MAP_PARTS, first);
    return true;
}

// The hidden objects' parts come last, and are not among the layer's.
static bool add_pictures(MapRecords *records, TiledGroup *group, Object *objects, size_t count) {
    const char *order = xml_attribute(group->element.element, "draworder");
    LIST(Object *) drawn = {0};
    for (size_t i = 0; i < count; i++) {
        if (order && text_in_list(order, "index"))
            objects[i].order = 0;
        if (objects[i].picture)
            LIST_PUSH(records->atlas->job->arena, &drawn, &objects[i]);
    }
    LIST_SORT(&drawn, compare_order);
    const size_t first = map_records_count(records, KILN_MAP_PARTS);
    for (size_t i = 0; i < drawn.count; i++) {
        if (!add_picture(records, group, drawn.items[i]))
            return false;
        if (drawn.items[i]->visible)
            group->parts = map_span(records, KILN_MAP_PARTS, first);
    }
    return true;
}

// --- Records

static bool add_outline(MapRecords *records, const Object *object, SheetRegion box,
                        SheetRegion *bounds) {
    Job *job = records->atlas->job;
    const KilnMapShape shape = object->shape;
    TiledPoints points = {0};
    if (shape == KILN_SHAPE_POLYGON || shape == KILN_SHAPE_POLYLINE) {
        const char *text = xml_attribute(object->shape_element, "points");
        if (!text || !tiled_parse_points(job->arena, text, &points))
            return job_fail_at(job, object->owners[OWN].path, xml_line(object->owners[OWN].element),
                               "this object needs its points as \"x,y x,y\"");
    } else if (shape == KILN_SHAPE_ELLIPSE || shape == KILN_SHAPE_CAPSULE ||
               (shape != KILN_SHAPE_POINT && object->turn.x != 1)) {
        points = tiled_outline(job->arena, shape, object->size);
    } else {
        *bounds = region_enclosing(*bounds, box);
    }
    for (size_t i = 0; i < points.count; i++) {
        const TiledPoint turned = tiled_turned(points.items[i], object->turn);
        const SheetRegion at = {llround(object->corner.x + turned.x),
                                llround(object->corner.y + turned.y), 0, 0};
        *bounds = region_enclosing(*bounds, at);
        if (!MAP_RECORDS_ADD(records, KILN_MAP_POINTS, at.x - box.x, at.y - box.y))
            return false;
    }
    arena_release(job->arena, points.items);
    return true;
}

static bool add_record(MapRecords *records, TiledGroup *group, const Object *object) {
    const int64_t x = llround(object->corner.x), y = llround(object->corner.y);
    const SheetRegion box = {x, y, llround(object->corner.x + object->size.x) - x,
                             llround(object->corner.y + object->size.y) - y};
    const size_t first_point = map_records_count(records, KILN_MAP_POINTS);
    uint32_t properties;
    if (!add_outline(records, object, box, &group->bounds) ||
        !tiled_add_properties(records, object->owners, OWNERS, &properties))
        return false;
    const char *name = NULL, *class_name = NULL;
    for (size_t i = 0; i < OWNERS; i++) {
        name = name ? name : tiled_attribute(object->owners[i].element, "name");
        class_name = class_name ? class_name : tiled_class(object->owners[i].element);
    }
    const char *text = object->shape == KILN_SHAPE_TEXT
                           ? tiled_text(records->atlas->job->arena, object->shape_element)
                           : NULL;
    const uint32_t name_at = map_name(records, name), class_at = map_name(records, class_name);
    const uint32_t text_at = map_name(records, text);
    const int64_t angle =
        llround(fmod(object->degrees, 360) / 360 * KILN_MAP_FIXED_ONE) & (KILN_MAP_FIXED_ONE - 1);
    return MAP_RECORDS_ADD(
        records, KILN_MAP_OBJECTS, object->id, name_at, class_at, text_at, box.x, box.y, box.width,
        box.height, map_pair(angle, object->shape | object->visible << 8), object->tile,
        map_span(records, KILN_MAP_POINTS, first_point), properties, object->parts);
}

bool tiled_add_objects(TiledObjects *objects, TiledGroup *group) {
    MapRecords *records = objects->records;
    Arena *arena = records->atlas->job->arena;
    LIST(Object) all = {0};
    for (const xmlNode *at = xml_first(group->element.element); at; at = xml_next(at)) {
        Object object;
        if (!xml_is(at, "object"))
            continue;
        if (!read_object(objects, group, at, &object))
            return false;
        LIST_PUSH(arena, &all, object);
    }
    if (group->with_pictures && !add_pictures(records, group, all.items, all.count))
        return false;
    const size_t first = map_records_count(records, KILN_MAP_OBJECTS);
    for (size_t i = 0; i < all.count; i++)
        if (!add_record(records, group, &all.items[i]))
            return false;
    group->objects = map_span(records, KILN_MAP_OBJECTS, first);
    arena_release(arena, all.items);
    return true;
}
