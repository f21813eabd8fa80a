// Warns of art that a build passes over for its format.
#include <string.h>

#include "converters/base/path.h"
#include "converters/build/build.h"

static const struct {
    const char *extensions, *what, *cure;
} unread_formats[] = {
    {"xcf kra ora clip pdn psb afphoto procreate pxo svg ai webp avif heic jxl tif tiff exr hdr "
     "dds "
     "ktx ktx2 pcx lbm ppm pgm qoi",
     "a picture", "export it as PNG"},
    {"ldtk", "a tile map", "export it for Tiled"},
    {"woff woff2", "a font", "convert it to TTF"},
    {"m4a aac mp2 wma ac3 caf au aup3", "a sound", "export it as WAV"},
    {"mod xm s3m mptm flp mmpz mscz", "a song", "export it as MIDI, or as WAV to stream it"},
    {"blend bbmodel 3ds max ma mb c4d lwo skp stl ply usd usda usdc usdz vox x3d md2 md3 abc",
     "a model", "export it as glTF"},
};

// Whether a file of the same name, but for its extension, is used: hero.png beside hero.xcf.
static bool has_been_exported(const Build *build, const SourceFile *source) {
    const SourceFiles *sources = &build->sources;
    const size_t length = (size_t)(path_extension(source->name) - source->name);
    for (size_t i = sources_first_from(sources, source->name, length);
         i < sources->count && !text_order_any_case(sources->items[i].name, source->name, length);
         i++)
        if (sources->items[i].recipe || sources->items[i].left_out)
            return true;
    return false;
}

void build_warn_of_unread_art(const Build *build) {
    Job *job = build->job;
    for (size_t i = 0; i < build->sources.count; i++) {
        const SourceFile *source = &build->sources.items[i];
        if (source->recipe || source->left_out ||
            map_find(&job->dependency_index, text_bytes(source->path))) // something read it
            continue;
        for (size_t row = 0; row < KILN_COUNT(unread_formats); row++)
            if (path_has_extension(source->name, unread_formats[row].extensions) &&
                !source->claimed && !has_been_exported(build, source))
                job_warn(job, source->path,
                         "is %s in a format that Kiln cannot read; %s, or give it a rule with "
                         "\"skip\"",
                         unread_formats[row].what, unread_formats[row].cure);
    }
}
