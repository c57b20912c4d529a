/* What the user adds to a world: measurements and viewpoints. Both are saved with the session. */
#pragma once

#include "app/viewer/model/document/document.h"

enum { VLP_NAME_BYTES = 128, VLP_MOST_CORNERS = 1000, VLP_MOST_ENTRIES = 10000 };

typedef enum vlp_measure {
    VLP_LENGTH,
    VLP_PATH,
    VLP_HEIGHT,
    VLP_AREA,
    VLP_MEASURE_COUNT
} vlp_measure;
typedef enum vlp_unit {
    VLP_UNKNOWN_UNIT,
    VLP_METRES,
    VLP_CENTIMETRES,
    VLP_MILLIMETRES,
    VLP_UNIT_COUNT
} vlp_unit;

extern const char *const VLP_MEASURES[VLP_MEASURE_COUNT], *const VLP_UNITS[VLP_UNIT_COUNT];

typedef struct vlp_measurement {
    char name[VLP_NAME_BYTES];
    char source[VLP_NAME_BYTES]; /* the name of the layer that it was taken on */
    vlp_measure measure;
    vlp_unit unit;
    int frame;
    bool visible;
    double up[3];
    bool has_landmark;
    double landmark[3]; /* where a camera of its frame stood when it was taken */
    bool is_outdated;   /* none stands there now, so the frame has other coordinates */
    GArray *corners;    /* of double[3] */
} vlp_measurement;

typedef struct vlp_viewpoint {
    char name[VLP_NAME_BYTES];
    int id; /* it stays when the list is reordered */
    int frame;
    vlp_orbit orbit;
} vlp_viewpoint;

/* The ray of a click in one photograph, which waits for the same point's in another. */
typedef struct vlp_sight {
    int set; /* a layer's id, or 0 if there is no sight */
    int64_t view;
    double origin[3], direction[3];
} vlp_sight;

typedef struct vlp_survey {
    GArray *measurements, *viewpoints;
    int measurement, viewpoint; /* the index of the current one, or -1 */
    int last_id;
    bool is_measuring;   /* clicks on the canvas place corners */
    vlp_measure measure; /* of the next measurement */
    bool is_open;        /* the last measurement takes the next corner */
    bool triangulates;   /* on photographs, even where a surface is known */
    vlp_sight sight;
    json_t *saved; /* its state when the work was opened or saved */
} vlp_survey;

static inline vlp_measurement *vlp_measurement_at(const vlp_survey *survey, int index) {
    return index >= 0 && index < (int)survey->measurements->len
               ? &g_array_index(survey->measurements, vlp_measurement, index)
               : NULL;
}

static inline vlp_viewpoint *vlp_viewpoint_at(const vlp_survey *survey, int index) {
    return index >= 0 && index < (int)survey->viewpoints->len
               ? &g_array_index(survey->viewpoints, vlp_viewpoint, index)
               : NULL;
}

/* The one that is being placed, or NULL. */
static inline vlp_measurement *vlp_open_measurement(const vlp_survey *survey) {
    return survey->is_open ? vlp_measurement_at(survey, (int)survey->measurements->len - 1) : NULL;
}

static inline const double *vlp_corner_at(const vlp_measurement *measurement, guint index) {
    return &g_array_index(measurement->corners, double, 3 * (size_t)index);
}

/* frames.c: a frame is the id of the file or step that gave a world its coordinates. */
int vlp_layer_frame(const vlp_document *document, const vlp_layer *layer);
/* Whether coordinates of that frame hold in the layer. */
bool vlp_frame_holds_in(const vlp_document *document, int frame, const vlp_layer *layer);
/* Whether they hold in what the canvas shows. */
bool vlp_frame_is_shown(const vlp_document *document, int frame);
/* The scene that a photograph of the set shows, or NULL. */
vlp_layer *vlp_scene_behind(const vlp_document *document, const vlp_layer *set);

/* Notes where its frame stands. */
void vlp_measurement_anchor(const vlp_document *document, vlp_measurement *measurement);
/* Marks those whose frames have been posed or scaled anew. */
void vlp_measurements_update(const vlp_document *document);

/* quantities.c */
typedef struct vlp_quantities {
    double length;               /* along the corners, and for an area back to the first */
    double horizontal, vertical; /* from the first corner to the last */
    double area;                 /* NaN if the outline crosses itself */
} vlp_quantities;

vlp_quantities vlp_quantities_of(const vlp_measurement *measurement);
/* Whether it has enough corners to have a value. */
bool vlp_measurement_is_whole(const vlp_measurement *measurement);
/* The quantity that its measure stands for, or NaN. */
double vlp_measurement_value(const vlp_measurement *measurement);
/* As in "2.418 m²" for a power of 2. */
char *vlp_size_text(double size, vlp_unit unit, int power);
char *vlp_measurement_text(const vlp_measurement *measurement);
vlp_table *vlp_survey_table(const vlp_survey *survey);

/* measuring.c */
/* Whether the canvas shows a world: a 3D view or a posed photograph. */
bool vlp_can_measure(const vlp_document *document);
void vlp_measuring_switch(vlp_survey *survey, bool on);
/* Adds a corner in the layer's frame. One that the measurement has at an end finishes it. */
void vlp_measuring_add(const vlp_document *document, const vlp_layer *layer, const double point[3]);
/* Ends the open measurement, which goes if it has too few corners. */
void vlp_measuring_finish(vlp_survey *survey);
void vlp_measuring_take_back(vlp_survey *survey);
void vlp_measurement_remove(vlp_survey *survey, int index);
/* Says what one unit is in all the measurements of that one's frame. */
void vlp_measurement_set_unit(const vlp_survey *survey, int index, vlp_unit unit);
/* What the user is to do next. */
const char *vlp_measuring_hint(const vlp_document *document);

/* picking.c */
/* Whether the depth of the photograph that is shown is known, by a depth map or a scene. */
bool vlp_photograph_has_surface(const vlp_document *document, const vlp_layer *set);
/* Adds the corner that this place in the photograph shows, at once or through a task. */
void vlp_measuring_pick(vlp_document *document, const vlp_layer *set, double x, double y);
/* Adds a point of the surface that is drawn in 3D as seen from `eye`, unless it is a scene's guess.
 * With no eye it is known to be sound, and only waits its turn. */
void vlp_measuring_pick_drawn(vlp_document *document, const vlp_layer *layer, const double *eye,
                              const double point[3]);

/* viewpoints.c: these take a document whose canvas is in 3D. */
void vlp_viewpoint_add(const vlp_document *document);
void vlp_viewpoint_go_to(const vlp_document *document, int index);
/* Swaps it with the one before or after it that is shown, by a step of -1 or 1. */
void vlp_viewpoint_move(const vlp_document *document, int index, int step);
/* The orbits of those that are shown, in order. */
GArray *vlp_viewpoint_orbits(const vlp_document *document);

/* state.c */
vlp_survey *vlp_survey_new(void);
void vlp_survey_free(vlp_survey *survey);
/* An object with the lists that are not empty. */
json_t *vlp_survey_state(const vlp_survey *survey);
/* Replaces all with the entries of a session's state that make sense. */
void vlp_survey_restore(vlp_document *document, const json_t *state);
void vlp_survey_mark_saved(vlp_survey *survey);
bool vlp_survey_is_edited(const vlp_survey *survey);
/* Copies the text, and never cuts a character in two. */
void vlp_name_set(char name[VLP_NAME_BYTES], const char *text);
/* The word with the least number that no entry has. Each entry starts with its name. */
void vlp_name_number(char name[VLP_NAME_BYTES], const char *word, GArray *entries);
