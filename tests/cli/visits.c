/* Two visits in one command: the steps that run first, the report, and tables as CSV. */
#include "app/host/findings/figure.h"
#include "app/host/findings/quantity.h"
#include "scene/io/array/array_file.h"
#include "tests/support/files/view_case.h"
#include "tests/support/program.h"
#include "tests/support/scenes/cube_case.h"

static void write_visit(const char *folder, int count, const char *taken) {
    g_setenv("VOXLOUPE_PLUGIN_PATH", BUILD_FOLDER "/tests/host/posing", TRUE);
    for (int index = 0; index < count; index++) {
        g_autofree char *path = g_strdup_printf("%s/%d.jpg", folder, index);
        write_shot(path, 32, 24, (exif_case){.taken = taken, .lacks_fix = true});
    }
}

static void write_cube(void) {
    g_setenv("VOXLOUPE_PLUGIN_PATH", BUILD_FOLDER "/tests/plugins", TRUE);
    cube_case_write(0);
}

static char *read_text(const char *path) {
    return read_bytes(path, &(size_t){0});
}

/* The steps that the command runs first, and what the comparison was given. */
static void assert_steps(const char *words, const char *expected) {
    json_auto_t *report = program_report("change %s", words);
    g_autoptr(GString) found = g_string_new(NULL);
    size_t index;
    json_t *step;
    json_array_foreach(json_object_get(report, "earlier_steps"), index, step) {
        const char *quality =
            json_string_value(json_object_get(json_object_get(step, "metrics"), "quality"));
        g_string_append_printf(found, "%s %s, ",
                               quality ? quality : json_text_at(step, "operation"),
                               json_text_at(step, "visit"));
    }
    const json_t *metrics = json_object_get(report, "metrics");
    g_string_append_printf(found, "%g earlier, %g later", json_number_at(metrics, "earlier"),
                           json_number_at(metrics, "later"));
    assert_string_equal(found->str, expected);
}

TEST(only_the_missing_steps_run_and_what_they_make_can_be_kept) {
    write_visit("a", 4, "2024:05:31 10:00:00");
    write_visit("b", 3, "0000:00:00 00:00:00");
    assert_steps("a b --report r.html --keep k",
                 "pose before, draft before, pose after, draft after, 4 earlier, 1 later");
    g_autofree char *page = read_text("r.html");
    CONTAINS(page, "<b>a</b> · 4 photographs · 2024-05-31<");
    CONTAINS(page, "<b>b</b> · 3 photographs<");
    CONTAINS(page, "No change was found");
    assert_steps("k/before.vlp k/after-views --later k/after.vlp -o t.csv", "4 earlier, 1 later");
    assert_steps("k/before.vlp k/after-views -o t.json", "draft after, 4 earlier, 1 later");
    assert_steps("k/before-views b --quality good --no-later -o t.json",
                 "good before, pose after, 4 earlier, 0 later");
    assert_steps("k/before.vlp b --except 0.jpg -o t.json", "pose after, 4 earlier, 0 later");
    g_autofree char *empty = read_text("t.csv");
    assert_string_equal(empty, "\xEF\xBB\xBF\"box\"\r\n");
}

TEST(positions_are_the_first_visits_even_if_the_names_recur) {
    write_visit("a", 3, NULL);
    write_visit("b", 3, NULL);
    write_text("p.txt", "0.jpg 0 0 0\n1.jpg 20 0 0\n2.jpg 40 5 0\n");
    json_auto_t *report = program_report("change a b --positions p.txt --keep k -o t.json");
    g_autoptr(vlp_views) before = read_views("k/before-views"), after = read_views("k/after-views");
    NEAR(vlp_views_at(before, 1)->camera.centre[0], 20, 1e-9);
    NEAR(json_number_at(json_object_get(report, "metrics"), "x"), 1, 0);
    assert_true(after->datum.is_metric);
}

TEST(only_the_later_scene_may_fail_and_bad_paths_are_refused_before_any_work) {
    write_visit("a", 4, NULL);
    write_visit("b", 3, NULL);
    program_says(2, "saved as .html", "change a b --keep k --report r.pdf");
    program_says(2, "--report", "change a b --keep k");
    program_says(1, "too few match", "change a b --fail-at 4 --report r.html");
    assert_int_equal(count_files("."), 2);
    program_says(0, "by its photographs alone", "change a b --fail-at 3 --report r.html");
    g_autofree char *page = read_text("r.html");
    CONTAINS(page, "too few match");
}

