// An imported mesh's faces, with their material, to the corners and faces of a Mesh.
#include "converters/ps1/model/scanner.h"

enum { SIDE_LIMIT = 4096 }; // of one polygon: clipping its ears takes the square of this

// Beyond this a float cannot tell the texels of a page apart.
static const double uv_limit = 65536;

// How a mesh's attributes become its corners'.
typedef struct {
    Scanner *scanner;
    const Instance *instance;
    const Surface *surface;
    Transform transform; // to TMD units
    const struct aiVector3D *normals, *uvs;
    const struct aiColor4D *colours;
    double colour_range; // 1 or 255
    bool vertex_rgb;     // if not, only their alpha counts
    double colour[4];    // which multiplies them
    Rgba plain_colour;   // of a mesh that has none
    bool unlit;
    Face like;
} Recipe;

static Rgba rgba_from(const double colour[4]) {
    return (Rgba){colour_byte(colour[0]), colour_byte(colour[1]), colour_byte(colour[2]),
                  colour_byte(colour[3])};
}

// Many exporters write white, or black with no alpha, for "no vertex colours". Blender's OBJ has
// plain black, which nobody means where it would hide a whole texture.
static void study_colours(Recipe *recipe) {
    const struct aiMesh *mesh = recipe->instance->mesh;
    float darkest = 1, brightest = 0, most_alpha = 0;
    for (unsigned i = 0; mesh->mColors[0] && i < mesh->mNumVertices; i++) {
        const struct aiColor4D colour = mesh->mColors[0][i];
        darkest = KILN_MIN(darkest, KILN_MIN(colour.r, KILN_MIN(colour.g, colour.b)));
        brightest = KILN_MAX(brightest, KILN_MAX(colour.r, KILN_MAX(colour.g, colour.b)));
        most_alpha = KILN_MAX(most_alpha, colour.a);
    }
    recipe->colours = brightest > 0 || (most_alpha > 0 && !recipe->uvs) ? mesh->mColors[0] : NULL;
    recipe->colour_range = brightest > 2 && !recipe->surface->linear_vertex_colours ? 255 : 1;
    recipe->vertex_rgb = recipe->colours && (darkest < 0.99F || recipe->colour_range > 1);
}

static const struct aiVector3D *uvs_for(const struct aiMesh *mesh, const Surface *surface) {
    const bool exists = surface->uv_channel < AI_MAX_NUMBER_OF_TEXTURECOORDS &&
                        mesh->mTextureCoords[surface->uv_channel];
    return surface->texture.written ? mesh->mTextureCoords[exists ? surface->uv_channel : 0] : NULL;
}

// A lit, textured packet has no colour. So a texture under vertex colours is left unlit, since they
// usually are its lighting, and one under a material's tint gets the tint baked in.
static bool choose_material(Recipe *recipe) {
    Scanner *scanner = recipe->scanner;
    const Surface *surface = recipe->surface;
    const ModelSettings *settings = scanner->settings;
    recipe->uvs = uvs_for(recipe->instance->mesh, surface);
    if (surface->texture.written && !recipe->uvs)
        scanner->unmapped = surface->name;
    study_colours(recipe);
    recipe->unlit = settings->lighting == LIGHTING_AUTO
                        ? surface->unlit || (recipe->uvs && recipe->vertex_rgb)
                        : settings->lighting == LIGHTING_OFF;
    recipe->normals =
        recipe->unlit || settings->shading == SHADING_FLAT ? NULL : recipe->instance->normals;

    const bool lit_texture = recipe->uvs && !recipe->unlit;
    const bool keeps_colour = surface->colour_multiplies || (!recipe->uvs && !recipe->vertex_rgb);
    const Rgba tint =
        lit_texture && keeps_colour ? rgba_from(surface->colour) : (Rgba){255, 255, 255};
    for (int i = 0; i < 4; i++)
        recipe->colour[i] = i == 3 || (keeps_colour && !lit_texture) ? surface->colour[i] : 1;
    recipe->plain_colour = rgba_from(recipe->colour);
    recipe->vertex_rgb &= !lit_texture;

    ScannedMaterial material = {NO_IMAGE, recipe->unlit,
                                (surface->two_sided || settings->two_sided)};
    if (recipe->uvs) {
        if (!image_set_add(scanner->job, &scanner->image_set, surface, tint, &material.image))
            return false;
        material.alpha = (uint8_t)surface->alpha;
        material.wraps = (uint8_t)(surface->wraps[0] | surface->wraps[1] << WRAP_BITS);
    }
    recipe->like.material = WELD(scanner->job->arena, &scanner->materials, &material);
    return true;
}

