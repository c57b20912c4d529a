#include "tests/abuse/fuzzing/account.h"

#include "app/host/session/session.h"
#include "app/host/store/result_file.h"
#include "app/host/values/value_file.h"
#include "scene/io/array/array_file.h"
#include "scene/io/table/table_file.h"
#include "scene/io/views/views_file.h"
#include "scene/matrix.h"
#include "scene/mesh/packed_mesh.h"

void account_add_numbers(GString *account, const char *name, const double *numbers, size_t count) {
    g_string_append(account, name);
    for (size_t index = 0; index < count; index++) {
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        PROMISE(isfinite(numbers[index]));
        g_string_append_c(account, ' ');
        g_string_append(account, g_ascii_dtostr(text, sizeof text, numbers[index] + 0.0));
    }
    g_string_append_c(account, '\n');
}

void account_add_array(GString *account, const char *name, const vlp_array *array) {
    if (!array->data)
        return;
    g_autofree char *shape = vlp_shape_describe(&array->shape);
    /* Through a copy, since a sanitizer does not see into the library. */
    g_autofree guchar *copy = g_memdup2(array->data, vlp_shape_bytes(&array->shape));
    g_autofree char *sum =
        g_compute_checksum_for_data(G_CHECKSUM_MD5, copy, vlp_shape_bytes(&array->shape));
    g_string_append_printf(account, "%s %s %s\n", name, shape, sum);
}

static void add_camera(GString *account, const vlp_camera *camera) {
    const double *rotation = camera->rotation;
    PROMISE(camera->width > 0 && camera->height > 0 && camera->fx > 0 && camera->fy > 0);
    for (size_t row = 0; row < 3; row++)
        PROMISE(fabs(vlp_dot(rotation + 3 * row, rotation + 3 * row) - 1) < 0.1);
    account_add_numbers(account, "camera",
                        (double[]){camera->width, camera->height, camera->fx, camera->fy,
                                   camera->cx, camera->cy, camera->skew, camera->lens},
                        8);
    account_add_numbers(account, "rotation", rotation, 9);
    account_add_numbers(account, "centre", camera->centre, 3);
    account_add_numbers(account, "distortion", camera->distortion, 8);
}

void account_add_views(GString *account, const vlp_views *views) {
    for (size_t index = 0; index < views->list->len; index++) {
        const vlp_view *view = vlp_views_at(views, index);
        /* The names of a set go into the paths of outputs. */
        g_autofree char *output = g_canonicalize_filename(view->name, "/out/put");
        PROMISE(!views->source || g_str_has_prefix(output, "/out/put"));
        g_string_append_printf(account, "view %s\n", view->name);
        add_camera(account, &view->camera);
        if (view->camera.position_source)
            account_add_numbers(account, "position", view->camera.position, 3);
        if (!view->depth_path)
            continue;
        g_auto(vlp_array) depth = {0};
        PROMISE(view->depth_scale > 0);
        if (vlp_view_depth_read(view, ACCOUNT_MAX_BYTES, &depth, NULL))
            account_add_array(account, "depth", &depth);
    }
}

static bool add_rigs(GString *account, const vlp_rigs *rigs, GError **error) {
    PROMISE(rigs->count >= 1 && rigs->count <= VLP_MAX_RIGS);
    for (const vlp_rig *listed = rigs->of; listed < rigs->of + rigs->count; listed++) {
        const vlp_camera *left = listed->cameras;
        const vlp_shape image =
            vlp_image_shape(left->width ? left->width : 640, left->width ? left->height : 480,
                            listed->colour ? 3 : 1, VLP_U8);
        vlp_rig rig;
        if (!vlp_rigs_choose(rigs, "./left.png", &image, &rig, error))
            return false;
        account_add_numbers(account, "baseline", (double[]){vlp_rig_baseline(&rig)}, 1);
        PROMISE(vlp_rig_baseline(&rig) > 0);
        for (int side = 0; side < 2; side++) {
            add_camera(account, &rig.cameras[side]);
            add_camera(account, &rig.rectified[side]);
        }
    }
    return true;
}

