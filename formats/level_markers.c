// A level's named places, their properties, and its doors.
#include "formats/level.h"

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

// Steps both over what they have in common.
static void skip_alike(const char **a, const char **b) {
    for (; **a && lower(**a) == lower(**b); ++*a)
        ++*b;
}

static bool answers_to(const char *name, const char *wanted) {
    skip_alike(&name, &wanted);
    if (*wanted)
        return wanted[0] == '*' && !wanted[1];
    if (name[0] == '.' && name[1])
        for (name++; *name >= '0' && *name <= '9';)
            name++;
    return !*name;
}

const char *kiln_marker_name(const KilnLevel *level, const KilnMarker *marker) {
    return level->text + marker->name;
}

const KilnMarker *kiln_level_next_marker(const KilnLevel *level, const char *name,
                                         const KilnMarker *marker) {
    for (size_t i = marker ? (size_t)(marker - level->markers) + 1 : 0;
         i < kiln_level_count(level, KILN_LEVEL_MARKERS); i++)
        if (answers_to(kiln_marker_name(level, &level->markers[i]), name))
            return &level->markers[i];
    return NULL;
}

// The markers are sorted by name, so "Door" comes before "Door.001".
const KilnMarker *kiln_level_marker(const KilnLevel *level, const char *name) {
    return kiln_level_next_marker(level, name, NULL);
}

bool kiln_marker_contains(const KilnMarker *marker, KilnVector point) {
    if (!marker)
        return false;
    const KilnVector offset = kiln_vector_subtract(point, marker->matrix.position);
    const int32_t low[3] = {marker->low.x, marker->low.y, marker->low.z};
    const int32_t high[3] = {marker->high.x, marker->high.y, marker->high.z};
    for (size_t axis = 0; axis < 3; axis++) {
        const int32_t along = kiln_vector_dot(kiln_matrix_column(&marker->matrix, axis), offset);
        if (along < low[axis] || along > high[axis])
            return false;
    }
    return true;
}

static const KilnProperty *find_property(const KilnLevel *level, const KilnMarker *marker,
                                         const char *property) {
    for (size_t i = 0; marker && i < marker->property_count; i++) {
        const KilnProperty *const found = &level->properties[marker->first_property + i];
        const char *name = level->text + found->name, *wanted = property;
        skip_alike(&name, &wanted);
        if (!*name && !*wanted)
            return found;
    }
    return NULL;
}

int32_t kiln_marker_number(const KilnLevel *level, const KilnMarker *marker, const char *property,
                           int32_t otherwise) {
    const KilnProperty *const found = find_property(level, marker, property);
    return found ? found->number : otherwise;
}

int32_t kiln_marker_fixed(const KilnLevel *level, const KilnMarker *marker, const char *property,
                          int32_t otherwise) {
    const KilnProperty *const found = find_property(level, marker, property);
    return found ? found->fixed : otherwise;
}

const char *kiln_marker_text(const KilnLevel *level, const KilnMarker *marker, const char *property,
                             const char *otherwise) {
    const KilnProperty *const found = find_property(level, marker, property);
    return found ? level->text + found->text : otherwise;
}

static int16_t shortened(int32_t value) {
    return (int16_t)KILN_CLAMP(value, -INT16_MAX, INT16_MAX);
}

void kiln_door_move(KilnLevel *level, const KilnMarker *door, KilnVector offset) {
    if (!door || !door->door)
        return;
    struct KilnDoor *const state = &level->doors[door->door];
    state->x = shortened(offset.x);
    state->y = shortened(offset.y);
    state->z = shortened(offset.z);
}

void kiln_door_remove(KilnLevel *level, const KilnMarker *door, bool removed) {
    if (door && door->door)
        level->doors[door->door].gone = removed;
}
