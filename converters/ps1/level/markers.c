// What each node is for, by its name and properties, and the markers that the game is given.
#include "converters/base/maths.h"
#include "converters/base/wildcard.h"
#include "converters/ps1/level/level.h"

enum { MOST_MARKERS = KILN_LEVEL_NONE - 1, MOST_PROPERTIES = UINT16_MAX };

// Godot's and Unreal's words are among these, since kits are made for them.
static const struct {
    uint16_t role;
    const char *words, *property;
    bool first_word_only; // "Wall_Door" is a wall
} role_names[] = {
    {ROLE_HIDDEN, "collision collider colonly ucx", "collision_only"},
    {ROLE_PASSABLE, "nocollision nocol", "no_collision"},
    {ROLE_LEFT_OUT, "ignore noimp", "ignore"},
    {ROLE_DOOR, "door", "door", .first_word_only = true},
    {ROLE_TRIGGER, "trigger", "trigger", .first_word_only = true},
};

static bool is_letter(char character) {
    return text_lower(character) >= 'a' && text_lower(character) <= 'z';
}

// Words are parted by anything but letters, and before a capital that follows a small letter. "No"
// is kept with the word after it.
static Texts name_words(Arena *arena, const char *name) {
    Texts words = {0};
    for (const char *start = name, *end; *start; start = end) {
        end = start + 1;
        if (!is_letter(*start))
            continue;
        while (is_letter(*end) && (*end >= 'a' || end[-1] < 'a'))
            end++;
        const char *word = text_format(arena, "%.*s", (int)(end - start), start);
        if (words.count && text_same_any_case(words.items[words.count - 1], "no"))
            words.items[words.count - 1] = text_format(arena, "no%s", word);
        else
            LIST_PUSH(arena, &words, word);
    }
    return words;
}

static bool is_true(const ModelProperty *property) {
    return property->text ? !text_in_list(property->text, "0 false no off none")
                          : property->number != 0;
}

static bool matches_any(Arena *arena, const char *patterns, const char *name) {
    for (char *rest = patterns ? text_copy(arena, patterns) : NULL; rest;)
        if (wildcard_matches(text_bytes(text_trimmed(arena, text_cut(&rest, ","))),
                             text_bytes(name)))
            return true;
    return false;
}

// A property overrules the name, and what was inherited.
static uint16_t roles_of(Arena *arena, const ModelNode *node, const LevelSettings *settings,
                         unsigned roles) {
    const Texts words = name_words(arena, node->name);
    for (size_t i = 0; i < KILN_COUNT(role_names); i++) {
        const unsigned role = role_names[i].role;
        for (size_t word = 0; word < words.count && !(word && role_names[i].first_word_only);
             word++)
            roles |= text_in_list(words.items[word], role_names[i].words) ? role : 0;
        const ModelProperty *property = model_property(&node->properties, role_names[i].property);
        if (property)
            roles = is_true(property) ? roles | role : roles & ~role;
    }
    const ModelProperty *collision = model_property(&node->properties, "collision");
    roles |= collision && !is_true(collision) ? ROLE_PASSABLE : 0;
    if (*node->name) {
        roles |= matches_any(arena, settings->leave_out, node->name) ? ROLE_LEFT_OUT : 0;
        roles |= matches_any(arena, settings->collision_only, node->name) ? ROLE_HIDDEN : 0;
        roles |= matches_any(arena, settings->no_collision, node->name) ? ROLE_PASSABLE : 0;
    }
    return (uint16_t)(roles & ROLE_HIDDEN ? roles & ~(unsigned)ROLE_PASSABLE : roles);
}

// --- Markers -------------------------------------------------------------------------------------

typedef struct {
    const char *name;
    uint32_t node;
    KilnMarkerKind kind;
} MarkedNode;

typedef struct {
    Arena *arena;
    KilnWriter markers, properties, text;
    Map places; // of strings, in `text`
} MarkerWriter;

static int compare_marked(const void *a, const void *b) {
    return text_order_any_case(((const MarkedNode *)a)->name, ((const MarkedNode *)b)->name,
                               SIZE_MAX);
}

static uint32_t add_text(MarkerWriter *writer, const char *text) {
    if (map_add(writer->arena, &writer->places, text_bytes(text), writer->text.size))
        kiln_write_bytes(&writer->text, text, strlen(text) + 1);
    return (uint32_t)*map_find(&writer->places, text_bytes(text));
}

static int32_t whole_number(double number) {
    return (int32_t)round(KILN_CLAMP(number, -INT32_MAX, INT32_MAX));
}

