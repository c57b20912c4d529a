/* The operation `cut`. Most runs stay in this process, since starting one takes far longer. */
#include "app/host/jobs/job.h"
#include "app/host/registry/registry.h"
#include "tests/support/backend.h"
#include "tests/support/cuts/network.h"
#include "tests/support/program.h"
#include "tests/support/variants.h"

static vlp_backend backend;
static vlp_runtime *runtime;
static const vlp_declaration *operation;

#define LIST(element, type, ...)                                                                   \
    ((vlp_array){(element[]){__VA_ARGS__},                                                         \
                 {{sizeof((element[]){__VA_ARGS__}) / sizeof(element)}, 1, 1, type}})
#define REALS(...) LIST(double, VLP_F64, __VA_ARGS__)

static vlp_job *job_new(vlp_array terminals, vlp_array neighbours) {
    vlp_job *job = vlp_job_new(runtime, operation);
    job->requested_backend = backend;
    job->threads = 1;
    vlp_array arrays[] = {terminals, neighbours};
    for (int port = 0; port < 2; port++) {
        arrays[port].data = g_memdup2(arrays[port].data, vlp_shape_bytes(&arrays[port].shape));
        g_autoptr(vlp_buffer) buffer = vlp_buffer_adopt(runtime, &arrays[port], NULL);
        job->inputs[port] = vlp_value_new(runtime, VLP_FIELD, port ? "n" : "t", 1);
        vlp_value_set_part(job->inputs[port], 0, NULL, buffer);
    }
    return job;
}

/* A row of elements, from flat lists. Neighbours as long as the terminals are directed. */
static vlp_job *chain_new(vlp_array terminals, vlp_array neighbours) {
    const int64_t length = terminals.shape.extent[0] / 2;
    terminals.shape = (vlp_shape){{2, length}, 2, 1, terminals.shape.type};
    neighbours.shape = neighbours.shape.extent[0] == length
                           ? (vlp_shape){{1, length}, 2, 1, neighbours.shape.type}
                           : (vlp_shape){{1, 2, length}, 3, 1, neighbours.shape.type};
    return job_new(terminals, neighbours);
}

static double metric_of(const vlp_job *job, const char *key) {
    for (guint index = 0; index < job->metrics->len; index++)
        if (strcmp(g_array_index(job->metrics, vlp_metric, index).key, key) == 0)
            return g_array_index(job->metrics, vlp_metric, index).value;
    return NAN;
}

/* It stays the job's. */
static vlp_array run_for_mask(vlp_job *job) {
    SUCCEEDS(vlp_job_run(job, &error));
    g_autoptr(vlp_buffer) buffer = vlp_value_part(job->outputs[0], 0, NULL, NULL);
    vlp_array mask;
    SUCCEEDS(vlp_buffer_view(buffer, VLP_CPU, &mask, &error));
    return mask;
}

/* These two free the job. The first gives its resolution. */
static double expect_cut(vlp_job *given, const char *sides, double flow) {
    g_autoptr(vlp_job) job = given;
    const vlp_array mask = run_for_mask(job);
    assert_int_equal(vlp_shape_count(&mask.shape), strlen(sides));
    for (size_t index = 0; sides[index]; index++)
        REQUIRE(((uint8_t *)mask.data)[index] == sides[index] - '0', "%s: element %zu", sides,
                index);
    NEAR(metric_of(job, "flow"), flow, 0);
    return metric_of(job, "resolution");
}

static void expect_refusal(vlp_job *given, const char *words) {
    g_autoptr(vlp_job) job = given;
    FAILS_WITH(vlp_job_run(job, &error), words);
}

static vlp_job *at_resolution(vlp_job *job, double resolution) {
    job->settings.of[vlp_parameter_find(operation, "resolution")] =
        (vlp_setting){1, .numbers = {resolution}};
    return job;
}

/* In a random problem every number is a whole count of `unit`s, and the oracle has the counts. */
typedef struct recipe {
    vlp_shape grid;
    double unit, hard; /* the latter is 0 for no hard constraints */
    int most;
    bool directed;
} recipe;

typedef struct problem {
    vlp_array terminals, neighbours;
    network graph;
    int64_t sink_total;
} problem;

static const int64_t HARD_COUNT = (int64_t)1 << 45;

