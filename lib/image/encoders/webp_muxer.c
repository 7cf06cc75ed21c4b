#include "image/encoders/webp_muxer.h"

#ifdef R3D_HAVE_WEBPMUX

#include "base/bytes.h"

#include <webp/mux.h>

r3d_status r3d_webp_check_muxer(r3d_error *error) {
    (void)error;
    return R3D_OK;
}

/* Each frame is whole and is not blended, so none leaves a trail. It is also cleared away, for
 * readers such as ImageMagick that always blend. libwebp's own animation encoder would encode each
 * several times, to look for what a turning model does not have: still parts. */
static WebPMuxError assemble(WebPMux *mux, const r3d_encoded *frames, uint32_t frame_ms,
                             WebPData *file) {
    WebPMuxError result = WebPMuxSetAnimationParams(mux, &(WebPMuxAnimParams){.loop_count = 0});
    for (size_t at = 0; at < frames->size && result == WEBP_MUX_OK;) {
        const uint8_t *riff = frames->bytes + at;
        const WebPMuxFrameInfo frame = {
            .bitstream = {riff, 8 + (size_t)r3d_little_endian(riff + 4)},
            .duration = (int)frame_ms,
            .id = WEBP_CHUNK_ANMF,
            .dispose_method = WEBP_MUX_DISPOSE_BACKGROUND,
            .blend_method = WEBP_MUX_NO_BLEND};
        result = WebPMuxPushFrame(mux, &frame, 0);
        at += frame.bitstream.size;
    }
    return result == WEBP_MUX_OK ? WebPMuxAssemble(mux, file) : result;
}

r3d_status r3d_webp_mux(const r3d_encoded *frames, uint32_t frame_ms, r3d_destination to,
                        r3d_error *error) {
    /* A frame's header grows by less than its own size, and RIFF counts in 32 bits. */
    if (frames->size > INT32_MAX)
        return r3d_error_set(error, R3D_ERROR_LIMIT,
                             "cannot write " R3D_ANIMATED_WEBP ": its frames take over 2 GB");
    /* libwebpmux takes the file from malloc, which must count against the host's limit. */
    void *reserved = r3d_heap_alloc(frames->heap, frames->size, 1);
    WebPMux *mux = reserved ? WebPMuxNew() : NULL;
    WebPData file = {0};
    const WebPMuxError result =
        mux ? assemble(mux, frames, frame_ms, &file) : WEBP_MUX_MEMORY_ERROR;
    WebPMuxDelete(mux);
    r3d_status status;
    if (result == WEBP_MUX_OK)
        status = r3d_deliver((r3d_bytes){file.bytes, file.size}, to, frames->heap->allocator,
                             R3D_ANIMATED_WEBP, error);
    else if (result == WEBP_MUX_MEMORY_ERROR)
        status = r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for " R3D_ANIMATED_WEBP);
    else
        status = r3d_error_set(error, R3D_ERROR_UNSUPPORTED,
                               "cannot write " R3D_ANIMATED_WEBP ": libwebpmux failed with code %d",
                               (int)result);
    WebPDataClear(&file);
    r3d_heap_free(frames->heap, reserved);
    return status;
}

#else

r3d_status r3d_webp_check_muxer(r3d_error *error) {
    return r3d_error_set(error, R3D_ERROR_UNSUPPORTED,
                         "cannot write " R3D_ANIMATED_WEBP
                         ": r3d was built without libwebpmux (the features webp and webpmux)");
}

r3d_status r3d_webp_mux(const r3d_encoded *frames, uint32_t frame_ms, r3d_destination to,
                        r3d_error *error) {
    (void)frames;
    (void)frame_ms;
    (void)to;
    return r3d_webp_check_muxer(error);
}

#endif
