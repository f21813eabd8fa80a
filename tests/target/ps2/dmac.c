#include "tests/target/ps2/dmac.h"

enum { REFE, CNT, NEXT, REF, REFS, CALL, RET, END };

size_t dmac_run(uint32_t *registers, uintptr_t ram, bool paged, uint32_t *gif, size_t capacity) {
    CHECK(registers[0xE000 / 4] & 1);
    CHECK(registers[DMAC_CHCR] == 0x105 && registers[0xA020 / 4] == 0);
    size_t sent = 0;
    for (uint32_t at = registers[DMAC_TADR], tags = 0;; tags++) {
        CHECK(at % 16 == 0 && tags < 100000);
        const uint32_t *tag = (const uint32_t *)(ram + at);
        const uint32_t bytes = 16 * (tag[0] & 0xFFFF), id = tag[0] >> 28 & 7, address = tag[1];
        CHECK((tag[0] & 0x8FFF0000) == 0 && address % 16 == 0 && id != CALL && id != RET);
        const bool refers = id == REFE || id == REF || id == REFS;
        const uint32_t data = refers ? address : at + 16;
        CHECK(!paged || !bytes || (data + bytes - 1) / 4096 == (refers ? data : at) / 4096);
        CHECK(bytes <= capacity - sent);
        for (uint32_t i = 0; i < bytes / 4; i++)
            gif[sent / 4 + i] = ((const uint32_t *)(ram + data))[i];
        sent += bytes;
        if (id == REFE || id == END)
            break;
        const uint32_t after = refers ? at + 16 : data + bytes;
        const uint32_t following = id == NEXT ? address : after;
        CHECK(id == NEXT || following / 4096 == at / 4096);
        at = following;
    }
    registers[DMAC_CHCR] &= ~0x100U;
    return sent;
}