static vlp_array planes_new(int64_t first, bool doubled, vlp_shape grid) {
    vlp_shape shape = {{first, 2}, grid.rank + 1 + doubled, 1, VLP_F64};
    memcpy(shape.extent + 1 + doubled, grid.extent, (size_t)grid.rank * sizeof *grid.extent);
    return (vlp_array){g_malloc(vlp_shape_bytes(&shape)), shape};
}

static int64_t draw(GRand *random, const recipe *plan, int least, bool may_be_hard, double *to) {
    const int count = g_rand_int_range(random, least, plan->most + 1);
    const bool hard = may_be_hard && plan->hard > 0 && g_rand_int_range(random, 0, 12) == 0;
    *to = hard ? plan->hard : count * plan->unit;
    return hard ? HARD_COUNT : count;
}

/* Hard seeds and hard arcs lie in different thirds, so that they never contradict one another. */
static problem problem_new(GRand *random, const recipe *plan) {
    const int count = (int)vlp_shape_count(&plan->grid), rank = plan->grid.rank;
    problem made = {planes_new(2, false, plan->grid), planes_new(rank, plan->directed, plan->grid),
                    network_new(count, rank * count), 0};
    double *terminals = made.terminals.data, *plane = made.neighbours.data;
    for (int node = 0; node < count; node++) {
        const int least = -3 * plan->most;
        const int64_t source = draw(random, plan, least, node < count / 3, &terminals[node]);
        const int64_t sink = draw(random, plan, least, node < count / 3 && source != HARD_COUNT,
                                  &terminals[count + node]);
        made.graph.excess[node] = source - sink;
        made.sink_total += sink;
    }
    for (int axis = 0, stride = count; axis < rank; axis++, plane += count << plan->directed) {
        const int extent = (int)plan->grid.extent[axis];
        stride /= extent;
        for (int node = 0; node < count; node++) {
            double *back = &plane[plan->directed * count + node];
            const bool may_be_hard = node > count / 3;
            const int64_t forwards = draw(random, plan, 0, may_be_hard, &plane[node]);
            const int64_t backwards =
                plan->directed ? draw(random, plan, 0, may_be_hard, back) : forwards;
            if (node / stride % extent < extent - 1)
                network_join(&made.graph, node, node + stride, forwards, backwards);
            else
                plane[node] = *back = NAN;
        }
    }
    return made;
}

static void problem_clear(problem *made) {
    vlp_array_clear(&made->terminals);
    vlp_array_clear(&made->neighbours);
    network_clear(&made->graph);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(problem, problem_clear)

static void check_random(GRand *random, const recipe *plan) {
    g_auto(problem) made = problem_new(random, plan);
    g_autoptr(vlp_job) job = job_new(made.terminals, made.neighbours);
    const vlp_array mask = run_for_mask(job);
    network_cut_by_paths(&made.graph);
    assert_true(vlp_shape_equal(&mask.shape, &plan->grid));
    assert_memory_equal(mask.data, made.graph.source_side, vlp_shape_count(&plan->grid));
    NEAR(metric_of(job, "flow"), (double)(made.sink_total - made.graph.deficit) * plan->unit, 0);
}

TEST(grids_of_every_shape_get_the_cut_of_augmenting_paths) {
    const int64_t extents[][3] = {{1},         {2},         {700},      {1, 1},      {2, 2},
                                  {1, 77},     {77, 1},     {9, 65},    {130, 7},    {3, 200},
                                  {200, 3},    {1, 1, 1},   {2, 2, 2},  {1, 20, 33}, {20, 1, 33},
                                  {20, 33, 1}, {9, 10, 11}, {3, 40, 5}, {40, 3, 5},  {2, 3, 70}};
    const recipe kinds[] = {{.unit = 1, .most = 3},
                            {.unit = 1, .most = 1 << 27},
                            {.unit = 1, .hard = 1e9, .most = 1000},
                            {.unit = 0x1p-40, .most = 1 << 26},
                            {.unit = 0x1p-16, .hard = 1e9, .most = 1 << 16},
                            {.unit = 0x1p-9, .hard = 1e30, .most = 1 << 16},
                            {.unit = 0x1p-3, .hard = INFINITY, .most = 5}};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t shape = 0; shape < G_N_ELEMENTS(extents); shape++)
        for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
            const int64_t *extent = extents[shape];
            recipe plan = kinds[kind];
            plan.grid = (vlp_shape){
                {extent[0], extent[1], extent[2]}, 1 + !!extent[1] + !!extent[2], 1, VLP_U8};
            plan.directed = g_rand_boolean(random);
            check_random(random, &plan);
        }
}