static void add_properties(MarkerWriter *writer, const ModelProperties *properties) {
    for (size_t i = 0; i < properties->count; i++) {
        const ModelProperty *given = &properties->items[i];
        const char *text =
            given->text ? given->text : text_format(writer->arena, "%.7g", given->number);
        const double number = given->text ? 0 : given->number;
        kiln_write_le32(&writer->properties, add_text(writer, given->name));
        kiln_write_le32(&writer->properties, add_text(writer, text));
        kiln_write_le32(&writer->properties, (uint32_t)whole_number(number));
        kiln_write_le32(&writer->properties, (uint32_t)whole_number(number * KILN_ONE));
    }
}

// A node's axes as the console names them, of unit length and unmirrored.
static Transform node_axes(const ModelNode *node, const Transform *to_console) {
    const Transform placed = transform_compose(to_console, node->world);
    Transform axes = {.z = vector_unit(vector_scale(placed.z, -1)), .origin = placed.origin};
    axes.x = vector_unit(vector_cross(vector_scale(placed.y, -1), axes.z));
    axes.y = vector_cross(axes.z, axes.x);
    if (!(transform_determinant(&axes) > 0.5)) {
        axes = IDENTITY_TRANSFORM;
        axes.origin = placed.origin;
    }
    return axes;
}

// An empty fills the cube that Blender shows for it at a display size of 1.
static BoundingBox marker_box(Arena *arena, const SourceModel *model, const ModelNode *node,
                              const Transform *to_marker) {
    BoundingBox box = EMPTY_BOX;
    if (node->mesh != MODEL_NONE)
        box = node_bounds(arena, model, node, to_marker);
    if (box.low.x <= box.high.x)
        return box;
    const Transform whole = transform_compose(to_marker, node->world);
    for (int side = -1; side <= 1; side += 2)
        box_add(&box, transform_point(&whole, (Vector){side, side, side}));
    return box;
}

static KilnVector in_reach(Vector at) {
    const double most = 2.0 * KILN_LEVEL_REACH;
    return whole_vector((Vector){fmax(fmin(at.x, most), -most), fmax(fmin(at.y, most), -most),
                                 fmax(fmin(at.z, most), -most)});
}

// Blender 3 puts a camera or a lamp on a child, "Camera_Orientation", of the node that has its
// name.
static bool only_orients(const ModelNode *node) {
    const char *suffix = strrchr(node->name, '_');
    return node->mesh == MODEL_NONE && node->parent != MODEL_NONE && suffix &&
           strcmp(suffix, "_Orientation") == 0;
}

static void add_marker(MarkerWriter *writer, const SourceModel *model, const MarkedNode *marked,
                       const Transform *to_console, uint16_t door) {
    const ModelNode *node = &model->nodes.items[marked->node];
    Transform axes = node_axes(node, to_console);
    const Transform inverse = transform_inverse(&axes);
    const Transform to_marker = transform_compose(&inverse, *to_console);
    const BoundingBox box = marker_box(writer->arena, model, node, &to_marker);
    axes.origin = vector_from_whole(in_reach(axes.origin));
    KilnMarker marker = {
        .matrix = console_matrix(&axes),
        .low = in_reach(box.low),
        .high = in_reach(box.high),
        .name = add_text(writer, marked->name),
        .first_property = (uint16_t)(writer->properties.size / sizeof(KilnProperty)),
        .heading = (uint16_t)(whole_number(exact_atan2(axes.z.x - axes.x.z, axes.z.z + axes.x.x) /
                                           (2 * PI) * KILN_TURN) &
                              (KILN_TURN - 1)),
        .kind = (uint16_t)marked->kind,
        .door = marked->kind == KILN_MARKER_DOOR ? door : 0,
    };
    if (node->camera != MODEL_NONE) {
        const double half = model->cameras.items[node->camera].field_of_view / 2;
        marker.focal_length =
            (uint16_t)(half > 0 ? KILN_CLAMP(round(120 / exact_tan(half)), 16, 960) : 256);
    }
    add_properties(writer, only_orients(node) ? &model->nodes.items[node->parent].properties
                                              : &node->properties);
    if (node->mesh != MODEL_NONE)
        add_properties(writer, &model->meshes.items[node->mesh].properties);
    marker.property_count =
        (uint16_t)(writer->properties.size / sizeof(KilnProperty) - marker.first_property);
    write_with_matrix(&writer->markers, &marker, sizeof marker);
}

