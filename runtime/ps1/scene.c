// Loads a scene's archive. The assets that are uploaded come last in it. Each leaves a remnant: a
// KilnTexture, a KilnSound or a bank's header, all smaller than their files. The remnants are
// packed over the first of those assets, their entries are pointed at them, and the memory after
// them is free again.
#include "formats/ps1_memory.h"
#include "runtime/ps1/internal.h"

_Static_assert(sizeof(KilnTexture) == KILN_PS1_TEXTURE_BYTES, "kiln build counts it");
_Static_assert(sizeof(KilnSound) == KILN_PS1_SOUND_BYTES, "kiln build counts it");

// Uploads an entry and leaves its remnant at `to`, if that is not NULL. It may overlap the start.
static KilnStatus upload(const KilnArchiveEntry *entry, KilnBytes file, uint8_t *to, size_t *size) {
    union {
        KilnTexture texture;
        KilnSound sound;
        KilnSoundBank bank;
    } loaded;
    KilnBytes remnant = {(const uint8_t *)&loaded, sizeof loaded.texture};
    KilnStatus status = KILN_WRONG_FORMAT;
    if (entry->kind == KILN_ASSET_TIM) {
        status = kiln_texture_load(&loaded.texture, file);
    } else if (entry->kind == KILN_ASSET_SOUND) {
        status = kiln_sound_load(&loaded.sound, file, entry->address);
        remnant.size = sizeof loaded.sound;
    } else if (entry->kind == KILN_ASSET_BANK) {
        status = kiln_bank_load(&loaded.bank, file, entry->address);
        remnant = loaded.bank.vab.header;
    } else if (entry->kind == KILN_ASSET_FILE) { // of a later release's kind, so kept whole
        status = KILN_OK;
        remnant = file;
    }
    if (status == KILN_OK && to) {
        *size = remnant.size;
        __builtin_memmove(to, remnant.data, remnant.size);
    }
    return status;
}

KilnStatus kiln_scene_unpack(KilnScene *scene, size_t size, KilnMemory memory) {
    KilnArchive *const archive = &scene->archive;
    const size_t capacity = (size_t)(memory.end - memory.next);
    KilnStatus status = KILN_BAD_ARGUMENT;
    if (is_word_aligned(memory.next))
        status = kiln_archive_unpack(memory.next, size, capacity, archive);
    if (status == KILN_NO_ROOM)
        kiln_no_ram(archive->loaded_size, capacity);

    size_t end = 0; // of the remnants, once there are any
    for (uint32_t i = 0; status == KILN_OK && i < archive->count; i++) {
        const KilnArchiveEntry entry = kiln_archive_entry(archive, i);
        if (!end && !kiln_asset_is_uploaded(entry.kind))
            continue;
        const size_t start = end ? end : entry.loaded_offset;
        size_t kept = 0;
        status = upload(&entry, kiln_archive_bytes(archive, &entry), memory.next + start, &kept);
        kiln_archive_move_entry(memory.next, i, start, kept);
        end = KILN_ROUND_UP(start + kept, sizeof(uint32_t));
    }
    if (status == KILN_OK)
        memory.next += end ? end : archive->loaded_size;
    else
        archive->count = 0;
    scene->memory = memory;
    return status;
}

KilnStatus kiln_scene_load(KilnScene *scene, const char *path, KilnMemory memory) {
    scene->archive.count = 0;
    memory.next = kiln_take(&memory, 0);
    if (!memory.next)
        return KILN_NO_ROOM;
    KilnFile file;
    kiln_file_read(&file, path, memory.next, (size_t)(memory.end - memory.next));
    const KilnStatus status = kiln_file_wait(&file);
    return status == KILN_OK ? kiln_scene_unpack(scene, file.size, memory) : status;
}

KilnStatus kiln_scene_file(const KilnScene *scene, const char *name, KilnBytes *file) {
    KilnArchiveEntry entry;
    const KilnStatus status = kiln_archive_find(&scene->archive, name, &entry);
    if (status != KILN_OK)
        return status;
    if (kiln_asset_is_uploaded(entry.kind))
        return KILN_WRONG_FORMAT;
    *file = kiln_archive_bytes(&scene->archive, &entry);
    return KILN_OK;
}

// One that takes turns in its place has been kept whole, and is uploaded each time it is asked for.
static KilnStatus fetch(const KilnScene *scene, const char *name, KilnAssetKind kind,
                        KilnArchiveEntry *entry, void *remnant) {
    const KilnStatus status = kiln_archive_find(&scene->archive, name, entry);
    if (status != KILN_OK)
        return status;
    const KilnBytes bytes = kiln_archive_bytes(&scene->archive, entry);
    size_t size;
    if (entry->kind == KILN_ASSET_DEFERRED) {
        entry->kind = kind;
        return upload(entry, bytes, remnant, &size);
    }
    if (entry->kind != kind)
        return KILN_WRONG_FORMAT;
    if (remnant)
        __builtin_memcpy(remnant, bytes.data, bytes.size);
    return KILN_OK;
}

KilnStatus kiln_scene_texture(const KilnScene *scene, const char *name, KilnTexture *texture) {
    KilnArchiveEntry entry;
    return fetch(scene, name, KILN_ASSET_TIM, &entry, texture);
}

KilnStatus kiln_scene_sound(const KilnScene *scene, const char *name, KilnSound *sound) {
    KilnArchiveEntry entry;
    return fetch(scene, name, KILN_ASSET_SOUND, &entry, sound);
}

KilnStatus kiln_scene_bank(const KilnScene *scene, const char *name, KilnSoundBank *bank) {
    KilnArchiveEntry entry;
    const KilnStatus status = fetch(scene, name, KILN_ASSET_BANK, &entry, NULL);
    if (status != KILN_OK)
        return status;
    bank->address = entry.address;
    return kiln_vab_view(kiln_archive_bytes(&scene->archive, &entry), &bank->vab);
}
