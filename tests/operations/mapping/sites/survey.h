/* Runs the mapper on a made-up site, under the least host that will do. */
#pragma once

#include "frame/frame.h"
#include "mapping/mapping.h"
#include "site.h"

typedef struct survey_options {
    int threads; /* or 0 for 1 */
    int fixed_count;
    ground_control control;
    int patience; /* if not 0, it is cancelled at this report of progress */
    int takings;  /* if not 0, memory runs out at this request */
} survey_options;

typedef struct survey {
    vlp_status status;
    bool had_memory;
    mapping_result result;
    bool is_placed; /* by positions or control */
    int posed_count, lens_count;
    model_view *views;
    vlp_camera *lenses; /* of each view */
    GString *warnings;  /* views are named by their numbers */
    size_t peak_bytes;
} survey;

survey survey_site(const site *made, survey_options options);
void survey_free(survey *done);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(survey, survey_free)

/* The greatest distance of a posed view's centre from the truth: as it is, or after the best
 * similarity. */
double survey_worst_error(const survey *done, const site *made, bool aligns);

/* Calls `work` with a workshop under the same host. Leaves the run's status and what the host saw
 * in `done`. */
void survey_in_workshop(survey_options options, void (*work)(workshop *shop, void *context),
                        void *context, survey *done);
