#include "scene/io/views/bare/bare.h"

#include "scene/io/array/array_file.h"
#include "scene/io/views/bare/survey.h"

static const double NO_HEIGHT = 1000; /* the accuracy of a height that the receiver left out */

static bool matches(const char *pattern, const char *name) {
    return g_regex_match_simple(pattern, name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static void list_folder(const char *folder, GPtrArray *paths) {
    g_autoptr(GPtrArray) names = vlp_folder_photographs(folder);
    for (guint index = 0; index < names->len; index++)
        if (!matches("\\.(npy|nrrd|nhdr|pfm)$", names->pdata[index]))
            g_ptr_array_add(paths, g_build_filename(folder, names->pdata[index], NULL));
}

/* A camera's card has one for each thousand, and a rig one for each camera. */
static void list_inner_folders(const char *folder, GPtrArray *paths) {
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, NULL);
    for (guint index = 0; names && index < names->len; index++) {
        g_autofree char *inner = g_build_filename(folder, names->pdata[index], NULL);
        if (vlp_folder_exists(inner) && !matches("^(mask|depth)", names->pdata[index]))
            list_folder(inner, paths);
    }
}

GPtrArray *vlp_bare_list(const char *folder, bool deep) {
    g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) usual = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) copies = vlp_folder_copies(folder, "images");
    list_folder(folder, own);
    for (guint index = 0; index < copies->len && !usual->len; index++) {
        list_folder(copies->pdata[index], usual);
        if (!usual->len)
            list_inner_folders(copies->pdata[index], usual);
    }
    if (usual->len > own->len)
        return g_steal_pointer(&usual);
    if (deep && !own->len)
        list_inner_folders(folder, own);
    return g_steal_pointer(&own);
}

/* Photographs that name no camera are told apart by their folders. */
static int32_t device_of(GPtrArray *devices, const vlp_capture *capture, const vlp_camera *camera,
                         const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *key = g_strdup_printf(
        "%s %a %a %a %dx%d", *capture->body ? capture->body : folder, capture->focal,
        capture->focal_35, MAX(capture->zoom, 1), camera->width, camera->height);
    guint index = devices->len;
    if (!g_ptr_array_find_with_equal_func(devices, key, g_str_equal, &index))
        g_ptr_array_add(devices, g_steal_pointer(&key));
    return (int32_t)index + 1;
}

static bool read_camera(const char *path, GPtrArray *devices, vlp_camera *camera,
                        vlp_capture *capture, GError **error) {
    vlp_array_header header;
    if (!vlp_camera_size_read(camera, path, error) || !vlp_array_header_read(path, &header, error))
        return false;
    *capture = header.capture;
    const double focal = vlp_capture_focal(capture, camera->width, camera->height);
    *camera = vlp_bare_camera(camera->width, camera->height, focal);
    camera->device = device_of(devices, capture, camera, path);
    camera->quarter_turns = vlp_capture_quarter_turns(capture);
    return true;
}

/* Heights that are known choose the origin, unless there are none. */
static void anchor_by_gps(vlp_views *views, const vlp_capture *captures) {
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(vlp_geodetic));
    for (int any = 0; any < 2 && !places->len; any++)
        for (size_t index = 0; index < views->list->len; index++)
            if (captures[index].has_place && (any || captures[index].has_height))
                g_array_append_val(places, captures[index].place);
    if (places->len)
        views->datum =
            (vlp_datum){true, true, vlp_geodetic_middle((void *)places->data, places->len)};
}

static void place_by_gps(vlp_views *views, const vlp_capture *captures) {
    for (size_t index = 0; index < views->list->len; index++) {
        vlp_capture capture = captures[index];
        vlp_camera *camera = &vlp_views_edit(views, index)->camera;
        if (!capture.has_place)
            continue;
        if (!capture.has_height)
            capture.place.height = views->datum.origin.height;
        camera->position_source = VLP_GPS_POSITION;
        vlp_geodetic_to_local(capture.place, views->datum.origin, camera->position);
        camera->accuracy[0] = capture.accuracy[0];
        camera->accuracy[1] = capture.has_height ? capture.accuracy[1] : NO_HEIGHT;
    }
}

/* OpenDroneMap keeps it among the photographs, or beside their folder. */
static char *usual_control(const char *folder) {
    g_autofree char *name = g_path_get_basename(folder);
    return strcmp(name, "images") == 0 || vlp_folder_has(folder, VLP_CONTROL_FILE)
               ? vlp_file_near(folder, VLP_CONTROL_FILE)
               : NULL;
}

static bool place(vlp_view_reading *reading, const char *folder, const vlp_capture *captures,
                  GError **error) {
    const vlp_view_filter *filter = &reading->filter;
    if (filter->positions && filter->control)
        return VLP_MISUSE(error, "--positions and --control each fix the frame; give one of them");
    if (filter->positions)
        return vlp_positions_read(reading, filter->positions, error);
    g_autofree char *control = filter->control ? g_strdup(filter->control) : usual_control(folder);
    if (control && !vlp_control_read(reading, control, error))
        return false;
    if (!reading->views->datum.is_anchored)
        anchor_by_gps(reading->views, captures);
    place_by_gps(reading->views, captures);
    return true;
}

bool vlp_bare_read(vlp_view_reading *reading, const char *folder, GError **error) {
    vlp_views *views = reading->views;
    views->format = "photographs with no cameras";
    reading->masks_home = g_strdup(folder);
    g_autoptr(GPtrArray) paths = vlp_bare_list(folder, true);
    g_autoptr(GPtrArray) devices = g_ptr_array_new_with_free_func(g_free);
    g_autofree vlp_capture *captures = g_new(vlp_capture, paths->len);
    g_autoptr(GError) first_damage = NULL;
    const size_t shared = vlp_shared_folder_length(paths);
    for (guint index = 0; index < paths->len; index++) {
        char *path = paths->pdata[index];
        vlp_view view = {.name = path + shared, .path = path};
        g_autoptr(GError) damage = NULL;
        if (!vlp_view_wanted(reading, &view))
            continue;
        if (read_camera(path, devices, &view.camera, &captures[views->list->len], &damage)) {
            vlp_views_add(views, view.name, path, &view.camera);
            continue;
        }
        g_ptr_array_add(views->warnings, g_strconcat("left out ", damage->message, NULL));
        g_ptr_array_add(views->files, g_strdup(path));
        first_damage = first_damage ? first_damage : g_steal_pointer(&damage);
    }
    if (views->list->len)
        return place(reading, folder, captures, error);
    return !first_damage || VLP_REFUSE(error, "%s: none of its photographs can be read; %s", folder,
                                       first_damage->message);
}
