// The runtime's memory card driver, against a model of a card on the other end of the port.
#include <string.h>

#include "converters/ps1/card/card_image.h"
#include "runtime/ps1/card.h"
#include "runtime/ps1/port.h"
#include "tests/support/unit.h"

extern const Format card_format;

enum { SECTOR = KILN_CARD_SECTOR_BYTES, NEVER = -1 };

typedef struct {
    uint8_t bytes[KILN_CARD_BYTES];
} Card;

// --- In place of port.c

typedef enum { PULLED, TORN, SWAPPED, MISHAPS } Mishap; // torn: half of the sector is written

static struct {
    Card *card; // or NULL
    bool is_new;
    int exchanges_left; // until the mishap
    Mishap mishap;
    Card *other;
    unsigned garble_every, exchanges;
    bool by_interrupt;

    void (*on_acknowledge)(void);
    uint8_t heard[140], answer;
    size_t count;
    bool acknowledged;
} port;

void (*kiln_before_pads)(void), (*kiln_after_pads)(void);

void kiln_port_select(unsigned socket, void (*on_acknowledge)(void)) {
    assert_int_equal(socket, 0);
    port.on_acknowledge = on_acknowledge;
    port.count = 0;
    port.exchanges++;
    if (port.exchanges_left == 0 && port.mishap != TORN) {
        port.card = port.mishap == SWAPPED ? port.other : NULL;
        port.is_new = true;
        port.exchanges_left = NEVER;
    }
}

void kiln_port_release(void) {
    if (port.exchanges_left == 0)
        port.card = NULL;
    port.exchanges_left -= port.exchanges_left != NEVER;
}

void kiln_port_stop_interrupts(void) {
    port.on_acknowledge = NULL;
}

static uint8_t xor_of(const uint8_t *bytes, size_t size) {
    return size ? *bytes ^ xor_of(bytes + 1, size - 1) : 0;
}

static uint8_t answer_read(size_t at, const uint8_t *sector) {
    if (at < 10)
        return at < 8 ? 0x5C : port.heard[at - 4];
    if (at < 138)
        return sector[at - 10];
    return at == 138 ? xor_of(port.heard + 4, 2) ^ xor_of(sector, SECTOR) : 0x47;
}

static uint8_t answer_write(size_t at, uint8_t *sector) {
    if (at < 137)
        return 0;
    if (xor_of(port.heard + 4, 2 + SECTOR + 1))
        return 0x4E;
    const bool torn = port.exchanges_left == 0;
    memcpy(sector, port.heard + 6, torn ? 9 : SECTOR);
    port.is_new = false;
    return torn ? 0xFF : 0x47;
}

void kiln_port_send(uint8_t byte) {
    const size_t at = port.count++;
    const uint8_t noise = port.garble_every && port.exchanges % port.garble_every == 0 && at == 50;
    port.heard[at] = byte ^ noise;
    const bool writes = port.heard[1] == 0x57;
    port.acknowledged = port.card && at < (writes ? 137 : 139);
    port.answer = at == 1 && port.is_new ? 0x08 : 0;
    if (!port.card) {
        port.answer = 0xFF;
    } else if (at > 5) {
        assert_in_range(kiln_be16(port.heard + 4), 0, 0x3FF);
        uint8_t *sector = port.card->bytes + SECTOR * kiln_be16(port.heard + 4);
        port.answer = (writes ? answer_write(at, sector) : answer_read(at, sector)) ^ noise;
    }
}

uint8_t kiln_port_receive(void) {
    return port.answer;
}

bool kiln_port_await_acknowledge(uint32_t microseconds) {
    assert_true(microseconds >= 1000);
    return port.acknowledged;
}

static KilnStatus finished(KilnStatus start) {
    for (int frames = 0; start == KILN_OK && kiln_card_poll() == KILN_BUSY; frames++) {
        assert_true(frames < 5000);
        kiln_before_pads();
        kiln_after_pads();
        for (int i = 0; i < 140 && port.by_interrupt && port.on_acknowledge && port.acknowledged;
             i++)
            port.on_acknowledge();
    }
    return start == KILN_OK ? kiln_card_poll() : start;
}

// --- The tests

static const KilnSave ours = {.name = "BASLUS-00000OURS", .title = "A z9"};
static uint8_t data[3][20000], loaded[sizeof data[0]];

static void switch_on(Card *card) {
    kiln_card_link = (CardLink){0};
    memset(&port, 0, sizeof port);
    port.card = card;
    port.is_new = true;
    port.exchanges_left = NEVER;
    random_fill(&(Random){1}, data, sizeof data);
}

static void format(Card *card) {
    random_fill(&(Random){2}, card, sizeof *card);
    switch_on(card);
    assert_int_equal(finished(kiln_card_format(0)), KILN_OK);
}

static void save(const char *name, size_t which, size_t size) {
    assert_int_equal(finished(kiln_card_save(&(KilnSave){.name = name}, data[which], size)),
                     KILN_OK);
}

