// Writes a scene of our own making as glTF, with its vertices in NAME.bin:
//
//     scene indoor|outdoor|figure SIZE NAME
//
// At a SIZE of 1 a level has about 5,000 polygons, and they grow in step with it. The indoor one is
// closed: rooms and corridors on a 1 m grid, with steps, pillars, barrels and lamps. The outdoor
// one is hills with trees and huts under a sun. The figure has 800 triangles. They all show
// floor.png, wall.png and prop.png.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/maths.h"
#include "converters/base/text.h"
#include "converters/read/model/vector.h"
#include "tests/support/random.h"

typedef enum { FLOOR, WALL, PROP, MATERIALS } SceneMaterial;

static Arena arena;
static Random chance = {18};
static KilnWriter buffer, accessors, meshes, nodes, faces[MATERIALS];
static unsigned accessor_count, mesh_count, node_count;

// --- glTF ----------------------------------------------------------------------------------------

static void add_triangle(SceneMaterial material, const Vector at[3], const double uvs[3][2]) {
    for (int i = 0; i < 3; i++) {
        const float vertex[5] = {(float)at[i].x, (float)at[i].y, (float)at[i].z, (float)uvs[i][0],
                                 (float)uvs[i][1]};
        kiln_write_bytes(&faces[material], vertex, sizeof vertex);
    }
}

// Anticlockwise from its bottom left corner. A repeated corner makes it a triangle.
static void add_quad(SceneMaterial material, Vector a, Vector b, Vector c, Vector d) {
    add_triangle(material, (Vector[]){a, b, c}, (const double[][2]){{0, 1}, {1, 1}, {1, 0}});
    add_triangle(material, (Vector[]){a, c, d}, (const double[][2]){{0, 1}, {1, 0}, {0, 0}});
}

static unsigned end_mesh(void) {
    write_format(&meshes, "%s{\"primitives\":[", mesh_count ? "," : "");
    const char *comma = "";
    for (int i = 0; i < MATERIALS; i++) {
        if (!faces[i].size)
            continue;
        BoundingBox box = EMPTY_BOX;
        for (const float *at = (const float *)faces[i].data;
             at < (const float *)(faces[i].data + faces[i].size); at += 5)
            box_add(&box, (Vector){at[0], at[1], at[2]});
        write_format(&accessors,
                     "%s{\"bufferView\":0,\"byteOffset\":%zu,\"componentType\":5126,\"count\":%zu,"
                     "\"type\":\"VEC3\","
                     "\"min\":[%.9g,%.9g,%.9g],\"max\":[%.9g,%.9g,%.9g]},"
                     "{\"bufferView\":0,\"byteOffset\":%zu,\"componentType\":5126,\"count\":%zu,"
                     "\"type\":\"VEC2\"}",
                     accessor_count ? "," : "", buffer.size, faces[i].size / 20, box.low.x,
                     box.low.y, box.low.z, box.high.x, box.high.y, box.high.z, buffer.size + 12,
                     faces[i].size / 20);
        write_format(&meshes,
                     "%s{\"attributes\":{\"POSITION\":%u,\"TEXCOORD_0\":%u},\"material\":%d}",
                     comma, accessor_count, accessor_count + 1, i);
        kiln_write_bytes(&buffer, faces[i].data, faces[i].size);
        accessor_count += 2;
        faces[i].size = 0;
        comma = ",";
    }
    write_format(&meshes, "]}");
    return mesh_count++;
}

static void add_node(const char *name, Vector at, const char *members) {
    write_format(&nodes, "%s{\"name\":\"%s.%03u\",\"translation\":[%g,%g,%g]%s}",
                 node_count ? "," : "", name, node_count, at.x, at.y, at.z, members);
    node_count++;
}

static void place(const char *name, unsigned mesh, Vector at, double turn, double scale) {
    add_node(name, at,
             text_format(&arena, ",\"mesh\":%u,\"rotation\":[0,%.9g,0,%.9g],\"scale\":[%g,%g,%g]",
                         mesh, exact_sin(turn / 2), exact_cos(turn / 2), scale, scale, scale));
}

