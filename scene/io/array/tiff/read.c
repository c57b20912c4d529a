/* TIFF: pages of one shape form a volume, or the axes that their description names. */
#include "scene/io/array/codec/meaning.h"
#include "scene/io/array/tiff/private.h"
#include "scene/io/array/tiff/tiff.h"

#include <fcntl.h>

static bool damaged(const vlp_tiff_log *log, GError **error) {
    return VLP_REFUSE(error, "the TIFF file is damaged or cut short: %s",
                      log->first_error[0] ? log->first_error : "its data does not fill the image");
}

static bool enter(TIFF *file, uint64_t offset, const vlp_shape *shape, const vlp_tiff_log *log,
                  GError **error) {
    if (TIFFCurrentDirOffset(file) != offset && !TIFFSetSubDirectory(file, offset))
        return damaged(log, error);
    return vlp_tiff_check_tile(file, shape, error);
}

static bool read_page(TIFF *file, uint64_t offset, const vlp_shape *shape, uint8_t *pixels,
                      const vlp_tiff_log *log, GError **error) {
    if (!enter(file, offset, shape, log, error))
        return false;
    const vlp_tiff_page page = vlp_tiff_page_of(file);
    return (vlp_shape_equal(&page.shape, shape) && vlp_tiff_read_page(file, &page, pixels)) ||
           damaged(log, error);
}

/* Channels that are no colours, whether they are pages or extra samples. */
static bool settle_channels(vlp_decoding *decoding, const vlp_shape *shape,
                            vlp_tiff_channels *channels, GError **error) {
    vlp_array_metadata *metadata = &decoding->metadata;
    const bool is_picture =
        decoding->options.kind & (VLP_IMAGE | VLP_MASK | VLP_DISPARITY | VLP_DEPTH);
    const bool are_pages = shape->rank == 3 && metadata->spacing[0] == VLP_CHANNEL_AXIS;
    if (shape->rank > 2 || channels->has_others)
        metadata->kind = VLP_FIELD;
    if (channels->has_others && !is_picture && shape->rank < VLP_MAX_RANK)
        metadata->spacing[shape->rank] = VLP_CHANNEL_AXIS;
    const bool has_bands = channels->has_others && channels->colours == 1 && !channels->alpha;
    const int64_t count = are_pages ? shape->extent[0] : has_bands ? shape->channels : 1;
    if (count == 3 && decoding->options.kind == VLP_IMAGE) {
        metadata->spacing[0] = are_pages ? 0 : metadata->spacing[0];
        channels->colours = has_bands ? 3 : channels->colours;
        return true;
    }
    return count == 1 || !(are_pages ? decoding->options.kind == VLP_IMAGE : is_picture) ||
           VLP_REFUSE(error, "it has %lld channels that are no colours; save the one to use",
                      (long long)count);
}

/* GDAL keeps which pixels are shown in a page of its own. It becomes an alpha channel. */
static bool add_mask(TIFF *file, const vlp_tiff_page *page, vlp_decoding *decoding,
                     const vlp_tiff_log *log, GError **error) {
    vlp_shape shape = decoding->array.shape;
    const size_t bytes = vlp_type_bytes(shape.type),
                 colour_bytes = (size_t)shape.channels++ * bytes;
    g_auto(vlp_array) colours = {0};
    g_auto(vlp_array) shown = {0};
    if (!vlp_decoding_reshape(decoding, shape, &colours, error))
        return false;
    if (!colours.data)
        return true;
    if (!vlp_array_allocate(&shown, vlp_image_shape(shape.extent[1], shape.extent[0], 1, VLP_U8),
                            SIZE_MAX, error) ||
        !read_page(file, page->mask_offset, &shown.shape, shown.data, log, error))
        return false;
    const double opaque = shape.type == VLP_U8 ? UINT8_MAX : shape.type == VLP_U16 ? UINT16_MAX : 1;
    const size_t count = vlp_shape_count(&shown.shape);
    for (size_t pixel = 0; pixel < count; pixel++) {
        memcpy((uint8_t *)decoding->array.data + pixel * (colour_bytes + bytes),
               (const uint8_t *)colours.data + pixel * colour_bytes, colour_bytes);
        vlp_array_set(&decoding->array, (pixel + 1) * (size_t)shape.channels - 1,
                      ((const uint8_t *)shown.data)[pixel] ? opaque : 0);
    }
    return true;
}

