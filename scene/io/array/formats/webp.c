/* WebP stills, lossy or lossless, with or without alpha. */
#include "scene/io/array/formats/formats.h"

#include <webp/decode.h>
#include <webp/demux.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WebPDemuxer, WebPDemuxDelete)

enum { LOSSLESS = 2 };

static bool damaged(GError **error) {
    return VLP_REFUSE(error, "the WebP file is damaged or cut short");
}

static void read_capture(const WebPDemuxer *file, vlp_capture *capture) {
    WebPChunkIterator exif;
    if (WebPDemuxGetChunk(file, "EXIF", 1, &exif))
        vlp_capture_read_exif(capture, exif.chunk.bytes, exif.chunk.size);
    WebPDemuxReleaseChunkIterator(&exif);
}

bool vlp_webp_decode(vlp_decoding *decoding, GError **error) {
    g_autoptr(WebPDemuxer) file = WebPDemux(&(WebPData){decoding->bytes, decoding->size});
    WebPBitstreamFeatures features;
    if (!file || WebPGetFeatures(decoding->bytes, decoding->size, &features) != VP8_STATUS_OK)
        return damaged(error);
    if (features.has_animation)
        return VLP_REFUSE(error, "an animated WebP is not read; save its frames one by one");
    read_capture(file, &decoding->capture);
    decoding->lossy = features.format != LOSSLESS;
    const int channels = features.has_alpha ? 4 : 3;
    const vlp_shape shape = vlp_image_shape(features.width, features.height, channels, VLP_U8);
    if (!vlp_decoding_begin(decoding, shape, 0, error))
        return false;
    return (features.has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto)(
               decoding->bytes, decoding->size, decoding->array.data, vlp_shape_bytes(&shape),
               features.width * channels) ||
           damaged(error);
}
