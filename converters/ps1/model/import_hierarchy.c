#include <stdlib.h>

#include "converters/base/path.h"
#include "converters/ps1/model/import.h"

static Transform transform_imported(const struct aiMatrix4x4 *m) {
    return (Transform){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

static double metadata_number(const Import *import, const char *key, double otherwise) {
    const struct aiMetadataEntry *entry = import_metadata(import, key);
    return !entry                      ? otherwise
           : entry->mType == AI_INT32  ? *(const int32_t *)entry->mData
           : entry->mType == AI_FLOAT  ? (double)*(const float *)entry->mData
           : entry->mType == AI_DOUBLE ? *(const double *)entry->mData
                                       : otherwise;
}

// An FBX file says which of its axes run right, up and to the front.
static Transform fbx_axes(const Import *import) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    const Vector targets[3] = {IDENTITY_TRANSFORM.x, IDENTITY_TRANSFORM.y, IDENTITY_TRANSFORM.z};
    Vector axes[3] = {0};
    for (int i = 0; i < 3; i++) {
        const double axis = metadata_number(import, keys[i][0], i);
        axes[axis == 0   ? 0
             : axis == 1 ? 1
                         : 2] =
            vector_scale(targets[i], metadata_number(import, keys[i][1], 1) < 0 ? -1 : 1);
    }
    return vector_dot(vector_cross(axes[0], axes[1]), axes[2]) != 0
               ? (Transform){axes[0], axes[1], axes[2]}
               : IDENTITY_TRANSFORM;
}

// What stands in for the root node's transform: to the console's axes, keeping the source's units.
static Transform root_transform(const Import *import, UpAxis up, double *metres) {
    static const Transform to_console[] = {
        [UP_Y] = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, [UP_Z] = {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}};
    Transform root = transform_imported(&import->scene->mRootNode->mTransformation);
    *metres = 1;
    if (is_fbx(import)) {
        *metres = fabs(metadata_number(import, "UnitScaleFactor", 1)) / 100;
        root = fbx_axes(import);
    } else if (import->format == SOURCE_COLLADA && vector_length(root.x) > 0) {
        *metres = vector_length(root.x); // Assimp puts the file's unit there
        root = transform_scaled(root, 1 / *metres);
    }
    return transform_compose(&to_console[up], root);
}

typedef struct {
    const struct aiNode *node;
    Transform transform;
} PlacedNode;

typedef struct {
    LIST(PlacedNode) list; // parents first
    Map numbers;           // from a name
} Nodes;

static void add_node(Arena *arena, Nodes *nodes, const struct aiNode *node, Transform transform) {
    map_add(arena, &nodes->numbers, text_bytes(node->mName.data), nodes->list.count);
    LIST_PUSH(arena, &nodes->list, (PlacedNode){node, transform});
    for (unsigned i = 0; i < node->mNumChildren; i++)
        add_node(arena, nodes, node->mChildren[i],
                 transform_compose(&transform,
                                   transform_imported(&node->mChildren[i]->mTransformation)));
}

static struct aiVector3D vector_exported(Vector a) {
    return (struct aiVector3D){(ai_real)a.x, (ai_real)a.y, (ai_real)a.z};
}

// A skinned mesh stands where its bones put it, whatever its own node says.
static void pose(Arena *arena, const Nodes *nodes, Instance *instance) {
    const struct aiMesh *mesh = instance->mesh;
    Transform *sums = ARENA_NEW(arena, Transform, mesh->mNumVertices);
    double *weights = ARENA_NEW(arena, double, mesh->mNumVertices);
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        const size_t *number = map_find(&nodes->numbers, text_bytes(bone->mName.data));
        if (!number)
            continue;
        const Transform moved = transform_compose(&nodes->list.items[*number].transform,
                                                  transform_imported(&bone->mOffsetMatrix));
        for (const struct aiVertexWeight *pull = bone->mWeights;
             pull && pull < bone->mWeights + bone->mNumWeights; pull++) {
            if (pull->mVertexId >= mesh->mNumVertices)
                continue;
            const Transform part = transform_scaled(moved, pull->mWeight);
            Transform *sum = &sums[pull->mVertexId];
            *sum = (Transform){vector_add(sum->x, part.x), vector_add(sum->y, part.y),
                               vector_add(sum->z, part.z), vector_add(sum->origin, part.origin)};
            weights[pull->mVertexId] += pull->mWeight;
        }
    }
    struct aiVector3D *positions = ARENA_NEW(arena, struct aiVector3D, mesh->mNumVertices);
    struct aiVector3D *normals = ARENA_NEW(arena, struct aiVector3D, mesh->mNumVertices);
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        const Transform transform =
            weights[i] > 0 ? transform_scaled(sums[i], 1 / weights[i]) : instance->transform;
        const Transform turning = transform_for_normals(&transform);
        positions[i] =
            vector_exported(transform_point(&transform, vector_imported(mesh->mVertices[i])));
        if (mesh->mNormals)
            normals[i] = vector_exported(
                vector_unit(transform_direction(&turning, vector_imported(mesh->mNormals[i]))));
        if (i == 0)
            instance->mirrored = transform_mirrors(&transform);
    }
    *instance = (Instance){mesh,
                           positions,
                           mesh->mNormals ? normals : NULL,
                           IDENTITY_TRANSFORM,
                           IDENTITY_TRANSFORM,
                           instance->mirrored};
    arena_release(arena, sums);
    arena_release(arena, weights);
}

