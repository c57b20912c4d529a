/* Plots and their legends. A plot is the last widget, and so needs no state of its own. */
#include "app/ui/parts.hpp"

#include <algorithm>
#include <cmath>

using parts::width_left;

namespace {

float clamped(float share) {
    return std::min(std::max(share, 0.0F), 1.0F);
}

ImVec2 place_of(float x, float y) {
    const ImVec2 least = ImGui::GetItemRectMin(), size = ImGui::GetItemRectSize();
    return {least.x + clamped(x) * size.x, least.y + size.y - 0.94F * clamped(y) * size.y};
}

float line_width() {
    return ImGui::GetFontSize() / 10;
}

} // namespace

vlp_plot_pointer vlp_ui_plot(const char *id, float rows) {
    ImGui::InvisibleButton(id, {std::max(width_left(), 1.0F), rows * ImGui::GetFrameHeight()});
    parts::name_last(id);
    ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                              theme::STATUS_BAR);
    const float x =
        (ImGui::GetIO().MousePos.x - ImGui::GetItemRectMin().x) / ImGui::GetItemRectSize().x;
    return {clamped(x), ImGui::IsItemActivated(), ImGui::IsItemActive()};
}

void vlp_ui_plot_bar(float from, float to, float height, uint32_t colour, float opacity) {
    const ImVec2 top = place_of(from, height), foot = place_of(to, 0);
    const float left = std::floor(top.x);
    ImGui::GetWindowDrawList()->AddRectFilled(
        {left, top.y}, {std::max(std::floor(foot.x), left + 1), foot.y},
        theme::rgb(colour, static_cast<ImU32>(255 * opacity)));
}

void vlp_ui_plot_line(const vlp_point *points, int count, uint32_t colour) {
    for (int index = 1; index < count; index++)
        ImGui::GetWindowDrawList()->AddLine(place_of(points[index - 1].x, points[index - 1].y),
                                            place_of(points[index].x, points[index].y),
                                            theme::rgb(colour), line_width());
}

void vlp_ui_plot_mark(float x, uint32_t colour) {
    const ImVec2 foot = place_of(x, 0), top = {foot.x, ImGui::GetItemRectMin().y};
    const float side = ImGui::GetFontSize() / 4;
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddLine(top, foot, theme::rgb(colour), line_width());
    list->AddTriangleFilled({top.x - side, top.y}, {top.x + side + 1, top.y},
                            {top.x, top.y + 1.5F * side}, theme::rgb(colour));
}

void vlp_ui_axis(const char *low, const char *middle, const char *high) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float width = width_left(), middle_width = ImGui::CalcTextSize(middle).x;
    const float ends = std::max(ImGui::CalcTextSize(low).x, ImGui::CalcTextSize(high).x);
    if (middle_width + 2 * ends + ImGui::GetFontSize() < width)
        parts::draw_clipped({std::floor(at.x + (width - middle_width) / 2), at.y}, middle_width + 1,
                            theme::DIM, middle);
    vlp_ui_text(VLP_DIM, low);
    vlp_ui_text_at_right(VLP_DIM, high);
}

void vlp_ui_legend(const uint32_t *colours, int count, const char *low, const char *middle,
                   const char *high) {
    const ImVec2 at = ImGui::GetCursorScreenPos(),
                 size = {width_left(), 0.7F * ImGui::GetFontSize()};
    parts::draw_ramp(ImGui::GetWindowDrawList(), at, size, colours, count);
    ImGui::Dummy(size);
    vlp_ui_axis(low, middle, high);
}

void vlp_ui_key(uint32_t colour, const char *text) {
    const float side = ImGui::GetFontSize();
    ImGui::Dummy({side, side});
    ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                              theme::rgb(colour), side / 5);
    ImGui::SameLine();
    vlp_ui_text(VLP_PLAIN, text);
}
