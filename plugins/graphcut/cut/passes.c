#include "passes.h"

#include "stages.h"

enum { TILES_A_TASK = 16 };

typedef struct passing {
    const cut_work *work;
    cut_pass pass;
    cut_tally *tallies;
} passing;

static void pass_tile(const cut_work *work, cut_pass pass, int tile, cut_tally *tally) {
    cut_survey survey = cut_empty_survey();
    cut_price price = cut_empty_price();
    for (int number = 0; number < GC_TILE_ROWS; number++) {
        const cut_row row = cut_row_at(work, tile, number);
        if (pass == CUT_SURVEY) {
            const cut_survey part = cut_survey_row(work, &row);
            cut_add_survey(&survey, &part);
        } else if (pass == CUT_PRICE) {
            const cut_price part = cut_price_row(work, &row);
            cut_add_price(&price, &part);
        } else if (pass == CUT_BUILD) {
            cut_build_row(work, &row);
        } else {
            cut_label_row(work, &row);
        }
    }
    *tally = pass == CUT_SURVEY ? (cut_tally){.survey = survey} : (cut_tally){.price = price};
}

static void pass_tiles(const void *context, int task, int worker) {
    (void)worker;
    const passing *all = context;
    /* A copy, which no store to the grid or the mask can alias. */
    const cut_work work = *all->work;
    const int end = vlp_min((task + 1) * TILES_A_TASK, work.grid.tile_count);
    for (int tile = task * TILES_A_TASK; tile < end; tile++)
        pass_tile(&work, all->pass, tile, &all->tallies[tile]);
}

bool cut_pass_cpu(const cut_work *work, cut_pass pass, cut_tally *tallies, const vlp_team *team,
                  vlp_stage stage) {
    const passing all = {work, pass, tallies};
    return vlp_parallel_for(team, stage, (work->grid.tile_count - 1) / TILES_A_TASK + 1, pass_tiles,
                            &all);
}
