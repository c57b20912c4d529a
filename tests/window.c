/* Drives the real window with xdotool, on a display of its own, and reads the screen back. */
#include "tests/support/random_scene.h"
#include "tests/support/screenshot.h"

#include <signal.h>
#include <sys/wait.h>

enum { SCREEN_WIDTH = 1440, SCREEN_HEIGHT = 900, PATIENCE_S = 30, POLL_US = 50000 };
enum { LAYER_ROWS_TOP = 80, LAYER_ROW_HEIGHT = 30, CANVAS_X = 720, CANVAS_Y = 435 };
/* In the panels: the list of operations, the first one also offered, and rows of the properties. */
enum {
    OPERATION_X = 1290,
    OPERATION_Y = 50,
    OPERATION_ROW_HEIGHT = 22,
    CHIP_X = 1230,
    CHIP_Y = 115
};
enum { PROPERTIES_X = 205, FIRST_PROPERTY_Y = 202, STATUS_Y = 885 };

static GPid server;

/* Xvfb keeps its screen in a file, and names its display once it is ready. */
static int start_display(void **state) {
    char *command[] = {"Xvfb",   "-displayfd", "1",         "-screen", "0",        "1440x900x24",
                       "-fbdir", ".",          "-nolisten", "tcp",     "-noreset", NULL};
    const int entered = workspace_enter(state);
    int output = -1;
    SUCCEEDS(g_spawn_async_with_pipes(NULL, command, NULL,
                                      G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                          G_SPAWN_STDERR_TO_DEV_NULL,
                                      NULL, NULL, &server, NULL, &output, NULL, &error));
    char display[16] = ":";
    FILE *announcement = fdopen(output, "r");
    REQUIRE(announcement && fgets(display + 1, sizeof display - 1, announcement), "%s",
            "Xvfb did not start");
    (void)fclose(announcement);
    g_setenv("DISPLAY", g_strstrip(display), TRUE);
    g_setenv("VOXLOUPE_PLUGIN_PATH", BUILD_FOLDER "/tests/plugins", TRUE);
    g_setenv("SDL_VIDEODRIVER", "x11", TRUE);
    return entered;
}

static int stop_display(void **state) {
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
    return workspace_leave(state);
}

G_GNUC_PRINTF(1, 2) static bool xdotool(const char *format, ...) {
    va_list list;
    va_start(list, format);
    g_autofree char *arguments = g_strdup_vprintf(format, list);
    va_end(list);
    g_autofree char *line = g_strconcat("xdotool ", arguments, NULL), *output = NULL,
                    *messages = NULL;
    int status = -1;
    SUCCEEDS(g_spawn_command_line_sync(line, &output, &messages, &status, &error));
    return status == 0;
}

/* The file ends with the pixels, of four bytes each. */
static uint32_t screen_colour(int x, int y) {
    g_autoptr(GMappedFile) file = g_mapped_file_new("Xvfb_screen0", FALSE, NULL);
    const char *end = g_mapped_file_get_contents(file) + g_mapped_file_get_length(file);
    uint32_t colour;
    memcpy(&colour, end - 4 * ((ptrdiff_t)(SCREEN_HEIGHT - y) * SCREEN_WIDTH - x), sizeof colour);
    return colour & 0xFFFFFF;
}

static bool pause_until(gint64 deadline) {
    g_usleep(POLL_US);
    return g_get_monotonic_time() < deadline;
}

static gint64 deadline_from_now(void) {
    return g_get_monotonic_time() + (gint64)PATIENCE_S * G_USEC_PER_SEC;
}

static void await_title(const char *start) {
    for (const gint64 deadline = deadline_from_now();
         !xdotool("search --onlyvisible --name '^%s' windowfocus", start);)
        REQUIRE(pause_until(deadline), "the title never began with '%s'", start);
}

static void await_colour(int x, int y, uint32_t colour, bool present) {
    for (const gint64 deadline = deadline_from_now(); (screen_colour(x, y) == colour) != present;)
        REQUIRE(pause_until(deadline), "(%d, %d) stayed %06X", x, y, screen_colour(x, y));
}

static void await_hue(uint32_t hue) {
    for (const gint64 deadline = deadline_from_now();
         colour_hue(screen_colour(CANVAS_X, CANVAS_Y)) != hue;)
        REQUIRE(pause_until(deadline), "the canvas stayed %06X", screen_colour(CANVAS_X, CANVAS_Y));
}

