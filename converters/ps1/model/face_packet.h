// What the GPU is to be told of a face, once its texture has been laid out.
#ifndef KILN_PS1_MODEL_FACE_PACKET_H
#define KILN_PS1_MODEL_FACE_PACKET_H

#include "converters/ps1/model/scanned.h"
#include "formats/mesh.h"

typedef struct {
    Job *job;
    const char *path;
    const ScannedModel *scanned;
    const ModelSettings *settings;
    const PlacedTexture *textures; // one for each image
    const Tiling *tilings;         // one for each material; NULL if no face needs cutting
} FaceContext;

FaceContext face_context(Job *job, const char *path, const ScannedModel *scanned,
                         const ModelSettings *settings, const PlacedTexture *textures);

// Cuts faces where their textures end, and as the settings' `subdivide` asks. It fails if that
// takes more than `limit` faces.
bool face_context_cut(const FaceContext *context, Mesh *mesh, size_t limit);

// Every object's mesh, cut, and with backs for its two-sided faces unless the settings have
// `all_packets`. Unless `triangles` is 0, they are first reduced so as to end with no more.
bool face_context_meshes(const FaceContext *context, size_t triangles, Mesh **meshes);

// What the runtime takes to draw lit, textured triangles, of which half face away. `make bench`
// checks it in an emulator.
static inline double triangle_milliseconds(size_t triangles) {
    return 0.0025 * (double)triangles;
}

// If that is over a frame. `other_cure` ends the message, after the advice to reduce it.
void warn_if_slow(Job *job, const char *path, size_t triangles, double milliseconds,
                  const char *other_cure);

// The corner of a face's anticlockwise ring that comes at this place in the GPU's clockwise Z. The
// halves of a quad meet on the same diagonal.
static inline unsigned gpu_corner(unsigned place) {
    return place < 2 ? 1 - place : place;
}

bool material_has_holes(const FaceContext *context, uint32_t number);

// The smallest packet that shows a face that has been cut, with all but its vertices and normals.
// It has the two-sided flag only under the settings' `all_packets`.
KilnTmdPrimitive face_packet(const FaceContext *context, const Mesh *mesh, const Face *face);

// The same for a level or an actor, for each face of a mesh. A two-sided face of a closed surface
// loses that flag.
KilnMeshPolygon *mesh_polygons(const FaceContext *context, const Mesh *mesh);

#endif
