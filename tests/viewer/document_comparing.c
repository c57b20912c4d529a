/* Results beside one another: their names, their shared range, their ticks and their scores. */
#include "app/viewer/model/comparing/comparing.h"
#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/document/selection.h"
#include "tests/support/viewer/document_case.h"
#include "tests/support/viewer/noise_pair.h"

/* A map of 40×40 that has one number in its first rows, and another below. */
static void write_map(const char *path, vlp_type type, int rows, double upper, double lower) {
    g_auto(vlp_array) map = random_array(1, vlp_image_shape(40, 40, 1, type));
    for (size_t index = 0; index < vlp_shape_count(&map.shape); index++)
        vlp_array_set(&map, index, index < 40 * (size_t)rows ? upper : lower);
    write_array(path, &map, type == VLP_U16 ? VLP_IMAGE : VLP_FIELD);
}

static vlp_document *start_with_fork(void) {
    write_noise("left.png");
    write_noise("right.png");
    vlp_document *document = document_start(NULL, "left.png right.png", "stereo");
    assert_string_equal(selected_name(), "disparity");
    press_fork();
    assert_string_equal(selected_name(), "stereo (2)");
    set_parameter("subpixel", "off");
    return document;
}

/* As the canvas does when it loads a page. */
static vlp_layer *measured(const char *name, float low, float high) {
    vlp_layer *layer = layer_named(name);
    layer->statistics.done = true;
    layer->statistics.fitted = (vlp_range){low, high};
    return layer;
}

static void assert_range(const vlp_document *document, vlp_layer *layer, float low, float high) {
    vlp_range_update(document, layer);
    assert_true(layer->paint.range.low == low && layer->paint.range.high == high);
}

static double score_of(const vlp_document *document, const char *name, const char *key) {
    const vlp_metric *metric = vlp_layer_score(document, layer_named(name));
    REQUIRE(metric, "%s has no score", name);
    assert_string_equal(metric->key, key);
    return metric->value;
}

TEST(rivals_are_named_for_what_differs_and_only_one_covers_the_picture) {
    const vlp_document *document = start_with_fork();
    vlp_layer *first = layer_named("stereo, subpixel on"),
              *second = layer_named("stereo, subpixel off");
    assert_true(!first->visible && second->visible);
    assert_ptr_equal(vlp_comparison_partner(document, VLP_BESIDE), first);
    first->visible = true;
    document_settle();
    assert_true(first->visible && !second->visible);
    /* Sparse numbers are meant to lie over another map. */
    second->paint.hatches_unknown = false;
    second->visible = true;
    document_settle();
    assert_true(first->visible && second->visible);
    close_layer("stereo, subpixel on");
    assert_string_equal(second->name, "disparity");
}

TEST(maps_of_one_quantity_share_their_range_and_colours) {
    const vlp_document *document = start_with_fork();
    write_map("mine.pfm", VLP_F32, 10, 5, 30);
    write_map("sureness.pfm", VLP_F32, 10, 0, 1);
    open_path("mine.pfm");
    open_path("sureness.pfm");
    vlp_layer *first = measured("stereo, subpixel on", 2, 20), *mine = measured("mine.pfm", 5, 30),
              *sureness = measured("sureness.pfm", 0, 1);
    measured("stereo, subpixel off", 1, 19);
    assert_range(document, first, 1, 30);
    assert_range(document, mine, 1, 30);
    assert_int_equal(mine->paint.colour_map, first->paint.colour_map);
    assert_range(document, sureness, 0, 1);
    mine->paint.range.high = 12;
    mine->range_is_set = true;
    assert_range(document, first, 1, 12);
    first->range_is_set = false;
    vlp_range_pass_on(document, first);
    assert_range(document, mine, 1, 30);
}

TEST(a_truth_scores_the_other_maps_and_comes_back_with_its_session) {
    write_noise("k/image_2/0.png");
    write_map("k/disp_noc_0/0.png", VLP_U16, 4, 0, 256 * 10);
    write_map("mine.pfm", VLP_F32, 13, 20, 12.5);
    vlp_document *document = document_start(NULL, "k mine.pfm", NULL);
    vlp_layer *truth = layer_named("disp_noc_0/0.png");
    assert_true(truth->is_truth && truth->base == layer_named("image_2/0.png"));
    NEAR(score_of(document, "mine.pfm", "d1"), 25, 1e-6);
    assert_null(vlp_layer_score(document, truth));
    select_layer("mine.pfm");
    choose_operation("compare");
    vlp_layer *inputs[VLP_MAX_PORTS];
    vlp_form_inputs(document, shown_form(), inputs);
    assert_true(inputs[0] == layer_named("mine.pfm") && inputs[1] == truth);
    g_strlcpy(truth->score.chosen, "bad_2", sizeof truth->score.chosen);
    save_session("s.json");
    document = document_start(NULL, "s.json", NULL);
    NEAR(score_of(document, "mine.pfm", "bad_2"), 100, 1e-6);
    layer_named("disp_noc_0/0.png")->is_truth = false;
    document_settle();
    assert_null(layer_named("mine.pfm")->score.metrics);
}

TEST(scores_follow_the_users_own_comparison) {
    write_map("mine.pfm", VLP_F32, 10, 20, 10);
    write_map("laser.png", VLP_U8, 20, 40, 41);
    const vlp_document *document = document_start(NULL, "mine.pfm laser.png", NULL);
    assert_null(vlp_layer_truth(document, layer_named("mine.pfm")));
    layer_named("laser.png")->is_truth = true;
    document_settle();
    CONTAINS(layer_named("mine.pfm")->score.problem, "--truth-scale");
    choose_operation("compare");
    set_parameter("truth-scale", "4");
    press_run();
    NEAR(score_of(document, "mine.pfm", "bad_2"), 25, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_DOCUMENT(rivals_are_named_for_what_differs_and_only_one_covers_the_picture),
        WITH_DOCUMENT(maps_of_one_quantity_share_their_range_and_colours),
        WITH_DOCUMENT(a_truth_scores_the_other_maps_and_comes_back_with_its_session),
        WITH_DOCUMENT(scores_follow_the_users_own_comparison)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