static void add_mesh(GString *account, vlp_value *value) {
    vlp_mesh mesh;
    g_auto(vlp_packed_mesh) packed = {0};
    PROMISE_SUCCESS(vlp_value_mesh(value, 0, &mesh, &failure));
    PROMISE_SUCCESS(vlp_meshes_pack(&mesh, 1, (double[3]){0}, 1, SIZE_MAX, &packed, &failure));
    account_add_array(account, "vertices", &mesh.vertices);
    account_add_array(account, "colours", &mesh.colours);
    account_add_array(account, "triangles", &mesh.triangles);
    account_add_array(account, "texture", &mesh.texture);
}

static void add_table(GString *account, const vlp_table *table) {
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    PROMISE_SUCCESS(vlp_table_write(staging, "copy.json", table, &failure) &&
                    vlp_staging_commit(staging, &failure));
    g_autoptr(vlp_table) copy = NULL;
    PROMISE_SUCCESS(copy = vlp_table_read("copy.json", &failure));
    PROMISE(vlp_table_row_count(copy) == vlp_table_row_count(table));
    g_autofree char *rows = json_dumps(table->rows, 0);
    g_string_append_printf(account, "%s\n", rows);
    for (size_t row = 0; row < vlp_table_row_count(table); row++) {
        vlp_box box;
        if (vlp_table_box(table, row, &box))
            account_add_numbers(account, "box", box.least, 3);
        if (vlp_table_choice(table, row) && vlp_table_lists_view(table, row, "0.png"))
            g_string_append_printf(account, "seen %s\n", vlp_table_choice(table, row));
    }
}

/* The header alone gives the same shape, and the numbers can be taken as any other kind. */
static void add_numbers_of(GString *account, vlp_value *value) {
    g_autoptr(vlp_buffer) buffer = vlp_value_held_part(value, 0, NULL);
    vlp_array array, header;
    const vlp_read_options options = {ACCOUNT_MAX_BYTES, value->kind, .upright = true,
                                      .volume = true, .shape_only = true};
    PROMISE_SUCCESS(vlp_buffer_view(buffer, VLP_CPU, &array, &failure) &&
                    vlp_array_read(value->name, options, &header, &failure));
    PROMISE(vlp_shape_equal(&header.shape, &array.shape));
    account_add_array(account, vlp_kind_name(value->kind), &array);
    for (uint32_t kind = 1; vlp_shape_count(&array.shape) < 1000 && vlp_kind_name(kind);
         kind <<= 1) {
        const vlp_read_options as_other = {ACCOUNT_MAX_BYTES, kind, .marks = true, .scale = 2};
        g_auto(vlp_array) other = {0};
        if (kind & VLP_ARRAY_KINDS && vlp_array_read(value->name, as_other, &other, NULL))
            account_add_array(account, vlp_kind_name(kind), &other);
    }
}

/* Tie points that cannot be read are no fault of the cameras. */
static void add_marks(GString *account, vlp_value *value) {
    vlp_marks ties;
    const bool has_ties = vlp_value_ties(value, &ties, NULL);
    for (int part = 0; part < VLP_MARK_PARTS; part++) {
        if (has_ties && vlp_marks_count(&ties, part))
            account_add_array(account, VLP_TIE_PARTS[part], &ties.of[part]);
        account_add_array(account, VLP_CONTROL_PARTS[part], &value->views->control.of[part]);
    }
}

static bool add_value(GString *account, vlp_value *value, GError **error) {
    if (value->scene)
        return account_add_scene(account, value->scene, error);
    if (value->rigs)
        return add_rigs(account, value->rigs, error) || vlp_blame(error, value->name);
    if (value->views)
        add_marks(account, value);
    if (value->views)
        account_add_views(account, value->views);
    else if (value->table)
        add_table(account, value->table);
    else if (value->kind & VLP_GEOMETRY_KINDS)
        add_mesh(account, value);
    else
        add_numbers_of(account, value);
    return true;
}

