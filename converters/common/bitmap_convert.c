#include "converters/common/bitmap_convert.h"

#include "converters/common/bitmap_image.h"
#include "converters/common/image_options.h"
#include "converters/reduce/image/alpha.h"
#include "converters/reduce/image/remap.h"

// --- Choosing the format

static const Choice consoles[] = {{"gp2x", BITMAP_FOR_GP2X}, {"n64", BITMAP_FOR_N64}, {0}};

const Option bitmap_options[] = {
    {"format", OPTION_CHOICE, offsetof(BitmapSettings, format), .choices = bitmap_format_choices,
     .help = "the first two are the GP2X's, the rest the N64's (default: by --bpp)"},
    {"console", OPTION_CHOICE, offsetof(BitmapSettings, console), .choices = consoles,
     .help = "whose formats to use (default: that of --format, else gp2x)"},
    {"bpp", OPTION_CHOICE, offsetof(ImageSettings, bpp), .choices = bpp_choices,
     .help = "bits a pixel, if no --format is given (default: 16)"},
    IMAGE_COLOUR_OPTIONS(0),
    IMAGE_SOURCE_OPTIONS(0, IMAGE_SIDE_LIMIT),
    {"strips", OPTION_FLAG, offsetof(BitmapSettings, strips),
     .help = "the N64 draws it a part at a time, so it may pass the 4 KiB of texture memory"},
    {0},
};

static bool is_for_n64(KilnBitmapFormat format) {
    return kiln_bitmap_layouts[format].big_endian;
}

KilnBitmapFormat bitmap_chosen_format(const BitmapSettings *settings) {
    if (settings->format != BITMAP_FORMAT_UNSET)
        return (KilnBitmapFormat)settings->format;
    const bool n64 = settings->console == BITMAP_FOR_N64;
    switch (settings->image.bpp) {
    case 4:
        return n64 ? KILN_BITMAP_CI4 : KILN_BITMAP_PAL8;
    case 8:
        return n64 ? KILN_BITMAP_CI8 : KILN_BITMAP_PAL8;
    case 24:
    case 32:
        return KILN_BITMAP_RGBA32;
    default:
        return n64 ? KILN_BITMAP_RGBA16 : KILN_BITMAP_RGB565;
    }
}

// The GP2X keeps the 16 colours of --bpp 4 in a byte each.
static unsigned palette_size(const BitmapSettings *settings) {
    const bool by_depth = settings->format == BITMAP_FORMAT_UNSET;
    return 1U << (by_depth ? settings->image.bpp : kiln_bitmap_layouts[settings->format].bits);
}

static bool check(Job *job, const void *given, size_t count) {
    (void)count;
    const BitmapSettings *settings = given;
    const KilnBitmapFormat format = bitmap_chosen_format(settings);
    if (settings->format == BITMAP_FORMAT_UNSET && settings->console != BITMAP_FOR_N64 &&
        is_for_n64(format))
        return job_misuse(job, "the GP2X cannot show --bpp %d; its most is 16",
                          settings->image.bpp);
    if (settings->console && is_for_n64(format) != (settings->console == BITMAP_FOR_N64))
        return job_misuse(job,
                          "the %s cannot show --format %s, which is the %s's; --bpp serves both",
                          is_for_n64(format) ? "GP2X" : "N64", bitmap_format_choices[format].name,
                          is_for_n64(format) ? "N64" : "GP2X");
    return !settings->image.palette || kiln_bitmap_layouts[format].entry_bytes ||
           job_misuse(job, "--palette needs --bpp 4 or 8, or --format pal8, ci8 or ci4");
}

static const char *alpha_remedy(const void *settings) {
    const KilnBitmapFormat format = bitmap_chosen_format(settings);
    const BitmapChannels *channels = &bitmap_channels[format];
    if (channels->alpha != 1 && is_for_n64(format))
        return NULL;
    if (channels->grey)
        return "--format ia8";
    return is_for_n64(format) ? "--bpp 32" : "";
}

// --- Pixels

static ColourSpace space_of(KilnBitmapFormat format) {
    const BitmapChannels *channels = &bitmap_channels[format];
    const AlphaModel alpha = channels->alpha > 1 ? ALPHA_GRADED : ALPHA_CUT_OUT;
    if (channels->grey)
        return (ColourSpace){.bits = {8, 8, 8}, .alpha = alpha};
    return (ColourSpace){.bits = {channels->red, channels->green, channels->blue}, .alpha = alpha};
}