static bool holds(const char *name, size_t which, size_t size) {
    return finished(kiln_card_load(&(KilnSave){.name = name}, loaded, sizeof loaded)) == KILN_OK &&
           kiln_card().size == size && memcmp(loaded, data[which], size) == 0;
}

static size_t errors(const Card *card) {
    return count_findings(&card_format, (KilnBytes){card->bytes, sizeof card->bytes}, NULL);
}

static void a_first_save_has_these_bytes(void **state) {
    (void)state;
    static Card card;
    format(&card);
    assert_int_equal(finished(kiln_card_save(&ours, "123456789", 9)), KILN_OK);
    assert_memory_equal(card.bytes, "MC\0", 4);
    assert_int_equal(card.bytes[127], 0x0E);
    assert_memory_equal(card.bytes + SECTOR,
                        "\x51\0\0\0\0\x20\0\0\xFF\xFF"
                        "BASLUS-00000OURS",
                        27);
    assert_memory_equal(card.bytes + 2 * SECTOR, "\xA0\0\0\0\0\0\0\0\xFF\xFF", 11);
    assert_memory_equal(card.bytes + 35 * SECTOR, "\xFF\xFF\xFF\xFF\0\0\0\0\xFF\xFF", 11);
    assert_memory_equal(card.bytes + 64 * SECTOR, "SC\x11\x01\x82\x60\x81\x40\x82\x9A\x82\x58", 13);
    assert_memory_equal(card.bytes + 68 * SECTOR, "KSAV\1\0\0\0\1\0\0\0\x09\0\0\0\x26\x39\xF4\xCB",
                        20);
    assert_memory_equal(card.bytes + 69 * SECTOR, "123456789", 10);
    assert_int_equal(errors(&card), 0);
    assert_int_equal(kiln_card().free_blocks, 14);
}

static void each_kind_of_card_is_told_apart(void **state) {
    (void)state;
    static Card card, before, second;
    format(&second);
    switch_on(NULL);
    assert_int_equal(finished(kiln_card_save(&ours, data, 1)), KILN_NO_CARD);
    port.card = &card;
    assert_int_equal(finished(kiln_card_save(&ours, data, 1)), KILN_CARD_UNFORMATTED);
    assert_memory_equal(&card, &before, sizeof card);
    assert_int_equal(finished(kiln_card_format(0)), KILN_OK);
    assert_int_equal(finished(kiln_card_load(&ours, loaded, 1)), KILN_NOT_FOUND);

    save("A", 0, sizeof data[0]);
    save("B", 1, sizeof data[0]);
    save("C", 2, sizeof data[0]);
    assert_int_equal(finished(kiln_card_save(&ours, data, 3713)), KILN_CARD_FULL);
    assert_int_equal(kiln_card().needed_blocks, 2);
    assert_int_equal(kiln_card().free_blocks, 0);
    save("B", 0, 100);
    assert_int_equal(finished(kiln_card_format(0)), KILN_OK);
    assert_true(holds("B", 0, 100) && holds("C", 2, sizeof data[0]));
    assert_int_equal(finished(kiln_card_load(&(KilnSave){.name = "B"}, loaded, 99)), KILN_NO_ROOM);

    port.card = &second;
    port.is_new = true;
    assert_int_equal(finished(kiln_card_save(&ours, data, 1)), KILN_CARD_SWAPPED);
    assert_int_equal(finished(kiln_card_check(0)), KILN_OK);
    assert_int_equal(kiln_card().free_blocks, 15);

    const KilnSave wrong[] = {{0},
                              {.name = "A*"},
                              {.name = "123456789012345678901"},
                              {.name = "A", .slot = 2},
                              {.name = "A", .title = "\n"},
                              {.name = "A", .icon = {data[0], 256}}};
    for (size_t i = 0; i < KILN_COUNT(wrong); i++)
        assert_int_equal(kiln_card_save(&wrong[i], data, 1), KILN_BAD_ARGUMENT);
}

// Ours lies between two of another game's, beside the blocks of one that was deleted.
static void prepare(Card *card, size_t old_size) {
    format(card);
    save("FIRST", 2, 10);
    for (int i = 0; i < 4; i++)
        save("DELETED", 2, 10);
    save("SECOND", 2, 4000);
    for (size_t generation = 2; old_size && generation-- > 0;)
        save(ours.name, 2 * generation, old_size);
    assert_int_equal(finished(kiln_card_delete(&(KilnSave){.name = "DELETED"})), KILN_OK);
}