/* The middle pixel of the first picture that has this description. */
static uint32_t colour_of(const char *page, const char *description) {
    g_autofree char *opening =
        g_strdup_printf("alt=\"%s\" src=\"data:image/jpeg;base64,", description);
    CONTAINS(page, opening);
    const char *start = strstr(page, opening) + strlen(opening);
    g_autofree char *text = g_strndup(start, strcspn(start, "\""));
    gsize size;
    g_base64_decode_inplace(text, &size);
    write_bytes("picture.jpg", text, size);
    g_auto(vlp_array) picture = read_array("picture.jpg");
    const int64_t *extent = picture.shape.extent;
    const uint8_t *pixel =
        (uint8_t *)picture.data + 3 * (extent[0] / 2 * extent[1] + extent[1] / 2);
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

TEST(a_report_shows_what_was_expected_beside_the_photograph) {
    write_cube();
    program_run("two-boxes cube.binvox views --report r.html");
    g_autofree char *page = read_text("r.html");
    assert_int_equal(colour_of(page, "Before") & 0xFCFC00, 0);
    assert_in_range(colour_of(page, "Before") & 0xFF, 198, 202);
    assert_int_equal(colour_of(page, "After"), CUBE_FIRST_GREY * 0x010101);
    CONTAINS(page, "2 changes were found");
    CONTAINS(page, "0.300 × 0.300 × 0.300 units");
    CONTAINS(page, "a &quot;b&quot;.pgm · 33%");
    assert_null(strstr(page, "http:"));
    assert_null(strstr(page, "https:"));
}

TEST(names_and_notes_stay_text_in_the_report_and_in_csv) {
    write_cube();
    g_autofree char *session = read_text(SAMPLES_FOLDER "/reviewed.session.json");
    write_text("s.json", session);
    program_run("run s.json");
    g_autofree char *page = read_text("r.html"), *table = read_text("t.csv");
    CONTAINS(page, "&lt;/p&gt;&lt;script&gt;alert(1)&lt;/script&gt; é &amp; co");
    CONTAINS(page, "1 change was found.</b> 1 more was dismissed");
    assert_null(strstr(page, "<script"));
    assert_string_equal(
        table,
        "\xEF\xBB\xBF\"kind\",\"confidence\",\"cells-1\",\"cells-2\",\"box-1\",\"box-2\",\"box-3\","
        "\"box-4\",\"box-5\",\"box-6\",\"views\",\"name\",\"note\",\"dismissed\"\r\n"
        "\"added\",0.9,9007199254740993,-1,0.1,0.1,0.1,0.3,0.3,0.3,\"007.pgm, a \"\"b\"\".pgm\","
        "\"'=HYPERLINK(\"\"x\"\");'@A1\",\"</p><script>alert(1)</script> é & co\",false\r\n"
        "\"removed\",,0,7,0.6,0.6,0.6,0.9,0.9,0.9,\"a \"\"b\"\".pgm\",\"\",\"'-a leaf\",true\r\n");
    *strstr(session, "0.1") = '9';
    write_text("s.json", session);
    program_says(1, "note 1 needs a \"box\"", "run s.json");
}

TEST(a_photograph_that_is_stored_on_its_side_is_turned_with_its_outlines) {
    enum { WIDTH = 32, HEIGHT = 16 };
    uint8_t pixels[HEIGHT][WIDTH] = {0};
    for (int y = 0; y < HEIGHT / 2; y++)
        memset(pixels[y], UINT8_MAX, WIDTH / 2);
    const vlp_figure figure =
        vlp_figure_of(&(vlp_camera){.width = WIDTH, .height = HEIGHT}, 1, WIDTH);
    const vlp_patch place = vlp_figure_place(&figure, (vlp_patch){{0, 0}, {16, 8}});
    assert_memory_equal(&place, (&(vlp_patch){{0.5, 0}, {1, 0.5}}), sizeof place);
    g_autofree char *url = vlp_figure_url(
        &figure, &(vlp_array){pixels, vlp_image_shape(WIDTH, HEIGHT, 1, VLP_U8)}, NULL, NULL);
    g_autofree char *page = g_strdup_printf("alt=\"\" src=\"%s\"", url);
    assert_int_equal(colour_of(page, ""), 0);
    g_auto(vlp_array) turned = read_array("picture.jpg");
    assert_int_equal(turned.shape.extent[1], HEIGHT);
    AT_LEAST(vlp_array_get(&turned, (size_t)3 * (HEIGHT - 1)), 250);
    AT_MOST(vlp_array_get(&turned, 0), 5);
}

TEST(metres_give_way_to_a_unit_that_suits_the_number) {
    static const struct {
        double number, error;
        int power;
        const char *text;
    } cases[] = {{12.345, NAN, 1, "12.3 m"},          {0.004, NAN, 1, "4.00 mm"},
                 {0.0123, NAN, 2, "123 cm²"},         {0.0152, 0.0021, 3, "15 ± 2 L"},
                 {2.5, 0.004, 3, "2.500 ± 0.004 m³"}, {2e-5, NAN, 3, "20.0 cm³"}};
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        g_autofree char *text =
            vlp_quantity_text(cases[index].number, cases[index].error, cases[index].power, true);
        assert_string_equal(text, cases[index].text);
    }
    g_autofree char *small = vlp_quantity_text(3.5e-4, 1e-4, 3, false),
                    *flat = vlp_quantity_text(1e-3, 4e-3, 3, true);
    assert_string_equal(small, "0.35 ± 0.10 × 10⁻³ units³");
    assert_string_equal(flat, "under 5.0 L");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(only_the_missing_steps_run_and_what_they_make_can_be_kept),
        IN_WORKSPACE(positions_are_the_first_visits_even_if_the_names_recur),
        IN_WORKSPACE(only_the_later_scene_may_fail_and_bad_paths_are_refused_before_any_work),
        IN_WORKSPACE(a_report_shows_what_was_expected_beside_the_photograph),
        IN_WORKSPACE(names_and_notes_stay_text_in_the_report_and_in_csv),
        IN_WORKSPACE(a_photograph_that_is_stored_on_its_side_is_turned_with_its_outlines),
        cmocka_unit_test(metres_give_way_to_a_unit_that_suits_the_number)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
