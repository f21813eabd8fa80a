// character CLIPS: prints a glTF of a textured figure 1.8 m tall, with 23 skinned joints, 5,184
// triangles and a rigid sword. Its clips, "clip0" and so on, last a second and have a key in each
// of 30 frames, as Blender samples them.
#include <stdio.h>
#include <stdlib.h>

#include "converters/base/maths.h"
#include "converters/read/image/image.h"
#include "converters/read/model/transform.h"
#include "tests/model/gltf_writer.h"

enum { JOINTS = 23, SIDES = 12, RINGS = 10, FRAMES = 30, COLOURS = 8, STRIPE_TEXELS = 8 };

// Each joint carries a closed limb from `at` to `tip`.
static const struct {
    const char *name;
    int parent;
    Vector at, tip;
    double radius, swing; // metres and radians
} joints[JOINTS] = {
    {"hips", -1, {0, 0.86, 0}, {0, 1.08, 0}, 0.17, 0.1},
    {"spine", 0, {0, 1, 0}, {0, 1.26, 0}, 0.16, 0.15},
    {"chest", 1, {0, 1.16, 0}, {0, 1.5, 0}, 0.2, 0.15},
    {"neck", 2, {0, 1.44, 0}, {0, 1.58, 0}, 0.06, 0.1},
    {"head", 3, {0, 1.52, 0}, {0, 1.8, 0}, 0.13, 0.3},
    {"shoulder.l", 2, {0.08, 1.4, 0}, {0.28, 1.4, 0}, 0.09, 0.1},
    {"arm.l", 5, {0.22, 1.4, 0}, {0.52, 1.4, 0}, 0.065, 0.9},
    {"forearm.l", 6, {0.48, 1.4, 0}, {0.76, 1.4, 0}, 0.055, 0.7},
    {"hand.l", 7, {0.73, 1.4, 0}, {0.85, 1.4, 0}, 0.05, 0.4},
    {"fingers.l", 8, {0.82, 1.4, 0}, {0.92, 1.4, 0}, 0.035, 0.5},
    {"shoulder.r", 2, {-0.08, 1.4, 0}, {-0.28, 1.4, 0}, 0.09, 0.1},
    {"arm.r", 10, {-0.22, 1.4, 0}, {-0.52, 1.4, 0}, 0.065, 0.9},
    {"forearm.r", 11, {-0.48, 1.4, 0}, {-0.76, 1.4, 0}, 0.055, 0.7},
    {"hand.r", 12, {-0.73, 1.4, 0}, {-0.85, 1.4, 0}, 0.05, 0.4},
    {"fingers.r", 13, {-0.82, 1.4, 0}, {-0.92, 1.4, 0}, 0.035, 0.5},
    {"thigh.l", 0, {0.1, 0.94, 0}, {0.1, 0.46, 0}, 0.095, 0.6},
    {"shin.l", 15, {0.1, 0.52, 0}, {0.1, 0.06, 0}, 0.07, 0.6},
    {"foot.l", 16, {0.1, 0.055, -0.06}, {0.1, 0.055, 0.15}, 0.055, 0.3},
    {"toes.l", 17, {0.1, 0.04, 0.11}, {0.1, 0.04, 0.22}, 0.04, 0.3},
    {"thigh.r", 0, {-0.1, 0.94, 0}, {-0.1, 0.46, 0}, 0.095, 0.6},
    {"shin.r", 19, {-0.1, 0.52, 0}, {-0.1, 0.06, 0}, 0.07, 0.6},
    {"foot.r", 20, {-0.1, 0.055, -0.06}, {-0.1, 0.055, 0.15}, 0.055, 0.3},
    {"toes.r", 21, {-0.1, 0.04, 0.11}, {-0.1, 0.04, 0.22}, 0.04, 0.3},
};

typedef LIST(float) Floats;
typedef LIST(uint16_t) Shorts;

typedef struct {
    Floats positions, normals, uvs, weights;
    Shorts joints, indices;
} Limbs;

static void add_vector(Arena *arena, Floats *floats, Vector vector) {
    LIST_PUSH(arena, floats, (float)vector.x);
    LIST_PUSH(arena, floats, (float)vector.y);
    LIST_PUSH(arena, floats, (float)vector.z);
}