static SourceObject *object_for(Arena *arena, const Import *import, const ModelSettings *settings,
                                const PlacedNode *placed, Map *numbers, Hierarchy *hierarchy) {
    const char *name = placed->node->mName.data;
    const size_t number = strtoul(name, NULL, 10);
    if (settings->join)
        name = path_stem(arena, import->path);
    else if (number < import->object_names.count)
        name = import->object_names.items[number];
    // An OBJ file may come back to an object; elsewhere two nodes of one name are two things.
    if ((settings->join || import->format == SOURCE_OBJ) &&
        !map_add(arena, numbers, text_bytes(name), hierarchy->objects.count))
        return &hierarchy->objects.items[*map_find(numbers, text_bytes(name))];
    LIST_PUSH(arena, &hierarchy->objects,
              (SourceObject){name, settings->join ? IDENTITY_TRANSFORM.origin
                                                  : placed->transform.origin});
    return &hierarchy->objects.items[hierarchy->objects.count - 1];
}

bool import_hierarchy(Job *job, const Import *import, const ModelSettings *settings,
                      Hierarchy *hierarchy) {
    const struct aiScene *scene = import->scene;
    Nodes nodes = {0};
    Map object_numbers = {0};
    size_t faces = 0;
    *hierarchy = (Hierarchy){0};
    add_node(job->arena, &nodes, scene->mRootNode,
             root_transform(import, settings->up, &hierarchy->metres));
    for (const PlacedNode *placed = nodes.list.items; placed < nodes.list.items + nodes.list.count;
         placed++) {
        SourceObject *object = NULL;
        for (unsigned i = 0; i < placed->node->mNumMeshes; i++) {
            const unsigned number = placed->node->mMeshes[i];
            const struct aiMesh *mesh = number < scene->mNumMeshes ? scene->mMeshes[number] : NULL;
            if (!mesh || mesh->mMaterialIndex >= scene->mNumMaterials)
                return job_fail(job, import->path,
                                "has a mesh or material index out of range; export it again");
            if (!mesh->mVertices || !mesh->mFaces)
                continue;
            faces += mesh->mNumFaces;
            if (faces > MODEL_POLYGON_LIMIT)
                return job_fail(job, import->path, "has more than %d faces; simplify it",
                                MODEL_POLYGON_LIMIT);
            Instance instance = {mesh,
                                 mesh->mVertices,
                                 mesh->mNormals,
                                 placed->transform,
                                 transform_for_normals(&placed->transform),
                                 transform_mirrors(&placed->transform)};
            if (mesh->mNumBones)
                pose(job->arena, &nodes, &instance);
            object = object ? object
                            : object_for(job->arena, import, settings, placed, &object_numbers,
                                         hierarchy);
            LIST_PUSH(job->arena, &object->instances, instance);
        }
    }
    return true;
}
