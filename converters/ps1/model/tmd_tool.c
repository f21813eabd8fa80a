// kiln tmd: a model to a TMD and its TIMs.
#include "converters/ps1/model/model_options.h"
#include "converters/ps1/model/stages.h"
#include "formats/tmd.h"

static bool scan(Job *job, const char *path, const void *given, KilnBytes *scanned,
                 ModelImages *images) {
    const TmdSettings *settings = given;
    return model_scan(job, path, &settings->model, scanned) &&
           model_images(job, path, *scanned, images);
}

// A TMD stores no names, so a game must be told which object is which.
static void note_objects(Job *job, const char *path, const cJSON *facts) {
    enum { MOST_LISTED = 16 };
    const cJSON *objects = cJSON_GetObjectItem(facts, "objects");
    const int count = cJSON_GetArraySize(objects);
    for (int i = 0; count > 1 && i < KILN_MIN(count, MOST_LISTED); i++) {
        const cJSON *object = cJSON_GetArrayItem(objects, i),
                    *x = cJSON_GetObjectItem(object, "pivot")->child;
        job_note(job, path, "object %d is \"%s\", with its pivot at %.0f,%.0f,%.0f", i,
                 cJSON_GetObjectItem(object, "name")->valuestring, x->valuedouble,
                 x->next->valuedouble, x->next->next->valuedouble);
    }
    if (count > MOST_LISTED)
        job_note(job, path, "--json lists all %d objects", count);
}

static bool compile(Job *job, const Request *request, const void *given, KilnBytes scanned,
                    const PlacedTexture *textures) {
    const TmdSettings *settings = given;
    Output *output = output_open(job, request->output);
    output->shape.kind = KILN_ASSET_MODEL;
    KilnBytes tmd;
    if (!model_compile(job, request->inputs.items[0], scanned, &settings->model, textures, &tmd,
                       output->facts))
        return false;
    note_objects(job, request->output, output->facts);
    return output_write(job, output, tmd);
}

// After a packet's head, each corner has a word that starts with its u and v. The first ends with
// the palette attribute, and the second with the page attribute.
static void relocate_polygon(uint8_t *packet, unsigned corners, const PlacedTextures *textures) {
    uint8_t *words = packet + 4;
    const uint16_t origin = texture_relocate(textures, words + 6, words + 2);
    for (size_t i = 0; i < corners; i++)
        kiln_put_le16(words + 4 * i, (uint16_t)(kiln_le16(words + 4 * i) + origin));
}

static void relocate(uint8_t *file, size_t size, const PlacedTextures *textures) {
    KilnTmd tmd;
    if (!textures->count || kiln_tmd_open((KilnBytes){file, size}, &tmd) != KILN_OK)
        return;
    for (uint32_t number = 0; number < tmd.object_count; number++) {
        const KilnTmdObject object = kiln_tmd_object(&tmd, number);
        uint8_t *packet = file + (object.primitives.data - file);
        for (uint32_t i = 0; i < object.primitive_count; i++) {
            const uint8_t body_words = packet[1], mode = packet[3];
            if (mode & KILN_TMD_TEXTURED)
                relocate_polygon(packet, mode & KILN_TMD_QUAD ? 4 : 3, textures);
            packet += 4 + 4 * body_words;
        }
    }
}

static const Stages stages = {
    .scan = scan,
    .compile = compile,
    .relocate = relocate,
    .textures = offsetof(TmdSettings, texture),
};

static bool run(Job *job, const Request *request, const void *settings) {
    return stages_run(job, request, settings, &stages);
}

const Tool tmd_tool = {
    .name = "tmd",
    .operands = "IN -o OUT.tmd",
    .summary = "Turns an OBJ, glTF, COLLADA, FBX or RSD model into a TMD, with its TIMs beside it.",
    .traits = TOOL_WRITES | TOOL_EFFORT,
    .options = tmd_options,
    .settings_size = sizeof(TmdSettings),
    .defaults = &(const TmdSettings)TMD_DEFAULTS,
    .run = run,
    .stages = &stages,
};
