#include "converters/common/linking/target.h"

// A row for each `const Target NAME_target`.
#define TARGET_TABLE(ROW)                                                                          \
    ROW(ps1)                                                                                       \
    ROW(ps2)                                                                                       \
    ROW(n64dd)                                                                                     \
    ROW(gp2x)                                                                                      \
    ROW(yaroze)

#define DECLARE(name) extern const Target name##_target;
#define INDEX(name) INDEX_OF_##name,
#define ADDRESS(name) &name##_target,
#define CHOICE(name) {#name, INDEX_OF_##name},
TARGET_TABLE(DECLARE)
enum { TARGET_TABLE(INDEX) TARGET_COUNT };
static const Target *const targets[] = {TARGET_TABLE(ADDRESS)};
const Choice target_choices[] = {TARGET_TABLE(CHOICE){0}};

const Target *target_at(int index) {
    return index < TARGET_COUNT ? targets[index] : NULL;
}