/* SDL sleeps through a jump of the pointer, so the last pixel is a movement. ImGui polls the
 * mouse, so each step is left for a frame to see. */
static void point_at(int x, int y) {
    assert_true(xdotool("mousemove %d %d mousemove_relative 1 0 sleep 0.6", x - 1, y));
}

static void click(int x, int y) {
    point_at(x, y);
    assert_true(xdotool("click 1 sleep 0.6"));
}

static void drag(int right, int down) {
    point_at(CANVAS_X, CANVAS_Y);
    assert_true(xdotool("mousedown 1 sleep 0.8"));
    point_at(CANVAS_X + right, CANVAS_Y + down);
    assert_true(xdotool("sleep 0.4 mouseup 1"));
}

static void open_by_typing(const char *path) {
    assert_true(xdotool("key ctrl+o sleep 1.5 type '%s'", path) && xdotool("sleep 0.5 key Return"));
}

/* The viewer lists the operations as `voxloupe plugins` does. */
static void choose_operation(const char *name) {
    json_auto_t *operations = program_report("plugins");
    size_t row = 0;
    while (strcmp(json_text_at(json_array_get(operations, row), "name"), name) != 0)
        row++;
    click(OPERATION_X, OPERATION_Y);
    click(OPERATION_X, OPERATION_Y + 30 + OPERATION_ROW_HEIGHT * (int)row);
}

static void quit(process *viewer) {
    assert_true(xdotool("key ctrl+q"));
    assert_int_equal(process_end(viewer), 0);
}

TEST(it_stays_open_after_bad_input_and_opens_the_next_file) {
    write_text("cut.pgm", "P5 9 9 255\nabc");
    write_text("grey.pgm", "P2 1 1 255 90");
    process viewer = program_start("cut.pgm");
    process_await(&viewer, "cut.pgm");
    await_title("Voxloupe");
    open_by_typing("grey.pgm");
    await_title("grey.pgm");
    await_colour(CANVAS_X, CANVAS_Y, 0x5A5A5A, true);
    quit(&viewer);
}

TEST(a_job_runs_beside_the_interface_and_can_be_cancelled) {
    write_text("dark.pgm", "P2 1 1 255 40");
    write_text("light.pgm", "P2 1 1 255 200");
    process viewer = program_start("dark.pgm light.pgm --run endless");
    await_title("Running endless");
    await_colour(CANVAS_X, CANVAS_Y, 0x282828, true);
    click(150, LAYER_ROWS_TOP + LAYER_ROW_HEIGHT);
    await_colour(CANVAS_X, CANVAS_Y, 0xC8C8C8, true);
    assert_true(xdotool("key Escape"));
    await_title("light.pgm");
    assert_true(xdotool("key ctrl+r"));
    await_title("Running endless");
    quit(&viewer);
}

TEST(a_parameter_typed_in_the_generated_panel_changes_the_overlay) {
    write_text("grey.pgm", "P2 1 1 255 90");
    process viewer = program_start("grey.pgm --run threshold");
    await_title("mask");
    await_colour(CANVAS_X, CANVAS_Y, 0x5A5A5A, true);
    click(1360, 260);
    assert_true(xdotool("type 50"));
    click(1290, 187);
    await_colour(CANVAS_X, CANVAS_Y, 0x5A5A5A, false);
    assert_true(xdotool("key space"));
    await_colour(CANVAS_X, CANVAS_Y, 0x5A5A5A, true);
    quit(&viewer);
}

TEST(a_picture_pans_zooms_and_fits_again) {
    write_text("bands.pgm", "P2 3 1 255 50 100 150");
    process viewer = program_start("bands.pgm");
    await_title("bands.pgm");
    await_colour(CANVAS_X, CANVAS_Y, 0x646464, true);
    drag(280, 0);
    await_colour(CANVAS_X, CANVAS_Y, 0x323232, true);
    assert_true(xdotool("key f"));
    await_colour(CANVAS_X + 200, CANVAS_Y, 0x969696, true);
    point_at(CANVAS_X, CANVAS_Y);
    assert_true(xdotool("click --repeat 4 4"));
    await_colour(CANVAS_X + 200, CANVAS_Y, 0x646464, true);
    quit(&viewer);
}