// Clear pixels become magenta, or if the picture has that, a colour that it lacks. One with all
// 65536 has its magenta moved by a step.
static void key_out_565(Arena *arena, const Image *image, uint32_t *values, KilnBitmap *bitmap) {
    enum { MAGENTA = 0xF81F, GREEN_STEP = 1 << 5 };
    const size_t area = image_area(image);
    bool *used = ARENA_NEW(arena, bool, UINT16_MAX + 1);
    for (size_t i = 0; i < area; i++)
        used[values[i]] |= image->pixels[i].a != 0;
    uint16_t key = MAGENTA;
    for (unsigned tried = 0; used[key] && tried <= UINT16_MAX; tried++)
        key++;
    for (size_t i = 0; i < area; i++) {
        if (!image->pixels[i].a)
            values[i] = key;
        else if (values[i] == key)
            values[i] ^= GREEN_STEP;
    }
    bitmap->keyed = true;
    bitmap->key = key;
    arena_release(arena, used);
}

static void store_colours(Arena *arena, const Image *image, Dither dither, KilnBitmap *bitmap,
                          uint32_t *values) {
    const ColourSpace space = space_of(bitmap->format);
    const bool whole = bitmap->format == KILN_BITMAP_RGBA32;
    Image reduced = whole ? (Image){0} : image_reduce(arena, image, &space, dither);
    const Rgba *pixels = whole ? image->pixels : reduced.pixels;
    for (size_t i = 0, area = image_area(image); i < area; i++)
        values[i] = bitmap_value(bitmap->format, pixels[i]);
    if (bitmap->format == KILN_BITMAP_RGB565 && !image_is_opaque(&reduced))
        key_out_565(arena, &reduced, values, bitmap);
    image_release(arena, &reduced);
}

// The RDP gives a texel with no alpha of its own its intensity for one (Pyrite64's manual,
// "Images"), so there the picture is laid on black.
static void store_greys(Arena *arena, const Image *image, Dither dither, KilnBitmapFormat format,
                        uint32_t *values) {
    const BitmapChannels *channels = &bitmap_channels[format];
    Image grey = image_new(arena, image->width, image->height);
    for (size_t i = 0; i < image_area(image); i++) {
        const Rgba pixel = image->pixels[i];
        const unsigned luma = (54U * pixel.r + 183U * pixel.g + 19U * pixel.b + 128) >> 8; // BT.709
        const uint8_t level = (uint8_t)(channels->alpha ? luma : (luma * pixel.a + 127) / 255);
        grey.pixels[i] = (Rgba){level, level, level, 255};
    }
    Palette ramp = {.count = 1U << channels->grey};
    for (unsigned i = 0; i < ramp.count; i++)
        ramp.colours[i] = bitmap_colour(format, (i + 1) * (1U << channels->alpha) - 1);
    const ColourSpace space = {.bits = {8, 8, 8}, .alpha = ALPHA_IGNORED};
    const uint8_t *levels = image_remap(arena, &grey, &space, &ramp, dither);
    const unsigned opaque = (1U << channels->alpha) - 1;
    for (size_t i = 0; i < image_area(image); i++)
        values[i] =
            (uint32_t)levels[i] << channels->alpha | (image->pixels[i].a * opaque + 127) / 255;
    arena_release(arena, levels);
    image_release(arena, &grey);
}

static void store_indexed(const Palette *palette, const uint8_t *indices, KilnBitmap *bitmap,
                          uint32_t *entries, uint32_t *values) {
    bitmap->colours = palette->count;
    for (unsigned i = 0; i < palette->count; i++)
        entries[i] = bitmap_value(bitmap->format, palette->colours[i]);
    // The GP2X's palette has no alpha, so its first clear entry is the key and stands for them all.
    const unsigned key = palette_find_clear(palette);
    bitmap->keyed = bitmap->format == KILN_BITMAP_PAL8 && key < palette->count;
    bitmap->key = bitmap->keyed ? (uint16_t)key : 0;
    for (size_t i = 0, area = bitmap->width * bitmap->height; i < area; i++)
        values[i] = bitmap->keyed && !palette->colours[indices[i]].a ? bitmap->key : indices[i];
}

