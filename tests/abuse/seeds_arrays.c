/* The fuzzer gets no coverage from the image libraries, so each of their paths needs a seed. */
#include "scene/io/array_file.h"
#include "tests/abuse/account.h"
#include "tests/abuse/seeds.h"

#include <spng.h>
#include <tiffio.h>

static const uint8_t SAMPLES[4096] = {1, 0, 3, 200, 0, 0, 128, 63, 255, 255, 7, 9, 0, 124, 1, 2};

static GBytes *written(const char *path, vlp_shape shape) {
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    const vlp_array array = {(void *)SAMPLES, shape};
    PROMISE_SUCCESS(vlp_array_write(staging, path, &array, VLP_IMAGE, &failure) &&
                    vlp_staging_commit(staging, &failure));
    return seed_read(path);
}

static GString *with_samples(GString *head, size_t bytes) {
    return g_string_append_len(head, (const char *)SAMPLES, (gssize)bytes);
}

void add_npy_seeds(GPtrArray *seeds) {
    static const char half[] = "{'descr': '>f2', 'fortran_order': True, 'shape': (2L, 3L, 2L)}";
    g_ptr_array_add(seeds, written("seed.npy", vlp_image_shape(3, 2, 1, VLP_U16)));
    g_ptr_array_add(seeds, written("seed.npy", vlp_image_shape(2, 2, 3, VLP_U8)));
    g_ptr_array_add(seeds, written("seed.npy", (vlp_shape){{1, 2, 1, 2, 1}, 5, 1, VLP_F64}));
    add_seed(seeds, with_samples(put(g_string_new("\x93NUMPY"), "bbs", 2, 0, half), 24));
}

void add_pnm_seeds(GPtrArray *seeds) {
    g_ptr_array_add(seeds, written("seed.pgm", vlp_image_shape(3, 2, 1, VLP_U16)));
    g_ptr_array_add(seeds, written("seed.ppm", vlp_image_shape(2, 2, 3, VLP_U8)));
    g_ptr_array_add(seeds, written("seed.pfm", vlp_image_shape(3, 2, 1, VLP_F32)));
    add_seed(seeds, with_samples(g_string_new("P4\n9 2\n"), 4));
    add_seed(seeds, with_samples(g_string_new("PF\r\n1 2\r\n1.0\r\n"), 24));
}