TEST(a_mesh_is_listed_after_a_run_and_shown_on_a_click) {
    write_text("grey.pgm", "P2 1 1 255 90");
    process viewer = program_start("grey.pgm --run two-squares");
    await_title("mask");
    await_colour(CANVAS_X, CANVAS_Y, 0x5A5A5A, true);
    click(150, LAYER_ROWS_TOP + 2 * LAYER_ROW_HEIGHT);
    await_hue(0xFF0000);
    assert_true(xdotool("key c"));
    await_hue(0xFFFFFF);
    assert_true(xdotool("key c"));
    drag(-700, 0);
    await_hue(0x00FF00);
    assert_true(xdotool("key f"));
    await_hue(0xFF0000);
    quit(&viewer);
}

static void orbit_a_scene(const char *arguments, const char *complaint) {
    g_autofree random_scene *scene = random_scene_new(1, 0);
    for (int index = 0; index < RANDOM_BLOCKS; index++)
        for (size_t cell = 0; cell < scene->blocks[index].cells; cell++) {
            scene->blocks[index].alpha[cell] = 1e5F;
            scene->blocks[index].records[cell][0] = index == 2 ? 200 : 100;
        }
    random_scene_write(scene, "scene", "boxm2_gauss_grey", 2);
    process viewer = program_start(arguments);
    process_await(&viewer, complaint);
    await_title("scene");
    await_colour(CANVAS_X, CANVAS_Y + 60, 0x646464, true);
    drag(-600, -100);
    await_colour(CANVAS_X, CANVAS_Y + 60, 0xC8C8C8, true);
    quit(&viewer);
}

TEST(dragging_orbits_a_scene) {
    orbit_a_scene("scene --backend cpu", "");
}

TEST(a_scene_still_orbits_when_only_coarse_frames_fit_in_memory) {
    orbit_a_scene("scene --backend cpu --max-memory 4M", "memory limit");
}

/* The truth has a hole, which would be white were the two inputs taken the wrong way round. */
TEST(a_disparity_is_compared_with_a_file_and_the_selected_overlay_lies_on_top) {
    g_auto(vlp_array) noise = random_array(1, vlp_image_shape(40, 40, 1, VLP_U8));
    write_array("a.png", &noise, VLP_IMAGE);
    float truth[40][40] = {[20][30] = NAN};
    write_array("t.npy", &(vlp_array){truth, vlp_image_shape(40, 40, 1, VLP_F32)}, VLP_FIELD);
    process viewer = program_start("a.png a.png t.npy --run stereo");
    await_title("disparity");
    choose_operation("compare");
    assert_true(xdotool("key ctrl+r"));
    await_colour(CANVAS_X, CANVAS_Y, 0x24408E, true);
    await_colour(CANVAS_X + 219, CANVAS_Y + 10, 0, true);
    assert_true(xdotool("key Up"));
    await_colour(CANVAS_X, CANVAS_Y, 0x24408E, false);
    quit(&viewer);
}

static void run_offer(const char *selected, const char *result) {
    await_title(selected);
    assert_true(xdotool("key ctrl+r"));
    await_title(result);
}

TEST(a_pair_and_a_mask_are_each_offered_their_operation) {
    g_unsetenv("VOXLOUPE_PLUGIN_PATH");
    g_auto(vlp_array) noise = random_array(1, vlp_image_shape(40, 40, 1, VLP_U8));
    write_array("left.png", &noise, VLP_IMAGE);
    write_array("right.png", &noise, VLP_IMAGE);
    write_text("mask.pgm", "P2 2 1 255 0 255");
    process viewer = program_start("left.png right.png mask.pgm");
    await_title("left.png");
    click(150, LAYER_ROWS_TOP + 2 * LAYER_ROW_HEIGHT);
    await_title("mask.pgm");
    click(150, LAYER_ROWS_TOP);
    run_offer("left.png", "disparity");
    click(150, LAYER_ROWS_TOP + 3 * LAYER_ROW_HEIGHT);
    run_offer("mask.pgm", "distance");
    /* The other operation that suits a lone picture is one click away. */
    click(CHIP_X, CHIP_Y);
    run_offer("distance", "labels");
    quit(&viewer);
}

