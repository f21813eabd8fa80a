// The pad and the drive together, while the host holds Cross, opens the lid and changes the pad.
#include "formats/crc32.h"
#include "runtime/ps1/internal.h"
#include "tests/target/ps1/report.h"

static void show_frames(int count) {
    while (count--)
        kiln_show_frame();
}

// Read without a pause, the pad meets most of the drive's interrupts.
static uint32_t the_pad_outlasts_interrupts(KilnMemory memory) {
    KilnFile file;
    uint32_t reads = 0, dropped = 0;
    kiln_file_read(&file, "LONG.BIN", memory.next, (size_t)(memory.end - memory.next));
    for (; file.status == KILN_BUSY; reads++) {
        kiln_read_pads();
        dropped += kiln_pad(0).held != KILN_CROSS;
        if (reads % 16 == 0)
            kiln_file_poll(&file);
    }
    EXPECT(file.status, KILN_OK);
    EXPECT(reads > 500, true);
    EXPECT(dropped, 0);
    return kiln_crc32(0, (KilnBytes){memory.next, file.size});
}

static void a_read_outlasts_an_open_lid(uint8_t *to, size_t capacity, uint32_t crc) {
    KilnFile file;
    kiln_file_read(&file, "LONG.BIN", to, capacity);
    EXPECT(kiln_cd_lid_is_open(), false);
    report("reading");
    while (!kiln_cd_lid_is_open() && kiln_file_poll(&file) == KILN_BUSY)
        kiln_show_frame();
    report("open");
    show_frames(180);
    EXPECT(kiln_cd_lid_is_open(), true);
    EXPECT(kiln_file_wait(&file), KILN_OK);
    EXPECT(kiln_cd_lid_is_open(), false);
    EXPECT(kiln_crc32(0, (KilnBytes){to, file.size}), crc);
}

static void is_analogue(void) {
    const KilnBytes bytes = kiln_pad_bytes(0);
    EXPECT(bytes.size, 8);
    EXPECT(bytes.data[0], 0x73);
    EXPECT(kiln_pad(0).left_x, -64);
    EXPECT(kiln_pad(0).held, KILN_CROSS);
}

static void a_dualshock_is_set_up_whenever_it_forgets(void) {
    kiln_pad_set_analogue(0, true);
    kiln_pad_rumble(0, true, 200);
    show_frames(8);
    EXPECT(kiln_pad_bytes(0).size, 4);
    EXPECT(kiln_le32(kiln_pad_bytes(0).data), 0xBFFF5A41);
    EXPECT(kiln_pad(0).held, KILN_CROSS);
    report("digital");
    show_frames(24);
    is_analogue();
    report("analogue");
    show_frames(12);
    report("resting");
    for (int i = 0; i < 90; i++)
        kiln_await_vblank();
    show_frames(8);
    is_analogue();
    report("analogue again");
    show_frames(12);
    kiln_pad_rumble(0, false, 0);
    show_frames(3);
}

int main(void) {
    KilnMemory memory = kiln_free_memory();
    KILN_MUST(kiln_init(&(KilnSetup){0}, &memory));
    const uint32_t crc = the_pad_outlasts_interrupts(memory);
    a_read_outlasts_an_open_lid(memory.next + 512 * 1024, 512 * 1024, crc);
    a_dualshock_is_set_up_whenever_it_forgets();
    finish();
}
