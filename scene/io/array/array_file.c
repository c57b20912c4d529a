#include "scene/io/array/array_file.h"

#include "scene/io/array/codec/meaning.h"
#include "scene/io/array/foreign.h"
#include "scene/io/array/formats/formats.h"
#include "scene/io/array/nrrd/nrrd.h"
#include "scene/io/array/tiff/tiff.h"
#include "scene/io/text.h"

typedef struct signature {
    const char *text;
    size_t offset, length;
    bool (*decode)(vlp_decoding *decoding, GError **error);
} signature;

static const signature SIGNATURES[] = {
    {"\x89PNG", 0, 4, vlp_png_decode},   {"\xFF\xD8\xFF", 0, 3, vlp_jpeg_decode},
    {"II*\0", 0, 4, vlp_tiff_decode},    {"MM\0*", 0, 4, vlp_tiff_decode},
    {"II+\0", 0, 4, vlp_tiff_decode},    {"MM\0+", 0, 4, vlp_tiff_decode},
    {"Pf", 0, 2, vlp_pfm_decode},        {"PF", 0, 2, vlp_pfm_decode},
    {"P1", 0, 2, vlp_pnm_decode},        {"P2", 0, 2, vlp_pnm_decode},
    {"P3", 0, 2, vlp_pnm_decode},        {"P4", 0, 2, vlp_pnm_decode},
    {"P5", 0, 2, vlp_pnm_decode},        {"P6", 0, 2, vlp_pnm_decode},
    {"\x93NUMPY", 0, 6, vlp_npy_decode}, {"WEBPVP8", 8, 7, vlp_webp_decode},
    {"ftyphei", 4, 7, vlp_heic_decode},  {"NRRD000", 0, 7, vlp_nrrd_decode},
    {"ftypmif1", 4, 8, vlp_heic_decode},
};

typedef struct format {
    const char *extension;
    vlp_file_writer encode; /* NULL if it is only read */
    uint32_t kinds;
    bool image_only;   /* two axes and up to four channels */
    bool samples_only; /* 8- or 16-bit integers */
} format;

enum { SAMPLED_KINDS = VLP_ARRAY_KINDS & ~(VLP_DEPTH | VLP_DISTANCE | VLP_SITES) };

static const format FORMATS[] = {
    {".png", vlp_png_encode, SAMPLED_KINDS, true, true},
    {".pgm", vlp_pnm_encode, SAMPLED_KINDS, true, true},
    {".ppm", vlp_pnm_encode, SAMPLED_KINDS, true, true},
    {".pnm", vlp_pnm_encode, SAMPLED_KINDS, true, true},
    {".pbm", NULL, 0, true, true},
    {".webp", NULL, 0, true, true},
    {".heic", NULL, 0, true, true},
    {".heif", NULL, 0, true, true},
    {".hif", NULL, 0, true, true},
    {".jfif", NULL, 0, true, true},
    {".jpe", NULL, 0, true, true},
    {".mpo", NULL, 0, true, true},
    {".jpg", vlp_jpeg_encode, VLP_IMAGE, true, true},
    {".jpeg", vlp_jpeg_encode, VLP_IMAGE, true, true},
    {".pfm", vlp_pfm_encode, VLP_ARRAY_KINDS & ~(VLP_SITES | VLP_PROBABILITY), true, false},
    {".pfm", vlp_pfm_encode_probability, VLP_PROBABILITY, true, false},
    {".tif", vlp_tiff_encode, VLP_ARRAY_KINDS, false, false},
    {".tiff", vlp_tiff_encode, VLP_ARRAY_KINDS, false, false},
    {".npy", vlp_npy_encode, VLP_ARRAY_KINDS, false, false},
    {".nhdr", NULL, 0, false, false},
    {".nrrd", vlp_nrrd_encode, VLP_ARRAY_KINDS, false, false}};

static const signature *signature_of(const vlp_decoding *decoding) {
    for (const signature *one = SIGNATURES; one < SIGNATURES + G_N_ELEMENTS(SIGNATURES); one++)
        if (decoding->size >= one->offset + one->length &&
            memcmp(decoding->bytes + one->offset, one->text, one->length) == 0)
            return one;
    return NULL;
}

static bool decode(vlp_decoding *decoding, GError **error) {
    g_autoptr(GMappedFile) file = vlp_file_map(decoding->path, error);
    if (!file)
        return false;
    decoding->bytes = (const uint8_t *)g_mapped_file_get_contents(file);
    decoding->size = g_mapped_file_get_length(file);
    const signature *found = signature_of(decoding);
    const char *foreign = vlp_foreign_format(decoding->path, found ? NULL : decoding->bytes,
                                             found ? 0 : decoding->size);
    /* Most cameras' raw files pass for TIFF, whose first page is then a thumbnail. */
    if (foreign && (!found || found->decode == vlp_tiff_decode))
        return VLP_REFUSE(error, "%s is not read; save it as PNG or TIFF", foreign);
    if (!found)
        return VLP_REFUSE(error,
                          "the content is not PNG, JPEG, WebP, HEIC, TIFF, PNM, PFM, NPY or NRRD");
    GError *failure = NULL;
    if (found->decode(decoding, &failure) || !failure)
        return true;
    g_propagate_error(error, failure);
    return false;
}