static Rgba vertex_colour(const Recipe *recipe, unsigned vertex) {
    const struct aiColor4D given = recipe->colours[vertex];
    double colour[4] = {given.r, given.g, given.b, recipe->colour[3]};
    for (int i = 0; i < 3; i++) {
        const double level = recipe->surface->linear_vertex_colours
                                 ? srgb_from_linear(colour[i])
                                 : colour[i] / recipe->colour_range;
        colour[i] = recipe->colour[i] * (recipe->vertex_rgb ? level : 1);
    }
    // Outside glTF, vertex alpha is as often a painting mask as an opacity.
    if (recipe->surface->linear_vertex_colours && recipe->surface->alpha == TEXTURE_GLAZED)
        colour[3] *= given.a;
    return rgba_from(colour);
}

// Fills in all but the position. The normal stays zero if the vertex has no usable one.
static bool read_attributes(const Recipe *recipe, unsigned vertex, Corner *corner) {
    corner->colour = recipe->colours ? vertex_colour(recipe, vertex) : recipe->plain_colour;
    if (recipe->normals) {
        const Vector normal = transform_direction(&recipe->instance->normal_transform,
                                                  vector_imported(recipe->normals[vertex]));
        if (isfinite(vector_dot(normal, normal)))
            corner->normal = round_normal(normal);
    }
    for (int axis = 0; axis < 2 && recipe->uvs; axis++) {
        const double *row = recipe->surface->uv_matrix[axis];
        const double at = row[0] * recipe->uvs[vertex].x + row[1] * recipe->uvs[vertex].y + row[2];
        if (!(fabs(at) <= uv_limit))
            return job_fail(
                recipe->scanner->job, recipe->scanner->import->path,
                "has a texture coordinate that is not a finite number within %g of zero", uv_limit);
        corner->uv[axis] = (float)at + 0.0F; // which leaves no negative zero
    }
    return true;
}

// A source vertex, converted. Assimp repeats a vertex for every face round it, and those faces
// come close together, so most are found among the recent ones.
typedef struct {
    Vector position;
    uint32_t vertex; // plus one; 0 while the slot is empty
    uint32_t corner; // NO_CORNER if it takes its normal from each face, or lies out of range
} Recent;

enum { MOST_RECENT = 4096 };

typedef struct {
    unsigned vertices[SIDE_LIMIT];
    Vector positions[SIDE_LIMIT];
    uint32_t corners[SIDE_LIMIT];
    Recent recent[MOST_RECENT];
    uint32_t recent_mask;
} Workbench;

static inline bool same_item(const void *items, size_t size, unsigned a, unsigned b) {
    return !items ||
           memcmp((const char *)items + a * size, (const char *)items + b * size, size) == 0;
}

static bool same_vertex(const Recipe *recipe, unsigned a, unsigned b) {
    return a == b || (same_item(recipe->instance->positions, sizeof(struct aiVector3D), a, b) &&
                      same_item(recipe->normals, sizeof *recipe->normals, a, b) &&
                      same_item(recipe->uvs, sizeof *recipe->uvs, a, b) &&
                      same_item(recipe->colours, sizeof *recipe->colours, a, b));
}

static bool fits(Vector at) {
    return fabs(at.x) <= INT16_MAX && fabs(at.y) <= INT16_MAX && fabs(at.z) <= INT16_MAX;
}

static bool is_zero(KilnTmdVector vector) {
    return !(vector.x | vector.y | vector.z);
}

static bool convert_vertex(const Recipe *recipe, unsigned vertex, Mesh *mesh, Recent *recent) {
    Scanner *scanner = recipe->scanner;
    const Vector at =
        transform_point(&recipe->transform, vector_imported(recipe->instance->positions[vertex]));
    if (!isfinite(at.x + at.y + at.z))
        return job_fail(scanner->job, scanner->import->path,
                        "has a coordinate that is not a finite number");
    box_add(&scanner->box, at);
    *recent = (Recent){at, vertex + 1, NO_CORNER};
    if (!fits(at) || !(recipe->unlit || recipe->normals))
        return true;
    Corner corner = {round_position(at)};
    if (!read_attributes(recipe, vertex, &corner))
        return false;
    if (recipe->unlit || !is_zero(corner.normal))
        recent->corner = mesh_add_corner(mesh, &corner);
    return true;
}

