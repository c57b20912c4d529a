/* Compares each later view, on its own, with the earlier visit. */
#ifndef CHANGE_EVIDENCE_H
#define CHANGE_EVIDENCE_H

#include "../inquiry.h"

enum { MOST_EARLIER_COMPANIONS = 6 };

/* Fills `tones`, `chances` and each view's agreement. A match may lie `reach` pixels away. */
void evidence_gather(inquiry *work, vlp_stage stage, int reach);

#endif