bool vlp_array_read(const char *path, vlp_read_options options, vlp_array *array, GError **error) {
    vlp_decoding decoding = {.path = path, .options = options};
    if (!decode(&decoding, error) || !vlp_decoding_interpret(&decoding, error)) {
        vlp_array_clear(&decoding.array);
        return vlp_blame(error, path);
    }
    *array = decoding.array;
    if (options.metadata)
        *options.metadata = decoding.metadata;
    return true;
}

bool vlp_array_header_read(const char *path, vlp_array_header *header, GError **error) {
    vlp_decoding decoding = {.path = path, .options.shape_only = true};
    if (!decode(&decoding, error))
        return vlp_blame(error, path);
    *header =
        (vlp_array_header){decoding.array.shape,
                           decoding.metadata,
                           .indexed = decoding.palette_size > 0,
                           .low_bits = decoding.bits > 0 && decoding.bits < 8,
                           .has_no_data = decoding.has_no_data,
                           .lossy = decoding.lossy,
                           .capture = decoding.capture,
                           .disparity_steps = vlp_decoding_usual_steps(&decoding, VLP_DISPARITY)};
    return true;
}

char *vlp_array_companion(const char *path) {
    char *companion = NULL;
    if (vlp_path_has_extension(path, ".nhdr") || vlp_path_has_extension(path, ".nrrd"))
        decode(&(vlp_decoding){.path = path, .options.shape_only = true, .companion = &companion},
               NULL);
    return companion;
}

vlp_kind vlp_array_likely_kind(const vlp_array_header *header) {
    if (header->metadata.kind)
        return header->metadata.kind;
    vlp_shape shape = header->shape;
    vlp_array_metadata metadata = header->metadata;
    const vlp_layout layout = vlp_layout_find(&shape, &metadata);
    /* Four planes are more often slices than RGBA, and two channels of other types a flow. */
    const bool image = layout == VLP_PLANAR
                           ? shape.channels == 3 && shape.extent[0] > 1
                           : layout && (shape.channels > 2 || shape.type & (VLP_U8 | VLP_U16));
    return image ? VLP_IMAGE : VLP_FIELD;
}

static const format *format_of(const char *path, uint32_t kinds) {
    for (size_t index = 0; index < G_N_ELEMENTS(FORMATS); index++)
        if (FORMATS[index].kinds & kinds && vlp_path_has_extension(path, FORMATS[index].extension))
            return &FORMATS[index];
    return NULL;
}

bool vlp_array_path_known(const char *path) {
    for (size_t index = 0; index < G_N_ELEMENTS(FORMATS); index++)
        if (vlp_path_has_extension(path, FORMATS[index].extension))
            return true;
    return false;
}

bool vlp_path_is_picture(const char *path) {
    return vlp_array_path_known(path) || vlp_foreign_format(path, NULL, 0);
}

bool vlp_array_path_check(const char *path, vlp_kind kind, GError **error) {
    if (format_of(path, kind))
        return true;
    g_autoptr(GString) choices = g_string_new(NULL);
    for (size_t index = 0; index < G_N_ELEMENTS(FORMATS); index++)
        if (FORMATS[index].kinds & kind)
            g_string_append_printf(choices, " %s", FORMATS[index].extension);
    return VLP_MISUSE(error, "%s: the formats for %s are%s", path, vlp_kind_name(kind),
                      choices->str);
}

bool vlp_array_path_holds_one_image(const char *path) {
    const format *found = format_of(path, VLP_ARRAY_KINDS);
    return found && found->image_only;
}

bool vlp_array_write_with(vlp_staging *staging, const char *path, const vlp_array *array,
                          const vlp_array_metadata *metadata, GError **error) {
    const vlp_kind kind = metadata->kind;
    if (!vlp_array_path_check(path, kind, error))
        return false;
    const format *chosen = format_of(path, kind);
    vlp_encoding encoding = {*array, *metadata};
    if (chosen->image_only &&
        vlp_layout_find(&encoding.array.shape, &encoding.metadata) != VLP_INTERLEAVED) {
        g_autofree char *what = vlp_shape_describe(&array->shape);
        return VLP_REFUSE(error, "%s: this format holds one image, not %s; use .npy or .tif", path,
                          what);
    }
    if (array->shape.type & VLP_REAL_TYPES)
        encoding.metadata.steps = 0;
    else if (kind == VLP_DISPARITY && metadata->steps == 0)
        encoding.metadata.steps = 1;
    g_auto(vlp_array) samples = {0};
    if (chosen->samples_only &&
        !vlp_samples_encode(&encoding.array, &encoding.metadata, &samples, error))
        return vlp_blame(error, path);
    if (samples.data)
        encoding.array = samples;
    return vlp_staging_write(staging, path, chosen->encode, &encoding, error);
}
