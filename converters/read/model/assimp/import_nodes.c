// Assimp's nodes, with their properties, lights and cameras.
#include <assimp/version.h>
#include <string.h>

#include "converters/base/maths.h"
#include "converters/read/model/assimp/import.h"

static bool number_in(const struct aiMetadataEntry *entry, double *number) {
    switch (entry->mType) {
    case AI_BOOL:
        *number = *(const bool *)entry->mData;
        return true;
    case AI_INT32:
        *number = *(const int32_t *)entry->mData;
        return true;
    case AI_FLOAT:
        *number = *(const float *)entry->mData;
        return isfinite(*number);
    case AI_DOUBLE:
        *number = *(const double *)entry->mData;
        return isfinite(*number);
    default:
        return false;
    }
}

static double file_number(const Import *import, const char *key, double otherwise) {
    const struct aiMetadataEntry *entry = import_metadata(import, key);
    double number;
    return entry && number_in(entry, &number) ? number : otherwise;
}

// An FBX file says which of its axes run right, up and to the front.
static Transform fbx_axes(const Import *import) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    static const Vector targets[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Vector axes[3] = {0};
    for (int i = 0; i < 3; i++) {
        const int axis = (int)fmin(fmax(file_number(import, keys[i][0], i), 0), 2);
        axes[axis] = vector_scale(targets[i], file_number(import, keys[i][1], 1) < 0 ? -1 : 1);
    }
    const Transform turn = {.x = axes[0], .y = axes[1], .z = axes[2]};
    return transform_determinant(&turn) != 0 ? turn : IDENTITY_TRANSFORM;
}

// What stands in for the root node's transform: to glTF's axes, keeping the file's unit.
static Transform root_transform(Import *import) {
    const Transform root = transform_imported(&import->scene->mRootNode->mTransformation);
    if (import->fbx) {
        import->model.metres = fabs(file_number(import, "UnitScaleFactor", 1)) / 100;
        return fbx_axes(import);
    }
    if (!import->collada || !(vector_length(root.x) > 0))
        return root;
    import->model.metres = vector_length(root.x); // Assimp puts the file's unit there
    return transform_scaled(root, 1 / import->model.metres);
}

static ModelProperties properties_of(Arena *arena, const struct aiMetadata *metadata) {
    ModelProperties properties = {0};
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &metadata->mValues[i];
        ModelProperty property = {.name = metadata->mKeys[i].data};
        if (entry->mType == AI_AISTRING)
            property.text = ((const struct aiString *)entry->mData)->data;
        // Every FBX or COLLADA node has these, whatever its artist set.
        if ((property.text ? *property.text != '\0' : number_in(entry, &property.number)) &&
            !text_in_list(
                property.name,
                "IsNull DefaultAttributeIndex InheritType RotationActive Collada_id Collada_sid"))
            LIST_PUSH(arena, &properties, property);
    }
    return properties;
}

typedef LIST(const struct aiNode *) SourceNodes;

// The steps of an FBX node's transform have no names.
static void add_tree(Import *import, const struct aiNode *source, uint32_t parent, Transform local,
                     SourceNodes *sources) {
    const char *name = source->mName.data;
    const bool nameless = (parent == 0 && !import->gltf) || strstr(name, "_$AssimpFbx$_");
    const uint32_t number =
        model_add_node(import->arena, &import->model, nameless ? "" : name, parent, local);
    import->model.nodes.items[number].properties = properties_of(import->arena, source->mMetaData);
    map_add(import->arena, &import->node_numbers, text_bytes(name), number);
    LIST_PUSH(import->arena, sources, source);
    for (unsigned i = 0; i < source->mNumChildren; i++)
        add_tree(import, source->mChildren[i], number,
                 transform_imported(&source->mChildren[i]->mTransformation), sources);
}

// A node that stands where the named one does and has its -z along `forward`. It takes over the
// name and the properties.
static ModelNode *aimed_node(Import *import, const struct aiString *name, Vector forward,
                             Vector up) {
    const size_t *number = map_find(&import->node_numbers, text_bytes(name->data));
    if (!number)
        return NULL;
    Transform aim = {.z = vector_scale(vector_unit(forward), -1)};
    aim.x = vector_unit(vector_cross(up, aim.z));
    if (!(vector_length(aim.x) > 0.5))
        aim.x = vector_unit(vector_cross((Vector){aim.z.y, aim.z.z, -aim.z.x}, aim.z));
    aim.y = vector_cross(aim.z, aim.x);
    const uint32_t added =
        model_add_node(import->arena, &import->model, name->data, (uint32_t)*number,
                       transform_determinant(&aim) > 0.5 ? aim : IDENTITY_TRANSFORM);
    ModelNode *owner = &import->model.nodes.items[*number],
              *node = &import->model.nodes.items[added];
    node->properties = owner->properties;
    owner->properties = (ModelProperties){0};
    owner->name = "";
    return node;
}

