#include "converters/read/image/aseprite_file.h"

#include "converters/base/text.h"
#include "converters/read/image/colour.h"
#include "converters/read/image/load.h"

enum { FILE_MAGIC = 0xA5E0, FRAME_MAGIC = 0xF1FA, HEADER_BYTES = 128 };
enum { LAYERS_HAVE_OPACITY = 1, GROUPS_ARE_COMPOSED = 2 };

// What carries over from chunk to chunk.
typedef struct {
    AsepriteFile *file;
    uint32_t flags;
    Palette *palette; // of the frame being read
    bool palette_is_own, has_new_palette;
    int groups[ASEPRITE_DEPTH_LIMIT + 1]; // the last layer read at each depth
    unsigned depth;                       // that the next layer may have, at most
} Parser;

bool is_aseprite(KilnBytes head) {
    return kiln_has(head, 4, 2) && kiln_le16(head.data + 4) == FILE_MAGIC;
}

bool aseprite_fail_damaged(const AsepriteFile *file, const char *part) {
    return job_fail(file->job, file->name, "has a damaged %s; save it again in Aseprite", part);
}

static const char *read_name(const Parser *parser, KilnReader *reader) {
    return text_from_bytes(parser->file->job->arena,
                           kiln_read_bytes(reader, kiln_read_le16(reader)));
}

// --- Palettes

// A frame that changes the palette gets a copy.
static void set_entry(Parser *parser, uint32_t index, Rgba colour) {
    if (!parser->palette_is_own)
        parser->palette = arena_copy(parser->file->job->arena, parser->palette, sizeof(Palette));
    parser->palette_is_own = true;
    if (index >= PALETTE_LIMIT)
        return;
    parser->palette->colours[index] = colour;
    parser->palette->count = KILN_MAX(parser->palette->count, index + 1);
}

static Rgba read_colour(KilnReader *reader, size_t channels) {
    const uint8_t *at = kiln_read_field(reader, channels);
    return (Rgba){at[0], at[1], at[2], channels == 4 ? at[3] : 255};
}

static void read_packets(Parser *parser, KilnReader *reader, bool six_bits) {
    uint32_t index = 0;
    for (unsigned left = kiln_read_le16(reader); left && !parser->has_new_palette; left--) {
        index += kiln_read_u8(reader);
        const unsigned count = (uint8_t)(kiln_read_u8(reader) - 1) + 1U; // 0 stands for 256
        for (unsigned i = 0; i < count && !reader->overrun; i++) {
            Rgba colour = read_colour(reader, 3);
            if (six_bits)
                colour = (Rgba){channel_widen(colour.r & 63U, 6), channel_widen(colour.g & 63U, 6),
                                channel_widen(colour.b & 63U, 6), 255};
            set_entry(parser, index++, colour);
        }
    }
}

static bool read_short_palette(Parser *parser, KilnReader *reader) {
    read_packets(parser, reader, false);
    return true;
}

static bool read_six_bit_palette(Parser *parser, KilnReader *reader) {
    read_packets(parser, reader, true);
    return true;
}

static bool read_palette(Parser *parser, KilnReader *reader) {
    enum { HAS_NAME = 1 };
    kiln_read_le32(reader); // the size, which the last entry also tells
    const uint32_t first = kiln_read_le32(reader), last = kiln_read_le32(reader);
    kiln_read_bytes(reader, 8);
    for (uint64_t index = first; index <= last && !reader->overrun; index++) {
        const unsigned flags = kiln_read_le16(reader);
        set_entry(parser, (uint32_t)index, read_colour(reader, 4));
        if (flags & HAS_NAME)
            kiln_read_bytes(reader, kiln_read_le16(reader));
    }
    parser->has_new_palette = true;
    return true;
}

// --- Layers and cels

