#include "app/host/items/forecast.h"

#include <math.h>
#include <sys/statvfs.h>

static char *duration(double seconds) {
    if (seconds < 100)
        return g_strdup_printf("%.0f s", ceil(seconds));
    return seconds < 6000 ? g_strdup_printf("%.0f min", seconds / 60)
                          : g_strdup_printf("%.1f h", seconds / 3600);
}

static char *size(double bytes) {
    return g_format_size_full((guint64)fmin(bytes, 1e18), G_FORMAT_SIZE_IEC_UNITS);
}

char *vlp_forecast(vlp_deck_tally tally, int processes, const char *folder) {
    const double busy = (double)CLAMP(tally.count - tally.finished, 1, processes);
    g_autofree char *time = duration(tally.compute_ms / 1000 * (1 / tally.share - 1) / busy);
    /* The items and the output lie side by side until that is complete. */
    const double peak = 2 * tally.bytes / tally.share;
    struct statvfs disk;
    const double room =
        statvfs(folder, &disk) == 0 ? (double)disk.f_bavail * (double)disk.f_frsize : INFINITY;
    g_autofree char *needed = size(peak), *left = size(room);
    return room < peak - tally.bytes
               ? g_strdup_printf("about %s more, and %s of disk, but only %s are free", time,
                                 needed, left)
               : g_strdup_printf("about %s more, and %s of disk", time, needed);
}
