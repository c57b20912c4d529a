/* The fuzzer gets no coverage from the image libraries, so each of their paths needs a seed. */
#include "tests/abuse/fuzzing/account.h"
#include "tests/abuse/fuzzing/seals.h"
#include "tests/abuse/fuzzing/seeds.h"
#include "tests/support/files/exif_case.h"

#include <spng.h>

static void add_pnm_seeds(GPtrArray *seeds) {
    add_seed(seeds,
             with_samples(
                 g_string_new("P5\n# voxloupe: kind=disparity unit=pixel steps=4\n3 2 15\n"), 6));
    g_ptr_array_add(seeds, seed_written("seed.pgm", vlp_image_shape(3, 2, 1, VLP_U16)));
    g_ptr_array_add(seeds, seed_written("seed.ppm", vlp_image_shape(2, 2, 3, VLP_U8)));
    g_ptr_array_add(seeds, seed_written("seed.pfm", vlp_image_shape(3, 2, 1, VLP_F32)));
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
    spng_set_trns(context, &(struct spng_trns){.n_type3_entries = 1});
    spng_set_gama(context, 0.45);
    int code = spng_encode_image(context, SEED_SAMPLES, 3, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    PROMISE(code == 0);
    size_t size;
    void *bytes = spng_get_png_buffer(context, &size, &code);
    spng_ctx_free(context);
    return g_bytes_new_with_free_func(bytes, size, free, bytes);
}

/* With an EXIF orientation, and with a webcam's padding before its end. */
static GString *jpeg_after(GString *file) {
    g_autoptr(GBytes) plain = seed_written("seed.jpg", vlp_image_shape(9, 5, 3, VLP_U8));
    g_string_append_len(file, (const char *)g_bytes_get_data(plain, NULL) + 2,
                        (gssize)g_bytes_get_size(plain) - 4);
    return put(file, "qqt", 0, 0, "\xFF\xD9");
}

static void add_png_and_jpeg_seeds(GPtrArray *seeds) {
    g_ptr_array_add(seeds, seed_written("seed.png", vlp_image_shape(3, 2, 1, VLP_U16)));
    g_ptr_array_add(seeds, seed_written("seed.png", vlp_image_shape(3, 2, 4, VLP_U8)));
    g_ptr_array_add(seeds, narrow_png(SPNG_COLOR_TYPE_INDEXED));
    g_ptr_array_add(seeds, narrow_png(SPNG_COLOR_TYPE_GRAYSCALE));
    g_ptr_array_add(seeds, seed_written("seed.jpg", vlp_image_shape(9, 5, 1, VLP_U8)));
    add_seed(seeds, jpeg_after(jpeg_start_with_orientation(6)));
    add_seed(seeds, jpeg_after(exif_case_start(&(exif_case){"A", "a:RtkStdLon='1/8'", 3, 28, 4, 100,
                                                            9, -1.5, 2, 3, false, "2024:05:31"})));
}

const fuzz_target PICTURE_TARGETS[] = {
    {"pnm", {"a.pnm"}, .add_seeds = add_pnm_seeds},
    {"png_jpeg", {"a.png"}, .add_seeds = add_png_and_jpeg_seeds, .seal = seal_png},
    {.name = "webp", .files = {"a.webp"}},
#ifdef VLP_WITH_HEIF
    {.name = "heic", .files = {"a.heic"}},
#endif
    {0}};