static bool read_layer(Parser *parser, KilnReader *reader) {
    enum { VISIBLE = 1, BACKGROUND = 8, REFERENCE = 64, GROUP = 1, TILE_MAP = 2 };
    AsepriteFile *file = parser->file;
    const unsigned flags = kiln_read_le16(reader), type = kiln_read_le16(reader);
    const unsigned depth = kiln_read_le16(reader);
    kiln_read_le32(reader);
    const unsigned blend = kiln_read_le16(reader);
    const uint8_t opacity = *kiln_read_field(reader, 4);
    kiln_read_bytes(reader, kiln_read_le16(reader));
    if (file->layers.count == ASEPRITE_LAYER_LIMIT || depth > ASEPRITE_DEPTH_LIMIT)
        return job_fail(file->job, file->name,
                        "has over %d layers, or groups over %d deep; merge some",
                        ASEPRITE_LAYER_LIMIT, ASEPRITE_DEPTH_LIMIT);
    if (depth > parser->depth || type > TILE_MAP || (type != GROUP && blend >= LAYER_BLEND_COUNT))
        return aseprite_fail_damaged(file, "layer");

    AsepriteLayer layer = {
        .shown = (flags & (VISIBLE | REFERENCE)) == VISIBLE,
        .is_background = flags & BACKGROUND,
        .is_composed = type == GROUP && parser->flags & GROUPS_ARE_COMPOSED,
        .group = ASEPRITE_NO_GROUP,
        .blend = blend < LAYER_BLEND_COUNT ? (LayerBlend)blend : LAYER_NORMAL,
        .opacity = parser->flags & LAYERS_HAVE_OPACITY ? opacity : 255,
        .tile_set = type == TILE_MAP ? kiln_read_le32(reader) : 0,
    };
    if (depth) {
        const AsepriteLayer *holder = &file->layers.items[parser->groups[depth - 1]];
        layer.shown &= holder->shown;
        layer.group = holder->is_composed ? parser->groups[depth - 1] : holder->group;
    }
    file->has_background |= layer.is_background && layer.shown;
    parser->groups[depth] = (int)file->layers.count;
    parser->depth = depth + (type == GROUP);
    LIST_PUSH(file->job->arena, &file->layers, layer);
    return true;
}

static bool follow_link(const AsepriteFile *file, unsigned frame, AsepriteCel *cel) {
    if (frame >= file->frames.count)
        return false;
    const AsepriteFrame *earlier = &file->frames.items[frame];
    for (size_t i = earlier->first_cel; i < earlier->end_cel; i++) {
        if (file->cels.items[i].layer != cel->layer)
            continue;
        const AsepriteCel own = *cel;
        *cel = file->cels.items[i];
        cel->x = own.x;
        cel->y = own.y;
        cel->z = own.z;
        cel->opacity = own.opacity;
        return true;
    }
    return false;
}

static bool read_cel_data(KilnReader *reader, AsepriteCel *cel) {
    cel->width = kiln_read_le16(reader);
    cel->height = kiln_read_le16(reader);
    if (cel->is_tile_map) {
        cel->tile_bytes = kiln_read_le16(reader) / 8;
        cel->id_mask = kiln_read_le32(reader);
        cel->flip_x_mask = kiln_read_le32(reader);
        cel->flip_y_mask = kiln_read_le32(reader);
        cel->diagonal_mask = kiln_read_le32(reader);
        kiln_read_bytes(reader, 10);
    }
    cel->data = kiln_read_bytes(reader, kiln_reader_left(reader));
    return !cel->is_tile_map || (cel->tile_bytes >= 1 && cel->tile_bytes <= 4);
}

