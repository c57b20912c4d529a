/* Which pieces `change` joins, and what it takes for a flaw of the earlier scene. */
#include "plugins/change/objects/flaws.h"
#include "plugins/change/objects/pieces.h"
#include "tests/support/workspace.h"

enum { SIDE = 16, PIXELS = SIDE * SIDE, VIEWS = 2 };

static const vlp_vec GREY = {0.5F, 0.5F, 0.5F}, RED = {0.8F, 0.1F, 0.1F}, BLUE = {0.1F, 0.1F, 0.8F};

/* They all look along z from the origin. */
static device_view view_number(int index) {
    return (device_view){{.rotation = {1, 0, 0, 0, 1, 0, 0, 0, 1},
                          .fx = SIDE,
                          .fy = SIDE,
                          .cx = SIDE / 2.0F,
                          .cy = SIDE / 2.0F,
                          .model = VLP_OPTICS_PINHOLE,
                          .width = SIDE,
                          .height = SIDE},
                         (uint32_t)(index * PIXELS)};
}

/* A cube that was grey, and stands `gap` beside a unit cube that has turned red. */
typedef struct neighbour {
    change_kind kind;
    float side, gap;
    vlp_vec colour;
    float between; /* the probability of change between the two in the second view */
} neighbour;

static bool is_joined(change_kind kind, neighbour other) {
    const device_view views[VIEWS] = {view_number(0), view_number(1)};
    float probabilities[VIEWS * PIXELS];
    for (int pixel = 0; pixel < VIEWS * PIXELS; pixel++)
        probabilities[pixel] = pixel >= PIXELS && pixel % SIDE == 9 ? other.between : 0.9F;
    region large[VIEWS], small[VIEWS];
    for (int view = 0; view < VIEWS; view++) {
        large[view] = (region){.view = view, .crop = {0, 0, 8, 8}, .group = 1};
        small[view] = (region){.view = view, .crop = {11, 2, 13, 4}, .group = 2};
    }
    const vlp_vec grey = tone_of(GREY, true);
    piece pieces[] = {
        {(region *[]){small, small + 1},
         VIEWS,
         {.pixels = 8, .seen = tone_of(other.colour, true), .expected = grey},
         other.kind,
         {{1 + other.gap, 0, 0}, {1 + other.gap + other.side, other.side, other.side}}},
        {(region *[]){large, large + 1},
         VIEWS,
         {.pixels = 128, .seen = tone_of(RED, true), .expected = grey},
         kind,
         {{0, 0, 0}, {1, 1, 1}}}};
    const bool has_joined = pieces_join(pieces, 2, views, probabilities);
    for (int view = 0; view < VIEWS; view++) {
        assert_int_equal(large[view].group, 1);
        assert_int_equal(small[view].group, has_joined ? 1 : 2);
    }
    return has_joined;
}

TEST(adjoining_patches_of_one_paint_are_joined) {
    assert_true(is_joined(RECOLOURED, (neighbour){RECOLOURED, 0.8F, 0.1F, RED, 0}));
    assert_false(is_joined(RECOLOURED, (neighbour){RECOLOURED, 0.8F, 0.1F, BLUE, 0}));
    assert_false(is_joined(RECOLOURED, (neighbour){RECOLOURED, 0.8F, 0.5F, RED, 0}));
    assert_false(is_joined(ADDED, (neighbour){ADDED, 0.8F, 0.1F, RED, 0.4F}));
}

TEST(a_stalk_is_joined_unless_a_view_shows_a_gap) {
    assert_true(is_joined(REMOVED, (neighbour){REMOVED, 0.2F, 0.1F, BLUE, 0.4F}));
    assert_false(is_joined(REMOVED, (neighbour){REMOVED, 0.2F, 0.1F, BLUE, 0.1F}));
    assert_false(is_joined(REMOVED, (neighbour){ADDED, 0.2F, 0.1F, BLUE, 0.4F}));
}

/* A pixel that is red, where the scene has a blue surface 10 away. The first earlier photograph is
 * red too; the others have this colour, and see as far as `reach`. */
static float chance_with(vlp_vec colour, float reach) {
    enum { EARLIER = 3 };
    device_view views[EARLIER] = {view_number(0), view_number(1), view_number(2)};
    uint32_t colours[EARLIER * PIXELS];
    prediction surfaces[EARLIER * PIXELS / 4];
    for (int pixel = 0; pixel < EARLIER * PIXELS; pixel++) {
        colours[pixel] = pack_colour(pixel < PIXELS ? RED : colour) | 1U << 31;
        surfaces[pixel / 4] = (prediction){.range = pixel < PIXELS ? 10 : reach};
    }
    static lighting lights[MOST_REFERENCES];
    for (int index = 0; index < MOST_REFERENCES; index++)
        lights[index].in_colour = true;
    const change_state work = {.later.photos.views = views,
                               .earlier.photos.views = views,
                               .earlier_neighbours = &(neighbour_list){EARLIER, {0, 1, 2}}};
    const pixel_arrays all = {
        .predictions = &(prediction){.range = 10},
        .tones = &(tone_pair){tone_pack(tone_of(RED, true)), tone_pack(tone_of(BLUE, true))}};
    region *patch = &(region){.count = 1, .pixels = &(int32_t){0}};
    return flaw_chance(&work, &(earlier_arrays){colours, surfaces, lights}, &all, &patch, 1);
}

TEST(a_surface_is_a_flaw_if_one_photograph_shows_it_and_all_have_the_later_colour_before_it) {
    NEAR(chance_with(RED, 9), 1, 0.01);
    NEAR(chance_with(RED, 10), 0, 0.01);
    NEAR(chance_with(GREY, 9), 0, 0.01);
    NEAR(chance_with(RED, 1), 0, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(adjoining_patches_of_one_paint_are_joined),
        cmocka_unit_test(a_stalk_is_joined_unless_a_view_shows_a_gap),
        cmocka_unit_test(
            a_surface_is_a_flaw_if_one_photograph_shows_it_and_all_have_the_later_colour_before_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
