// The triangles are drawn into a depth buffer along each of 13 axes, from both ends at once.
#include "converters/reduce/mesh/exposure.h"

enum { AXES = 13, LARGEST_SIDE = 192 };

typedef struct {
    float nearest, farthest;
} Depths;

typedef struct {
    const Vector *positions;
    Vector middle;
    Vector rows[3]; // to pixels; z runs towards the viewer
    int side;
    Depths *pixels;
} View;

// A triangle on the screen.
typedef struct {
    Vector at[3], normal;
} Projected;

static Projected project(const View *view, const CollapseTriangle *triangle) {
    Projected shape;
    for (int i = 0; i < 3; i++) {
        const Vector from = vector_subtract(view->positions[triangle->vertices[i]], view->middle);
        shape.at[i] = (Vector){view->side / 2.0 + vector_dot(view->rows[0], from),
                               view->side / 2.0 + vector_dot(view->rows[1], from),
                               vector_dot(view->rows[2], from)};
    }
    shape.normal = triangle_normal(shape.at[0], shape.at[1], shape.at[2]);
    return shape;
}

static double depth_at(const Projected *shape, int x, int y) {
    const Vector from = shape->at[0], normal = shape->normal;
    return from.z - (normal.x * (x - from.x) + normal.y * (y - from.y)) / normal.z;
}

// The axes pass through the middles of a cube's faces, edges and corners.
static void look_along(View *view, int axis, double diameter) {
    const int cell = axis + AXES + 1, x = cell % 3 - 1, y = cell / 3 % 3 - 1, z = cell / 9 - 1;
    const Vector forward = vector_unit((Vector){x, y, z});
    const Vector across = vector_unit(vector_cross(forward, (Vector){1, 2, 4}));
    const double scale = (view->side - 2) / diameter;
    view->rows[0] = vector_scale(across, scale);
    view->rows[1] = vector_scale(vector_cross(forward, across), scale);
    view->rows[2] = vector_scale(forward, scale);
    for (int i = 0; i < view->side * view->side; i++)
        view->pixels[i] = (Depths){-INFINITY, INFINITY};
}

static void draw(const View *view, const Projected *shape) {
    const Vector *at = shape->at;
    const double top = KILN_MIN(at[0].y, KILN_MIN(at[1].y, at[2].y)),
                 bottom = KILN_MAX(at[0].y, KILN_MAX(at[1].y, at[2].y));
    for (int y = (int)top + 1; shape->normal.z != 0 && y <= bottom; y++) {
        double left = view->side, right = 0;
        for (int i = 0; i < 3; i++) {
            const Vector a = at[i], b = at[(i + 1) % 3];
            if ((a.y < y) == (b.y < y))
                continue;
            const double x = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
            left = KILN_MIN(left, x);
            right = KILN_MAX(right, x);
        }
        for (int x = (int)left + 1; x <= right; x++) {
            const float depth = (float)depth_at(shape, x, y);
            Depths *pixel = &view->pixels[y * view->side + x];
            *pixel = (Depths){KILN_MAX(pixel->nearest, depth), KILN_MIN(pixel->farthest, depth)};
        }
    }
}

// The cosine at which it is seen from either end of the axis, or 0.
static double share_seen(const View *view, const Projected *shape) {
    const double slack = 0.5; // pixels, along its normal
    if (shape->normal.z == 0)
        return 0;
    const Vector sum = vector_add(vector_add(shape->at[0], shape->at[1]), shape->at[2]);
    const int x = round_unit(sum.x / 3), y = round_unit(sum.y / 3);
    const Depths pixel = view->pixels[y * view->side + x];
    const double depth = depth_at(shape, x, y),
                 cosine = fabs(shape->normal.z) / vector_length(shape->normal);
    return cosine * KILN_MIN(pixel.nearest - depth, depth - pixel.farthest) < slack ? cosine : 0;
}

void add_exposure(Arena *arena, const Vector *positions, CollapseTriangle *triangles,
                  size_t count) {
    BoundingBox box = EMPTY_BOX;
    for (size_t i = 0; i < 3 * count; i++)
        box_add(&box, positions[triangles[i / 3].vertices[i % 3]]);
    const int side = (int)KILN_MIN(4 + 4 * sqrt((double)count), LARGEST_SIDE);
    View view = {.positions = positions,
                 .middle = box_middle(&box),
                 .side = side,
                 .pixels = ARENA_NEW(arena, Depths, (size_t)side * (size_t)side)};
    for (int axis = 0; count && axis < AXES; axis++) {
        look_along(&view, axis, vector_length(vector_subtract(box.high, box.low)) + 1);
        for (size_t i = 0; i < count; i++) {
            const Projected shape = project(&view, &triangles[i]);
            draw(&view, &shape);
        }
        for (size_t i = 0; i < count; i++) {
            const Projected shape = project(&view, &triangles[i]);
            triangles[i].importance += (float)(2 * share_seen(&view, &shape) / AXES);
        }
    }
    arena_release(arena, view.pixels);
}