TEST(the_tuned_solver_agrees_with_the_portable_one_at_random_sizes) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int number = 0; number < 12; number++) {
        recipe plan = {{.rank = 2 + number % 2, 1, VLP_U8}, .unit = 0x1p-9, .most = 1000};
        plan.directed = g_rand_boolean(random);
        for (int axis = 0; axis < plan.grid.rank; axis++)
            plan.grid.extent[axis] = g_rand_int_range(random, 1, number % 2 ? 36 : 200);
        g_auto(problem) made = problem_new(random, &plan);
        g_autoptr(vlp_job) job = job_new(made.terminals, made.neighbours);
        assert_variants_agree(job, backend, (vlp_criterion){VLP_IDENTICAL, 0});
    }
}

#define EXPECT_OF_TYPE(element, type, least)                                                       \
    expect_cut(chain_new(LIST(element, type, 9, (least) + 1, 0, 0, least, 100),                    \
                         LIST(element, type, 3, 2, 0)),                                            \
               "110", (least) + 2.0)

TEST(every_type_is_read_as_it_is) {
    EXPECT_OF_TYPE(uint8_t, VLP_U8, 200);
    EXPECT_OF_TYPE(int8_t, VLP_I8, -100);
    EXPECT_OF_TYPE(uint16_t, VLP_U16, 60000);
    EXPECT_OF_TYPE(int16_t, VLP_I16, -30000);
    EXPECT_OF_TYPE(uint32_t, VLP_U32, 4000000000);
    EXPECT_OF_TYPE(int32_t, VLP_I32, INT32_MIN);
    EXPECT_OF_TYPE(uint64_t, VLP_U64, 0xFFFFFFFFFFFF);
    EXPECT_OF_TYPE(int64_t, VLP_I64, -0xFFFFFFFFFFFF);
    EXPECT_OF_TYPE(float, VLP_F32, -0.5F);
    EXPECT_OF_TYPE(double, VLP_F64, 0x1p40 + 0.5);
}

TEST(whole_numbers_are_exact_or_refused) {
    g_autoptr(vlp_job) wide = chain_new(LIST(int64_t, VLP_I64, INT64_MAX - 1, INT64_MAX, INT64_MAX,
                                             INT64_MAX, INT64_MIN, INT64_MAX),
                                        LIST(uint8_t, VLP_U8, 0, 0, 0));
    assert_memory_equal(run_for_mask(wide).data, "\0\1\1", 3);
    assert_int_equal(wide->warnings->len, 1);
    NEAR(expect_cut(chain_new(REALS(8, 0, 0, 6), REALS(4, 0)), "10", 4), 1, 0);
    expect_cut(chain_new(REALS(3e12, 0, 0, 2e12), REALS(0x1p36, 0)), "10", 0x1p36);
    expect_refusal(chain_new(REALS(3e9, 0, 0, 2e9), REALS(1e9 + 1, 0)), "--resolution 8 or more");
    expect_cut(at_resolution(chain_new(REALS(3e9, 0, 0, 2e9), REALS(1e9 + 1, 0)), 8), "10",
               1e9 + 1);
    expect_refusal(
        chain_new(REALS(0x1p60, 0, 0, 0x1p61), LIST(int64_t, VLP_I64, (1LL << 60) + 1, 0)),
        "n: the arc of");
}

TEST(the_flow_is_what_the_mask_costs_before_rounding) {
    AT_MOST(
        expect_cut(chain_new(REALS(1e30, 0, 0, 0, 0, 1e30), REALS(0.3, 0.3000001, 0)), "100", 0.3),
        1e-8);
    AT_MOST(expect_cut(chain_new(REALS(1e9, 0, 0, 0, 0, 0, 0, 1e9), REALS(0.3, 1e9, 0.30001, 0)),
                       "1000", 0.3),
            1e-6);
    expect_cut(chain_new(REALS(0, 1e-200, 1e-200, 0), REALS(0, 0)), "01", 0);
    NEAR(expect_cut(at_resolution(chain_new(REALS(9, 0, 0, 0, 0, 9), REALS(0.3, 0.32, 0)), 0.1),
                    "110", 0.32),
         0.1, 0);
}

