/* Posing one more view from the points that its matches have. */
#pragma once

#include "../geometry/resection.h"
#include "../model/model.h"

typedef struct registration {
    int32_t view;
    bool is_accepted;
    omission omitted;
    bool is_bridged;
    bool has_own_focal; /* the lens was new, or is not this view's after all */
    resection found;
} registration;

/* About how many of a view's nodes are matched to points. */
int points_in_sight(const sparse_model *model, int view);

/* How a view is tried. A strict trial leaves weak views for later, when more points may speak for
 * them. The last resort needs hardly any; see bridging.h. */
typedef enum trial_kind { TRIAL_STRICT, TRIAL_LENIENT, TRIAL_BRIDGING, TRIAL_KINDS } trial_kind;

/* It only reads the model, so many may run at once. */
registration registration_try(const sparse_model *model, int view, trial_kind kind);

/* Gives the view its pose, and its lens if that is new. */
void registration_apply(sparse_model *model, const registration *accepted);
