// Moves samples to sound RAM. Whole blocks of aligned memory go by DMA, and the rest through the
// FIFO, so that a sample never overwrites its neighbour.
#include "formats/vag.h"
#include "runtime/ps1/internal.h"

enum { TRANSFER_MODE = 3 << 4, STOPPED = 0, FROM_FIFO = 1 << 4, FROM_DMA = 2 << 4 };
enum { TRANSFER_BUSY = 1 << 10, PLAIN_TRANSFER = 4 };

// Waits for the transfer under way, and then for the SPU to take the new mode up.
static bool set_transfer_mode(uint16_t mode) {
    uint32_t looks = PATIENCE;
    spin(SPU_CYCLES_A_SAMPLE); // the busy flag takes that long to rise
    while (SPU_STATUS & TRANSFER_BUSY && looks)
        looks--;
    SPU_CONTROL = (uint16_t)((SPU_CONTROL & ~TRANSFER_MODE) | SPU_ON | mode);
    // That takes a sample at most. Some emulators never show it, so running out is no error.
    for (int left = SPU_CYCLES_A_SAMPLE; left && (SPU_STATUS & TRANSFER_MODE) != mode; left--)
        continue;
    return looks != 0;
}

// The BIOS leaves its boot sound's reverb running, which writes over its work area without end.
// Once stopped it still reads there (psx-spx, "Reverb Bits in SPUCNT Register"), so it is muted
// too.
static void stop_reverb_below(uint32_t end) {
    if (SPU_CONTROL & SPU_REVERB_ON && end > (uint32_t)SPU_REVERB_START * SPU_ADDRESS_UNIT) {
        spu_set_pair(SPU_REVERB_VOLUME, 0);
        SPU_CONTROL &= (uint16_t)~SPU_REVERB_ON;
    }
}

KilnStatus kiln_sound_ram_write(uint32_t address, KilnBytes bytes) {
    if (address % SPU_ADDRESS_UNIT || bytes.size % 2)
        return KILN_BAD_ARGUMENT;
    if (!kiln_has((KilnBytes){NULL, SPU_RAM_BYTES}, address, bytes.size))
        return kiln_no_room(bytes.size, SPU_RAM_BYTES - KILN_MIN(address, SPU_RAM_BYTES),
                            "bytes of sound RAM");
    stop_reverb_below((uint32_t)(address + bytes.size));
    SPU_BUS_TIMING = 0x200931E1; // the value that the BIOS writes with
    SPU_TRANSFER_TYPE = PLAIN_TRANSFER;
    size_t sent = 0;
    bool well = set_transfer_mode(STOPPED);
    SPU_TRANSFER_ADDRESS = (uint16_t)(address / SPU_ADDRESS_UNIT);
    well = well && set_transfer_mode(FROM_DMA) &&
           kiln_dma_blocks(DMA_SPU, DMA_FROM_RAM, bytes.data, bytes.size, &sent);

    while ((well = well && set_transfer_mode(STOPPED)) && sent < bytes.size) {
        SPU_TRANSFER_ADDRESS = (uint16_t)((address + sent) / SPU_ADDRESS_UNIT);
        do
            SPU_FIFO = kiln_le16(bytes.data + sent);
        while ((sent += 2) < bytes.size && sent % DMA_BLOCK_BYTES);
        well = set_transfer_mode(FROM_FIFO);
    }
    return well ? KILN_OK : KILN_DEVICE_ERROR;
}

KilnStatus kiln_sound_load(KilnSound *sound, KilnBytes file, uint32_t address) {
    KilnVag vag;
    const KilnStatus status = kiln_vag_view(file, &vag);
    if (status != KILN_OK)
        return status;
    if (vag.interleave)
        return KILN_WRONG_FORMAT;
    *sound = (KilnSound){.address = address,
                         .pitch = kiln_vag_pitch(vag.rate, KILN_VAG_PS1_CLOCK),
                         .volume = KILN_FULL_VOLUME,
                         .pan = KILN_PAN_MIDDLE,
                         .priority = KILN_VAB_FULL};
    return kiln_sound_ram_write(address, vag.data);
}

KilnStatus kiln_bank_load(KilnSoundBank *bank, KilnBytes file, uint32_t address) {
    const KilnStatus status = kiln_vab_view(file, &bank->vab);
    bank->address = address;
    return status == KILN_OK ? kiln_sound_ram_write(address, bank->vab.body) : status;
}