TEST(large_arcs_that_are_not_cut_leave_the_small_ones_their_precision) {
    AT_MOST(expect_cut(chain_new(REALS(1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1),
                                 REALS(0.2, 6e4, 0.3, 1e7, 1e9, 0)),
                       "100000", 0.2),
            1e-5);
    expect_cut(chain_new(REALS(1, 0, 0, 0, 0, 0, 0, 1), REALS(1e-5, 6e4, 2e-5, 0)), "1000", 1e-5);
}

TEST(a_hard_arc_that_carries_much_makes_the_resolution_coarser) {
    enum { LENGTH = 4000 };
    double terminals[2][LENGTH], neighbours[LENGTH];
    for (int element = 0; element < LENGTH; element++) {
        terminals[0][element] = element < LENGTH / 2 ? 0.7 : 0;
        terminals[1][element] = element < LENGTH / 2 ? 0 : 0.9;
        neighbours[element] = INFINITY;
    }
    g_autoptr(vlp_job) job = job_new((vlp_array){terminals, {{2, LENGTH}, 2, 1, VLP_F64}},
                                     (vlp_array){neighbours, {{1, LENGTH}, 2, 1, VLP_F64}});
    assert_null(memchr(run_for_mask(job).data, 1, LENGTH));
    NEAR(metric_of(job, "flow"), 0.35 * LENGTH, 1e-9);
    AT_MOST(metric_of(job, "resolution"), 1e-3);
}

TEST(hard_constraints_that_cannot_be_kept_are_refused) {
    const vlp_array seeds = REALS(INFINITY, 0.1, 0, 0, 0, INFINITY);
    expect_refusal(chain_new(seeds, REALS(INFINITY, INFINITY, 0)), "no finite cut exists");
    expect_cut(chain_new(seeds, REALS(INFINITY, 0.5, 0, 0, INFINITY, 0)), "110", 0.5);
    expect_refusal(chain_new(seeds, REALS(1e9, 1e9, 0)), "contradict");
    expect_refusal(chain_new(REALS(1e9 + 1, 0, 0, 1e9), REALS(INFINITY, 0)),
                   "the infinite arc at [0, 0]");
    expect_refusal(chain_new(REALS(0, INFINITY, 0, INFINITY), REALS(1, 1)),
                   "t: [0, 1] is inf; so is");
}

TEST(bad_numbers_are_refused_with_their_index) {
    expect_refusal(chain_new(REALS(0, 0, 0, NAN), REALS(1, 1)), "t: [1, 1] is nan");
    expect_refusal(chain_new(REALS(-INFINITY, 0, 0, 0), REALS(1, 1)), "t: [0, 0] is -inf");
    expect_refusal(chain_new(REALS(0, 0, 0, 0, 0, 0), REALS(1, 1, -7, 1, -0.5, 1)),
                   "n: [0, 1, 1] is -0.5");
    expect_refusal(chain_new(REALS(0, 0, 0, 0), REALS(NAN, 1)), "n: [0, 0] is nan");
}

static void expect_shapes_refused(vlp_shape terminals, vlp_shape neighbours, const char *words) {
    static uint8_t zeros[200];
    terminals.type = neighbours.type = VLP_U8;
    expect_refusal(job_new((vlp_array){zeros, terminals}, (vlp_array){zeros, neighbours}), words);
}

TEST(a_wrong_shape_is_told_how_to_become_right) {
    const vlp_shape right = {{2, 4, 5}, 3, .channels = 1}, last = {{4, 5, 2}, 3, .channels = 1};
    expect_shapes_refused(last, right, "np.moveaxis(terminals, -1, 0)");
    expect_shapes_refused(vlp_image_shape(5, 4, 2, VLP_U8), right, "(4, 5, 2)");
    expect_shapes_refused(vlp_image_shape(5, 4, 1, VLP_U8), right, "np.stack([from_source");
    expect_shapes_refused((vlp_shape){{2, 2, 2, 2, 2}, 5, .channels = 1}, right, "1 to 3 axes");
    expect_shapes_refused(right, last, "np.moveaxis(neighbours, -1, 0)");
    expect_shapes_refused(right, (vlp_shape){{4, 5, 2, 2}, 4, .channels = 1}, "(-2, -1), (0, 1)");
    expect_shapes_refused(right, (vlp_shape){{2, 3, 4}, 3, .channels = 1},
                          "(2, 4, 5), or (2, 2, 4, 5)");
}

static problem image_problem(int64_t width, int64_t height) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    const recipe plan = {vlp_image_shape(width, height, 1, VLP_U8), .unit = 0.1, .most = 1000};
    return problem_new(random, &plan);
}