// Gives false if it is none.
static bool marker_kind(const SourceModel *model, const ModelNode *node, unsigned new_roles,
                        bool has_children, KilnMarkerKind *kind) {
    const bool mesh = node->mesh != MODEL_NONE;
    const bool other = node->light != MODEL_NONE || node->parent == MODEL_NONE;
    *kind = mesh || other ? KILN_MARKER_OTHER : KILN_MARKER_EMPTY;
    if (node->camera != MODEL_NONE)
        *kind = KILN_MARKER_CAMERA;
    else if (new_roles & ROLE_TRIGGER)
        *kind = KILN_MARKER_TRIGGER;
    else if (new_roles & ROLE_DOOR && (mesh || has_children))
        *kind = KILN_MARKER_DOOR;
    else if (mesh)
        return node->properties.count || model->meshes.items[node->mesh].properties.count;
    else if (other)
        return node->properties.count;
    return *node->name || *kind != KILN_MARKER_EMPTY;
}

typedef LIST(MarkedNode) MarkedNodes;

static MarkedNodes find_uses(Job *job, const SourceModel *model, const LevelSettings *settings,
                             NodeUse *uses, uint64_t *door_count) {
    Arena *arena = job->arena;
    const ModelNode *nodes = model->nodes.items;
    bool *has_children = ARENA_NEW(arena, bool, model->nodes.count);
    bool *is_oriented = ARENA_NEW(arena, bool, model->nodes.count);
    for (size_t i = 1; i < model->nodes.count; i++) {
        has_children[nodes[i].parent] = true;
        is_oriented[nodes[i].parent] |= only_orients(&nodes[i]);
    }
    MarkedNodes marked = {0};
    size_t doors = 0;
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const NodeUse parent = i ? uses[nodes[i].parent] : (NodeUse){.marker = KILN_LEVEL_NONE};
        uses[i] = parent;
        // The first node is the file, whose name says nothing of its parts.
        uses[i].roles = i ? roles_of(arena, &nodes[i], settings, parent.roles) : 0;
        if (!(uses[i].roles & ROLE_DOOR))
            uses[i].door = 0;
        KilnMarkerKind kind;
        if (uses[i].roles & ROLE_LEFT_OUT || is_oriented[i] ||
            !marker_kind(model, &nodes[i], uses[i].roles & ~(parent.roles & ROLE_DOOR),
                         has_children[i], &kind))
            continue;
        if (kind == KILN_MARKER_DOOR && ++doors <= KILN_LEVEL_DOORS)
            uses[i].door = (uint16_t)doors;
        const char *name = nodes[only_orients(&nodes[i]) ? nodes[i].parent : i].name;
        LIST_PUSH(arena, &marked, (MarkedNode){i ? name : "scene", i, kind});
    }
    if (doors > KILN_LEVEL_DOORS)
        job_warn(job, model->path,
                 "has %zu doors, and the game can move only the first %d; rename those that never "
                 "open",
                 doors, KILN_LEVEL_DOORS);
    *door_count = KILN_MIN(doors, KILN_LEVEL_DOORS);
    return marked;
}

bool level_find_markers(Job *job, const SourceModel *model, const LevelSettings *settings,
                        const Transform *to_console, NodeUse *uses, ScannedLevel *level) {
    Arena *arena = job->arena;
    MarkedNodes marked = find_uses(job, model, settings, uses, &level->door_count);
    LIST_SORT(&marked, compare_marked);
    MarkerWriter writer = {.arena = arena,
                           .markers = arena_writer(arena),
                           .properties = arena_writer(arena),
                           .text = arena_writer(arena)};
    for (size_t i = 0; i < marked.count; i++) {
        const uint32_t node = marked.items[i].node;
        add_marker(&writer, model, &marked.items[i], to_console, uses[node].door);
        if (i == MOST_MARKERS || writer.properties.size / sizeof(KilnProperty) > MOST_PROPERTIES)
            return job_fail(job, model->path,
                            "has more than %d empties or %d custom properties; leave some out",
                            MOST_MARKERS, MOST_PROPERTIES);
        // An empty that only holds a group says nothing of what is in it.
        if (node && (marked.items[i].kind != KILN_MARKER_EMPTY ||
                     model->nodes.items[node].properties.count))
            uses[node].marker = (uint16_t)i;
    }
    for (size_t i = 1; i < model->nodes.count; i++)
        if (uses[i].marker == KILN_LEVEL_NONE)
            uses[i].marker = uses[model->nodes.items[i].parent].marker;
    level->markers = kiln_written(&writer.markers);
    level->properties = kiln_written(&writer.properties);
    level->text = kiln_written(&writer.text);
    return true;
}
