// Builds DMA chains in which no tag's data crosses a page, unless memory is contiguous. The last
// quadword of each page is kept for the NEXT or END that leaves it.
#include "runtime/ps2/kiln_ps2.h"

typedef enum { TAG_CNT = 1, TAG_NEXT = 2, TAG_REF = 3, TAG_END = 7 } TagId;

enum { TAG_QWORDS = 65535 }; // the most that QWC can count

typedef uint64_t __attribute__((may_alias)) Half; // of a quadword

static void put_tag(uint8_t *at, TagId id, size_t qwords, uint32_t address) {
    Half *halves = (Half *)at;
    halves[0] = (uint64_t)address << 32 | (uint32_t)id << 28 | qwords;
    halves[1] = 0;
}

static uint32_t physical(const KilnPs2Chain *chain, const void *address) {
    return chain->port->physical(chain->port->context, address);
}

static size_t qwords_to_page_end(const void *address) {
    return (KILN_PS2_PAGE - (uintptr_t)address % KILN_PS2_PAGE) / KILN_QWORD;
}

// What may be used from `at` on, before the quadword that is kept.
static size_t room_at(const KilnPs2Chain *chain, const uint8_t *at) {
    return KILN_MIN(qwords_to_page_end(at), (size_t)(chain->end - at) / KILN_QWORD) - 1;
}

static bool require(KilnPs2Chain *chain, bool condition, KilnStatus otherwise) {
    if (chain->status == KILN_OK && !condition)
        chain->status = otherwise;
    return chain->status == KILN_OK;
}

// Moves on to the next page if this one has no room for `qwords`.
static bool make_room(KilnPs2Chain *chain, size_t qwords) {
    if (room_at(chain, chain->next) >= qwords)
        return true;
    const size_t skipped = qwords_to_page_end(chain->next);
    if (!require(chain, (size_t)(chain->end - chain->next) / KILN_QWORD > skipped + qwords,
                 KILN_NO_ROOM))
        return false;
    uint8_t *page = chain->next + KILN_QWORD * skipped;
    put_tag(chain->next, TAG_NEXT, 0, physical(chain, page));
    chain->next = page;
    return true;
}

KilnStatus kiln_ps2_chain_begin(KilnPs2Chain *chain, const KilnPs2Port *port, void *buffer,
                                size_t size) {
    *chain = (KilnPs2Chain){
        .port = port, .start = buffer, .end = (uint8_t *)buffer + size, .next = buffer};
    require(chain, (uintptr_t)buffer % KILN_QWORD == 0, KILN_BAD_ARGUMENT);
    require(chain, size >= KILN_QWORD, KILN_NO_ROOM);
    return chain->status;
}

KilnStatus kiln_ps2_chain_add(KilnPs2Chain *chain, const void *data, size_t qwords) {
    if (!require(chain, !chain->ended && (uintptr_t)data % sizeof(Half) == 0, KILN_BAD_ARGUMENT))
        return chain->status;
    chain->selected = NULL;
    const Half *from = data;
    while (qwords) {
        if (!chain->open_tag || !room_at(chain, chain->next)) {
            if (!make_room(chain, 2))
                break;
            chain->open_tag = chain->next;
            chain->next += KILN_QWORD;
        }
        const size_t count = KILN_MIN(qwords, room_at(chain, chain->next));
        Half *to = (Half *)chain->next;
        for (const Half *end = from + 2 * count; from != end; from += 2, to += 2) {
            to[0] = from[0];
            to[1] = from[1];
        }
        chain->next += KILN_QWORD * count;
        put_tag(chain->open_tag, TAG_CNT, (size_t)(chain->next - chain->open_tag) / KILN_QWORD - 1,
                0);
        qwords -= count;
    }
    return chain->status;
}

KilnStatus kiln_ps2_chain_add_qword(KilnPs2Chain *chain, uint64_t low, uint64_t high) {
    const uint64_t qword[] = {low, high};
    return kiln_ps2_chain_add(chain, qword, 1);
}

KilnStatus kiln_ps2_chain_refer(KilnPs2Chain *chain, const void *data, size_t qwords) {
    if (!require(chain, !chain->ended && (uintptr_t)data % KILN_QWORD == 0, KILN_BAD_ARGUMENT))
        return chain->status;
    chain->open_tag = NULL;
    chain->selected = NULL;
    for (const uint8_t *from = data; qwords && make_room(chain, 1);) {
        const size_t count =
            KILN_MIN(qwords, chain->port->contiguous ? TAG_QWORDS : qwords_to_page_end(from));
        put_tag(chain->next, TAG_REF, count, physical(chain, from));
        chain->next += KILN_QWORD;
        from += KILN_QWORD * count;
        qwords -= count;
    }
    return chain->status;
}

KilnStatus kiln_ps2_chain_end(KilnPs2Chain *chain) {
    if (chain->status == KILN_OK && !chain->ended)
        put_tag(chain->next, TAG_END, 0, 0);
    chain->ended = true;
    return chain->status;
}
