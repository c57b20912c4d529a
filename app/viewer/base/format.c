#include "app/viewer/base/format.h"

#include "app/host/findings/notes.h"
#include "render/colour_map.h"

#include <math.h>

enum { LONGEST_PATH = 52, DISMISSED_COLOUR = 0x6B7280 };

char *vlp_number_text(double number) {
    if (isnan(number))
        return g_strdup("unknown");
    if (isinf(number))
        return g_strdup(number > 0 ? "∞" : "-∞");
    return g_strdup_printf("%.*g", number == floor(number) ? 15 : 6, number);
}

char *vlp_point_text(const double point[3], double scale) {
    const int places = (int)CLAMP(3 - floor(log10(scale)), 0, 12);
    return g_strdup_printf("%.*f, %.*f, %.*f", places, point[0], places, point[1], places,
                           point[2]);
}

char *vlp_path_text(const char *path) {
    g_autofree char *whole = g_filename_display_name(path);
    const glong length = g_utf8_strlen(whole, -1);
    return length > LONGEST_PATH
               ? g_strconcat("…", g_utf8_offset_to_pointer(whole, length - LONGEST_PATH), NULL)
               : g_strdup(whole);
}

char *vlp_row_title(const vlp_table *table, size_t row) {
    const char *name = vlp_table_note(table, row).name,
               *word = *name ? name : vlp_table_choice(table, row);
    return g_strdup_printf("%zu%s%s", row + 1, word ? "  " : "", word ? word : "");
}

uint32_t vlp_row_colour(const vlp_table *table, size_t row) {
    static const vlp_ink meant[] = {
        {"added", 0x35C46A}, {"removed", 0xF0483E}, {"recoloured", 0xFFB020}};
    static const uint32_t others[] = {0x40D4FF, 0xC890FF, 0xFF80C8, 0xF0F060,
                                      0x7DA4FF, 0x60E8D0, 0xE8E8E8};
    const char *choice = vlp_table_choice(table, row);
    if (vlp_table_note(table, row).is_dismissed)
        return DISMISSED_COLOUR;
    for (size_t index = 0; index < G_N_ELEMENTS(meant); index++)
        if (g_strcmp0(choice, meant[index].name) == 0)
            return meant[index].colour;
    return others[choice ? g_str_hash(choice) % G_N_ELEMENTS(others) : 0];
}