typedef struct watch {
    double latest, patience;
    bool fell;
} watch;

static bool watch_progress(vlp_job *job, const vlp_progress *progress) {
    watch *seen = job->user;
    seen->fell |= progress->fraction < seen->latest;
    seen->latest = progress->fraction;
    return progress->fraction < seen->patience;
}

TEST(progress_rises_and_each_stage_can_be_cancelled) {
    g_auto(problem) made = image_problem(70, 20);
    const double patiences[] = {0, 0.03, 0.07, 0.9, INFINITY};
    for (size_t index = 0; index < G_N_ELEMENTS(patiences); index++) {
        watch seen = {.patience = patiences[index]};
        g_autoptr(vlp_job) job = job_new(made.terminals, made.neighbours);
        job->on_progress = watch_progress;
        job->user = &seen;
        assert_int_equal(vlp_job_run(job, NULL), seen.patience > 1);
        assert_false(seen.fell);
    }
}

TEST(the_command_gives_the_bits_of_one_cpu_thread_and_keeps_to_the_memory_limit) {
    g_auto(problem) made = image_problem(150, 130);
    g_autoptr(vlp_job) job = job_new(made.terminals, made.neighbours);
    job->requested_backend = VLP_CPU;
    const vlp_array expected = run_for_mask(job);
    write_array("t.npy", &made.terminals, VLP_FIELD);
    write_array("n.npy", &made.neighbours, VLP_FIELD);
    const char *name = vlp_backend_name(backend);
    json_t *report = program_report("cut t.npy n.npy -o m.npy --threads 3 --backend %s", name);
    NEAR(json_number_at(json_object_get(report, "metrics"), "flow"), metric_of(job, "flow"), 0);
    json_decref(report);
    g_auto(vlp_array) found = read_array("m.npy");
    assert_arrays_equal(&found, &expected);
    program_says(1, "t.npy: its graph of",
                 "cut t.npy n.npy -o m.png --max-memory 900K --backend %s", name);
}

TEST(a_short_last_axis_is_not_taken_for_channels) {
    write_array("t.npy", &(vlp_array){(uint8_t[]){5, 0, 0, 0, 0, 5}, {{2, 1, 3}, 3, 1, VLP_U8}},
                VLP_FIELD);
    write_array("n.npy", &(vlp_array){(uint8_t[]){0, 0, 0, 1, 2, 0}, {{2, 1, 3}, 3, 1, VLP_U8}},
                VLP_FIELD);
    g_autofree char *output =
        program_output("cut t.npy n.npy -o m.png --backend %s", vlp_backend_name(backend));
    assert_string_equal(output, "flow: 1\nresolution: 1\n");
    g_auto(vlp_array) found = read_array("m.png");
    assert_arrays_equal(&found,
                        &(vlp_array){(uint8_t[]){255, 0, 0}, vlp_image_shape(3, 1, 1, VLP_U8)});
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grids_of_every_shape_get_the_cut_of_augmenting_paths),
        cmocka_unit_test(the_tuned_solver_agrees_with_the_portable_one_at_random_sizes),
        cmocka_unit_test(every_type_is_read_as_it_is),
        cmocka_unit_test(whole_numbers_are_exact_or_refused),
        cmocka_unit_test(the_flow_is_what_the_mask_costs_before_rounding),
        cmocka_unit_test(large_arcs_that_are_not_cut_leave_the_small_ones_their_precision),
        cmocka_unit_test(a_hard_arc_that_carries_much_makes_the_resolution_coarser),
        cmocka_unit_test(hard_constraints_that_cannot_be_kept_are_refused),
        cmocka_unit_test(bad_numbers_are_refused_with_their_index),
        cmocka_unit_test(a_wrong_shape_is_told_how_to_become_right),
        cmocka_unit_test(progress_rises_and_each_stage_can_be_cancelled),
        IN_WORKSPACE(the_command_gives_the_bits_of_one_cpu_thread_and_keeps_to_the_memory_limit),
        IN_WORKSPACE(a_short_last_axis_is_not_taken_for_channels)};
    backend = backend_named(count, arguments);
    if (!backend_works("cut", vlp_backend_name(backend)))
        return STATUS_SKIPPED;
    g_autoptr(vlp_registry) registry = vlp_registry_load(NULL);
    G_GNUC_UNUSED g_autoptr(vlp_runtime) devices = runtime = vlp_runtime_new(0, NULL);
    operation = vlp_registry_find(registry, "cut");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
