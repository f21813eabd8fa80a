// Chains over shuffled physical pages, which the DMAC sees only once the cache is written back.
#include "runtime/ps2/kiln_ps2.h"
#include "tests/support/random.h"
#include "tests/target/ps2/dmac.h"

enum {
    PAGE_WORDS = 1024,
    AREA_PAGES = 300, // 1.17 MiB
    AREA_WORDS = AREA_PAGES * PAGE_WORDS,
    LONG_QWORDS = 70000,
    GUARD = 0x5A5A5A5A,
};

// The payload's pages, then the chain's.
static _Alignas(4096) uint32_t cached[2 * AREA_WORDS], ram[2 * AREA_WORDS];
static uint32_t *const payload = cached, *const buffer = cached + AREA_WORDS;
static uint32_t frames[2 * AREA_PAGES], gif[AREA_WORDS], registers[DMAC_REGISTER_WORDS];
static uint32_t pages_in_use; // of each area, to keep short tests quick
static Random random = {11};

static uint32_t physical(void *context, const void *address) {
    const uintptr_t offset = (uintptr_t)address - (uintptr_t)cached;
    CHECK(context == &random && offset < sizeof cached);
    return frames[offset / 4096] * 4096 + offset % 4096;
}

static void write_back(void *context) {
    CHECK(context == &random && !(registers[DMAC_CHCR] & 0x100));
    for (uint32_t page = 0; page < 2 * AREA_PAGES; page++)
        for (uint32_t i = 0; page % AREA_PAGES < pages_in_use && i < PAGE_WORDS; i++)
            ram[frames[page] * PAGE_WORDS + i] = cached[page * PAGE_WORDS + i];
}

static KilnPs2Port port = {physical, write_back, &random, 0};

static void expect_delivery(KilnPs2Chain *chain, const uint32_t *expected, size_t qwords) {
    pages_in_use = qwords > 1100 ? AREA_PAGES : 8;
    CHECK(kiln_ps2_send(chain) == KILN_OK && kiln_ps2_busy(&port));
    CHECK(dmac_run(registers, (uintptr_t)ram, !port.contiguous, gif, sizeof gif) == 16 * qwords);
    CHECK(!kiln_ps2_busy(&port));
    for (size_t i = 0; i < 4 * qwords; i++)
        CHECK(gif[i] == expected[i]);
}

typedef KilnStatus (*Append)(KilnPs2Chain *chain, const void *data, size_t qwords);

static void send_whole(Append append, size_t qwords, uint32_t data_offset, uint32_t chain_offset) {
    KilnPs2Chain chain;
    kiln_ps2_chain_begin(&chain, &port, buffer + 4 * chain_offset, 4 * (AREA_WORDS - PAGE_WORDS));
    CHECK(append(&chain, payload + 4 * data_offset, qwords) == KILN_OK);
    expect_delivery(&chain, payload + 4 * data_offset, qwords);
}

static void every_length_arrives(Append append) {
    for (size_t qwords = 0; qwords <= 1100; qwords++) {
        send_whole(append, qwords, 0, 0);
        send_whole(append, qwords, random_below(&random, 256), 255 - qwords % 256);
    }
    send_whole(append, LONG_QWORDS, 0, 0);
    send_whole(append, LONG_QWORDS, 77, 200);
}

static void pieces_of_both_kinds_arrive_in_order(void) {
    for (int round = 0; round < 200; round++) {
        KilnPs2Chain chain;
        kiln_ps2_chain_begin(&chain, &port, buffer + 4 * random_below(&random, 256), 7 * 4096);
        size_t sent = 0;
        for (size_t count = 0; sent + count <= 1000;
             count = random_below(&random, 1U << round % 9)) {
            const uint32_t *data = payload + 4 * sent;
            (random_below(&random, 4) ? kiln_ps2_chain_add : kiln_ps2_chain_refer)(&chain, data,
                                                                                   count);
            data += 4 * count;
            kiln_ps2_chain_add_qword(&chain, data[0] | (uint64_t)data[1] << 32,
                                     data[2] | (uint64_t)data[3] << 32);
            sent += count + 1;
        }
        expect_delivery(&chain, payload, sent);
        expect_delivery(&chain, payload, sent);
    }
}