char *account_of_file(const char *path, GError **error) {
    g_autoptr(vlp_runtime) runtime = vlp_runtime_new(ACCOUNT_MAX_BYTES, NULL);
    g_autofree char *positions = g_build_filename(path, "positions.txt", NULL);
    const vlp_view_filter filter = {
        .positions = g_file_test(positions, G_FILE_TEST_EXISTS) ? positions : NULL};
    g_autoptr(vlp_value) value = vlp_value_open(runtime, path, VLP_ANY_KIND, filter, error);
    g_autoptr(GString) account = g_string_new(NULL);
    if (!value || !add_value(account, value, error))
        return NULL;
    const GPtrArray *warnings = vlp_value_warnings(value);
    g_string_append_printf(account, "%u warnings\n", warnings ? warnings->len : 0);
    return g_strdup(account->str);
}

char *account_of_result(const char *path, GError **error) {
    g_autoptr(vlp_runtime) runtime = vlp_runtime_new(ACCOUNT_MAX_BYTES, NULL);
    g_autoptr(vlp_result) result = vlp_result_read(runtime, path, error);
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    if (!result)
        return NULL;
    /* What was read can be kept again, as when its session is saved elsewhere. */
    vlp_result_write(staging, "copy.result", result, NULL);
    return g_strdup_printf("%d values of %zu bytes\n", result->count, vlp_result_bytes(result));
}

/* One operation with every type of port and parameter stands for the plugins. */
static const vlp_declaration STEP = {
    .name = "step",
    .inputs = {{.key = "image", .kinds = VLP_IMAGE},
               {.key = "guide", .kinds = VLP_IMAGE | VLP_DEPTH, .flags = VLP_OPTIONAL}},
    .outputs = {{.key = "picture", .kinds = VLP_IMAGE},
                {.key = "mask", .kinds = VLP_MASK, .flags = VLP_OPTIONAL}},
    .parameters = {{.key = "on", .type = VLP_SWITCH, .initial = "off"},
                   {.key = "count", .type = VLP_INTEGER, .initial = "auto", .maximum = 100},
                   {.key = "level", .type = VLP_REAL, .initial = "0.5"},
                   {.key = "way", .type = VLP_CHOICE, .initial = "up", .choices = "up|down"},
                   {.key = "box", .type = VLP_REALS, .initial = "auto"}},
    .input_count = 2,
    .output_count = 2,
    .parameter_count = 5};

/* And one that lists changes has a report and notes. */
static const vlp_declaration LIST = {
    .name = "list",
    .inputs = {{.key = "scene", .kinds = VLP_SCENE}},
    .outputs = {{.key = "objects", .kinds = VLP_TABLE}},
    .columns = {{.of = {{.key = "box", .type = VLP_COLUMN_BOX}}, .count = 1}},
    .input_count = 1,
    .output_count = 1};

/* A session's account is the file that it is saved as, which must open again. */
char *account_of_session(const char *path, GError **error) {
    g_autoptr(GPtrArray) operations = g_ptr_array_new();
    g_ptr_array_add(operations, (void *)&LIST);
    g_ptr_array_add(operations, (void *)&STEP);
    const vlp_registry registry = {.operations = operations};
    const bool likely = vlp_session_is_likely(path);
    g_auto(vlp_session) session = {0};
    g_auto(vlp_session) copy = {0};
    if (!vlp_session_read(&registry, path, &session, error))
        return NULL;
    g_autoptr(GError) clash = NULL;
    if (!vlp_session_write("copy.json", &session, &clash))
        return g_strdup(clash->message);
    g_autofree char *saved = NULL;
    PROMISE_SUCCESS(vlp_session_read(&registry, "copy.json", &copy, &failure) &&
                    g_file_get_contents("copy.json", &saved, NULL, &failure));
    PROMISE(copy.graph->nodes->len == session.graph->nodes->len);
    return g_strconcat(likely ? "session\n" : "", saved, NULL);
}
