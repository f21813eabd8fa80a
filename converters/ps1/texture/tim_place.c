#include "converters/ps1/texture/tim_place.h"

// img2tim's defaults, which clear a pair of 320x240 frame buffers stacked or side by side.
enum { DEFAULT_X = 640, DEFAULT_CLUT_Y = 480 };

static void move(KilnTimBlock *block, int x, int y) {
    block->x = (uint16_t)x;
    block->y = (uint16_t)y;
}

static bool hits_any(const KilnTimBlock *block, const TimFile *files, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (kiln_tim_blocks_overlap(block, &files[i].view.pixels))
            return true;
    return false;
}

static bool fail_outside(Job *job, const char *name, const char *what, const KilnTimBlock *block) {
    const int right = block->x + block->width - KILN_VRAM_WIDTH;
    const int below = block->y + block->height - KILN_VRAM_HEIGHT;
    return job_fail(job, name,
                    "its %s, %ux%u halfwords at %u,%u, would run %d past the %s edge of the "
                    "1024x512 of VRAM; choose another position",
                    what, block->width, block->height, block->x, block->y,
                    right > 0 ? right : below, right > 0 ? "right" : "bottom");
}

// Goes down each column of pages in turn, from `first_x` round to it again, for the first free
// place in which the image crosses no page that it need not.
static bool find_room(TimFile *files, size_t index, int first_x) {
    KilnTimBlock *block = &files[index].view.pixels;
    for (int step = 0; step < KILN_VRAM_WIDTH; step += KILN_PAGE_STEP) {
        for (int y = 0; y < KILN_VRAM_HEIGHT; y++) {
            if (y % KILN_PAGE_TEXELS && y % KILN_PAGE_TEXELS + block->height > KILN_PAGE_TEXELS)
                continue;
            move(block, (first_x + step) % KILN_VRAM_WIDTH, y);
            if (kiln_tim_block_in_vram(block) && !hits_any(block, files, index))
                return true;
        }
    }
    move(block, 0, 0);
    return false;
}

static bool place_pixels(Job *job, const ImagePage *sources, const TimSettings *settings,
                         TimFile *files, size_t count) {
    const bool given = settings->at[0] != TIM_UNSET;
    KilnTimBlock *first = &files->view.pixels;
    const int first_x =
        given ? settings->at[0] : KILN_CLAMP(KILN_VRAM_WIDTH - first->width, 0, DEFAULT_X);
    if (given) {
        move(first, settings->at[0], settings->at[1]);
        if (!kiln_tim_block_in_vram(first))
            return fail_outside(job, sources->name, "pixels", first);
    }
    bool full = false;
    for (size_t i = given; i < count; i++) {
        const KilnTimBlock *block = &files[i].view.pixels;
        if (!kiln_tim_block_in_vram(block)) {
            job_warn(job, sources[i].name,
                     "needs %ux%u halfwords, and VRAM has 1024x512, so it cannot be loaded whole; "
                     "try --resize",
                     block->width, block->height);
        } else if (!full && !find_room(files, i, first_x - first_x % KILN_PAGE_STEP)) {
            if (given)
                return job_fail(job, sources[i].name,
                                "finds no room in VRAM beside the images before it");
            job_note(job, sources[i].name,
                     "finds no room in VRAM beside the images before it; the rest are put at 0,0");
            full = true;
        }
    }
    return true;
}

static bool place_clut(Job *job, const char *name, const TimSettings *settings,
                       const TimFile *files, size_t count, KilnTimBlock *clut) {
    if (settings->clut_at[0] != TIM_UNSET) {
        move(clut, settings->clut_at[0], settings->clut_at[1]);
        if (clut->x % KILN_CLUT_STEP)
            return job_fail(job, name,
                            "its palette's x must be a multiple of 16, such as %d, not %u",
                            clut->x - clut->x % KILN_CLUT_STEP, clut->x);
        if (!kiln_tim_block_in_vram(clut))
            return fail_outside(job, name, "palette", clut);
        return !hits_any(clut, files, count) ||
               job_fail(job, name, "its palette at %u,%u would lie on its own pixels; move either",
                        clut->x, clut->y);
    }
    for (int step = 0; step < KILN_VRAM_HEIGHT; step++) {
        for (int x = 0; x < KILN_VRAM_WIDTH; x += KILN_CLUT_STEP) {
            move(clut, x, (DEFAULT_CLUT_Y + step) % KILN_VRAM_HEIGHT);
            if (kiln_tim_block_in_vram(clut) && !hits_any(clut, files, count))
                return true;
        }
    }
    move(clut, 0, DEFAULT_CLUT_Y);
    // Images that cannot be in VRAM together, or at all, have been spoken of already.
    return count > 1 || !kiln_tim_block_in_vram(&files->view.pixels) ||
           job_fail(job, name, "leaves no room in VRAM for its palette; try --resize");
}

bool tim_place(Job *job, const ImagePage *sources, const TimSettings *settings, TimFile *files,
               size_t count) {
    KilnTimBlock clut = files->view.clut;
    if (!place_pixels(job, sources, settings, files, count) ||
        (clut.data && !place_clut(job, sources->name, settings, files, count, &clut)))
        return false;
    for (size_t i = 0; i < count; i++)
        files[i].view.clut = clut;
    return true;
}
