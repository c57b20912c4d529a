/* The operations of this folder are one plugin, as each further one costs every run a worker. */
#include <voxloupe/plugin.h>

#include <string.h>

extern const vlp_operation ENDLESS, FLOOD, GREY_LABELS, RIPEN, TWO_BOXES, TWO_POINTS, TWO_SQUARES;

static vlp_operation operations[8];

__attribute__((constructor)) static void list_operations(void) {
    const vlp_operation all[] = {ENDLESS,   FLOOD,      GREY_LABELS, RIPEN,
                                 TWO_BOXES, TWO_POINTS, TWO_SQUARES, {0}};
    _Static_assert(sizeof all == sizeof operations, "the list needs room for each and for its end");
    memcpy(operations, all, sizeof all);
}

VLP_PLUGIN("props", "1", operations);
