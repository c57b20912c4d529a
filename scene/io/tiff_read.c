/* TIFF in strips or tiles, interleaved or planar. Pages of one shape form a volume. */
#include "scene/io/compression.h"
#include "scene/io/tiff.h"

#include <fcntl.h>
#include <unistd.h>

enum { MAX_SPARE_TILE_BYTES = 64 << 20 };

typedef struct page {
    vlp_shape shape;
    bool rendered; /* palette, YCbCr, CMYK or under 8 bits: the library turns it into RGB */
} page;

G_GNUC_PRINTF(4, 0)
static int note_message(G_GNUC_UNUSED TIFF *file, void *user, G_GNUC_UNUSED const char *module,
                        const char *format, va_list arguments) {
    vlp_tiff_log *log = user;
    if (log && !log->first_error[0])
        g_vsnprintf(log->first_error, sizeof log->first_error, format, arguments);
    return 1;
}

TIFF *vlp_tiff_open(int descriptor, const char *mode, vlp_tiff_log *log) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, note_message, log);
    TIFFOpenOptionsSetWarningHandlerExtR(options, note_message, NULL);
    TIFF *file = TIFFFdOpenExt(descriptor, "TIFF", mode, options);
    TIFFOpenOptionsFree(options);
    if (!file && descriptor >= 0)
        close(descriptor);
    return file;
}

uint16_t vlp_tiff_sample_format(vlp_type type) {
    if (type & VLP_REAL_TYPES)
        return SAMPLEFORMAT_IEEEFP;
    return type & (VLP_I8 | VLP_I16 | VLP_I32 | VLP_I64) ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
}

static uint16_t short_field(TIFF *file, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(file, tag, &value);
    return value;
}

static uint32_t long_field(TIFF *file, uint32_t tag) {
    uint32_t value = 0;
    TIFFGetFieldDefaulted(file, tag, &value);
    return value;
}

/* The type is 0 if the samples are of no supported type. */
static page page_of(TIFF *file) {
    const uint16_t bits = short_field(file, TIFFTAG_BITSPERSAMPLE);
    uint16_t colours = PHOTOMETRIC_MINISBLACK;
    TIFFGetField(file, TIFFTAG_PHOTOMETRIC, &colours);
    const bool grey = colours == PHOTOMETRIC_MINISBLACK || colours == PHOTOMETRIC_MINISWHITE;
    const bool raw = grey || colours == PHOTOMETRIC_RGB;
    page found = {vlp_image_shape(long_field(file, TIFFTAG_IMAGEWIDTH),
                                  long_field(file, TIFFTAG_IMAGELENGTH), grey ? 1 : 3, VLP_U8),
                  !raw || bits < 8};
    if (found.rendered)
        return found;
    found.shape.channels = short_field(file, TIFFTAG_SAMPLESPERPIXEL);
    found.shape.type = 0;
    for (uint32_t type = VLP_U8; type <= VLP_F64; type <<= 1)
        if (8 * vlp_type_bytes(type) == bits &&
            vlp_tiff_sample_format(type) == short_field(file, TIFFTAG_SAMPLEFORMAT))
            found.shape.type = type;
    return found;
}