// Neither format has a unit of light. Blender writes its own watts, and this scales them as its
// glTF exporter does.
static void add_light(Import *import, const struct aiLight *source) {
    const double lux_for_a_sun = 683, candela_for_a_watt = 54.35;
    const struct aiColor3D colour = source->mColorDiffuse;
    const double brightest = fmax(colour.r, fmax(colour.g, colour.b));
    const bool sun = source->mType == aiLightSource_DIRECTIONAL;
    if (source->mType == aiLightSource_AMBIENT || !(brightest > 0) || !isfinite(brightest))
        return;
    ModelNode *node = aimed_node(import, &source->mName, vector_imported(source->mDirection),
                                 vector_imported(source->mUp));
    if (!node)
        return;
    ModelLight light = {
        .kind = source->mType == aiLightSource_SPOT ? MODEL_SPOT_LIGHT : MODEL_POINT_LIGHT,
        .colour = {colour.r / brightest, colour.g / brightest, colour.b / brightest},
        .intensity = brightest,
        .inner_cone = source->mAngleInnerCone,
        .outer_cone = source->mAngleOuterCone};
    light.kind = sun ? MODEL_SUN : light.kind;
    if (!import->gltf) {
        light.intensity *= sun ? lux_for_a_sun : candela_for_a_watt;
        light.inner_cone /= 2;
        light.outer_cone /= 2;
    }
    node->light = (uint32_t)import->model.lights.count;
    LIST_PUSH(import->arena, &import->model.lights, light);
}

// From top to bottom; 0 if the file gives Assimp too little.
static double field_of_view(const Import *import, const struct aiCamera *source) {
    const bool before_5_3 = 100 * aiGetVersionMajor() + aiGetVersionMinor() < 503;
    const double aspect = source->mAspect > 0 ? source->mAspect : 1;
    if (import->gltf && before_5_3) // which multiplies the angle itself
        return source->mHorizontalFOV / aspect;
    // Later versions give half the angle for FBX. COLLADA's default comes out as under a degree.
    const double half = source->mHorizontalFOV * (import->fbx && !before_5_3 ? 1 : 0.5);
    return half > PI / 360 && half < PI / 2 ? 2 * exact_atan2(exact_tan(half), aspect) : 0;
}

static void add_camera(Import *import, const struct aiCamera *source) {
    ModelNode *node = aimed_node(import, &source->mName, vector_imported(source->mLookAt),
                                 vector_imported(source->mUp));
    if (!node)
        return;
    node->camera = (uint32_t)import->model.cameras.count;
    LIST_PUSH(import->arena, &import->model.cameras,
              (ModelCamera){.field_of_view = field_of_view(import, source)});
}

const char *import_nodes(Import *import) {
    const struct aiScene *scene = import->scene;
    SourceModel *model = &import->model;
    SourceNodes sources = {0};
    model_add_node(import->arena, model, "", MODEL_NONE, IDENTITY_TRANSFORM);
    add_tree(import, scene->mRootNode, 0, root_transform(import), &sources);
    Map placed = {0}; // from a list of Assimp's meshes to the first node that has it
    for (size_t i = 0; i < sources.count; i++) {
        const struct aiNode *source = sources.items[i];
        ModelNode *node = &model->nodes.items[i + 1];
        const KilnBytes meshes = {(const uint8_t *)source->mMeshes,
                                  source->mNumMeshes * sizeof *source->mMeshes};
        if (!meshes.size)
            continue;
        const char *fault = map_add(import->arena, &placed, meshes, i + 1)
                                ? import_mesh(import, source, node)
                                : NULL;
        if (fault)
            return fault;
        node->mesh = model->nodes.items[*map_find(&placed, meshes)].mesh;
        node->skin = model->nodes.items[*map_find(&placed, meshes)].skin;
    }
    for (unsigned i = 0; i < scene->mNumLights; i++)
        add_light(import, scene->mLights[i]);
    for (unsigned i = 0; i < scene->mNumCameras; i++)
        add_camera(import, scene->mCameras[i]);
    return NULL;
}
