#include "scene/io/octree/source/provenance.h"

#include "scene/io/octree/source/source_views.h"

void vlp_provenance_add(json_t *object, const vlp_scene *scene, const char *path) {
    vlp_remembered_add(object, scene->views, path);
    vlp_datum_add(object, &scene->datum);
    if (scene->operation)
        json_object_set_new(
            object, "made_by",
            json_pack("{ss sO}", "operation", scene->operation, "parameters", scene->settings));
}

bool vlp_provenance_read(json_t *object, const char *path, vlp_scene *scene, GError **error) {
    const char *operation = NULL;
    json_t *parameters = NULL;
    if (!vlp_json_unpack(object, error, "{s?{ss so}}", "made_by", "operation", &operation,
                         "parameters", &parameters))
        return false;
    scene->operation = g_strdup(operation);
    const char *key;
    json_t *text;
    json_object_foreach(parameters, key, text) {
        if (!json_is_string(text))
            return VLP_REFUSE(error, "\"made_by\" holds a parameter that is not text");
        json_object_set(scene->settings, key, text);
    }
    return vlp_datum_read(object, &scene->datum, error) &&
           vlp_remembered_read(object, path, scene->views, error);
}