static bool read_pages(TIFF *file, GArray *pages, vlp_shape whole, vlp_decoding *decoding,
                       const vlp_tiff_log *log, GError **error) {
    const vlp_tiff_page *page = (const vlp_tiff_page *)pages->data;
    double least = 0;
    for (guint index = 0; index < pages->len; index++)
        least += page[index].least_bytes;
    g_autoptr(GError) refusal = NULL;
    if (!vlp_decoding_begin(decoding, whole, least, &refusal) && refusal) {
        g_propagate_error(error, g_steal_pointer(&refusal));
        return false;
    }
    uint8_t *pixels = decoding->array.data;
    for (guint index = 0; pixels && index < pages->len; index++)
        if (!read_page(file, page[index].offset, &page->shape,
                       pixels + index * vlp_shape_bytes(&page->shape), log, error))
            return false;
    return true;
}

/* Makes each channel of the one page a slice. */
static bool unstack_samples(TIFF *file, vlp_decoding *decoding, GError **error) {
    vlp_shape shape = decoding->array.shape;
    const size_t slices = (size_t)shape.channels, bytes = vlp_type_bytes(shape.type);
    const size_t pixels = vlp_shape_count(&shape) / slices;
    shape.channels = 1;
    decoding->metadata.kind = decoding->metadata.kind ? decoding->metadata.kind : VLP_FIELD;
    g_auto(vlp_array) page = {0};
    if (!vlp_tiff_axes(file, (int64_t)slices, &shape, &decoding->metadata, error) ||
        !vlp_decoding_reshape(decoding, shape, &page, error))
        return false;
    for (size_t index = 0; page.data && index < slices * pixels; index++)
        memcpy((char *)decoding->array.data + (index % slices * pixels + index / slices) * bytes,
               (const char *)page.data + index * bytes, bytes);
    return true;
}

bool vlp_tiff_decode(vlp_decoding *decoding, GError **error) {
    vlp_tiff_log log = {{0}};
    g_autoptr(TIFF) file = vlp_tiff_open(open(decoding->path, O_RDONLY | O_CLOEXEC), "r", &log);
    if (!file)
        return damaged(&log, error);
    log.first_error[0] = '\0';
    g_autoptr(GArray) pages = vlp_tiff_pages(file, error);
    if (!pages)
        return false;
    if (log.first_error[0])
        return damaged(&log, error);
    const vlp_tiff_page *first = (const vlp_tiff_page *)pages->data;
    if (!first->shape.type)
        return VLP_REFUSE(error, "TIFF samples of this %d-bit type are not supported", first->bits);
    if (!enter(file, first->offset, &first->shape, &log, error))
        return false;
    if (decoding->options.shape_only)
        vlp_capture_read_exif(&decoding->capture, decoding->bytes, decoding->size);
    decoding->capture.orientation = vlp_tiff_short(file, TIFFTAG_ORIENTATION);
    vlp_tiff_channels channels = vlp_tiff_channels_of(file, first, decoding);
    if (decoding->palette_size && first->shape.channels > 1)
        return VLP_REFUSE(error, "a TIFF palette with extra channels is not read; save it as RGBA");
    vlp_shape whole = first->shape;
    const bool has_slices =
        pages->len == 1 && whole.channels > 1 && vlp_tiff_has_slices_as_samples(file);
    if (!vlp_tiff_axes(file, pages->len, &whole, &decoding->metadata, error) ||
        !settle_channels(decoding, &whole, &channels, error))
        return false;
    const char *description = vlp_tiff_description(file);
    vlp_statement_parse(description, strlen(description), &decoding->metadata);
    if (!read_pages(file, pages, whole, decoding, &log, error))
        return false;
    if (has_slices)
        return unstack_samples(file, decoding, error);
    if (decoding->array.data)
        vlp_tiff_straighten(&decoding->array, &channels, first->bits);
    if (channels.has_others && decoding->options.kind & (VLP_IMAGE | VLP_MASK))
        vlp_tiff_drop_others(&decoding->array, &channels);
    const bool takes_mask = whole.rank == 2 && decoding->array.shape.channels == channels.colours &&
                            !decoding->palette_size && !decoding->bits &&
                            decoding->options.kind & (VLP_IMAGE | VLP_MASK);
    return !first->mask_offset || !takes_mask || add_mask(file, first, decoding, &log, error);
}