static bool save(const char *name) {
    FILE *text = fopen(text_format(&arena, "%s.gltf", name), "w"),
         *data = fopen(text_format(&arena, "%s.bin", name), "wb");
    if (!text || !data)
        return false;
    fwrite(buffer.data, 1, buffer.size, data);
    fprintf(text, "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0");
    for (unsigned i = 1; i < node_count; i++)
        fprintf(text, ",%u", i);
    fprintf(text,
            "]}],\"nodes\":[%s],\"meshes\":[%s],\"accessors\":[%s],"
            "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu,\"byteStride\":20}],"
            "\"buffers\":[{\"uri\":\"%s.bin\",\"byteLength\":%zu}],"
            "\"images\":[{\"uri\":\"floor.png\"},{\"uri\":\"wall.png\"},{\"uri\":\"prop.png\"}],"
            "\"textures\":[{\"source\":0},{\"source\":1},{\"source\":2}],\"materials\":[",
            written_text(&nodes), written_text(&meshes), written_text(&accessors), buffer.size,
            name, buffer.size);
    for (int i = 0; i < MATERIALS; i++)
        fprintf(text, "%s{\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"index\":%d}}}",
                i ? "," : "", i);
    fprintf(text, "],\"extensionsUsed\":[\"KHR_lights_punctual\"],\"extensions\":{\"KHR_lights_"
                  "punctual\":{\"lights\":["
                  "{\"type\":\"point\",\"intensity\":12000,\"color\":[1,0.8,0.55]},"
                  "{\"type\":\"point\",\"intensity\":12000,\"color\":[0.55,0.75,1]},"
                  "{\"type\":\"directional\",\"intensity\":2400,\"color\":[1,0.95,0.8]}]}}}\n");
    return !(fclose(text) | fclose(data));
}

static const char *light(unsigned number) {
    return text_format(&arena, ",\"extensions\":{\"KHR_lights_punctual\":{\"light\":%u}}", number);
}

// Turns an outline of radii and heights, from the bottom up, about the vertical.
static void add_turned(SceneMaterial material, const double outline[][2], size_t count, int sides) {
    for (size_t row = 0; row + 1 < count; row++) {
        for (int side = 0; side < sides; side++) {
            Vector at[4];
            for (size_t i = 0; i < 4; i++) {
                const double angle = 2 * PI * ((side + (i == 1 || i == 2)) % sides + 0.5) / sides;
                const double *point = outline[row + i / 2];
                at[i] =
                    (Vector){point[0] * exact_sin(angle), point[1], point[0] * exact_cos(angle)};
            }
            add_quad(material, at[0], at[1], at[2], at[3]);
        }
    }
}

static double share(void) {
    return random_below(&chance, 1000) / 1000.0;
}

// --- Indoors -------------------------------------------------------------------------------------

enum { PITCH = 12, WIDEST = 512 };

// Heights in quarter metres. A tile of solid rock has a ceiling of 0.
static struct Tile { int floor, ceiling; } tiles[WIDEST][WIDEST];

static void dig(int x0, int z0, int x1, int z1, struct Tile tile) {
    for (int x = x0; x < x1; x++)
        for (int z = z0; z < z1; z++)
            if (!tiles[x][z].ceiling)
                tiles[x][z] = tile;
}

// In pieces of up to a metre, counted from the bottom, so that neighbours leave T-junctions.
static void add_wall(Vector left, Vector right, int low, int high) {
    for (int y = low; y < high; y += 4) {
        const double bottom = y / 4.0, top = KILN_MIN(y + 4, high) / 4.0;
        add_quad(WALL, (Vector){left.x, bottom, left.z}, (Vector){right.x, bottom, right.z},
                 (Vector){right.x, top, right.z}, (Vector){left.x, top, left.z});
    }
}

static void add_tile(int x, int z) {
    static const int corners[5][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}, {0, 1}};
    static const int beside[4][2] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
    const struct Tile tile = tiles[x][z];
    Vector floor[5], ceiling[5];
    for (int i = 0; i < 5; i++) {
        floor[i] = (Vector){x + corners[i][0], tile.floor / 4.0, z + corners[i][1]};
        ceiling[i] = (Vector){floor[i].x, tile.ceiling / 4.0, floor[i].z};
    }
    add_quad(FLOOR, floor[0], floor[1], floor[2], floor[3]);
    add_quad(WALL, ceiling[3], ceiling[2], ceiling[1], ceiling[0]);
    for (int i = 0; i < 4; i++) {
        const struct Tile next = tiles[x + beside[i][0]][z + beside[i][1]];
        add_wall(floor[i + 1], floor[i], tile.floor, next.ceiling ? next.floor : tile.ceiling);
        add_wall(floor[i + 1], floor[i], next.ceiling ? next.ceiling : tile.ceiling, tile.ceiling);
    }
}

