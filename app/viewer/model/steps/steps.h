/* The document's steps: editing them through forms, running them, and showing their results. */
#pragma once

#include "app/viewer/model/document/document.h"

/* editing.c */
/* Gives the form's recipe to its step, if it has one and edits are live. */
void vlp_form_apply(vlp_document *document, vlp_form *form);
/* Makes the form a step if it has none, and marks that as due. The output `shown`, or with -1 the
 * likeliest, is selected once it is there. */
void vlp_form_run(vlp_document *document, vlp_form *form, int shown);
/* Adds a copy of the form's step, so that two settings can be compared. */
void vlp_form_fork(vlp_document *document, vlp_form *form);

/* history.c */
/* Call it after changing the form's recipe. It notes the change for undoing, and applies it. */
void vlp_form_edited(vlp_document *document, vlp_form *form, const vlp_recipe *before);
/* Undoes the latest edit or, unless `back`, redoes one. */
void vlp_history_step(vlp_document *document, bool back);

/* to_points.c: from a disparity to points in 3D. */
bool vlp_layer_can_make_points(const vlp_document *document, const vlp_layer *layer);
void vlp_layer_to_points(vlp_document *document, const vlp_layer *layer);

/* posing.c: `form` is that of an operation which finds the cameras of bare photographs. */
/* The last scene that it could pose them in, or NULL. */
vlp_layer *vlp_form_likely_frame(const vlp_document *document, const vlp_form *form);
/* `frame` is that scene, or NULL to leave the form as it is. */
void vlp_form_pose(vlp_document *document, vlp_form *form, const vlp_layer *set,
                   const vlp_layer *frame);
/* Starts to pose the last set if it is bare and the operation needs cameras, and says if it did. */
bool vlp_steps_pose_for(vlp_document *document, const vlp_declaration *operation);

/* visits.c */
/* The last set that was opened, if no step takes it yet, and the last set or scene before it. */
bool vlp_visits_find(const vlp_document *document, vlp_layer *visits[2]);
/* Whether they are two sets whose names, such as "after" and "before", put the second first. */
bool vlp_visits_seem_reversed(vlp_layer *const visits[2]);
/* Whether it compares a scene with later views. */
bool vlp_operation_takes_visits(const vlp_declaration *operation);
/* That of `change`, or NULL. */
vlp_form *vlp_visits_form(const vlp_document *document);
/* Shows the form with those inputs, although they may still be bare photographs. */
void vlp_form_take_visits(vlp_document *document, vlp_form *form, vlp_layer *const visits[2]);
/* Runs `change` on them, and selects its list once that is there. */
void vlp_visits_compare(vlp_document *document, vlp_layer *const visits[2]);

/* known_length.c: puts a set in metres, by a length that was measured in it or in what is made of
 * it. */
/* The set that would be scaled, or NULL. */
vlp_layer *vlp_layer_scalable_set(const vlp_document *document, const vlp_layer *layer);
/* `metres` is as the user typed it. */
void vlp_set_scale(vlp_document *document, vlp_layer *set, double measured, const char *metres);

/* keeping.c: results stay in a store, beside the session or else in the user's cache. */
/* The store that results go to, and the one in the cache; each may be NULL. */
char *vlp_keeping_folder(const vlp_document *document);
char *vlp_keeping_cache(const vlp_document *document);
/* Any thread may ask. */
bool vlp_result_is_worth_keeping(const vlp_result *result);
/* Whether its result is or will be kept beside the session. */
bool vlp_step_stays(const vlp_document *document, const vlp_node *step);
/* Starts to write the next result that the store lacks, unless an edit goes on; or else `all`. */
void vlp_keeping_advance(vlp_document *document, bool all);

/* scheduler.c */
/* Whether it takes so little time that a frame waits for it. */
bool vlp_step_is_quick(const vlp_node *step);
/* Cancels a job that has become outdated, and starts the next that is due. */
void vlp_steps_advance(vlp_document *document);
/* Halts all that is running or due. */
void vlp_steps_cancel(vlp_document *document);
/* As in "Step 2 of 5: reconstruct (before)"; NULL unless one of several is running. */
char *vlp_steps_describe_progress(const vlp_document *document);
/* Whether the running step can finish early with what it has, and has not been asked to yet. */
bool vlp_steps_can_finish(const vlp_document *document);
void vlp_steps_finish_early(const vlp_document *document);
/* The steps and files that failed or were cancelled. Resuming makes them due again. */
int vlp_steps_count_halted(const vlp_document *document);
void vlp_steps_resume(const vlp_document *document);

/* results.c */
/* Brings the step's layers up to date, and adds those that were pending. */
void vlp_results_show(vlp_document *document, const vlp_node *step, bool rectified);
/* Shows what a running step has made of that output so far. */
void vlp_results_preview(vlp_document *document, const vlp_node *step, int port, vlp_value *value);
/* Those of steps that failed or were cancelled give way to the earlier result, if any. */
void vlp_results_drop_previews(vlp_document *document);
/* Gives the layer the state and the selection that were waiting for it, and drops `pending`. */
void vlp_pending_complete(vlp_document *document, vlp_pending_layer *pending, vlp_layer *layer);

/* reload.c: moves forms, steps and layers on to the plugins that were rebuilt. */
/* Goes over to the latest registry that the watch has made, and says whether there was one. */
bool vlp_reload_take(vlp_document *document);
/* Brings a graph that was made with an earlier registry up to the document's. */
void vlp_reload_steps(vlp_document *document);
