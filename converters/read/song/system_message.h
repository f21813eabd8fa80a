// The system exclusive messages of General MIDI, Roland's GS and Yamaha's XG that change how notes
// sound.
#ifndef KILN_READ_SONG_SYSTEM_MESSAGE_H
#define KILN_READ_SONG_SYSTEM_MESSAGE_H

#include "formats/bytes.h"

typedef enum {
    SYSTEM_OTHER,
    SYSTEM_RESET,
    SYSTEM_XG_RESET,
    SYSTEM_VOLUME,    // 0 to 127
    SYSTEM_TRANSPOSE, // in semitones
    SYSTEM_TUNE,      // in cents
    SYSTEM_CHANNEL_VOLUME,
    SYSTEM_CHANNEL_TRANSPOSE,
    SYSTEM_CHANNEL_BEND_RANGE, // in semitones
    SYSTEM_CHANNEL_DRUMS,      // any but 0 makes it play drums
    SYSTEM_CHANNEL_XG_DRUMS,
} SystemMessageKind;

typedef struct {
    SystemMessageKind kind;
    uint8_t channel;
    int value;
} SystemMessage;

// `bytes` start after the F0.
SystemMessage system_message_read(KilnBytes bytes);

#endif
