/* The primary picture of a HEIC file, always upright: other programs never show its stored pixels.
 * libheif is loaded for the first such file, since it brings several video codecs with it. */
#include "scene/io/array/formats/formats.h"

static bool lacks_library(const char *advice, GError **error) {
    return VLP_REFUSE(error, "HEIC needs libheif; %s, or save the picture as JPEG", advice);
}

#ifdef VLP_WITH_HEIF
#include <dlfcn.h>
#include <libheif/heif.h>

#define FOR_EACH_CALL(DO)                                                                          \
    DO(init);                                                                                      \
    DO(context_alloc);                                                                             \
    DO(context_free);                                                                              \
    DO(context_read_from_memory_without_copy);                                                     \
    DO(context_get_primary_image_handle);                                                          \
    DO(image_handle_release);                                                                      \
    DO(image_handle_get_width);                                                                    \
    DO(image_handle_get_height);                                                                   \
    DO(image_handle_has_alpha_channel);                                                            \
    DO(image_handle_get_luma_bits_per_pixel);                                                      \
    DO(image_handle_get_list_of_metadata_block_IDs);                                               \
    DO(image_handle_get_metadata_size);                                                            \
    DO(image_handle_get_metadata);                                                                 \
    DO(decode_image);                                                                              \
    DO(image_release);                                                                             \
    DO(image_get_width);                                                                           \
    DO(image_get_height);                                                                          \
    DO(image_get_bits_per_pixel_range);                                                            \
    DO(image_get_plane_readonly)

typedef struct library {
#define DECLARE(name) __typeof__ (&heif_##name)(name)
    FOR_EACH_CALL(DECLARE);
} library;

static void *load(G_GNUC_UNUSED void *nothing) {
    static library calls;
    void *code = dlopen("libheif.so.1", RTLD_NOW);
    int missing = 0;
    if (!code)
        return NULL;
#define FIND(name) missing += !(*(void **)&calls.name = dlsym(code, "heif_" #name))
    FOR_EACH_CALL(FIND);
    return !missing && calls.init(NULL).code == heif_error_Ok ? &calls : NULL;
}

static bool succeeded(struct heif_error status, GError **error) {
    return status.code == heif_error_Ok ||
           VLP_REFUSE(error, "the HEIC file cannot be decoded: %s", status.message);
}

static bool copy_pixels(const library *heif, const struct heif_image *image, vlp_array *array,
                        GError **error) {
    const enum heif_channel all = heif_channel_interleaved;
    int stride;
    const uint8_t *rows = heif->image_get_plane_readonly(image, all, &stride);
    const size_t height = (size_t)array->shape.extent[0];
    const size_t row_bytes = vlp_shape_bytes(&array->shape) / height;
    if (!rows || heif->image_get_height(image, all) != array->shape.extent[0] ||
        heif->image_get_width(image, all) != array->shape.extent[1] || (size_t)stride < row_bytes)
        return VLP_REFUSE(error, "the HEIC file is damaged: its picture is not of the stated size");
    for (size_t y = 0; y < height; y++)
        memcpy((uint8_t *)array->data + y * row_bytes, rows + y * (size_t)stride, row_bytes);
    const int bits = heif->image_get_bits_per_pixel_range(image, all);
    const uint32_t white = (1U << CLAMP(bits, 1, 16)) - 1;
    uint16_t *deep = array->data;
    const size_t count = array->shape.type == VLP_U16 ? vlp_shape_count(&array->shape) : 0;
    for (size_t index = 0; index < count; index++)
        deep[index] = (uint16_t)(MIN(deep[index], white) * UINT16_MAX / white);
    return true;
}

/* The block starts with the offset of its content, as four bytes with the highest first. */
static void read_capture(const library *heif, const struct heif_image_handle *handle,
                         vlp_capture *capture) {
    heif_item_id id;
    if (heif->image_handle_get_list_of_metadata_block_IDs(handle, "Exif", &id, 1) < 1)
        return;
    const size_t size = heif->image_handle_get_metadata_size(handle, id);
    g_autofree uint8_t *block = size > 4 ? g_try_malloc(size) : NULL;
    if (!block || heif->image_handle_get_metadata(handle, id, block).code != heif_error_Ok)
        return;
    const size_t start = MIN(size, 4U + block[3]);
    vlp_capture_read_exif(capture, block + start, size - start);
    capture->orientation = 1;
}

static bool read_picture(const library *heif, const struct heif_image_handle *handle,
                         vlp_decoding *decoding, GError **error) {
    static const enum heif_chroma layouts[2][2] = {
        {heif_chroma_interleaved_RGB, heif_chroma_interleaved_RGBA},
        {heif_chroma_interleaved_RRGGBB_LE, heif_chroma_interleaved_RRGGBBAA_LE}};
    const bool alpha = heif->image_handle_has_alpha_channel(handle);
    const bool deep = heif->image_handle_get_luma_bits_per_pixel(handle) > 8;
    const vlp_shape shape =
        vlp_image_shape(heif->image_handle_get_width(handle), heif->image_handle_get_height(handle),
                        3 + alpha, deep ? VLP_U16 : VLP_U8);
    struct heif_image *image = NULL;
    decoding->lossy = true;
    read_capture(heif, handle, &decoding->capture);
    const bool read = vlp_decoding_begin(decoding, shape, 0, error) &&
                      succeeded(heif->decode_image(handle, &image, heif_colorspace_RGB,
                                                   layouts[deep][alpha], NULL),
                                error) &&
                      copy_pixels(heif, image, &decoding->array, error);
    if (image)
        heif->image_release(image);
    return read;
}

bool vlp_heic_decode(vlp_decoding *decoding, GError **error) {
    static GOnce once = G_ONCE_INIT;
    const library *heif = g_once(&once, load, NULL);
    if (!heif)
        return lacks_library("install it", error);
    struct heif_context *file = heif->context_alloc();
    struct heif_image_handle *handle = NULL;
    const bool read = succeeded(heif->context_read_from_memory_without_copy(file, decoding->bytes,
                                                                            decoding->size, NULL),
                                error) &&
                      succeeded(heif->context_get_primary_image_handle(file, &handle), error) &&
                      read_picture(heif, handle, decoding, error);
    if (handle)
        heif->image_handle_release(handle);
    heif->context_free(file);
    return read;
}
#else
bool vlp_heic_decode(G_GNUC_UNUSED vlp_decoding *decoding, GError **error) {
    return lacks_library("build Voxloupe with its headers", error);
}
#endif
