#include "formats/tmd.h"

// How often a fault occurs in one object, and where first.
typedef struct {
    uint32_t count, first;
    const char *detail;
} Tally;

static void tally(Tally *fault, uint32_t primitive, const char *detail) {
    if (!fault->count++)
        *fault = (Tally){.count = 1, .first = primitive, .detail = detail};
}

static void report(KilnChecker *checker, KilnSeverity severity, const char *code, uint32_t object,
                   const Tally *fault) {
    if (fault->count)
        kiln_report(checker, severity, code, "object %u, primitive %u: %s (%u in this object)",
                    (unsigned)object, (unsigned)fault->first, fault->detail,
                    (unsigned)fault->count);
}

static bool is_textured(const KilnTmdPrimitive *primitive) {
    return primitive->mode & KILN_TMD_TEXTURED;
}

static void check_object(KilnTmdObject object, uint32_t index, KilnChecker *checker) {
    enum { RESERVED_DEPTH = 3 };
    Tally unknown = {0}, damaged = {0}, lengths = {0}, depths = {0}, undrawable = {0};
    for (uint32_t i = 0; i < object.primitive_count; i++) {
        const uint8_t *packet = object.primitives.data;
        KilnTmdPrimitive primitive;
        const KilnStatus status = kiln_tmd_next(&object, &primitive);
        if (status == KILN_TRUNCATED) {
            kiln_report(checker, KILN_ERROR, "tmd-truncated",
                        "object %u: the file ends in primitive %u of %u", (unsigned)index,
                        (unsigned)i, (unsigned)object.primitive_count);
            break;
        }
        if (status == KILN_WRONG_FORMAT)
            tally(&unknown, i, "is of no known kind");
        if (status == KILN_DAMAGED)
            tally(&damaged, i,
                  "is too short for its kind, or has a vertex or normal index out of range");
        if (status != KILN_OK)
            continue;
        if (packet[0] < kiln_tmd_packet_words(&primitive))
            tally(&lengths, i, "claims a shorter GPU packet than drawing it takes");
        if (is_textured(&primitive) && kiln_tmd_page_depth(primitive.page) == RESERVED_DEPTH)
            tally(&depths, i, "names a texture of the reserved depth 3");
        const char *objection = kiln_tmd_yaroze_objection(&primitive);
        if (objection)
            tally(&undrawable, i, objection);
    }
    report(checker, KILN_ERROR, "tmd-unknown-primitive", index, &unknown);
    report(checker, KILN_ERROR, "tmd-bad-primitive", index, &damaged);
    report(checker, KILN_WARNING, "tmd-packet-length", index, &lengths);
    report(checker, KILN_WARNING, "tmd-texture-depth", index, &depths);
    report(checker, KILN_NOTE, "tmd-not-yaroze", index, &undrawable);
}

void kiln_tmd_check(KilnBytes bytes, KilnChecker *checker) {
    KilnTmd tmd;
    const KilnStatus status = kiln_tmd_open(bytes, &tmd);
    if (status == KILN_WRONG_FORMAT)
        kiln_report(checker, KILN_ERROR, "tmd-id", "does not start with a TMD's 0x41");
    if (status == KILN_TRUNCATED)
        kiln_report(checker, KILN_ERROR, "tmd-truncated", "ends before the tables that it names");
    if (status == KILN_DAMAGED)
        kiln_report(
            checker, KILN_ERROR, "tmd-bad-table",
            "has a table that is not word-aligned, or far more entries than it has room for");
    if (status != KILN_OK)
        return;
    if (tmd.in_memory)
        kiln_report(checker, KILN_WARNING, "tmd-memory-image",
                    "holds RAM addresses, so libgs can draw it only if it is loaded at 0x%08x",
                    (unsigned)tmd.base);
    if (!tmd.object_count)
        kiln_report(checker, KILN_WARNING, "tmd-empty", "has no objects");
    for (uint32_t i = 0; i < tmd.object_count; i++)
        check_object(kiln_tmd_object(&tmd, i), i, checker);
}
