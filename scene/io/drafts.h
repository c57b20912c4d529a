/* The hidden files in which outputs are written before they get their names. A draft's name says
 * which process made it, so that what a killed one leaves can be told from work under way. */
#pragma once

#include <stdbool.h>

/* What the names of drafts start with, for all processes whose numbers mean the same as this
 * one's: those of this machine, since it started, and in this container. */
char *vlp_drafts_prefix(void);
/* A path in the folder, as a template for mkstemp. */
char *vlp_draft_template(const char *folder, const char *prefix);
/* Makes a draft in the folder and removes it. False, with errno, if the folder takes none. */
bool vlp_draft_try(const char *folder);
/* Removes the drafts with this prefix whose processes have ended. */
void vlp_drafts_sweep(const char *folder, const char *prefix);
/* Removes those of every process and machine, from a folder that none is writing to. */
void vlp_drafts_remove_all(const char *folder);