static bool read_rendered(TIFF *file, const vlp_shape *shape, uint8_t *pixels) {
    const size_t count = (size_t)(shape->extent[0] * shape->extent[1]);
    uint32_t *colours = g_try_malloc_n(count, sizeof *colours);
    const bool read = colours && TIFFReadRGBAImageOriented(
                                     file, (uint32_t)shape->extent[1], (uint32_t)shape->extent[0],
                                     colours, short_field(file, TIFFTAG_ORIENTATION), 1);
    /* The library inverts these, but they are how Python saves a mask's ones. */
    const uint32_t flip =
        short_field(file, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISWHITE ? UINT32_MAX : 0;
    for (size_t index = 0; read && index < count; index++)
        memcpy(pixels + index * (size_t)shape->channels, &(uint32_t){colours[index] ^ flip},
               (size_t)shape->channels);
    g_free(colours);
    return read;
}

/* A strip is read as a tile as wide as the image. */
typedef struct tiling {
    size_t width, height, planes;
    size_t sample_bytes; /* of one pixel in one plane */
} tiling;

static void place_tile(const tiling *tiles, const uint8_t *tile, size_t left, size_t top,
                       const vlp_shape *shape, uint8_t *plane) {
    const size_t height = (size_t)shape->extent[0], width = (size_t)shape->extent[1];
    for (size_t y = 0; y < MIN(tiles->height, height - top); y++)
        for (size_t x = 0; x < MIN(tiles->width, width - left); x++)
            memcpy(plane + ((top + y) * width + left + x) * tiles->planes * tiles->sample_bytes,
                   tile + (y * tiles->width + x) * tiles->sample_bytes, tiles->sample_bytes);
}

static bool read_raw(TIFF *file, const vlp_shape *shape, uint8_t *pixels) {
    const size_t height = (size_t)shape->extent[0], width = (size_t)shape->extent[1];
    const size_t channels = (size_t)shape->channels;
    const bool planar = short_field(file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const bool tiled = TIFFIsTiled(file);
    const tiling tiles = {.width = tiled ? long_field(file, TIFFTAG_TILEWIDTH) : width,
                          .height = tiled ? long_field(file, TIFFTAG_TILELENGTH)
                                          : MIN(long_field(file, TIFFTAG_ROWSPERSTRIP), height),
                          .planes = planar ? channels : 1,
                          .sample_bytes = (planar ? 1 : channels) * vlp_type_bytes(shape->type)};
    const size_t row_bytes = tiles.width * tiles.sample_bytes;
    uint8_t *tile = g_try_malloc_n(tiles.height, row_bytes);
    bool read = tile != NULL;
    uint32_t number = 0;
    for (size_t plane = 0; read && plane < tiles.planes; plane++)
        for (size_t top = 0; read && top < height; top += tiles.height)
            for (size_t left = 0; read && left < width; left += tiles.width) {
                const tmsize_t bytes = (tmsize_t)(MIN(tiles.height, height - top) * row_bytes);
                read = (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(file, number++, tile,
                                                                            bytes) == bytes;
                if (read)
                    place_tile(&tiles, tile, left, top, shape, pixels + plane * tiles.sample_bytes);
            }
    g_free(tile);
    return read;
}

static bool is_preview(TIFF *file) {
    return long_field(file, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
}

static bool next_page(TIFF *file) {
    while (TIFFReadDirectory(file))
        if (!is_preview(file))
            return true;
    return false;
}

static bool damaged(const vlp_tiff_log *log, GError **error) {
    return VLP_REFUSE(error, "the TIFF file is damaged or cut short: %s",
                      log->first_error[0] ? log->first_error : "its data does not fill the image");
}

/* A count from ImageJ's description of a stack, or 0. */
static int64_t imagej_count(TIFF *file, const char *key) {
    const char *text = NULL;
    if (!TIFFGetField(file, TIFFTAG_IMAGEDESCRIPTION, &text) || !g_str_has_prefix(text, "ImageJ="))
        return 0;
    g_autofree char *start = g_strconcat("\n", key, "=", NULL);
    const char *line = strstr(text, start);
    const int64_t count = line ? g_ascii_strtoll(line + strlen(start), NULL, 10) : 0;
    return CLAMP(count, 0, INT32_MAX);
}

/* The leading axes of an ImageJ hyperstack, whose pages are not all slices. */
static vlp_shape imagej_axes(TIFF *file) {
    vlp_shape axes = {.channels = 1};
    for (const char **key = (const char *[]){"frames", "slices", "channels", NULL}; *key; key++)
        if (imagej_count(file, *key) > 1)
            axes.extent[axes.rank++] = imagej_count(file, *key);
    return axes;
}

/* For the current page's samples. It is 0 where the compression has no known bound. */
static double least_bytes(TIFF *file, const page *current) {
    static const struct {
        uint16_t compression;
        double ratio;
    } bounds[] = {{COMPRESSION_NONE, 1},
                  {COMPRESSION_PACKBITS, VLP_PACKBITS_RATIO},
                  {COMPRESSION_ADOBE_DEFLATE, VLP_DEFLATE_RATIO},
                  {COMPRESSION_DEFLATE, VLP_DEFLATE_RATIO},
                  {COMPRESSION_LZW, VLP_LZW_RATIO},
                  {COMPRESSION_ZSTD, VLP_ZSTD_RATIO}};
    /* Chroma may be subsampled, so only the first channel of a rendered page counts. */
    const double bytes = (double)current->shape.extent[0] * (double)current->shape.extent[1] *
                         (current->rendered ? 1 : current->shape.channels) *
                         short_field(file, TIFFTAG_BITSPERSAMPLE) / 8;
    for (size_t index = 0; index < G_N_ELEMENTS(bounds); index++)
        if (short_field(file, TIFFTAG_COMPRESSION) == bounds[index].compression)
            return bytes / bounds[index].ratio;
    return 0;
}

/* A tile is decoded whole, however little of it lies in the image. */
static bool check_tile(TIFF *file, const vlp_shape *shape, GError **error) {
    const double pixels =
        (double)long_field(file, TIFFTAG_TILEWIDTH) * long_field(file, TIFFTAG_TILELENGTH);
    return !TIFFIsTiled(file) || TIFFTileSize64(file) <= MAX_SPARE_TILE_BYTES ||
           pixels <= 4 * (double)shape->extent[0] * (double)shape->extent[1] ||
           VLP_REFUSE(error, "the TIFF file is damaged: a tile is over 64 MiB, and far larger than "
                             "the image");
}

static bool measure(TIFF *file, const vlp_shape *first, vlp_shape *whole, double *least,
                    GError **error) {
    const int64_t promised =
        MAX(imagej_count(file, "images"), long_field(file, TIFFTAG_IMAGEDEPTH));
    const vlp_shape axes = imagej_axes(file);
    int64_t pages = 0;
    do {
        const page current = page_of(file);
        pages++;
        if (!vlp_shape_equal(first, &current.shape))
            return VLP_REFUSE(error, "page %lld differs from the first in size or type",
                              (long long)pages);
        if (!check_tile(file, first, error))
            return false;
        *least += least_bytes(file, &current);
    } while (next_page(file));
    if (pages == 1 && promised > 1)
        return VLP_REFUSE(
            error, "one TIFF page holds all %lld slices; save it with a page for each, or as NPY",
            (long long)promised);
    *whole = vlp_shape_count(&axes) == (size_t)pages
                 ? axes
                 : (vlp_shape){.extent = {pages}, .rank = pages > 1};
    whole->extent[whole->rank++] = first->extent[0];
    whole->extent[whole->rank++] = first->extent[1];
    whole->channels = first->channels;
    whole->type = first->type;
    return true;
}

bool vlp_tiff_decode(vlp_decoding *decoding, GError **error) {
    vlp_tiff_log log = {{0}};
    g_autoptr(TIFF) file = vlp_tiff_open(open(decoding->path, O_RDONLY | O_CLOEXEC), "r", &log);
    if (!file)
        return damaged(&log, error);
    const page first = page_of(file);
    if (!first.shape.type)
        return VLP_REFUSE(error, "TIFF samples of this %d-bit type are not supported",
                          short_field(file, TIFFTAG_BITSPERSAMPLE));
    decoding->orientation = short_field(file, TIFFTAG_ORIENTATION);
    log.first_error[0] = '\0';
    vlp_shape whole;
    double least = 0;
    if (!measure(file, &first.shape, &whole, &least, error))
        return false;
    if (log.first_error[0] || !TIFFSetDirectory(file, 0))
        return damaged(&log, error);
    if (!vlp_decoding_begin(decoding, whole, least, error))
        return false;

    const size_t page_bytes = vlp_shape_bytes(&first.shape);
    for (size_t offset = 0; offset < vlp_shape_bytes(&whole); offset += page_bytes) {
        uint8_t *pixels = (uint8_t *)decoding->array.data + offset;
        if ((offset && !next_page(file)) ||
            !(page_of(file).rendered ? read_rendered : read_raw)(file, &first.shape, pixels))
            return damaged(&log, error);
    }
    return true;
}
