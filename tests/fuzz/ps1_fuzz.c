// The PlayStation runtime's loaders, on the host. The input is taken for a model and for a scene.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "formats/crc32.h"
#include "runtime/ps1/mesh.h"
#include "tests/support/memory_job.h"

enum { MEMORY_BYTES = 64 * 1024, REGISTER_BYTES = 4096 };

static void require(bool truth) {
    if (!truth)
        abort();
}

// --- In place of hardware.c: registers that are plain memory, and transfers that only read -------

volatile bool kiln_gpu_is_claimed;

int LLVMFuzzerInitialize(void);
int LLVMFuzzerInitialize(void) {
    require(mmap((void *)&IO8(0), REGISTER_BYTES, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != MAP_FAILED);
    return 0;
}

bool kiln_await_bits(const volatile uint32_t *port, uint32_t mask, uint32_t wanted) {
    (void)port, (void)mask, (void)wanted;
    return true;
}

bool kiln_dma_finish(uint32_t channel) {
    (void)channel;
    return true;
}

bool kiln_dma_blocks(uint32_t channel, uint32_t direction, const void *memory, size_t size,
                     size_t *moved) {
    (void)channel, (void)direction;
    *moved = size;
    if (size)
        GP0 = ((const uint8_t *)memory)[0] + ((const uint8_t *)memory)[size - 1];
    return true;
}

// In place of file.c: the file is already where it is wanted.

static size_t file_size;

void kiln_file_read(KilnFile *file, const char *path, void *to, size_t capacity) {
    (void)path, (void)to;
    *file = (KilnFile){.size = (uint32_t)file_size,
                       .status = file_size > capacity ? KILN_NO_ROOM : KILN_OK};
}

KilnStatus kiln_file_wait(KilnFile *file) {
    return file->status;
}

// --- Models --------------------------------------------------------------------------------------

// In place of pose.c and mesh_draw.c, which need the GTE. Nothing here draws.
bool kiln_place(Drawing *drawing, const KilnPose *pose, uint32_t radius, uint32_t longest_edge) {
    (void)drawing, (void)pose, (void)radius, (void)longest_edge;
    abort();
}

bool kiln_place_matrix(Drawing *drawing, const KilnMatrix *matrix, uint32_t radius,
                       uint32_t longest_edge) {
    (void)drawing, (void)matrix, (void)radius, (void)longest_edge;
    abort();
}

void kiln_draw_batches(const Drawing *drawing, const KilnBatch *first, const KilnBatch *end) {
    (void)drawing, (void)first, (void)end;
    abort();
}

// Drawing trusts a batch to fit the scratchpad, and its polygons to name only words that it fills.
static void check_model(const KilnModel *model) {
    const size_t size = (size_t)((const uint8_t *)model->end - (const uint8_t *)model->batches);
    require(kiln_mesh_check((KilnBytes){model->batches, size}, 1) == KILN_OK);
}

// --- Scenes --------------------------------------------------------------------------------------

// Without this, hardly any change would get past the checksums.
static void mend_checksums(uint8_t *data, size_t size) {
    enum { OFFSET_AT = 8, STORED_SIZE_AT = 12, CRC_AT = 24 };
    const KilnBytes file = {data, size};
    if (size < KILN_ARCHIVE_HEADER_SIZE)
        return;
    uint8_t *entry = data + KILN_ARCHIVE_HEADER_SIZE;
    for (uint32_t left = KILN_MIN(kiln_le32(data + KILN_ARCHIVE_AT_COUNT), 16);
         left-- && data + size - entry >= KILN_ARCHIVE_ENTRY_SIZE; entry += KILN_ARCHIVE_ENTRY_SIZE)
        kiln_put_le32(entry + CRC_AT, kiln_crc32(0, kiln_slice(file, kiln_le32(entry + OFFSET_AT),
                                                               kiln_le32(entry + STORED_SIZE_AT))));
    const uint32_t covered =
        kiln_le32(data + KILN_ARCHIVE_AT_DIRECTORY_SIZE) - KILN_ARCHIVE_AT_COUNT;
    kiln_put_le32(data + KILN_ARCHIVE_AT_CRC,
                  kiln_crc32(0, kiln_slice(file, KILN_ARCHIVE_AT_COUNT, covered)));
}

static void use_asset(KilnScene *scene, const char *name) {
    KilnModel model;
    if (kiln_scene_model(scene, name, &model) == KILN_OK)
        check_model(&model);
    kiln_scene_texture(scene, name, &(KilnTexture){0});
    kiln_scene_sound(scene, name, &(KilnSound){0});
    kiln_scene_bank(scene, name, &(KilnSoundBank){0});
    kiln_scene_sheet(scene, name, &(KilnSpriteSheet){0});
    kiln_scene_typeface(scene, name, &(KilnTypeface){0});
    kiln_scene_map(scene, name, &(KilnMap){0});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > MEMORY_BYTES)
        return -1;
    uint8_t *const start = calloc(1, MEMORY_BYTES);
    const KilnMemory memory = {start, start + MEMORY_BYTES};
    KilnModel model;
    if (kiln_model_prepare(&model, (KilnBytes){data, size}, KILN_ALL_OBJECTS,
                           &(KilnMemory){memory.end - size, memory.end}) == KILN_OK)
        check_model(&model);

    memcpy(start, data, size);
    mend_checksums(start, size);
    KilnScene scene;
    file_size = size;
    if (kiln_scene_load(&scene, "SCENE.KAR", memory) == KILN_OK)
        require(scene.memory.next >= start && scene.memory.next <= memory.end);
    for (uint32_t i = 0; i < scene.archive.count; i++)
        use_asset(&scene, kiln_archive_entry(&scene.archive, i).name);
    free(start);
    return 0;
}