// A size of 0 stands for no save. Gives whether the job ran to its end.
static bool interrupt(const Card *start, size_t old_size, size_t new_size, Mishap mishap,
                      int when) {
    static Card card, other;
    card = other = *start;
    switch_on(&card);
    port.exchanges_left = when;
    port.mishap = mishap;
    port.other = &other;
    port.by_interrupt = when % 2;
    const KilnStatus status =
        finished(new_size ? kiln_card_save(&ours, data[1], new_size) : kiln_card_delete(&ours));
    // In its first two exchanges, a job has not yet chosen its card.
    if (mishap == SWAPPED && when < 2)
        return false;
    assert_true(status == KILN_OK ||
                status == (mishap == SWAPPED ? KILN_CARD_SWAPPED : KILN_NO_CARD));
    assert_memory_equal(&other, start, sizeof other);

    switch_on(&card);
    const bool is_gone = finished(kiln_card_load(&ours, loaded, sizeof loaded)) == KILN_NOT_FOUND;
    const bool is_old = old_size ? holds(ours.name, 0, old_size) : is_gone;
    const bool is_new = new_size ? holds(ours.name, 1, new_size) : is_gone;
    assert_true(is_new || (is_old && status != KILN_OK));
    assert_true(mishap == TORN || errors(&card) == 0);

    save(ours.name, 2, 200);
    assert_true(holds(ours.name, 2, 200) && holds("FIRST", 2, 10) && holds("SECOND", 2, 4000));
    assert_int_equal(finished(kiln_card_delete(&ours)), KILN_OK);
    assert_in_range(kiln_card().free_blocks, mishap == TORN ? 10 : 12,
                    12); // a torn entry may keep its blocks
    return status == KILN_OK;
}

static void a_card_pulled_at_any_sector_holds_the_old_save_or_the_new(void **state) {
    (void)state;
    static const size_t sizes[][2] = {{0, 300}, {300, 500}, {300, 3800}, {3800, 0}};
    static Card start;
    for (size_t i = 0; i < KILN_COUNT(sizes); i++) {
        prepare(&start, sizes[i][0]);
        for (Mishap mishap = PULLED; mishap < MISHAPS; mishap++) {
            int when = 0;
            while (!interrupt(&start, sizes[i][0], sizes[i][1], mishap, when))
                when++;
            assert_true(when > 18);
        }
    }
}

static void a_damaged_copy_is_passed_over_and_then_replaced(void **state) {
    (void)state;
    static Card card;
    format(&card);
    save(ours.name, 0, 300);
    save(ours.name, 1, 300);
    uint8_t *first = card.bytes + 69 * SECTOR, *second = card.bytes + 99 * SECTOR;
    *second ^= 1;
    assert_true(holds(ours.name, 0, 300));
    save(ours.name, 2, 300);
    assert_memory_equal(first, data[0], SECTOR);
    assert_true(holds(ours.name, 2, 300));
    *first ^= 1;
    *second ^= 1;
    assert_int_equal(finished(kiln_card_load(&ours, loaded, 300)), KILN_BAD_CHECKSUM);
    assert_int_equal(errors(&card), 1);
}

static void noise_broken_sectors_and_looping_chains_do_no_harm(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    static Card card;
    format(&card);
    kiln_card_put_entry(card.bytes + SECTOR,
                        &(KilnCardEntry){.state = KILN_BLOCK_FIRST, .next = 1, .name = "LOOP"});
    kiln_card_put_entry(card.bytes + 2 * SECTOR,
                        &(KilnCardEntry){.state = KILN_BLOCK_MIDDLE, .next = 1});
    kiln_put_le32(card.bytes + 16 * SECTOR, 3 * 64 + 5);
    port.garble_every = 3;
    save(ours.name, 0, 300);
    assert_true(holds(ours.name, 0, 300));
    assert_memory_equal(card.bytes + 36 * SECTOR, data[0], SECTOR);

    CardImage image;
    KilnBytes found;
    assert_int_equal(card_image_open(arena, (KilnBytes){card.bytes, sizeof card.bytes}, &image),
                     KILN_OK);
    const KilnCardFile file = kiln_card_file(image.entries, 2);
    assert_int_equal(card_save_data(card_file_bytes(arena, &image, &file), &found), KILN_OK);
    assert_memory_equal(found.data, data[0], 300);
    assert_int_equal(errors(&card), 1);

    port.garble_every = 1;
    assert_int_equal(finished(kiln_card_check(0)), KILN_DEVICE_ERROR);
}

static void the_host_reads_the_newest_copy(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    static Card card;
    format(&card);
    for (unsigned version = 0; version < 3; version++) {
        save(ours.name, version, 300);
        CardImage image;
        KilnBytes found;
        assert_int_equal(card_image_open(arena, BYTES_OF(card.bytes), &image), KILN_OK);
        const KilnCardFile file = kiln_card_file(image.entries, 0);
        assert_int_equal(card_save_data(card_file_bytes(arena, &image, &file), &found), KILN_OK);
        assert_memory_equal(found.data, data[version], 300);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(a_first_save_has_these_bytes),
        JOB_TEST(each_kind_of_card_is_told_apart),
        JOB_TEST(a_card_pulled_at_any_sector_holds_the_old_save_or_the_new),
        JOB_TEST(a_damaged_copy_is_passed_over_and_then_replaced),
        JOB_TEST(noise_broken_sectors_and_looping_chains_do_no_harm),
        JOB_TEST(the_host_reads_the_newest_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
