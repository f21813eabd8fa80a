#include "converters/pack/scenes.h"

SceneSet scenes_only_first(void) {
    static const unsigned first = 0;
    return (SceneSet){&first, 1};
}

bool scenes_meet(SceneSet a, SceneSet b) {
    for (size_t i = 0, j = 0; i < a.count && j < b.count; a.items[i] < b.items[j] ? i++ : j++)
        if (a.items[i] == b.items[j])
            return true;
    return false;
}

int scenes_order(SceneSet a, SceneSet b) {
    int order = ORDER(b.count, a.count);
    for (size_t i = 0; !order && i < a.count; i++)
        order = ORDER(a.items[i], b.items[i]);
    return order;
}
