/* What the widgets share. Users' text never becomes an ImGui format or a bare label, where "##" and
 * "%" have meanings. */
#pragma once

#include "app/ui/theme.hpp"
#include "app/ui/ui.h"

#include <string>
#include <vector>

namespace parts {

/* What lasts from frame to frame besides ImGui's own state. */
struct Memory {
    ImVec2 mouse = {-FLT_MAX, -FLT_MAX};
    bool buttons[3] = {};
    bool closes_menu = false;
    ImVec2 last_click; /* no tooltip shows until the pointer has left it */
    std::vector<vlp_landmark> landmarks;
};

inline Memory &memory() {
    return *static_cast<Memory *>(ImGui::GetIO().UserData);
}

void add_landmark(const std::string &name, ImVec2 least, ImVec2 most);
/* Makes the last widget a landmark, if it is in sight. */
void name_last(const std::string &name);

/* Within a menu or the list of a choice. */
inline void close_if_asked() {
    if (memory().closes_menu)
        ImGui::CloseCurrentPopup();
}

inline std::string hidden(const char *id) {
    return std::string("##") + id;
}

inline float width_left() {
    return ImGui::GetContentRegionAvail().x;
}

inline void draw_clipped(ImVec2 at, float width, ImU32 colour, const char *text) {
    const ImVec4 clip = {at.x, at.y, at.x + width, at.y + ImGui::GetFontSize()};
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, at, colour, text, nullptr, 0, &clip);
}

inline void draw_ramp(ImDrawList *list, ImVec2 at, ImVec2 size, const uint32_t *colours,
                      int count) {
    const float step = size.x / static_cast<float>(count - 1);
    for (int stop = 0; stop + 1 < count; stop++) {
        const float left = at.x + step * static_cast<float>(stop);
        const ImU32 from = theme::rgb(colours[stop]), to = theme::rgb(colours[stop + 1]);
        list->AddRectFilledMultiColor({left, at.y}, {left + step, at.y + size.y}, from, to, to,
                                      from);
    }
}

/* A name that is too long loses its middle, since names tend to differ at their ends. */
void draw_name(ImVec2 at, float width, const char *text);

} // namespace parts
