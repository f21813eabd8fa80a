#include "converters/common/linking/kind.h"

// A row for each `const AssetKind NAME_kind`, with the number that archives store for it.
#define KIND_TABLE(ROW)                                                                            \
    ROW(KILN_ASSET_FILE, file)                                                                     \
    ROW(KILN_ASSET_TABLE, table)                                                                   \
    ROW(KILN_ASSET_MODEL, tmd)                                                                     \
    ROW(KILN_ASSET_ACTOR, actor)                                                                   \
    ROW(KILN_ASSET_SONG, seq)                                                                      \
    ROW(KILN_ASSET_BITMAP, bitmap)                                                                 \
    ROW(KILN_ASSET_PCM, pcm)                                                                       \
    ROW(KILN_ASSET_BANK, vab)                                                                      \
    ROW(KILN_ASSET_SOUND, vag)                                                                     \
    ROW(KILN_ASSET_TIM, tim)                                                                       \
    ROW(KILN_ASSET_GS, gs)                                                                         \
    ROW(KILN_ASSET_LEVEL, level)                                                                   \
    ROW(KILN_ASSET_DEFERRED, deferred)

#define DECLARE(number, name) extern const AssetKind name##_kind;
#define ADDRESS(number, name) [number] = &name##_kind,
KIND_TABLE(DECLARE)
static const AssetKind *const kinds[] = {KIND_TABLE(ADDRESS)};
_Static_assert(KILN_COUNT(kinds) == KILN_ASSET_KINDS, "a kind past the count would read as a file");

const AssetKind *asset_kind(uint32_t number) {
    return number < KILN_COUNT(kinds) && kinds[number] ? kinds[number] : &file_kind;
}
