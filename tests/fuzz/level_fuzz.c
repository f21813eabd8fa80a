// Everything that reads a level, on the host and on the console.
#include "formats/level.h"
#include "tests/support/memory_job.h"

extern const Format level_format;

static void ask_about(const KilnLevel *level, KilnVector point, int32_t radius) {
    uint8_t clusters[KILN_LEVEL_CLUSTERS / 8];
    KilnHit hit;
    kiln_level_visible(level, point, clusters);
    kiln_level_floor(level, point, &hit);
    kiln_level_ray(level, point, kiln_vector_add(point, (KilnVector){9000, 3000, -20000}), &hit);
    kiln_level_slide(level, &(KilnSphere){.centre = point, .radius = radius},
                     (KilnVector){90, 400, 0});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Format without_preview = level_format;
    without_preview.export_extensions = "obj";
    exercise_format(&without_preview, (KilnBytes){data, size});

    KilnLevel level;
    kiln_level_open(&level, (KilnBytes){data, size});
    ask_about(&level, (KilnVector){100, -300, 50}, 200);
    ask_about(&level, level.header->worst_view.eye, level.header->worst_view.heading);
    const KilnMarker *marker = kiln_level_marker(&level, "*");
    kiln_door_move(&level, marker, (KilnVector){1, 2, 3});
    kiln_marker_contains(marker, (KilnVector){0});
    kiln_marker_text(&level, marker, "a", "");
    return 0;
}
