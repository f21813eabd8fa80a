// kiln icon: a picture to the animated icon, and the title, of a save on a memory card.
#include <string.h>

#include "converters/base/encoding.h"
#include "converters/base/output.h"
#include "converters/base/tool.h"
#include "converters/ps1/card/icon.h"
#include "converters/ps1/texture/tim_convert.h"
#include "converters/reduce/image/resize.h"

typedef struct {
    const char *title;
} IconSettings;

static const Option options[] = {
    {"title", OPTION_TEXT, offsetof(IconSettings, title), "TEXT",
     .help = "up to 32 characters, Japanese too, for the BIOS to show (default: the game's own)"},
    {0},
};

// The frames, one above another as the file holds them.
static bool load_frames(Job *job, const char *path, Image *frames) {
    Image image;
    if (!image_load(job, path, &image))
        return false;
    const unsigned side = KILN_MIN(image.width, image.height),
                   length = KILN_MAX(image.width, image.height);
    if (length % side || length / side > KILN_ICON_MOST_FRAMES)
        return job_fail(job, path,
                        "is %ux%u, but an icon is one square, or two or three in a row or a column",
                        image.width, image.height);
    *frames = image_new(job->arena, KILN_ICON_SIDE, length / side * KILN_ICON_SIDE);
    for (unsigned i = 0; i < length / side; i++) {
        const bool across = image.width > side;
        const Image square = image_crop(job->arena, &image, across ? i * side : 0,
                                        across ? 0 : i * side, side, side);
        const Image frame = image_resize(job->arena, &square, KILN_ICON_SIDE, KILN_ICON_SIDE);
        image_paste(frames, &frame, 0, i * KILN_ICON_SIDE);
    }
    return true;
}

static bool put_title(Job *job, const char *path, const char *title, uint8_t *field) {
    const KilnBytes text = encoding_convert(job->arena, "CP932", "UTF-8", text_bytes(title));
    bool showable = text.data;
    size_t count = 0;
    for (size_t at = 0; showable && at < text.size; count++) {
        const uint8_t first = text.data[at];
        const bool narrow = first < 0x80 || (first >= 0xA0 && first < 0xE0);
        const uint16_t wide =
            narrow ? kiln_icon_wide_character((char)first) : kiln_be16(text.data + at);
        showable = wide;
        if (2 * count < KILN_ICON_TITLE_BYTES)
            kiln_put_be16(field + 2 * count, wide);
        at += narrow ? 1 : 2;
    }
    if (!showable)
        return job_fail(job, path,
                        "has a title with a character that the BIOS lacks; it has ASCII and "
                        "full-width Japanese");
    return 2 * count <= KILN_ICON_TITLE_BYTES ||
           job_fail(job, path, "has a title of %zu characters, and there is room for %d", count,
                    KILN_ICON_TITLE_BYTES / 2);
}

static bool run(Job *job, const Request *request, const void *given) {
    const IconSettings *settings = given;
    uint8_t file[KILN_SAVE_FIRST_SECTOR * KILN_CARD_SECTOR_BYTES] = KILN_ICON_MAGIC;
    ImagePage page = {.name = request->inputs.items[0], .output = request->output};
    TimSettings texture = TIM_DEFAULTS;
    TimFile tim;
    texture.image.bpp = 4;
    if (!load_frames(job, page.name, &page.image) ||
        (settings->title &&
         !put_title(job, page.name, settings->title, file + KILN_ICON_TITLE_AT)) ||
        !tim_convert(job, &page, 1, &texture, EFFORT_BEST, false, &tim))
        return false;

    const unsigned frames = page.image.height / KILN_ICON_SIDE;
    file[KILN_ICON_FRAMES_AT] = (uint8_t)(KILN_ICON_FRAMES_BASE + frames);
    file[KILN_ICON_BLOCKS_AT] = 1;
    memcpy(file + KILN_ICON_PALETTE_AT, tim.view.clut.data,
           KILN_CARD_SECTOR_BYTES - KILN_ICON_PALETTE_AT);
    memcpy(file + KILN_CARD_SECTOR_BYTES, tim.view.pixels.data,
           (size_t)frames * KILN_CARD_SECTOR_BYTES);
    Output *output = output_bytes(job, request->output,
                                  (KilnBytes){file, (1 + frames) * (size_t)KILN_CARD_SECTOR_BYTES});
    if (output)
        cJSON_AddNumberToObject(output->facts, "frames", frames);
    return output;
}

const Tool icon_tool = {
    .name = "icon",
    .operands = "IN -o OUT.icn",
    .summary = "Turns one to three square frames into the icon of a save on a memory card.",
    .traits = TOOL_WRITES,
    .options = options,
    .settings_size = sizeof(IconSettings),
    .run = run,
};