static GBytes *narrow_png(uint8_t colour_type) {
    spng_ctx *context = spng_ctx_new(SPNG_CTX_ENCODER);
    struct spng_ihdr header = {4, 3, 2, colour_type, .interlace_method = 1};
    struct spng_plte palette = {4, {{1, 2, 3, 0}, {4, 5, 6, 0}}};
    spng_set_option(context, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_option(context, SPNG_IMG_COMPRESSION_LEVEL, 0);
    spng_set_ihdr(context, &header);
    if (colour_type == SPNG_COLOR_TYPE_INDEXED)
        spng_set_plte(context, &palette);
    spng_set_gama(context, 0.45);
    int code = spng_encode_image(context, SAMPLES, 3, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    PROMISE(code == 0);
    size_t size;
    void *bytes = spng_get_png_buffer(context, &size, &code);
    spng_ctx_free(context);
    return g_bytes_new_with_free_func(bytes, size, free, bytes);
}

/* With an EXIF orientation, and with a webcam's padding before its end. */
static GString *turned_jpeg(void) {
    g_autoptr(GBytes) plain = written("seed.jpg", vlp_image_shape(9, 5, 3, VLP_U8));
    GString *file = jpeg_start_with_orientation(6);
    g_string_append_len(file, (const char *)g_bytes_get_data(plain, NULL) + 2,
                        (gssize)g_bytes_get_size(plain) - 4);
    return put(file, "qqt", 0, 0, "\xFF\xD9");
}

void add_png_and_jpeg_seeds(GPtrArray *seeds) {
    g_ptr_array_add(seeds, written("seed.png", vlp_image_shape(3, 2, 1, VLP_U16)));
    g_ptr_array_add(seeds, written("seed.png", vlp_image_shape(3, 2, 4, VLP_U8)));
    g_ptr_array_add(seeds, narrow_png(SPNG_COLOR_TYPE_INDEXED));
    g_ptr_array_add(seeds, narrow_png(SPNG_COLOR_TYPE_GRAYSCALE));
    g_ptr_array_add(seeds, written("seed.jpg", vlp_image_shape(9, 5, 1, VLP_U8)));
    add_seed(seeds, turned_jpeg());
}

typedef struct tiff_seed {
    const char *mode;
    int colours, bits, channels, compression, pages;
    bool tiled, planar;
} tiff_seed;

static void write_tiff_page(TIFF *file, const tiff_seed *seed, int page) {
    const uint32_t fields[][2] = {
        {TIFFTAG_IMAGEWIDTH, 18},
        {TIFFTAG_IMAGELENGTH, 3},
        {TIFFTAG_BITSPERSAMPLE, seed->bits},
        {TIFFTAG_SAMPLESPERPIXEL, seed->channels},
        {TIFFTAG_PHOTOMETRIC, seed->colours},
        {TIFFTAG_COMPRESSION, seed->compression},
        {TIFFTAG_PLANARCONFIG, seed->planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
        {TIFFTAG_ORIENTATION, ORIENTATION_RIGHTTOP},
        {TIFFTAG_SUBFILETYPE, page == 4 ? FILETYPE_REDUCEDIMAGE : 0},
        {seed->tiled ? TIFFTAG_TILEWIDTH : TIFFTAG_ROWSPERSTRIP, seed->tiled ? 16 : 2},
        {seed->tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, seed->tiled ? 16 : 2}};
    for (size_t index = 0; index < G_N_ELEMENTS(fields); index++)
        PROMISE(TIFFSetField(file, fields[index][0], fields[index][1]));
    static const uint16_t ramp[4] = {0, 20000, 40000, 65535};
    if (seed->colours == PHOTOMETRIC_PALETTE)
        TIFFSetField(file, TIFFTAG_COLORMAP, ramp, ramp, ramp);
    if (seed->pages > 1 && page == 0)
        TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1\nimages=4\nslices=2\nframes=2\n");
    for (uint32_t piece = 0; piece < (seed->tiled ? TIFFNumberOfTiles : TIFFNumberOfStrips)(file);
         piece++) {
        uint8_t samples[sizeof SAMPLES];
        memcpy(samples, SAMPLES, sizeof samples);
        PROMISE((seed->tiled
                     ? TIFFWriteEncodedTile(file, piece, samples, TIFFTileSize(file))
                     : TIFFWriteEncodedStrip(file, piece, samples, TIFFStripSize(file))) > 0);
    }
    PROMISE(TIFFWriteDirectory(file));
}

void add_tiff_seeds(GPtrArray *seeds) {
    static const tiff_seed kinds[] = {
        {"wb", PHOTOMETRIC_RGB, 16, 3, COMPRESSION_LZW, 1, .planar = true},
        {"w8", PHOTOMETRIC_MINISBLACK, 8, 1, COMPRESSION_ADOBE_DEFLATE, 1, .tiled = true},
        {"w", PHOTOMETRIC_PALETTE, 2, 1, COMPRESSION_PACKBITS, 1, .tiled = true},
        {"w", PHOTOMETRIC_MINISWHITE, 1, 1, COMPRESSION_CCITTFAX4, .pages = 1},
        {"w", PHOTOMETRIC_SEPARATED, 8, 4, COMPRESSION_NONE, .pages = 1},
        {"w", PHOTOMETRIC_MINISBLACK, 8, 1, COMPRESSION_PACKBITS, .pages = 5}};
    g_ptr_array_add(seeds, written("seed.tif", (vlp_shape){{2, 2, 3}, 3, 1, VLP_F32}));
    for (const tiff_seed *seed = kinds; seed < kinds + G_N_ELEMENTS(kinds); seed++) {
        TIFF *file = TIFFOpen("seed.tif", seed->mode);
        for (int page = 0; page < seed->pages; page++)
            write_tiff_page(file, seed, page);
        TIFFClose(file);
        g_ptr_array_add(seeds, seed_read("seed.tif"));
    }
}