TEST(keys_and_the_panel_move_the_slice_of_a_volume_and_of_its_result) {
    uint8_t volume[5][5][5];
    memset(volume, 1, sizeof volume);
    volume[3][2][2] = 0;
    write_array("v.npy", &(vlp_array){volume, {{5, 5, 5}, 3, 1, VLP_U8}}, VLP_FIELD);
    const spot below = spot_on_page(5, 5, 2.5, 3.5);
    const uint32_t zero = 0x3E0A56, one = 0xFBE628;
    process viewer = program_start("v.npy --run edt");
    await_title("distance");
    assert_true(xdotool("key Right"));
    await_colour(CANVAS_X, CANVAS_Y, zero, true);
    assert_true(xdotool("key x"));
    await_colour(below.x, below.y, zero, true);
    assert_true(xdotool("key space"));
    await_colour(CANVAS_X, CANVAS_Y, one, true);
    await_colour(below.x, below.y, zero, true);
    assert_true(xdotool("key Home"));
    await_colour(below.x, below.y, one, true);
    click(PROPERTIES_X, FIRST_PROPERTY_Y + LAYER_ROW_HEIGHT);
    await_colour(below.x, below.y, zero, true);
    click(PROPERTIES_X - 48, FIRST_PROPERTY_Y);
    await_colour(CANVAS_X, CANVAS_Y, zero, true);
    quit(&viewer);
}

/* Where the text at the left of the status bar ends. */
static int readout_end(void) {
    int x = SCREEN_WIDTH / 2;
    const uint32_t ground = screen_colour(x, STATUS_Y);
    while (x > 0 && screen_colour(x, STATUS_Y) == ground)
        x--;
    return x;
}

TEST(the_region_under_the_pointer_is_lit_and_named_and_regions_can_be_coloured) {
    write_text("a.pgm", "P2 3 1 255 100 101 100");
    const spot left = spot_on_page(3, 1, 0.5, 0.5), right = spot_on_page(3, 1, 2.5, 0.5);
    process viewer = program_start("a.pgm --run grey-labels");
    await_title("labels");
    point_at(left.x, left.y);
    await_colour(CANVAS_X, CANVAS_Y, 0x656565, true);
    await_colour(right.x, right.y, 0x9A9A9A, true);
    const int with_label = readout_end();
    assert_true(xdotool("key space"));
    await_colour(right.x, right.y, 0x646464, true);
    for (const gint64 deadline = deadline_from_now(); readout_end() > with_label - 100;)
        REQUIRE(pause_until(deadline), "%s", "the status bar did not lose the label");
    assert_true(xdotool("key space"));
    click(PROPERTIES_X, FIRST_PROPERTY_Y);
    click(PROPERTIES_X, FIRST_PROPERTY_Y + 30 + 4 * OPERATION_ROW_HEIGHT);
    await_colour(CANVAS_X, CANVAS_Y, 0x656565, false);
    assert_int_equal(screen_colour(left.x, left.y), screen_colour(right.x, right.y));
    AT_LEAST(colour_difference(screen_colour(left.x, left.y), screen_colour(CANVAS_X, CANVAS_Y)),
             20);
    quit(&viewer);
}

#define ON_DISPLAY(test) cmocka_unit_test_setup_teardown(test, start_display, stop_display)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_DISPLAY(it_stays_open_after_bad_input_and_opens_the_next_file),
        ON_DISPLAY(a_job_runs_beside_the_interface_and_can_be_cancelled),
        ON_DISPLAY(a_parameter_typed_in_the_generated_panel_changes_the_overlay),
        ON_DISPLAY(a_picture_pans_zooms_and_fits_again),
        ON_DISPLAY(a_mesh_is_listed_after_a_run_and_shown_on_a_click),
        ON_DISPLAY(dragging_orbits_a_scene),
        ON_DISPLAY(a_scene_still_orbits_when_only_coarse_frames_fit_in_memory),
        ON_DISPLAY(a_disparity_is_compared_with_a_file_and_the_selected_overlay_lies_on_top),
        ON_DISPLAY(a_pair_and_a_mask_are_each_offered_their_operation),
        ON_DISPLAY(keys_and_the_panel_move_the_slice_of_a_volume_and_of_its_result),
        ON_DISPLAY(the_region_under_the_pointer_is_lit_and_named_and_regions_can_be_coloured)};
    g_autofree char *xvfb = g_find_program_in_path("Xvfb"),
                    *driver = g_find_program_in_path("xdotool");
    return xvfb && driver ? cmocka_run_group_tests(tests, NULL, NULL) : STATUS_SKIPPED;
}
