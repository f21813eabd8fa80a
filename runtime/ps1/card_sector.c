// The exchanges are those of psx-spx, "Memory Card Read/Write Commands". One takes 6 ms, so after
// its first byte it is carried on by the port's interrupt, and finished before the pads are next
// read.
#include "runtime/ps1/card.h"
#include "runtime/ps1/port.h"

enum { TO_CARD = 0x81, READ = 0x52, WRITE = 0x57, GOOD = 0x47, NEWLY_INSERTED = 0x08 };
enum { FLAGS_AT = 1, ADDRESS_AT = 4, SENT_DATA_AT = 6, ECHO_AT = 8, RECEIVED_DATA_AT = 10 };
enum { READ_BYTES = 140, WRITE_BYTES = 138, SUMMED_BYTES = 2 + KILN_CARD_SECTOR_BYTES };
enum {
    TRIES = 3,                       // plugging a pad in can garble one
    ACKNOWLEDGE_MICROSECONDS = 1500, // Sony's cards take 900 after a read's seventh byte
};

// Slow cards give stale data unless they rest for a frame between sectors.
typedef enum { IDLE, RESTING, DUE, MOVING } Stage;

CardLink kiln_card_link;

static struct {
    Stage stage;
    CardStep next;
    uint32_t length, tries;
    uint32_t sent; // bytes; the answer to the last is still to be taken
    uint8_t out[READ_BYTES], in[READ_BYTES];
} transfer;

static bool meets_another_card(void) {
    return transfer.sent > FLAGS_AT && transfer.in[FLAGS_AT] & NEWLY_INSERTED &&
           !kiln_card_link.may_be_new;
}

static bool has_stopped(void) {
    return transfer.sent == transfer.length ||
           (transfer.sent == FLAGS_AT + 1 && meets_another_card());
}

// The flags come before the address, so a card that was swapped in is never written.
static void go_on(void) {
    if (has_stopped())
        return;
    transfer.in[transfer.sent - 1] = kiln_port_receive();
    if (!has_stopped())
        kiln_port_send(transfer.out[transfer.sent++]);
}

static void start(void) {
    if (transfer.stage == RESTING) {
        transfer.stage = DUE;
    } else if (transfer.stage == DUE) {
        transfer.stage = MOVING;
        transfer.sent = 1;
        transfer.in[FLAGS_AT] = 0;
        kiln_port_select(kiln_card_link.slot, go_on);
        kiln_port_send(TO_CARD);
    }
}

static KilnStatus verdict(void) {
    const uint8_t *const in = transfer.in;
    if (transfer.sent == 1)
        return KILN_NO_CARD;
    if (meets_another_card())
        return KILN_CARD_SWAPPED;
    if (transfer.sent < transfer.length || in[transfer.length - 1] != GOOD)
        return KILN_DEVICE_ERROR;
    if (transfer.length == WRITE_BYTES)
        return KILN_OK;
    const bool right = kiln_be16(in + ECHO_AT) == kiln_be16(transfer.out + ADDRESS_AT) &&
                       kiln_card_sum(in + ECHO_AT, SUMMED_BYTES) == in[ECHO_AT + SUMMED_BYTES];
    return right ? KILN_OK : KILN_DEVICE_ERROR;
}

static void finish(void) {
    if (transfer.stage != MOVING)
        return;
    kiln_port_stop_interrupts();
    while (!has_stopped() && kiln_port_await_acknowledge(ACKNOWLEDGE_MICROSECONDS))
        go_on();
    if (transfer.sent == transfer.length)
        transfer.in[transfer.length - 1] = kiln_port_receive();
    kiln_port_release();

    const KilnStatus status = verdict();
    transfer.stage = IDLE;
    if (status == KILN_OK) {
        kiln_card_link.is_new = transfer.in[FLAGS_AT] & NEWLY_INSERTED;
        if (transfer.length == READ_BYTES)
            __builtin_memcpy(kiln_card_link.bytes, transfer.in + RECEIVED_DATA_AT,
                             KILN_CARD_SECTOR_BYTES);
        transfer.next();
    } else if (++transfer.tries < TRIES) {
        transfer.stage = RESTING;
    } else {
        kiln_card_link.status = status;
        kiln_card_link.seen[kiln_card_link.slot] &= status != KILN_CARD_SWAPPED;
    }
}

static void queue(uint8_t command, uint32_t sector, CardStep next) {
    __builtin_memset(transfer.out, 0, sizeof transfer.out);
    transfer.out[1] = command;
    kiln_put_be16(transfer.out + ADDRESS_AT, sector);
    transfer.length = command == READ ? READ_BYTES : WRITE_BYTES;
    transfer.next = next;
    transfer.tries = 0;
    transfer.stage = RESTING;
    kiln_before_pads = finish;
    kiln_after_pads = start;
}

void kiln_card_read(uint32_t sector, CardStep next) {
    queue(READ, sector, next);
}

void kiln_card_write(uint32_t sector, CardStep next) {
    queue(WRITE, sector, next);
    __builtin_memcpy(transfer.out + SENT_DATA_AT, kiln_card_link.bytes, KILN_CARD_SECTOR_BYTES);
    transfer.out[ADDRESS_AT + SUMMED_BYTES] =
        kiln_card_sum(transfer.out + ADDRESS_AT, SUMMED_BYTES);
}