static bool read_outline(const Recipe *recipe, const struct aiFace *face, Workbench *bench,
                         Mesh *mesh) {
    Job *job = recipe->scanner->job;
    const char *path = recipe->scanner->import->path;
    const Instance *instance = recipe->instance;
    const unsigned sides = face->mNumIndices;
    if (sides > SIDE_LIMIT)
        return job_fail(job, path, "has a polygon of %u corners, and the most is %d; cut it up",
                        sides, SIDE_LIMIT);
    for (unsigned i = 0; i < sides; i++) {
        const unsigned vertex = face->mIndices[instance->mirrored && i ? sides - i : i];
        if (vertex >= instance->mesh->mNumVertices)
            return job_fail(job, path,
                            "has a face with a vertex index out of range; export it again");
        Recent *recent =
            &bench->recent[welder_hash(&instance->positions[vertex], sizeof(struct aiVector3D)) &
                           bench->recent_mask];
        if (!(recent->vertex && same_vertex(recipe, recent->vertex - 1, vertex)) &&
            !convert_vertex(recipe, vertex, mesh, recent))
            return false;
        bench->vertices[i] = vertex;
        bench->positions[i] = recent->position;
        bench->corners[i] = recent->corner;
    }
    return true;
}

static bool add_outline(const Recipe *recipe, Workbench *bench, unsigned sides, Mesh *mesh) {
    Scanner *scanner = recipe->scanner;
    const Vector *positions = bench->positions;
    Vector normal = {0};
    for (unsigned i = 2; i < sides; i++)
        normal = vector_add(normal, triangle_normal(positions[0], positions[i - 1], positions[i]));
    KilnTmdVector flat = {0};
    for (unsigned i = 0; i < sides; i++) {
        if (bench->corners[i] != NO_CORNER)
            continue;
        if (!fits(positions[i]) || !isfinite(vector_dot(normal, normal)))
            return true; // the box will tell
        flat = is_zero(flat) ? round_normal(normal) : flat;
        Corner corner = {round_position(positions[i])};
        if (!read_attributes(recipe, bench->vertices[i], &corner))
            return false;
        corner.normal = flat;
        bench->corners[i] = mesh_add_corner(mesh, &corner);
    }
    const double area = vector_length(normal) / 2;
    const double kept = mesh_add_polygon(mesh, bench->corners, sides, &recipe->like);
    scanner->source_area += area;
    scanner->kept_area += kept;
    scanner->changed_area += fabs(kept - area);
    scanner->collapsed_area += kept > 0 ? 0 : area;
    scanner->scene.totals.collapsed_faces += kept <= 0;
    return true;
}

bool scan_instance(Scanner *scanner, const Instance *instance, Vector origin, Mesh *mesh) {
    const struct aiMesh *source = instance->mesh;
    Recipe recipe = {scanner, instance, &scanner->import->surfaces[source->mMaterialIndex],
                     transform_scaled(instance->transform, scanner->scene.totals.scale)};
    recipe.transform.origin = vector_subtract(recipe.transform.origin, origin);
    if (!choose_material(&recipe))
        return false;
    Workbench *bench = arena_resize(mesh->arena, NULL, 1, sizeof(Workbench));
    bench->recent_mask = MOST_RECENT - 1;
    while (bench->recent_mask / 2 > source->mNumVertices)
        bench->recent_mask /= 2;
    memset(bench->recent, 0, (bench->recent_mask + 1) * sizeof(Recent));
    for (const struct aiFace *face = source->mFaces; face < source->mFaces + source->mNumFaces;
         face++) {
        const bool polygon = face->mNumIndices >= 3;
        scanner->strokes += !polygon;
        scanner->scene.totals.source_faces += polygon;
        if (polygon && !(read_outline(&recipe, face, bench, mesh) &&
                         add_outline(&recipe, bench, face->mNumIndices, mesh)))
            return false;
    }
    arena_release(mesh->arena, bench);
    return true;
}