// Its first rings follow the parent more than the joint, and it shows one stripe of the atlas.
static void add_limb(Arena *arena, Limbs *limbs, int joint, Vector from, Vector to, double radius) {
    const Vector axis = vector_subtract(to, from), along = vector_unit(axis);
    const Vector first = {along.y, along.z, along.x}, second = vector_cross(along, first);
    const size_t start = limbs->positions.count / 3;
    for (int ring = 0; ring <= RINGS; ring++) {
        const double height = -exact_cos(PI * ring / RINGS);
        const double width = ring % RINGS ? sqrt(exact_sin(PI * ring / RINGS)) : 0;
        for (int side = 0; side <= SIDES; side++) {
            const double angle = 2 * PI * (side % SIDES) / SIDES;
            const Vector out = vector_add(vector_scale(first, exact_cos(angle)),
                                          vector_scale(second, exact_sin(angle)));
            add_vector(arena, &limbs->positions,
                       vector_add(vector_add(from, vector_scale(axis, (1 + height) / 2)),
                                  vector_scale(out, radius * width)));
            add_vector(arena, &limbs->normals,
                       vector_unit(vector_add(vector_scale(out, width),
                                              vector_scale(along, height * fabs(height)))));
            LIST_PUSH(arena, &limbs->uvs,
                      ((float)(joint * 3 % COLOURS) + 0.2F + 0.6F * (float)side / SIDES) / COLOURS);
            LIST_PUSH(arena, &limbs->uvs, 0.05F + 0.9F * (float)ring / RINGS);
            const float own = joint ? fminf(0.25F + 0.2F * (float)ring, 1) : 1;
            for (int i = 0; i < 4; i++) {
                LIST_PUSH(arena, &limbs->joints,
                          (uint16_t)(i ? KILN_MAX(joints[joint].parent, 0) * (i == 1) : joint));
                LIST_PUSH(arena, &limbs->weights, i ? (1 - own) * (float)(i == 1) : own);
            }
        }
    }
    for (int cell = 0; cell < RINGS * SIDES; cell++) {
        static const int corners[6] = {0, 1, SIDES + 2, 0, SIDES + 2, SIDES + 1};
        for (int i = cell < SIDES ? 3 : 0; i < (cell / SIDES == RINGS - 1 ? 3 : 6); i++)
            LIST_PUSH(arena, &limbs->indices,
                      (uint16_t)(start + (size_t)(cell + cell / SIDES + corners[i])));
    }
}

static const char *mesh_of(GltfWriter *writer, const Limbs *limbs) {
    const unsigned first =
        gltf_add_floats(writer, 3, limbs->positions.items, limbs->positions.count);
    gltf_add_floats(writer, 3, limbs->normals.items, limbs->normals.count);
    gltf_add_floats(writer, 2, limbs->uvs.items, limbs->uvs.count);
    gltf_add_shorts(writer, 4, limbs->joints.items, limbs->joints.count);
    gltf_add_floats(writer, 4, limbs->weights.items, limbs->weights.count);
    gltf_add_shorts(writer, 1, limbs->indices.items, limbs->indices.count);
    return text_format(writer->arena,
                       "{'primitives':[{'material':0,'attributes':{'POSITION':%u,'NORMAL':%u,"
                       "'TEXCOORD_0':%u,'JOINTS_0':%u,'WEIGHTS_0':%u},'indices':%u}]}",
                       first, first + 1, first + 2, first + 3, first + 4, first + 5);
}

static void write_meshes(GltfWriter *writer, KilnWriter *json) {
    Arena *arena = writer->arena;
    Limbs body = {0}, sword = {0};
    for (int i = 0; i < JOINTS; i++)
        add_limb(arena, &body, i, joints[i].at, joints[i].tip, joints[i].radius);
    add_limb(arena, &sword, 1, (Vector){0, 0, -0.1}, (Vector){0, 0, 0.7}, 0.03);
    write_format(json, "'meshes':[%s,", mesh_of(writer, &body));
    write_format(json, "%s],", mesh_of(writer, &sword));

    const Image atlas = image_new(arena, COLOURS * STRIPE_TEXELS, 64);
    for (unsigned i = 0; i < image_area(&atlas); i++) {
        const unsigned stripe = i % atlas.width / STRIPE_TEXELS, level = 250 - i / atlas.width;
        atlas.pixels[i] =
            (Rgba){(uint8_t)(stripe & 1 ? level : 90), (uint8_t)(stripe & 2 ? level : 90),
                   (uint8_t)(stripe & 4 ? level : 90), 255};
    }
    KilnWriter png = arena_writer(arena);
    image_write_png(arena, &atlas, &png);
    write_format(json,
                 "'materials':[{'doubleSided':true,'pbrMetallicRoughness':{'baseColorTexture':"
                 "{'index':0}}}],'textures':[{'source':0}],"
                 "'images':[{'name':'atlas','mimeType':'image/png','bufferView':%u}],",
                 gltf_add_view(writer, png.data, png.size, ""));
}

