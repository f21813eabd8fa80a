// Icons in info, check and export.
#include "converters/base/encoding.h"
#include "converters/base/format.h"
#include "converters/ps1/card/icon.h"
#include "converters/ps1/texture/tim_convert.h"

static char narrow_character(uint16_t wide) {
    for (int character = ' '; character <= '~'; character++)
        if (kiln_icon_wide_character((char)character) == wide)
            return (char)character;
    return '\0';
}

char *icon_title(Arena *arena, KilnBytes file) {
    const uint8_t *at = file.data + KILN_ICON_TITLE_AT, *end = at + KILN_ICON_TITLE_BYTES;
    KilnWriter title = arena_writer(arena);
    while (at < end && *at) {
        const size_t size = at + 1 < end && (*at >= 0xE0 || (*at > 0x80 && *at < 0xA0)) ? 2 : 1;
        const char narrow = size == 2 ? narrow_character(kiln_be16(at)) : '\0';
        const KilnBytes text = encoding_convert(arena, "UTF-8", "CP932", (KilnBytes){at, size});
        if (narrow || !text.data)
            kiln_write_u8(&title, narrow ? (uint8_t)narrow : '?');
        else
            kiln_write_bytes(&title, text.data, text.size);
        at += size;
    }
    return text_trimmed(arena, written_text(&title));
}

Image icon_image(Arena *arena, KilnBytes file) {
    const unsigned width = kiln_icon_frames(file) * KILN_ICON_SIDE;
    Palette palette = {.count = 16};
    for (size_t i = 0; i < palette.count; i++)
        palette.colours[i] =
            tim_colour(kiln_le16(file.data + KILN_ICON_PALETTE_AT + 2 * i), UINT8_MAX);
    uint8_t *indices = ARENA_NEW(arena, uint8_t, width * KILN_ICON_SIDE);
    for (size_t y = 0; y < KILN_ICON_SIDE; y++) {
        for (size_t x = 0; x < width; x++) {
            const uint8_t *frame = file.data + (1 + x / KILN_ICON_SIDE) * KILN_CARD_SECTOR_BYTES;
            indices[y * width + x] =
                frame[(y * KILN_ICON_SIDE + x % KILN_ICON_SIDE) / 2] >> x % 2 * 4 & 15;
        }
    }
    return image_from_indices(arena, width, KILN_ICON_SIDE, indices, &palette);
}

static bool recognise(KilnBytes head, uint64_t size) {
    return kiln_icon_frames(head) && size % KILN_CARD_SECTOR_BYTES == 0;
}

static void check(KilnBytes file, KilnChecker *checker) {
    if (!kiln_icon_frames(file))
        kiln_report(checker, KILN_ERROR, "icon-header", "is cut short, or is no memory card icon");
}

static bool read_icon(Job *job, const Source *source, KilnBytes *file) {
    return source_bytes(job, source, file) &&
           (kiln_icon_frames(*file) ||
            job_fail(job, source->path, "is cut short, or is no memory card icon"));
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    KilnBytes file;
    if (!read_icon(job, source, &file))
        return false;
    cJSON_AddStringToObject(facts, "title", icon_title(job->arena, file));
    cJSON_AddNumberToObject(facts, "frames", kiln_icon_frames(file));
    return true;
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    KilnBytes file;
    if (!read_icon(job, source, &file))
        return false;
    const Image image = icon_image(job->arena, file);
    return image_output_png(job, settings->output, &image);
}

const Format icon_format = {
    .name = "memory card icon",
    .extensions = "icn",
    .recognise = recognise,
    .check_bytes = check,
    .describe = describe,
    .export_extensions = "png",
    .export = export,
};
