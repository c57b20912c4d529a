/* JPEG, through libjpeg itself: its TurboJPEG interface knows only the common samplings. */
#include "scene/io/array/formats/formats.h"

#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

/* Each scan of a progressive file passes over the whole picture, however short it is. */
enum { QUALITY = 95, MAX_SCANS = 500 };

typedef struct trap {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
    char message[JMSG_LENGTH_MAX];
    bool lacks_end; /* the file has no end marker */
} trap;

static void escape(j_common_ptr codec) {
    trap *errors = (trap *)codec->err;
    codec->err->format_message(codec, errors->message);
    longjmp(errors->escape, 1);
}

/* The library only warns of missing data, and makes up the pixels. Its other warnings are of
 * padding and odd headers, which cameras write around a whole picture. */
static void heed_warning(j_common_ptr codec, int level) {
    const int code = codec->err->msg_code;
    if (level >= 0)
        return;
    if (code == JWRN_JPEG_EOF)
        ((trap *)codec->err)->lacks_end = true;
    else if (code != JWRN_EXTRANEOUS_DATA && code != JWRN_ADOBE_XFORM && code != JWRN_JFIF_MAJOR &&
             code != JWRN_NOT_SEQUENTIAL)
        escape(codec);
}

static struct jpeg_error_mgr *set_trap(trap *errors) {
    jpeg_std_error(&errors->manager);
    errors->manager.error_exit = escape;
    errors->manager.emit_message = heed_warning;
    return &errors->manager;
}

static void limit_scans(j_common_ptr codec) {
    trap *errors = (trap *)codec->err;
    if (((j_decompress_ptr)codec)->input_scan_number <= MAX_SCANS)
        return;
    g_snprintf(errors->message, sizeof errors->message, "it has more than %d scans", MAX_SCANS);
    longjmp(errors->escape, 1);
}

/* A Huffman scan that is cut short has warned by now. An arithmetic one gives no sign. */
static bool has_every_scan(j_decompress_ptr codec) {
    bool whole = !codec->arith_code;
    for (int component = 0; component < codec->num_components; component++) {
        whole &= codec->comp_info[component].quant_table != NULL;
        for (int place = 0; codec->progressive_mode && place < DCTSIZE2; place++)
            whole &= codec->coef_bits[component][place] == 0;
    }
    return whole;
}

/* Adobe's programs, and all that follow them, store the inks inverted. */
static void inks_to_rgb(const uint8_t *inks, bool inverted, size_t width, uint8_t *rgb) {
    const int flip = inverted ? 0 : UINT8_MAX;
    for (size_t x = 0; x < width; x++, inks += 4)
        for (int colour = 0; colour < 3; colour++)
            *rgb++ = (uint8_t)(((inks[colour] ^ flip) * (inks[3] ^ flip) + 127) / UINT8_MAX);
}

static void read_rows(j_decompress_ptr codec, vlp_array *image) {
    const size_t width = codec->output_width, row_bytes = width * (size_t)image->shape.channels;
    JSAMPARRAY inks =
        codec->out_color_space == JCS_CMYK
            ? codec->mem->alloc_sarray((j_common_ptr)codec, JPOOL_IMAGE, 4 * codec->output_width, 1)
            : NULL;
    while (codec->output_scanline < codec->output_height) {
        JSAMPROW row = (uint8_t *)image->data + codec->output_scanline * row_bytes;
        jpeg_read_scanlines(codec, inks ? inks : &row, 1);
        if (inks)
            inks_to_rgb(*inks, codec->saw_Adobe_marker, width, row);
    }
}

static bool damaged(const char *why, GError **error) {
    return VLP_REFUSE(error, "the JPEG file is damaged or cut short: %s", why);
}

static void reduce(j_decompress_ptr codec, int least_side) {
    const JDIMENSION side = MAX(codec->image_width, codec->image_height);
    codec->scale_num = codec->scale_denom = 1;
    while (least_side > 0 && codec->scale_denom < 8 &&
           side / (2 * codec->scale_denom) >= (JDIMENSION)least_side)
        codec->scale_denom *= 2;
    jpeg_calc_output_dimensions(codec);
}

