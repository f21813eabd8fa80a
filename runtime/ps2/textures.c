// Texture packets, alone and a scene at a time, in a chain.
#include "runtime/ps2/kiln_ps2.h"

KilnStatus kiln_ps2_chain_upload(KilnPs2Chain *chain, const KilnGsPacket *packet) {
    return kiln_ps2_chain_refer(chain, packet->gif, packet->qwords);
}

KilnStatus kiln_ps2_chain_select(KilnPs2Chain *chain, const KilnGsPacket *packet) {
    return kiln_ps2_chain_add(chain, packet->select, KILN_GS_SELECT_QWORDS);
}

KilnStatus kiln_ps2_chain_upload_scene(KilnPs2Chain *chain, const KilnArchive *scene) {
    for (uint32_t i = 0; i < scene->count && chain->status == KILN_OK; i++) {
        const KilnArchiveEntry entry = kiln_archive_entry(scene, i);
        if (entry.kind != KILN_ASSET_GS)
            continue;
        KilnGsPacket packet;
        chain->status = kiln_gs_packet_view(kiln_archive_bytes(scene, &entry), &packet);
        if (chain->status == KILN_OK)
            kiln_ps2_chain_upload(chain, &packet);
    }
    return chain->status;
}

KilnStatus kiln_ps2_find_texture(const KilnArchive *scene, const char *name, KilnGsPacket *packet) {
    KilnBytes file;
    const KilnStatus status = kiln_archive_file(scene, name, &file);
    return status == KILN_OK ? kiln_gs_packet_view(file, packet) : status;
}
