#include <string.h>

#include "converters/base/input.h"
#include "converters/base/json.h"
#include "converters/common/linking/recipe.h"
#include "converters/ps1/model/model.h"
#include "converters/read/sheet/sheet.h"
#include "converters/read/video/video.h"
#include "converters/reduce/sound/load.h"

typedef struct {
    const char *path;
    bool recognised;
} Probe;

static bool probe_sheet(Job *job, void *context) {
    Probe *probe = context;
    SheetKind kind = SHEET_NONE;
    const bool read = sheet_recognise(job, probe->path, &kind);
    const char *twin = read ? sheet_exported_twin(job, probe->path, kind) : NULL;
    if (twin)
        job_note(job, probe->path, "is passed over for %s, which has its name", twin);
    probe->recognised = kind != SHEET_NONE && kind != SHEET_TILE_SET && !twin;
    return read;
}

static bool lists_instruments(const cJSON *root) {
    const cJSON *list = json_member(root, "instruments");
    for (const cJSON *item = cJSON_IsArray(list) ? list->child : NULL; item; item = item->next)
        if (cJSON_HasObjectItem(item, "sound") || cJSON_HasObjectItem(item, "tones"))
            return true;
    return false;
}

static bool probe_instruments(Job *job, void *context) {
    enum { LARGEST_LIST = 4 << 20 };
    Probe *probe = context;
    char *text = NULL;
    if (input_examine(job, probe->path).size <= LARGEST_LIST &&
        input_text(job, probe->path, &text) && strstr(text, "\"instruments\"")) {
        // A list with a slip in its syntax is still a list, so that the slip is reported.
        const cJSON *root = json_peek(job, probe->path);
        probe->recognised = root ? lists_instruments(root) : strstr(text, "\"sound\"") != NULL;
    }
    job->messages.count = 0; // a file that is not even text is some other program's
    return true;
}

static bool is_sheet(Job *job, const char *path) {
    Probe probe = {.path = path};
    return job_run_apart(job, path, probe_sheet, &probe) && probe.recognised;
}

static bool is_instrument_list(Job *job, const char *path) {
    Probe probe = {.path = path};
    return job_run_apart(job, path, probe_instruments, &probe) && probe.recognised;
}

// A file is of the first type that has its extension and recognises it.
const SourceType source_types[] = {
    {.name = "image", .what = "an image", .extensions = IMAGE_EXTENSIONS},
    {.name = "tim2", .what = "a TIM2 texture", .extensions = "tm2 tim2"},
    {.name = "sound", .what = "a sound", .extensions = SOUND_EXTENSIONS, .usual_as = "vag"},
    {.name = "model",
     .what = "a model",
     .extensions = MODEL_EXTENSIONS,
     .usual_as = "tmd",
     .gathers = true},
    {.name = "video", .what = "a video", .extensions = VIDEO_EXTENSIONS, .gathers = true},
    {.name = "song", .what = "a song", .extensions = "mid midi rmi smf"},
    {.name = "sheet",
     .what = "a sprite sheet, font or tile map",
     .extensions = SHEET_SOURCE_EXTENSIONS,
     .recognise = is_sheet,
     .gathers = true},
    {.name = "instruments",
     .what = "an instrument list",
     .extensions = "json",
     .recognise = is_instrument_list,
     .gathers = true},
    {.name = "tim", .what = "a TIM", .extensions = "tim"},
    {.name = "vag", .what = "a VAG", .extensions = "vag"},
    {.name = "vab", .what = "a VAB", .extensions = "vab vh"},
    {.name = "seq", .what = "a SEQ", .extensions = "seq sep"},
    {.name = "tmd", .what = "a TMD", .extensions = "tmd"},
    {.name = "stream", .what = "an XA or STR stream", .extensions = "xa str"},
    {.name = "file", .what = "a file"},
    {0},
};

const SourceType *source_type_named(const char *name) {
    const SourceType *type = source_types;
    while (type->name && strcmp(type->name, name) != 0)
        type++;
    return type->name ? type : NULL;
}
