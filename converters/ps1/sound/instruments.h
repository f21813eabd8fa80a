// What a bank is to hold, from a JSON instrument list or from a list of effects.
#ifndef KILN_PS1_SOUND_INSTRUMENTS_H
#define KILN_PS1_SOUND_INSTRUMENTS_H

#include "converters/reduce/sound/load.h"
#include "formats/vab.h"

enum { ROOT_FROM_FILE = -1 };

// A sound file, and how it is read.
typedef struct {
    const char *path;
    SoundSettings settings;
} BankSound;

typedef struct {
    const char *name; // for messages
    unsigned program;
    size_t sound;
    int root; // the key that plays the sound as it is, or ROOT_FROM_FILE
    double cents;
    bool keys_given;
    KilnVabTone tone; // all but its sample and tuning
} BankTone;

// Starts as all zeros.
typedef struct {
    LIST(BankSound) sounds; // no two alike
    LIST(BankTone) tones;
    unsigned tone_counts[KILN_VAB_PROGRAMS];
    unsigned next_program;
} Instruments;

// Each adds programs after those that are there. `defaults` are for sounds that set nothing.
bool instruments_add_effect(Job *job, Instruments *instruments, const char *path,
                            const SoundSettings *defaults);
bool instruments_add_list(Job *job, Instruments *instruments, const char *path,
                          const SoundSettings *defaults);

#endif