// --- Files

// A palette takes the upper half of texture memory.
static void warn_past_texture_memory(Job *job, const char *name, const KilnBitmap *bitmap) {
    enum { TMEM_BYTES = 4096 };
    const uint32_t room = bitmap->colours ? TMEM_BYTES / 2 : TMEM_BYTES;
    const uint32_t needed = bitmap->stride * bitmap->height;
    if (is_for_n64(bitmap->format) && needed > room)
        job_warn(job, name,
                 "takes %s as %s, and the N64's texture memory holds %s of that format, so it "
                 "cannot be one polygon's texture; lower --bpp, --resize it, or give --strips if "
                 "it is drawn a part at a time, as Kiln's runtime does",
                 text_size(job->arena, needed), bitmap_format_choices[bitmap->format].name,
                 text_size(job->arena, room));
}

static bool output_bitmap(Job *job, const ImagePage *page, const BitmapSettings *settings,
                          KilnBytes file, bool measure) {
    Output *output = output_asset(job, page->output, KILN_ASSET_BITMAP, file);
    KilnBitmap bitmap;
    if (!output || kiln_bitmap_view(file, &bitmap) != KILN_OK)
        return false;
    if (!page->of_sheet && !settings->strips)
        warn_past_texture_memory(job, page->name, &bitmap);
    bitmap_add_facts(output->facts, &bitmap);
    if (measure) {
        const ColourSpace space = space_of(bitmap.format);
        Image shown = bitmap_to_image(job->arena, &bitmap);
        output_set_psnr(output, image_psnr(&page->image, &shown, &space));
        image_release(job->arena, &shown);
    }
    return true;
}

static bool share_palette(Job *job, const BitmapSettings *settings, Effort effort,
                          const ImagePage *pages, size_t count, Quantised *result) {
    Image *images = ARENA_NEW(job->arena, Image, count);
    for (size_t i = 0; i < count; i++)
        images[i] = pages[i].image;
    const QuantiseSettings wanted = {.space = space_of(bitmap_chosen_format(settings)),
                                     .colours = settings->scene_palette ? PALETTE_LIMIT
                                                                        : palette_size(settings),
                                     .dither = settings->image.dither,
                                     .effort = effort,
                                     .fixed = settings->scene_palette};
    return image_quantise(job, count == 1 ? pages->name : "an input", images, count,
                          &settings->image, wanted, result);
}

static bool write_pages(Job *job, const Request *request, const void *given, const ImagePage *pages,
                        size_t count) {
    Arena *arena = job->arena;
    const BitmapSettings *settings = given;
    const KilnBitmapFormat format = bitmap_chosen_format(settings);
    Quantised quantised = {0};
    if (kiln_bitmap_layouts[format].entry_bytes &&
        !share_palette(job, settings, request->effort, pages, count, &quantised))
        return false;

    for (size_t i = 0; i < count; i++) {
        const Image *image = &pages[i].image;
        KilnBitmap bitmap = {.format = format, .width = image->width, .height = image->height};
        uint32_t entries[PALETTE_LIMIT];
        uint32_t *values = ARENA_NEW(arena, uint32_t, image_area(image));
        if (quantised.indices)
            store_indexed(&quantised.palette, quantised.indices[i], &bitmap, entries, values);
        else if (bitmap_channels[format].grey)
            store_greys(arena, image, settings->image.dither, format, values);
        else
            store_colours(arena, image, settings->image.dither, &bitmap, values);
        KilnWriter writer = arena_writer(arena);
        kiln_bitmap_write(&writer, &bitmap, entries, values);
        arena_release(arena, values);
        if (!output_bitmap(job, &pages[i], settings, kiln_written(&writer), request->measure))
            return false;
        arena_release(arena, writer.data);
    }
    return true;
}

const TextureBackEnd bitmap_back_end = {
    .extension = "kbm",
    .settings_size = sizeof(BitmapSettings),
    .page_side = KILN_SHEET_LARGEST_SIDE,
    .check = check,
    .alpha_remedy = alpha_remedy,
    .write = write_pages,
};