static bool read_cel(Parser *parser, KilnReader *reader) {
    enum { RAW, LINKED, PACKED, TILE_MAP };
    AsepriteFile *file = parser->file;
    AsepriteCel cel = {.layer = kiln_read_le16(reader)};
    cel.x = (int16_t)kiln_read_le16(reader);
    cel.y = (int16_t)kiln_read_le16(reader);
    cel.opacity = kiln_read_u8(reader);
    const unsigned type = kiln_read_le16(reader);
    cel.z = (int16_t)kiln_read_le16(reader);
    kiln_read_bytes(reader, 5);
    cel.is_packed = type != RAW;
    cel.is_tile_map = type == TILE_MAP;
    const size_t first =
        file->frames.count ? file->frames.items[file->frames.count - 1].end_cel : 0;
    if (cel.layer >= file->layers.count || type > TILE_MAP ||
        file->cels.count - first >= file->layers.count ||
        !(type == LINKED ? follow_link(file, kiln_read_le16(reader), &cel)
                         : read_cel_data(reader, &cel)))
        return aseprite_fail_damaged(file, "cel");
    LIST_PUSH(file->job->arena, &file->cels, cel);
    return true;
}

static bool read_tile_set(Parser *parser, KilnReader *reader) {
    enum { IN_ANOTHER_FILE = 1, IN_THIS_FILE = 2 };
    AsepriteTileSet set = {.id = kiln_read_le32(reader)};
    const uint32_t flags = kiln_read_le32(reader);
    set.count = kiln_read_le32(reader);
    set.width = kiln_read_le16(reader);
    set.height = kiln_read_le16(reader);
    kiln_read_bytes(reader, 16);
    kiln_read_bytes(reader, kiln_read_le16(reader));
    if (flags & IN_ANOTHER_FILE)
        kiln_read_le64(reader);
    if (flags & IN_THIS_FILE)
        set.data = kiln_read_bytes(reader, kiln_read_le32(reader));
    if (!set.width || !set.height || parser->file->tile_sets.count == ASEPRITE_LAYER_LIMIT)
        return aseprite_fail_damaged(parser->file, "tile set");
    LIST_PUSH(parser->file->job->arena, &parser->file->tile_sets, set);
    return true;
}

// --- Tags and slices

static bool read_tags(Parser *parser, KilnReader *reader) {
    unsigned left = kiln_read_le16(reader);
    for (kiln_read_le64(reader); left && !reader->overrun; left--) {
        KilnSpriteTag tag = {.first = kiln_read_le16(reader)};
        tag.last = kiln_read_le16(reader);
        const unsigned direction = kiln_read_u8(reader);
        tag.direction = direction <= KILN_PLAY_PING_PONG_REVERSE ? (KilnPlayDirection)direction
                                                                 : KILN_PLAY_FORWARD;
        tag.repeats = kiln_read_le16(reader);
        kiln_read_bytes(reader, 10);
        tag.name = read_name(parser, reader);
        LIST_PUSH(parser->file->job->arena, &parser->file->tags, tag);
    }
    return true;
}

static int16_t read_place(KilnReader *reader) {
    const int32_t place = (int32_t)kiln_read_le32(reader);
    return (int16_t)KILN_CLAMP(place, INT16_MIN, INT16_MAX);
}

static KilnSliceBox read_box(KilnReader *reader) {
    int16_t values[4];
    for (size_t i = 0; i < KILN_COUNT(values); i++)
        values[i] = read_place(reader);
    return (KilnSliceBox){values[0], values[1], (uint16_t)KILN_MAX(values[2], 0),
                          (uint16_t)KILN_MAX(values[3], 0)};
}

static bool read_slice(Parser *parser, KilnReader *reader) {
    enum { HAS_CENTRE = 1, HAS_PIVOT = 2 };
    uint32_t left = kiln_read_le32(reader);
    const uint32_t flags = (uint32_t)kiln_read_le64(reader);
    for (const char *name = read_name(parser, reader); left && !reader->overrun; left--) {
        const uint32_t frame = kiln_read_le32(reader);
        KilnSpriteSlice slice = {.name = name,
                                 .frame = (uint16_t)KILN_MIN(frame, UINT16_MAX),
                                 .has_pivot = flags & HAS_PIVOT,
                                 .box = read_box(reader)};
        if (flags & HAS_CENTRE)
            slice.centre = read_box(reader);
        if (slice.has_pivot) {
            slice.pivot_x = read_place(reader);
            slice.pivot_y = read_place(reader);
        }
        LIST_PUSH(parser->file->job->arena, &parser->file->slices, slice);
    }
    return true;
}

