#include "tests/authoring/edges_case.h"

#include "tests/authoring/shell.h"
#include "tests/support/workspace.h"

enum { WIDTH = 37, HEIGHT = 19 };
static const double GAIN = 1.5;

static double white_of(vlp_type type) {
    return type == VLP_U8 ? UINT8_MAX : type == VLP_U16 ? UINT16_MAX : 1;
}

static double grey_at(const vlp_array *image, int x, int y) {
    const int channels = image->shape.channels;
    const int first = (CLAMP(y, 0, HEIGHT - 1) * WIDTH + CLAMP(x, 0, WIDTH - 1)) * channels;
    const double grey = channels < 3 ? vlp_array_get(image, first)
                                     : 0.299 * vlp_array_get(image, first) +
                                           0.587 * vlp_array_get(image, first + 1) +
                                           0.114 * vlp_array_get(image, first + 2);
    return grey / white_of(image->shape.type);
}

static void check_image(const char *command, const char *path, int channels, vlp_type type) {
    g_auto(vlp_array) image = random_array(1, vlp_image_shape(WIDTH, HEIGHT, channels, type));
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)channels);
    for (size_t index = 0; type == VLP_F32 && index < vlp_shape_count(&image.shape); index++)
        vlp_array_set(&image, index, g_rand_double(random));
    write_array(path, &image, VLP_IMAGE);
    g_autofree char *line = g_strdup_printf("%s %s -o edges.png --gain %g", command, path, GAIN);
    shell_run(line);

    g_auto(vlp_array) edges = read_array("edges.png");
    assert_int_equal(vlp_shape_count(&edges.shape), WIDTH * HEIGHT);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const double slope = hypot(grey_at(&image, x + 1, y) - grey_at(&image, x - 1, y),
                                       grey_at(&image, x, y + 1) - grey_at(&image, x, y - 1));
            NEAR(vlp_array_get(&edges, y * WIDTH + x), 255 * fmin(GAIN * slope, 1), 0.501);
        }
}

void assert_finds_edges(const char *command) {
    check_image(command, "grey.png", 1, VLP_U8);
    check_image(command, "veiled.png", 2, VLP_U16);
    check_image(command, "real.tif", 3, VLP_F32);
    check_image(command, "rgba.png", 4, VLP_U8);
}
