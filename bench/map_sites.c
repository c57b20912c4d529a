/* Maps a made-up flight of so many views, from its matches on, and prints the seconds of the clock
 * and of the processors, the peak memory in bytes, the views posed and their worst error in metres.
 */
#include "sites/survey.h"

#include <time.h>

int main(int count, char **words) {
    if (count != 2)
        return 2;
    g_auto(site) made = site_make((site_plan){.layout = SITE_FLIGHT,
                                              .views = (int)g_ascii_strtoll(words[1], NULL, 10),
                                              .keypoints = 1500,
                                              .noise = 0.4,
                                              .relief = 3,
                                              .lens = site_lens(1000, -0.05),
                                              .seed = 1});
    const gint64 start = g_get_monotonic_time();
    const clock_t spent = clock();
    g_auto(survey) done =
        survey_site(&made, (survey_options){.threads = (int)g_get_num_processors()});
    g_print("%f %f %zu %d %f\n", (double)(g_get_monotonic_time() - start) / 1e6,
            (double)(clock() - spent) / CLOCKS_PER_SEC, done.peak_bytes, done.posed_count,
            survey_worst_error(&done, &made, true));
    return 0;
}
