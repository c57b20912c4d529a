/* PNG. Stored values are kept: gamma and colour profiles are ignored. */
#include "scene/io/array/formats/formats.h"
#include "scene/io/compression.h"

#include <spng.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(spng_ctx, spng_ctx_free)

static const uint8_t COLOUR_TYPES[] = {SPNG_COLOR_TYPE_GRAYSCALE, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA,
                                       SPNG_COLOR_TYPE_TRUECOLOR, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};

static bool damaged(int code, GError **error) {
    if (code == SPNG_IO_EOF)
        return VLP_REFUSE(error, "the PNG file is cut short");
    return VLP_REFUSE(error, "the PNG file is damaged: %s", spng_strerror(code));
}

/* These may follow the pixels, which the library would have to decode in order to reach them. */
static void read_notes(vlp_decoding *decoding) {
    enum { SIGNATURE = 8, HEAD = 8, CHECKSUM = 4 };
    for (size_t offset = SIGNATURE; offset + HEAD <= decoding->size;) {
        const uint8_t *chunk = decoding->bytes + offset;
        uint32_t length;
        memcpy(&length, chunk, sizeof length);
        length = GUINT32_FROM_BE(length);
        if (length > decoding->size - offset - HEAD || memcmp(chunk + 4, "IEND", 4) == 0)
            return;
        if (memcmp(chunk + 4, "eXIf", 4) == 0)
            vlp_capture_read_exif(&decoding->capture, chunk + HEAD, length);
        if (memcmp(chunk + 4, "tEXt", 4) == 0)
            vlp_statement_parse((const char *)chunk + HEAD, length, &decoding->metadata);
        offset += (size_t)length + HEAD + CHECKSUM;
    }
}

static int read_palette(spng_ctx *context, const struct spng_trns *alphas, vlp_decoding *decoding) {
    struct spng_plte palette;
    const int code = spng_get_plte(context, &palette);
    /* Indices past the palette's end are black, as browsers have it. */
    decoding->palette_size = G_N_ELEMENTS(decoding->palette);
    for (uint32_t index = 0; !code && index < G_N_ELEMENTS(decoding->palette); index++) {
        const struct spng_plte_entry entry =
            index < palette.n_entries ? palette.entries[index] : (struct spng_plte_entry){0};
        const uint8_t alpha = index < alphas->n_type3_entries ? alphas->type3_alpha[index] : 255;
        memcpy(decoding->palette[index], (uint8_t[]){entry.red, entry.green, entry.blue, alpha}, 4);
    }
    return code;
}

/* In place, so from the end. */
static void unpack(vlp_array *image, size_t bits) {
    const size_t width = (size_t)image->shape.extent[1], row_bytes = (width * bits + 7) / 8;
    uint8_t *bytes = image->data;
    for (size_t y = (size_t)image->shape.extent[0]; y-- > 0;)
        for (size_t x = width; x-- > 0;) {
            const unsigned packed = bytes[y * row_bytes + x * bits / 8];
            bytes[y * width + x] = packed >> (8 - bits - x * bits % 8) & ((1U << bits) - 1);
        }
}

bool vlp_png_decode(vlp_decoding *decoding, GError **error) {
    g_autoptr(spng_ctx) context = spng_ctx_new(0);
    struct spng_ihdr header;
    int code = spng_set_png_buffer(context, decoding->bytes, decoding->size);
    if (code || (code = spng_get_ihdr(context, &header)))
        return damaged(code, error);
    int channels = 1;
    for (int index = 0; index < 4; index++)
        if (header.color_type == COLOUR_TYPES[index])
            channels = index + 1;
    const double stored_bytes =
        (double)header.width * header.height * header.bit_depth / 8 * channels;

    struct spng_trns key = {0};
    const bool keyed = spng_get_trns(context, &key) == 0;
    const bool indexed = header.color_type == SPNG_COLOR_TYPE_INDEXED;
    const bool deep = header.bit_depth == 16, gains_alpha = keyed && channels == 3;
    if (indexed && (code = read_palette(context, &key, decoding)))
        return damaged(code, error);
    decoding->has_no_data = keyed && header.color_type == SPNG_COLOR_TYPE_GRAYSCALE;
    decoding->no_data = key.gray;
    decoding->bits = header.bit_depth < 8 ? header.bit_depth : 0;
    decoding->samples_only = true;
    read_notes(decoding);

    const vlp_shape shape = vlp_image_shape(header.width, header.height, channels + gains_alpha,
                                            deep ? VLP_U16 : VLP_U8);
    if (!vlp_decoding_begin(decoding, shape, stored_bytes / VLP_DEFLATE_RATIO, error))
        return false;
    /* The passes of an interlaced file add their bits to what is there. */
    if (decoding->bits)
        memset(decoding->array.data, 0, vlp_shape_bytes(&shape));
    const int layout = !gains_alpha ? SPNG_FMT_PNG : deep ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8;
    code = spng_decode_image(context, decoding->array.data, vlp_shape_bytes(&shape), layout,
                             gains_alpha ? SPNG_DECODE_TRNS : 0);
    if (code == 0 && decoding->bits)
        unpack(&decoding->array, header.bit_depth);
    return code == 0 || damaged(code, error);
}

bool vlp_png_encode(FILE *file, const void *content, GError **error) {
    const vlp_encoding *encoding = content;
    const vlp_array *image = &encoding->array;
    g_autofree char *statement = vlp_statement_format(&encoding->metadata);
    struct spng_text text = {.keyword = "Description",
                             .type = SPNG_TEXT,
                             .length = statement ? strlen(statement) : 0,
                             .text = statement};
    g_autoptr(spng_ctx) context = spng_ctx_new(SPNG_CTX_ENCODER);
    struct spng_ihdr header = {.width = (uint32_t)image->shape.extent[1],
                               .height = (uint32_t)image->shape.extent[0],
                               .bit_depth = image->shape.type == VLP_U16 ? 16 : 8,
                               .color_type = COLOUR_TYPES[image->shape.channels - 1]};
    spng_set_png_file(context, file);
    spng_set_option(context, SPNG_IMG_COMPRESSION_LEVEL, 3);
    spng_set_ihdr(context, &header);
    if (statement)
        spng_set_text(context, &text, 1);
    const int code = spng_encode_image(context, image->data, vlp_shape_bytes(&image->shape),
                                       SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    return code == 0 || ferror(file) ||
           VLP_REFUSE(error, "cannot be written as PNG: %s", spng_strerror(code));
}