static void make_indoor(int size) {
    static const double barrel_outline[][2] = {{0.3, 0}, {0.4, 0.5}, {0.3, 1}, {0, 1}};
    add_turned(PROP, barrel_outline, KILN_COUNT(barrel_outline), 6);
    const unsigned barrel = end_mesh();
    const int rooms = 16 * size, across = (int)ceil(sqrt(rooms));
    for (int room = 0; room < rooms; room++) {
        const int x = room % across * PITCH + 7, z = room / across * PITCH + 7;
        const int wide = random_between(&chance, 3, 5), deep = random_between(&chance, 3, 5);
        const int floor = random_between(&chance, 0, 1);
        if (room % 3 == 0) // a dais
            dig(x - wide, z - deep, x - 1, z - 1, (struct Tile){floor + 2, floor + 16});
        dig(x - wide, z - deep, x + wide, z + deep,
            (struct Tile){floor, floor + (room % 3 ? 12 : 16)});
        if (room % 3 == 1) // a pillar
            tiles[x + 1][z + 1].ceiling = -1;
        place("Barrel", barrel, (Vector){x + wide - 0.8, floor / 4.0, z - deep + 0.7 + share()},
              share(), 1);
        add_node("Lamp", (Vector){x, 2.4, z}, light((unsigned)room % 2));
        add_node("Spawn", (Vector){x, floor / 4.0, z}, "");
    }
    for (int room = 0; room < rooms; room++) {
        const int x = room % across * PITCH + 7, z = room / across * PITCH + 7;
        const int shift = random_between(&chance, -3, 1);
        if (room % across + 1 < across && room + 1 < rooms && room % 5 != 3)
            dig(x, z + shift, x + PITCH, z + shift + 2, (struct Tile){0, 10});
        if (room + across < rooms && room % 4 != 2)
            dig(x - shift - 2, z, x - shift, z + PITCH, (struct Tile){0, 10});
    }
    for (int i = 0; i < WIDEST * WIDEST; i++)
        tiles[i / WIDEST][i % WIDEST].ceiling = KILN_MAX(tiles[i / WIDEST][i % WIDEST].ceiling, 0);
    for (int i = 0; i < WIDEST * WIDEST; i++)
        if (tiles[i / WIDEST][i % WIDEST].ceiling)
            add_tile(i / WIDEST, i % WIDEST);
    place("Rooms", end_mesh(), (Vector){0}, 0, 1);
}

// --- Outdoors ------------------------------------------------------------------------------------

static Vector on_ground(double x, double z) {
    return (Vector){
        x, 2.2 * exact_sin(x / 9) * exact_cos(z / 11) + 1.3 * exact_sin((x + 2 * z) / 14), z};
}

static void make_outdoor(int size) {
    static const double trunk[][2] = {{0.25, -0.4}, {0.2, 1.8}};
    static const double crown[][2] = {{0.2, 1.8}, {1.3, 2}, {0, 5}};
    static const double hut_outline[][2] = {{2.5, -1}, {2.5, 2.2}, {3, 2.2}, {0, 4}};
    add_turned(WALL, trunk, KILN_COUNT(trunk), 5);
    add_turned(PROP, crown, KILN_COUNT(crown), 5);
    const unsigned tree = end_mesh();
    add_turned(WALL, hut_outline, KILN_COUNT(hut_outline), 4);
    const unsigned hut = end_mesh();
    const int half = (int)(22 * sqrt(size));
    const double cell = 3;
    for (int x = -half; x < half; x++)
        for (int z = -half; z < half; z++)
            add_quad(FLOOR, on_ground(cell * x, cell * (z + 1)),
                     on_ground(cell * (x + 1), cell * (z + 1)), on_ground(cell * (x + 1), cell * z),
                     on_ground(cell * x, cell * z));
    place("Ground", end_mesh(), (Vector){0}, 0, 1);
    for (int i = 0; i < 150 * size; i++) {
        const double x = (2 * share() - 1) * cell * (half - 1),
                     z = (2 * share() - 1) * cell * (half - 1);
        const double turn = 6 * share();
        place(i % 15 ? "Tree" : "Hut", i % 15 ? tree : hut, on_ground(x, z), turn,
              0.8 + share() / 2);
    }
    add_node("Sun", (Vector){0},
             text_format(&arena, ",\"rotation\":[-0.5,0.2,0.1,0.83666]%s", light(2)));
    add_node("Spawn", on_ground(0, 0), "");
}

static void make_figure(void) {
    enum { ROWS = 21 };
    double outline[ROWS + 1][2] = {{0}};
    for (int row = 1; row <= ROWS; row++) {
        outline[row][0] = row < ROWS ? 0.22 + 0.08 * exact_sin(row * 0.55) : 0;
        outline[row][1] = 1.7 * row / ROWS;
    }
    add_turned(PROP, (const double(*)[2])outline, ROWS + 1, 20);
    place("Figure", end_mesh(), (Vector){0}, 0, 1);
}

int main(int argc, char **argv) {
    const int size = argc == 4 ? (int)strtol(argv[2], NULL, 10) : 0;
    if (size < 1 || size > 100) {
        fprintf(stderr, "usage: scene indoor|outdoor|figure SIZE NAME\n");
        return 2;
    }
    KilnWriter *const writers[] = {&buffer,       &accessors,   &meshes,     &nodes,
                                   &faces[FLOOR], &faces[WALL], &faces[PROP]};
    for (size_t i = 0; i < KILN_COUNT(writers); i++)
        *writers[i] = arena_writer(&arena);
    if (strcmp(argv[1], "indoor") == 0)
        make_indoor(size);
    else if (strcmp(argv[1], "outdoor") == 0)
        make_outdoor(size);
    else
        make_figure();
    return !save(argv[3]);
}
