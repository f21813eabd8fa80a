// Shows one texture in the middle of an NTSC screen, with no SDK.
#include "assets.h"
#include "runtime/ps2/kiln_ps2.h"

int main(void) {
    static _Alignas(KILN_QWORD) uint8_t assets[BYTES_FOR_SCENE_MAIN], tags[KILN_PS2_PAGE];
    const KilnPs2Layout layout = {.width = ASSETS_SCREEN_WIDTH, .height = ASSETS_SCREEN_HEIGHT};
    KilnArchive scene;
    KilnPicture picture;
    KilnPs2Display display;
    if (kiln_load_embedded(SCENE_MAIN, assets, sizeof assets, &scene) != KILN_OK ||
        kiln_ps2_check_layout(&scene, &layout) != KILN_OK ||
        kiln_find_picture(&scene, ASSET_PICTURE_GSP, &picture) != KILN_OK ||
        kiln_ps2_open_display(&display, &layout) != KILN_OK)
        return 1;

    KilnPs2Chain chain;
    kiln_ps2_chain_begin(&chain, &kiln_ps2_bare_metal, tags, sizeof tags);
    kiln_ps2_chain_upload_scene(&chain, &scene); // with the first frame
    for (;;) {
        const KilnSurface screen = kiln_ps2_begin_frame(&display, &chain);
        kiln_draw_clear(&screen, 0x102040);
        kiln_draw_picture(
            &screen, &picture,
            (KilnPlace){.x = screen.width / 2, .y = screen.height / 2, .centred = true});
        if (kiln_ps2_show_frame(&display, &chain) != KILN_OK)
            return 1;
        kiln_ps2_chain_begin(&chain, &kiln_ps2_bare_metal, tags, sizeof tags);
    }
}