// --- The file

static bool read_chunk(Parser *parser, KilnBytes chunk) {
    static const struct {
        uint16_t type;
        const char *what;
        bool (*read)(Parser *parser, KilnReader *reader);
    } readers[] = {
        {0x0004, "palette", read_short_palette},
        {0x0011, "palette", read_six_bit_palette},
        {0x2004, "layer", read_layer},
        {0x2005, "cel", read_cel},
        {0x2018, "tag", read_tags},
        {0x2019, "palette", read_palette},
        {0x2022, "slice", read_slice},
        {0x2023, "tile set", read_tile_set},
    };
    KilnReader reader = kiln_reader(chunk);
    const unsigned type = kiln_read_le16(&reader);
    for (size_t i = 0; i < KILN_COUNT(readers); i++)
        if (readers[i].type == type)
            return readers[i].read(parser, &reader) &&
                   (!reader.overrun || aseprite_fail_damaged(parser->file, readers[i].what));
    return true;
}

// The size of a frame or a chunk counts its own four bytes.
static KilnBytes read_sized(KilnReader *reader) {
    return kiln_read_bytes(reader, kiln_read_le32(reader) - (size_t)4);
}

static bool read_frame(Parser *parser, KilnBytes bytes, uint16_t usual_milliseconds) {
    AsepriteFile *file = parser->file;
    KilnReader reader = kiln_reader(bytes);
    const unsigned magic = kiln_read_le16(&reader), short_count = kiln_read_le16(&reader);
    const uint16_t milliseconds = (uint16_t)kiln_read_le32(&reader);
    const uint32_t count = kiln_read_le32(&reader);
    AsepriteFrame frame = {.milliseconds = milliseconds ? milliseconds : usual_milliseconds,
                           .first_cel = file->cels.count};
    parser->palette_is_own = false;
    for (uint32_t left = count ? count : short_count; left && !reader.overrun; left--)
        if (!read_chunk(parser, read_sized(&reader)))
            return false;
    if (magic != FRAME_MAGIC || reader.overrun)
        return aseprite_fail_damaged(file, "frame");
    frame.end_cel = file->cels.count;
    frame.palette = parser->palette;
    LIST_PUSH(file->job->arena, &file->frames, frame);
    return true;
}

bool aseprite_parse(Job *job, const char *name, KilnBytes bytes, AsepriteFile *file) {
    if (!is_aseprite(bytes))
        return job_fail(job, name, "is not an Aseprite file");
    if (bytes.size < HEADER_BYTES)
        return image_fail_short(job, name);
    const uint8_t *header = bytes.data;
    const unsigned frame_count = kiln_le16(header + 6), bits = kiln_le16(header + 12);
    *file = (AsepriteFile){.job = job,
                           .name = name,
                           .width = kiln_le16(header + 8),
                           .height = kiln_le16(header + 10),
                           .pixel_bytes = bits / 8,
                           .clear_index = header[28]};
    if (!frame_count || (bits != 8 && bits != 16 && bits != 32))
        return aseprite_fail_damaged(file, "header");
    if (!image_size_allowed(job, name, file->width, file->height))
        return false;

    Parser parser = {.file = file,
                     .flags = kiln_le32(header + 14),
                     .palette = ARENA_NEW(job->arena, Palette, 1)};
    KilnReader reader = kiln_reader(bytes);
    kiln_read_bytes(&reader, HEADER_BYTES);
    while (file->frames.count < frame_count) {
        const KilnBytes frame = read_sized(&reader);
        if (reader.overrun)
            return image_fail_short(job, name);
        if (!read_frame(&parser, frame, kiln_le16(header + 18)))
            return false;
    }
    return true;
}
