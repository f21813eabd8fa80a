// The sources of 2D games, laid out as pages of pixels and a table that points into them.
#ifndef KILN_READ_SHEET_SHEET_H
#define KILN_READ_SHEET_SHEET_H

#include "converters/read/image/image.h"
#include "formats/sheet.h"

// A tile set is only converted when it is asked for by name.
#define SHEET_SOURCE_EXTENSIONS "json xml fnt tmx tmj aseprite ase ttf otf ttc"
#define SHEET_EXTENSIONS SHEET_SOURCE_EXTENSIONS " tsx tsj"

typedef enum {
    SHEET_NONE,
    SHEET_ASEPRITE,
    SHEET_SPRITE_JSON,
    SHEET_BMFONT,
    SHEET_OUTLINE_FONT,
    SHEET_TILED,
    SHEET_TILE_SET,
} SheetKind;

// What a file is, from its extension and, where that is shared, its content. A file that cannot be
// read is an error. This needs no XML library.
bool sheet_recognise(Job *job, const char *path, SheetKind *kind);

// The file beside `path` that was exported from it, or is its twin in another form; or NULL. The
// two would be converted to one name.
const char *sheet_exported_twin(Job *job, const char *path, SheetKind kind);

typedef struct Sheet {
    Image *pages; // at least one
    size_t page_count;
    KilnSheetRect *rects; // of its distinct pictures; a back end may set their palettes
    size_t rect_count;
    bool is_font;

    // Appends the table, as formats/sprites.h, font.h or tilemap.h lay it out.
    void (*write_table)(Arena *arena, const struct Sheet *sheet, KilnWriter *table);
    void *content;         // for that
    const char *extension; // of the table's file
} Sheet;

enum { DEFAULT_FONT_SIZE = 16, FONT_SIZE_LIMIT = 256 };

// What a user can ask of a sheet. All zeros are the defaults.
typedef struct {
    int tile_side;          // to which a map's tiles are cut; 0 leaves them whole
    bool tiles_only;        // leave out the pictures of image layers and tile objects
    int font_size;          // pixels to the em
    const char *characters; // with those of the files, in place of ASCII's
    Texts character_files;
} SheetOptions;

// How the source's pixels are to be taken.
typedef struct {
    SheetOptions options;
    unsigned page_side;
    unsigned border; // texels round each picture that repeat its edge
    bool hard_alpha; // the pages will have only clear and solid texels
    // Called on each image once it is loaded, as for a colour key. May be NULL.
    bool (*prepare)(Job *job, const char *path, Image *image, const void *context);
    const void *context;
} SheetSettings;

bool sheet_load(Job *job, const char *path, const SheetSettings *settings, Sheet *sheet);

// "a.tim" for page 0, then "a.1.tim", "a.2.tim".
const char *sheet_page_path(Arena *arena, const char *first_page, size_t page);

#endif