static void write_nodes(GltfWriter *writer, KilnWriter *json) {
    float binds[JOINTS][16] = {0};
    kiln_write_text(json, "'nodes':[");
    for (int i = 0; i < JOINTS; i++) {
        const Vector at = joints[i].at;
        const Vector offset = i ? vector_subtract(at, joints[joints[i].parent].at) : at;
        write_format(json, "{'name':'%s','translation':[%g,%g,%g]", joints[i].name, offset.x,
                     offset.y, offset.z);
        const char *before = ",'children':[";
        for (int child = 0; child <= JOINTS; child++) {
            if (child < JOINTS ? joints[child].parent != i : i != 13)
                continue;
            write_format(json, "%s%d", before, child);
            before = ",";
        }
        kiln_write_text(json, before[1] ? "}," : "]},");
        for (size_t j = 0; j < 4; j++)
            binds[i][5 * j] = 1;
        binds[i][12] = (float)-at.x;
        binds[i][13] = (float)-at.y;
        binds[i][14] = (float)-at.z;
    }
    write_format(
        json,
        "{'name':'sword','mesh':1,'translation':[-0.06,0,0]},{'name':'body','mesh':0,"
        "'skin':0}],'scenes':[{'nodes':[0,%d]}],'skins':[{'inverseBindMatrices':%u,'joints':[0",
        JOINTS + 1, gltf_add_floats(writer, 16, binds[0], sizeof binds / sizeof(float)));
    for (int i = 1; i < JOINTS; i++)
        write_format(json, ",%d", i);
    kiln_write_text(json, "]}]");
}

// Each joint swings about all three axes, at phases that differ from clip to clip.
static unsigned add_swing(GltfWriter *writer, int clip, int joint) {
    Floats values = {0};
    for (int frame = 0; frame <= FRAMES; frame++) {
        const double phase = 2 * PI * frame / FRAMES + 1.7 * clip * joint + joint;
        const double size = joints[joint].swing / 2;
        const Quaternion turn = quaternion_unit((Quaternion){size * exact_sin(phase),
                                                             size / 2 * exact_cos(phase + clip),
                                                             size / 4 * exact_sin(2 * phase), 1});
        add_vector(writer->arena, &values, (Vector){turn.x, turn.y, turn.z});
        LIST_PUSH(writer->arena, &values, (float)turn.w);
    }
    return gltf_add_floats(writer, 4, values.items, values.count);
}

static void write_clips(GltfWriter *writer, KilnWriter *json, int count) {
    Floats times = {0}, bounce = {0};
    for (int frame = 0; frame <= FRAMES; frame++) {
        LIST_PUSH(writer->arena, &times, (float)(frame + 1) / FRAMES);
        add_vector(writer->arena, &bounce,
                   (Vector){0, joints[0].at.y + 0.03 * exact_sin(4 * PI * frame / FRAMES), 0});
    }
    const unsigned input = gltf_add_floats(writer, 1, times.items, times.count);
    const unsigned bounces = gltf_add_floats(writer, 3, bounce.items, bounce.count);
    for (int clip = 0; clip < count; clip++) {
        write_format(json, "%s{'name':'clip%d','samplers':[", clip ? "," : ",'animations':[", clip);
        for (int i = 0; i < JOINTS; i++)
            write_format(json, "{'input':%u,'output':%u},", input, add_swing(writer, clip, i));
        write_format(json, "{'input':%u,'output':%u}],'channels':[", input, bounces);
        for (int i = 0; i < JOINTS; i++)
            write_format(json, "{'sampler':%d,'target':{'node':%d,'path':'rotation'}},", i, i);
        write_format(json, "{'sampler':%d,'target':{'node':0,'path':'translation'}}]}%s", JOINTS,
                     clip + 1 == count ? "]" : "");
    }
}

int main(int count, char **words) {
    if (count != 2) {
        fputs("usage: character CLIPS\n", stderr);
        return 2;
    }
    Arena arena = {0};
    GltfWriter writer = gltf_writer(&arena);
    KilnWriter json = arena_writer(&arena);
    write_meshes(&writer, &json);
    write_nodes(&writer, &json);
    write_clips(&writer, &json, (int)strtol(words[1], NULL, 10));
    const KilnBytes file = gltf_finish(&writer, written_text(&json));
    const bool written = fwrite(file.data, 1, file.size, stdout) == file.size;
    arena_free(&arena);
    return !written;
}
