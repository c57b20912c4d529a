/* Reconstructs a set that is too large for the memory: first an overview, and then its tiles. */
#pragma once

#include "pass.h"

/* `whole` is the pass that would have made all of it, and is not yet run. */
scene_size reconstruct_by_tiles(vlp_machine *machine, const pass *whole);
