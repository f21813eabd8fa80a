// Assimp's meshes and bones.
#include <string.h>

#include "converters/read/model/assimp/import.h"
#include "converters/read/model/welder.h"

// Assimp repeats a vertex for every face round it.
typedef struct {
    struct aiVector3D position, normal;
    ModelUv uv;
    struct aiColor4D colour;
    ModelInfluences influences;
} WholeVertex;

// Assimp splits a mesh by its materials, and gives each piece its own bones.
static uint16_t joint_number(Import *import, ModelSkin *skin, const ModelJoint *joint) {
    for (size_t i = 0; i < skin->count; i++) {
        // The same bone's matrices are copies of each other.
        const KilnBytes known = BYTES_OF(skin->items[i].inverse_bind);
        if (skin->items[i].node == joint->node &&
            !memcmp(known.data, BYTES_OF(joint->inverse_bind).data, known.size))
            return (uint16_t)i;
    }
    LIST_PUSH(import->arena, skin, *joint);
    return (uint16_t)(skin->count - 1);
}

static ModelInfluences *read_influences(Import *import, const struct aiMesh *mesh,
                                        ModelSkin *skin) {
    ModelInfluences *influences = ARENA_NEW(import->arena, ModelInfluences, mesh->mNumVertices);
    for (unsigned i = 0; i < mesh->mNumBones && skin->count < UINT16_MAX; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        const size_t *node = map_find(&import->node_numbers, text_bytes(bone->mName.data));
        if (!node || !bone->mWeights)
            continue;
        const uint16_t joint = joint_number(
            import, skin, &(ModelJoint){(uint32_t)*node, transform_imported(&bone->mOffsetMatrix)});
        for (const struct aiVertexWeight *pull = bone->mWeights;
             pull < bone->mWeights + bone->mNumWeights; pull++)
            if (pull->mVertexId < mesh->mNumVertices)
                influences_add(&influences[pull->mVertexId], joint, pull->mWeight);
    }
    return influences;
}

// Gives the primitive's number for each of Assimp's vertices.
static uint32_t *read_vertices(Import *import, const struct aiMesh *mesh, ModelSkin *skin,
                               ModelPrimitive *primitive) {
    Arena *arena = import->arena;
    const unsigned channel = import->drafts[mesh->mMaterialIndex].uv_channel;
    const bool exists = channel < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[channel];
    const struct aiVector3D *uvs = mesh->mTextureCoords[exists ? channel : 0];
    const ModelInfluences *influences = read_influences(import, mesh, skin);
    uint32_t *numbers = ARENA_NEW(arena, uint32_t, mesh->mNumVertices);
    Welder welder = {0};
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        WholeVertex vertex = {.position = mesh->mVertices[i], .influences = influences[i]};
        vertex.normal = mesh->mNormals ? mesh->mNormals[i] : vertex.normal;
        vertex.uv = uvs ? (ModelUv){uvs[i].x, uvs[i].y} : vertex.uv;
        vertex.colour = mesh->mColors[0] ? mesh->mColors[0][i] : vertex.colour;
        numbers[i] = WELD(arena, &welder, &vertex);
    }
    const uint32_t count = welder.count;
    *primitive = (ModelPrimitive){
        .material = mesh->mMaterialIndex,
        .vertex_count = count,
        .positions = ARENA_NEW(arena, ModelVector, count),
        .normals = mesh->mNormals ? ARENA_NEW(arena, ModelVector, count) : NULL,
        .uvs = uvs ? ARENA_NEW(arena, ModelUv, count) : NULL,
        .colours = mesh->mColors[0] ? ARENA_NEW(arena, ModelColour, count) : NULL,
        .influences =
            mesh->mNumBones && skin->count ? ARENA_NEW(arena, ModelInfluences, count) : NULL};
    for (uint32_t i = 0; i < count; i++) {
        const WholeVertex *vertex = (const WholeVertex *)welder.records + i;
        const struct aiColor4D colour = vertex->colour;
        primitive->positions[i] = model_vector(vector_imported(vertex->position));
        if (primitive->normals)
            primitive->normals[i] = model_vector(vector_imported(vertex->normal));
        if (primitive->uvs)
            primitive->uvs[i] = vertex->uv;
        if (primitive->colours)
            primitive->colours[i] = (ModelColour){colour.r, colour.g, colour.b, colour.a};
        if (primitive->influences)
            primitive->influences[i] = vertex->influences;
    }
    welder_release(arena, &welder);
    arena_release(arena, influences);
    return numbers;
}

static void read_faces(Import *import, const struct aiMesh *mesh, const uint32_t *numbers,
                       ModelPrimitive *primitive) {
    LIST(uint32_t) indices = {0};
    primitive->face_starts = ARENA_NEW(import->arena, uint32_t, mesh->mNumFaces + (size_t)1);
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices < 3) {
            import->model.lines_and_points++;
            continue;
        }
        for (unsigned i = 0; i < face->mNumIndices; i++)
            LIST_PUSH(import->arena, &indices,
                      face->mIndices[i] < mesh->mNumVertices ? numbers[face->mIndices[i]]
                                                             : MODEL_NONE);
        primitive->face_starts[++primitive->face_count] = (uint32_t)indices.count;
    }
    primitive->indices = indices.items;
}

const char *import_mesh(Import *import, const struct aiNode *source, ModelNode *node) {
    const struct aiScene *scene = import->scene;
    ModelMesh mesh = {.name = ""};
    ModelSkin skin = {0};
    for (unsigned i = 0; i < source->mNumMeshes; i++) {
        const unsigned number = source->mMeshes[i];
        const struct aiMesh *piece = number < scene->mNumMeshes ? scene->mMeshes[number] : NULL;
        if (!piece || piece->mMaterialIndex >= scene->mNumMaterials)
            return "it has a mesh or material index out of range; export it again";
        if (!piece->mVertices || !piece->mFaces)
            continue;
        ModelPrimitive primitive;
        const uint32_t *numbers = read_vertices(import, piece, &skin, &primitive);
        read_faces(import, piece, numbers, &primitive);
        mesh_add_primitive(import->arena, &import->model, &mesh, primitive,
                           &import->drafts[piece->mMaterialIndex]);
        mesh.name = piece->mName.data;
    }
    node->mesh = (uint32_t)import->model.meshes.count;
    LIST_PUSH(import->arena, &import->model.meshes, mesh);
    if (skin.count) {
        node->skin = (uint32_t)import->model.skins.count;
        LIST_PUSH(import->arena, &import->model.skins, skin);
    }
    return NULL;
}
