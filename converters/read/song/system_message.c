#include "converters/read/song/system_message.h"

enum { CHANNELS = 16, DRUM_CHANNEL = 9, CENTRE = 64 };

typedef enum { AS_BYTE, AS_CENTRED, AS_FINE_PAIR, AS_NIBBLES } ValueCoding;

// In a pattern '?' is any byte, 'g' and 'h' a GS part's two blocks, 'x' an XG part and 'v' the
// value's.
typedef struct {
    const char *pattern;
    size_t size;
    SystemMessageKind kind;
    ValueCoding coding;
} Form;

#define FORM(text, ...)                                                                            \
    { .pattern = (text), .size = sizeof(text) - 1, .kind = __VA_ARGS__ }
#define GS "\x41?\x42\x12"
#define XG "\x43?\x4C"

static const Form forms[] = {
    FORM("\x7E?\x09\x01", SYSTEM_RESET),
    FORM("\x7E?\x09\x03", SYSTEM_RESET),
    FORM("\x7F?\x04\x01?v", SYSTEM_VOLUME),
    FORM("\x7F?\x04\x03vv", SYSTEM_TUNE, .coding = AS_FINE_PAIR),
    FORM("\x7F?\x04\x04?v", SYSTEM_TRANSPOSE, .coding = AS_CENTRED),
    FORM(GS "\x40\0\x7F", SYSTEM_RESET),
    FORM(GS "\0\0\x7F", SYSTEM_RESET),
    FORM(GS "\x40\0\0vvvv", SYSTEM_TUNE, .coding = AS_NIBBLES),
    FORM(GS "\x40\0\x04v", SYSTEM_VOLUME),
    FORM(GS "\x40\0\x05v", SYSTEM_TRANSPOSE, .coding = AS_CENTRED),
    FORM(GS "\x40g\x15v", SYSTEM_CHANNEL_DRUMS),
    FORM(GS "\x40g\x16v", SYSTEM_CHANNEL_TRANSPOSE, .coding = AS_CENTRED),
    FORM(GS "\x40g\x19v", SYSTEM_CHANNEL_VOLUME),
    FORM(GS "\x40h\x10v", SYSTEM_CHANNEL_BEND_RANGE, .coding = AS_CENTRED),
    FORM(XG "\0\0\x7E", SYSTEM_XG_RESET),
    FORM(XG "\0\0\x7F", SYSTEM_XG_RESET),
    FORM(XG "\0\0\0vvvv", SYSTEM_TUNE, .coding = AS_NIBBLES),
    FORM(XG "\0\0\x04v", SYSTEM_VOLUME),
    FORM(XG "\0\0\x06v", SYSTEM_TRANSPOSE, .coding = AS_CENTRED),
    FORM(XG "\x08x\x07v", SYSTEM_CHANNEL_XG_DRUMS),
    FORM(XG "\x08x\x08v", SYSTEM_CHANNEL_TRANSPOSE, .coding = AS_CENTRED),
    FORM(XG "\x08x\x0Bv", SYSTEM_CHANNEL_VOLUME),
    FORM(XG "\x08x\x23v", SYSTEM_CHANNEL_BEND_RANGE, .coding = AS_CENTRED),
};

// GS numbers the parts with the drum channel first.
static uint8_t gs_channel(uint8_t part) {
    if (!part)
        return DRUM_CHANNEL;
    return (uint8_t)(part - (part <= DRUM_CHANNEL));
}

static int decode(ValueCoding coding, const uint8_t *last) {
    switch (coding) {
    case AS_CENTRED:
        return *last - CENTRE;
    case AS_FINE_PAIR:
        return ((*last << 7 | last[-1]) - 0x2000) * 100 / 0x2000;
    case AS_NIBBLES: // tenths of a cent
        return (((last[-2] & 7) << 8 | (last[-1] & 15) << 4 | (*last & 15)) - 0x400) / 10;
    default:
        return *last;
    }
}

// Notes the channel, if the byte names one.
static bool matches(uint8_t byte, char wanted, SystemMessage *message) {
    switch (wanted) {
    case 'g':
    case 'h':
        message->channel = gs_channel(byte & 15);
        return byte >> 4 == (wanted == 'g' ? 1 : 2);
    case 'x':
        message->channel = byte & 15;
        return byte < CHANNELS;
    default:
        return byte < 128 && (wanted == '?' || wanted == 'v' || byte == (uint8_t)wanted);
    }
}

static bool read_form(KilnBytes bytes, const Form *form, SystemMessage *message) {
    for (size_t i = 0; i < form->size; i++)
        if (i == bytes.size || !matches(bytes.data[i], form->pattern[i], message))
            return false;
    message->value = decode(form->coding, bytes.data + form->size - 1);
    return true;
}

SystemMessage system_message_read(KilnBytes bytes) {
    for (size_t i = 0; i < KILN_COUNT(forms); i++) {
        SystemMessage message = {.kind = forms[i].kind};
        if (read_form(bytes, &forms[i], &message))
            return message;
    }
    return (SystemMessage){.kind = SYSTEM_OTHER};
}
