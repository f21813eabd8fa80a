// ID3v2 tags, which taggers put before any kind of sound file.
#ifndef KILN_READ_SOUND_ID3_H
#define KILN_READ_SOUND_ID3_H

#include "converters/base/text.h"

enum { ID3_HEADER_BYTES = 10 };

// The size of the tag that `head` starts, or 0.
size_t id3_tag_bytes(KilnBytes head);

// Its user's texts, each as "NAME=value". Only ASCII comes out right.
Texts id3_user_texts(Arena *arena, KilnBytes tag);

#endif