static bool decompress(j_decompress_ptr codec, struct jpeg_progress_mgr *progress,
                       vlp_decoding *decoding, GError **error) {
    trap *errors = (trap *)codec->err;
    if (setjmp(errors->escape))
        return codec->err->msg_code == JERR_BAD_PRECISION ||
                       codec->err->msg_code == JERR_SOF_UNSUPPORTED
                   ? VLP_REFUSE(error, "this kind of JPEG is not read: %s", errors->message)
                   : damaged(errors->message, error);
    jpeg_create_decompress(codec);
    codec->progress = progress;
    jpeg_mem_src(codec, decoding->bytes, decoding->size);
    jpeg_save_markers(codec, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(codec, TRUE);
    for (jpeg_saved_marker_ptr marker = codec->marker_list; marker; marker = marker->next)
        if (marker->data_length > 4 && !memcmp(marker->data, "Exif", 4))
            vlp_capture_read_exif(&decoding->capture, marker->data, marker->data_length);
        else
            vlp_capture_read_xmp(&decoding->capture, (char *)marker->data, marker->data_length);
    reduce(codec, decoding->options.least_side);
    const int channels = codec->out_color_space == JCS_CMYK ? 3 : codec->num_components;
    const vlp_shape shape =
        vlp_image_shape(codec->output_width, codec->output_height, channels, VLP_U8);
    /* Huffman codes take at least a bit for 8×8 pixels. Arithmetic ones have no such floor. */
    const double least_bytes = (double)codec->image_width * codec->image_height / 64 / 8;
    decoding->lossy = true;
    if (!vlp_decoding_begin(decoding, shape, codec->arith_code ? 0 : least_bytes, error))
        return false;
    jpeg_start_decompress(codec);
    read_rows(codec, &decoding->array);
    return !errors->lacks_end || has_every_scan(codec) || damaged("it ends too soon", error);
}

bool vlp_jpeg_decode(vlp_decoding *decoding, GError **error) {
    trap errors = {0};
    struct jpeg_progress_mgr progress = {.progress_monitor = limit_scans};
    struct jpeg_decompress_struct codec = {.err = set_trap(&errors)};
    const bool read = decompress(&codec, &progress, decoding, error);
    jpeg_destroy_decompress(&codec);
    return read;
}

static bool compress(j_compress_ptr codec, const vlp_array *image, FILE *file) {
    if (setjmp(((trap *)codec->err)->escape))
        return false;
    jpeg_create_compress(codec);
    jpeg_stdio_dest(codec, file);
    codec->image_width = (JDIMENSION)image->shape.extent[1];
    codec->image_height = (JDIMENSION)image->shape.extent[0];
    codec->input_components = image->shape.channels;
    codec->in_color_space = image->shape.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(codec);
    jpeg_set_quality(codec, QUALITY, TRUE);
    codec->comp_info->h_samp_factor = codec->comp_info->v_samp_factor = 1;
    jpeg_start_compress(codec, TRUE);
    const size_t row_bytes = codec->image_width * (size_t)image->shape.channels;
    while (codec->next_scanline < codec->image_height) {
        JSAMPROW row = (uint8_t *)image->data + codec->next_scanline * row_bytes;
        jpeg_write_scanlines(codec, &row, 1);
    }
    jpeg_finish_compress(codec);
    return true;
}

bool vlp_jpeg_encode(FILE *file, const void *content, GError **error) {
    const vlp_array *image = &((const vlp_encoding *)content)->array;
    if (image->shape.type != VLP_U8 || image->shape.channels % 2 == 0)
        return VLP_REFUSE(error, "JPEG holds 8-bit grey or RGB only; use .png");
    trap errors = {0};
    struct jpeg_compress_struct codec = {.err = set_trap(&errors)};
    const bool made = compress(&codec, image, file);
    jpeg_destroy_compress(&codec);
    return made || ferror(file) ||
           VLP_REFUSE(error, "cannot be written as JPEG: %s", errors.message);
}

GBytes *vlp_jpeg_bytes(const vlp_array *image, GError **error) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&bytes, &size);
    if (!memory)
        return VLP_REFUSE_NULL(error, "out of memory for a JPEG");
    const bool encoded =
        vlp_jpeg_encode(memory, &(vlp_encoding){*image, {.kind = VLP_IMAGE}}, error);
    const bool failed = ferror(memory), closed = fclose(memory) == 0;
    g_autoptr(GBytes) jpeg = g_bytes_new_with_free_func(bytes, size, free, bytes);
    if (encoded && (failed || !closed))
        return VLP_REFUSE_NULL(error, "out of memory for a JPEG");
    return encoded ? g_steal_pointer(&jpeg) : NULL;
}