static void pages_hold_254_quadwords(void) {
    send_whole(kiln_ps2_chain_add, 594, 0, 0);
    CHECK(buffer[4 * 0] == (1U << 28 | 254) && buffer[4 * 255] == 2U << 28);
    CHECK(buffer[4 * 256] == (1U << 28 | 254) && buffer[4 * 511] == 2U << 28);
    CHECK(buffer[4 * 512] == (1U << 28 | 86) && buffer[4 * 599] == 7U << 28);
}

static void a_full_buffer_is_an_error_and_is_never_overrun(void) {
    for (uint32_t room = 0; room <= 520; room++) {
        // Each page spends a quadword on its CNT and one on its NEXT or END.
        const uint32_t fits = room / 256 * 254 + (room % 256 > 2 ? room % 256 - 2 : 0);
        KilnPs2Chain chain;
        buffer[4 * room] = GUARD;
        kiln_ps2_chain_begin(&chain, &port, buffer, 16 * room);
        CHECK(kiln_ps2_chain_add(&chain, payload, fits) == (room ? KILN_OK : KILN_NO_ROOM));
        if (room)
            expect_delivery(&chain, payload, fits);
        kiln_ps2_chain_begin(&chain, &port, buffer, 16 * room);
        CHECK(kiln_ps2_chain_add(&chain, payload, fits + 1) == KILN_NO_ROOM);
        CHECK(kiln_ps2_chain_refer(&chain, payload, 0) == KILN_NO_ROOM);
        CHECK(kiln_ps2_send(&chain) == KILN_NO_ROOM && !kiln_ps2_busy(&port));
        kiln_ps2_chain_begin(&chain, &port, buffer, 16 * room);
        CHECK(kiln_ps2_chain_refer(&chain, payload, LONG_QWORDS) ==
              (room >= 276 ? KILN_OK : KILN_NO_ROOM));
        CHECK(buffer[4 * room] == GUARD);
    }
}

static void misuse_is_refused(void) {
    KilnPs2Chain chain;
    CHECK(kiln_ps2_chain_begin(&chain, &port, buffer + 2, 4096) == KILN_BAD_ARGUMENT);
    kiln_ps2_chain_begin(&chain, &port, buffer, 4096);
    CHECK(kiln_ps2_chain_refer(&chain, payload + 2, 1) == KILN_BAD_ARGUMENT);
    kiln_ps2_chain_begin(&chain, &port, buffer, 4096);
    CHECK(kiln_ps2_chain_end(&chain) == KILN_OK);
    CHECK(kiln_ps2_chain_add(&chain, payload, 1) == KILN_BAD_ARGUMENT);
}

static void selecting_sends_only_the_end_of_a_packet(void) {
    static KilnGsPacket packet;
    packet.select = (const uint8_t *)(payload + 40);
    KilnPs2Chain chain;
    kiln_ps2_chain_begin(&chain, &port, buffer, 4096);
    kiln_ps2_chain_select(&chain, &packet);
    expect_delivery(&chain, payload + 40, 7);
}

static void contiguous_memory_is_cut_only_at_the_limit_of_a_tag(void) {
    for (uint32_t i = 0; i < 2 * AREA_PAGES; i++)
        frames[i] = i;
    port.contiguous = true;
    send_whole(kiln_ps2_chain_refer, LONG_QWORDS, 77, 0);
    CHECK(buffer[0] == (3U << 28 | 65535) && buffer[4] == (3U << 28 | (LONG_QWORDS - 65535)));
    CHECK(buffer[8] == 7U << 28);
}

void run_tests(void) {
    test_ordinary_c();
    test_display();
    port.registers = (uintptr_t)registers;
    for (uint32_t i = 0; i < AREA_WORDS; i++)
        payload[i] = i * 2654435761U;
    for (uint32_t i = 0; i < 2 * AREA_PAGES; i++) {
        const uint32_t other = random_below(&random, i + 1);
        frames[i] = frames[other];
        frames[other] = i;
    }
    every_length_arrives(kiln_ps2_chain_add);
    every_length_arrives(kiln_ps2_chain_refer);
    pieces_of_both_kinds_arrive_in_order();
    pages_hold_254_quadwords();
    a_full_buffer_is_an_error_and_is_never_overrun();
    misuse_is_refused();
    selecting_sends_only_the_end_of_a_packet();
    contiguous_memory_is_cut_only_at_the_limit_of_a_tag();
    test_output("ok\n", 3);
}
