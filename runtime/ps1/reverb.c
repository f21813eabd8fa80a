// The SPU's reverb unit, with the customary settings that psx-spx lists.
#include "runtime/ps1/internal.h"

typedef struct {
    uint32_t bytes; // of its work area, at the top of sound RAM
    uint16_t settings[32];
} Preset;

static const Preset presets[] = {
    [KILN_ROOM - 1] = {9920, {0x007D, 0x005B, 0x6D80, 0x54B8, 0xBED0, 0x0000, 0x0000, 0xBA80,
                              0x5800, 0x5300, 0x04D6, 0x0333, 0x03F0, 0x0227, 0x0374, 0x01EF,
                              0x0334, 0x01B5, 0x0000, 0x0000, 0x0000, 0x0000, 0x0000, 0x0000,
                              0x0000, 0x0000, 0x01B4, 0x0136, 0x00B8, 0x005C, 0x8000, 0x8000}},
    [KILN_STUDIO - 1] = {28640, {0x00E3, 0x00A9, 0x6F60, 0x4FA8, 0xBCE0, 0x4510, 0xBEF0, 0xA680,
                                 0x5680, 0x52C0, 0x0DFB, 0x0B58, 0x0D09, 0x0A3C, 0x0BD9, 0x0973,
                                 0x0B59, 0x08DA, 0x08D9, 0x05E9, 0x07EC, 0x04B0, 0x06EF, 0x03D2,
                                 0x05EA, 0x031D, 0x031C, 0x0238, 0x0154, 0x00AA, 0x8000, 0x8000}},
    [KILN_HALL - 1] = {44512, {0x01A5, 0x0139, 0x6000, 0x5000, 0x4C00, 0xB800, 0xBC00, 0xC000,
                               0x6000, 0x5C00, 0x15BA, 0x11BB, 0x14C2, 0x10BD, 0x11BC, 0x0DC1,
                               0x11C0, 0x0DC3, 0x0DC0, 0x09C1, 0x0BC4, 0x07C1, 0x0A00, 0x06CD,
                               0x09C2, 0x05C1, 0x05C0, 0x041A, 0x0274, 0x013A, 0x8000, 0x8000}},
    [KILN_SPACE - 1] = {63168, {0x033D, 0x0231, 0x7E00, 0x5000, 0xB400, 0xB000, 0x4C00, 0xB000,
                                0x6000, 0x5400, 0x1ED6, 0x1A31, 0x1D14, 0x183B, 0x1BC2, 0x16B2,
                                0x1A32, 0x15EF, 0x15EE, 0x1055, 0x1334, 0x0F2D, 0x11F6, 0x0C5D,
                                0x1056, 0x0AE1, 0x0AE0, 0x07A2, 0x0464, 0x0232, 0x8000, 0x8000}},
    [KILN_ECHO - 1] = {98368, {0x0001, 0x0001, 0x7FFF, 0x7FFF, 0x0000, 0x0000, 0x0000, 0x8100,
                               0x0000, 0x0000, 0x1FFF, 0x0FFF, 0x1005, 0x0005, 0x0000, 0x0000,
                               0x1005, 0x0005, 0x0000, 0x0000, 0x0000, 0x0000, 0x0000, 0x0000,
                               0x0000, 0x0000, 0x1004, 0x1002, 0x0004, 0x0002, 0x8000, 0x8000}},
};

// Whatever the work area held would otherwise be heard.
static KilnStatus clear_from(uint32_t address) {
    const uint32_t zeros[256] = {0};
    KilnStatus status = KILN_OK;
    for (; address < SPU_RAM_BYTES && status == KILN_OK; address += sizeof zeros)
        status = kiln_sound_ram_write(
            address,
            (KilnBytes){(const uint8_t *)zeros, KILN_MIN(sizeof zeros, SPU_RAM_BYTES - address)});
    return status;
}

KilnStatus kiln_set_reverb(KilnReverb reverb, unsigned volume, uint32_t reserved_bytes) {
    if ((size_t)reverb > KILN_COUNT(presets))
        return KILN_BAD_ARGUMENT;
    const Preset *const preset = reverb == KILN_NO_REVERB ? NULL : &presets[reverb - 1];
    if (preset && preset->bytes > reserved_bytes)
        return kiln_no_room(preset->bytes, reserved_bytes, "bytes of the manifest's \"reverb\"");
    kiln_set_spu_volume(SPU_REVERB_VOLUME, 0, 0);
    SPU_CONTROL &= (uint16_t)~SPU_REVERB_ON;
    if (!preset)
        return KILN_OK;

    const uint32_t start = SPU_RAM_BYTES - preset->bytes;
    const KilnStatus status = clear_from(start);
    SPU_REVERB_START = (uint16_t)(start / SPU_ADDRESS_UNIT);
    for (size_t i = 0; i < KILN_COUNT(preset->settings); i++)
        SPU_REVERB_SETTING(i) = preset->settings[i];
    SPU_CONTROL |= SPU_REVERB_ON;
    kiln_set_spu_volume(SPU_REVERB_VOLUME, volume, INT16_MAX);
    return status;
}
