// The one way from pictures to a console's files. An image is one page, and a sprite sheet, a font
// or a map is some pages and a table; a console's back end sees only the pages.
#ifndef KILN_COMMON_BACK_END_H
#define KILN_COMMON_BACK_END_H

#include "converters/base/output.h"
#include "converters/base/tool.h"
#include "converters/common/image_settings.h"
#include "converters/reduce/image/palette_groups.h"

typedef struct {
    const char *name; // of its source, for messages
    Image image;      // left as it is, unless `expendable`
    bool expendable;  // its memory may be released once it has been read
    bool prepared;    // image_prepare() has been applied
    const char *output;
    const ImageRegions *regions; // of all the pages, the same for each; or NULL
    bool of_sheet;               // it is drawn a piece at a time
} ImagePage;

// Each `settings` is the console's own struct, which starts with an ImageSettings.
typedef struct {
    const char *extension; // of a page's file
    size_t settings_size;
    unsigned page_side; // of a sheet's pages, at most

    // Refuses settings that contradict each other, or `count` inputs.
    bool (*check)(Job *job, const void *settings, size_t count);

    // The option that keeps soft alpha, "" if there is none, or NULL if these settings lose none.
    const char *(*alpha_remedy)(const void *settings);

    // May be NULL. Whether neighbouring texels are mixed as the pages are drawn.
    bool (*is_filtered)(const void *settings);

    // May be NULL. Whether it would give regions palettes of their own.
    bool (*uses_regions)(const void *settings);

    // May be NULL. Called on each prepared image of a sheet, before it is cut into pieces.
    bool (*adapt)(Job *job, const char *path, Effort effort, void *settings, Image *image);

    // Makes an output of each page.
    bool (*write)(Job *job, const Request *request, const void *settings, const ImagePage *pages,
                  size_t count);
} TextureBackEnd;

// The work of a tool whose inputs are all images.
bool images_convert(Job *job, const Request *request, const void *settings,
                    const TextureBackEnd *back_end);

// The same if any may be a sheet. It needs libxml2, which takes longer to load than a small texture
// does to convert, so only the program kiln-sheet calls it.
bool sheets_convert(Job *job, const Request *request, const void *settings,
                    const TextureBackEnd *back_end);

// A Tool's `successor`: that program, if any input is a sheet.
const char *sheet_successor(const Request *request);

// Warns, and gives true, if more than the smoothing of edges will be cut to clear and solid.
bool warn_of_soft_alpha(Job *job, const char *name, const Image *image, const void *settings,
                        const TextureBackEnd *back_end);

void output_set_psnr(Output *output, double psnr);

#endif
