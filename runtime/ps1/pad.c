// Controllers, read once a frame. The commands are those of psx-spx, "Controllers - Configuration
// Commands".
#include "runtime/ps1/internal.h"
#include "runtime/ps1/port.h"

enum { TO_PAD = 0x01, POLL = 0x42, CONFIGURE = 0x43, SET_MODE = 0x44, MAP_MOTORS = 0x4D };
enum { LOCKED = 3, UNMAPPED = 0xFF, ACKNOWLEDGE_MICROSECONDS = 100 };
enum { DIGITAL_PAD = 0x41, ANALOGUE_STICK = 0x53, ANALOGUE_PAD = 0x73 };

// Left unread for about a second, a DualShock forgets how it was set up.
enum { WATCHDOG_VBLANKS = 40 };

// The bytes of an exchange. A multitap's is the longest.
enum { KIND = 1, BUTTONS = 3, RIGHT_X = 5, RIGHT_Y, LEFT_X, LEFT_Y, PAD_BYTES, LONGEST = 35 };

// A pad is set up with one command a frame, in place of reading it.
typedef enum { READING, ENTERING, SETTING_MODE, MAPPING_MOTORS, LEAVING, JUST_SET_UP } Stage;

typedef struct {
    KilnPad pad;
    uint8_t answer[LONGEST], size;
    uint8_t small_motor, large_motor;
    bool has_mode, analogue, has_motors; // what the game has asked for
    Stage stage;
} Socket;

static Socket sockets[2];
static uint32_t read_at; // vblank

static uint8_t exchange(unsigned port, const uint8_t question[PAD_BYTES], uint8_t answer[LONGEST]) {
    uint8_t size = 0;
    kiln_port_select(port, NULL);
    do {
        kiln_port_send(size < PAD_BYTES ? question[size] : 0);
        answer[size++] = kiln_port_receive();
    } while (size < LONGEST && kiln_port_await_acknowledge(ACKNOWLEDGE_MICROSECONDS));
    kiln_port_release();
    return size;
}

// Pads that know none of these commands pass over them.
static void set_up(unsigned port, Socket *socket) {
    const uint8_t questions[][PAD_BYTES] = {
        [ENTERING] = {TO_PAD, CONFIGURE, 0, true},
        [SETTING_MODE] = {TO_PAD, SET_MODE, 0, socket->analogue, LOCKED},
        [MAPPING_MOTORS] = {TO_PAD, MAP_MOTORS, 0, 0, 1, UNMAPPED, UNMAPPED, UNMAPPED, UNMAPPED},
        [LEAVING] = {TO_PAD, CONFIGURE, 0, false},
    };
    uint8_t answer[LONGEST];
    if (socket->stage != SETTING_MODE || socket->has_mode)
        exchange(port, questions[socket->stage], answer);
    socket->stage++;
    socket->pad.pressed = socket->pad.released = 0;
}

static int8_t stick(uint8_t position) {
    return (int8_t)(position - 128);
}

static KilnPad decode(const uint8_t *answer, size_t size, uint16_t held_before) {
    const bool analogue =
        size == PAD_BYTES && (answer[KIND] == ANALOGUE_PAD || answer[KIND] == ANALOGUE_STICK);
    KilnPad pad = {.connected = analogue || (size == RIGHT_X && answer[KIND] == DIGITAL_PAD)};
    pad.held = pad.connected ? (uint16_t)~kiln_le16(answer + BUTTONS) : 0;
    pad.pressed = pad.held & (uint16_t)~held_before;
    pad.released = held_before & (uint16_t)~pad.held;
    if (analogue) {
        pad.left_x = stick(answer[LEFT_X]);
        pad.left_y = stick(answer[LEFT_Y]);
        pad.right_x = stick(answer[RIGHT_X]);
        pad.right_y = stick(answer[RIGHT_Y]);
    }
    return pad;
}

static void read_pad(unsigned port, Socket *socket, bool forgotten) {
    const uint8_t question[PAD_BYTES] = {TO_PAD, POLL, 0, socket->small_motor, socket->large_motor};
    const uint8_t size_before = socket->size;
    socket->size = exchange(port, question, socket->answer);
    socket->pad = decode(socket->answer, socket->size, socket->pad.held);

    // The length changes when a pad is plugged in, or its Analog button resets it.
    const bool changed = socket->size != size_before && socket->stage != JUST_SET_UP;
    const bool wants_setting_up = socket->has_mode || socket->has_motors;
    socket->stage =
        wants_setting_up && socket->pad.connected && (changed || forgotten) ? ENTERING : READING;
}

void kiln_read_pads(void) {
    const bool forgotten = kiln_vblanks() - read_at > WATCHDOG_VBLANKS;
    read_at = kiln_vblanks();
    if (kiln_before_pads)
        kiln_before_pads();
    for (unsigned port = 0; port < KILN_COUNT(sockets); port++) {
        Socket *const socket = &sockets[port];
        if (socket->stage == READING || socket->stage == JUST_SET_UP) {
            read_pad(port, socket, forgotten);
            continue;
        }
        if (forgotten)
            socket->stage = ENTERING;
        set_up(port, socket);
    }
    if (kiln_after_pads)
        kiln_after_pads();
}

KilnPad kiln_pad(unsigned port) {
    return port < KILN_COUNT(sockets) ? sockets[port].pad : (KilnPad){0};
}

KilnBytes kiln_pad_bytes(unsigned port) {
    if (port >= KILN_COUNT(sockets) || sockets[port].size <= KIND)
        return (KilnBytes){0};
    return (KilnBytes){sockets[port].answer + KIND, sockets[port].size - (size_t)KIND};
}

void kiln_pad_set_analogue(unsigned port, bool analogue) {
    if (port >= KILN_COUNT(sockets))
        return;
    Socket *const socket = &sockets[port];
    if (!socket->has_mode || socket->analogue != analogue)
        socket->stage = ENTERING;
    socket->has_mode = true;
    socket->analogue = analogue;
}

void kiln_pad_rumble(unsigned port, bool small_motor, unsigned large_motor) {
    if (port >= KILN_COUNT(sockets))
        return;
    Socket *const socket = &sockets[port];
    if (!socket->has_motors && !socket->has_mode)
        socket->stage = ENTERING;
    socket->has_motors = true;
    socket->small_motor = small_motor;
    socket->large_motor = (uint8_t)KILN_MIN(large_motor, 0xFFU);
}
