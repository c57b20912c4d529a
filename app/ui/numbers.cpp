/* Numbers to slide, drag or type. */
#include "app/ui/parts.hpp"

#include <algorithm>
#include <cmath>

using parts::hidden;
using parts::name_last;

namespace {

constexpr double LONGEST_SLIDER = 300, WIDE_BOUND = 10, LARGEST_WHOLE = 9e15;

/* Less the button that goes back to auto, which is then drawn. */
void make_room_for_auto() {
    ImGui::SetNextItemWidth(parts::width_left() - ImGui::GetFrameHeight());
}

bool draw_auto_button(const char *id) {
    const float side = ImGui::GetFrameHeight();
    ImGui::SameLine(0, 0);
    ImGui::PushID(id);
    ImGui::PushStyleColor(ImGuiCol_Button, 0U);
    ImGui::PushStyleColor(ImGuiCol_Text, theme::DIM);
    const bool pressed = ImGui::Button("×", {side, side});
    ImGui::PopStyleColor(2);
    ImGui::PopID();
    name_last(std::string("auto ") + id);
    vlp_ui_explain("Back to auto");
    return pressed;
}

bool edit(const char *id, double *number, vlp_scale scale, bool slides, const char *format) {
    const double step = std::max(std::fabs(*number) / 100, scale.whole ? 0.25 : 1e-4);
    /* A real with a generous bound is mostly used far below it. */
    const bool is_wide = !scale.whole && scale.least >= 0 && scale.most >= WIDE_BOUND;
    const ImGuiSliderFlags spacing = is_wide ? ImGuiSliderFlags_Logarithmic : 0;
    const bool moved =
        slides ? ImGui::SliderScalar(hidden(id).c_str(), ImGuiDataType_Double, number, &scale.least,
                                     &scale.most, format, ImGuiSliderFlags_AlwaysClamp | spacing)
               : ImGui::DragScalar(hidden(id).c_str(), ImGuiDataType_Double, number,
                                   static_cast<float>(step), &scale.least, &scale.most, format,
                                   ImGuiSliderFlags_AlwaysClamp);
    name_last(id);
    if (scale.whole)
        *number = std::round(std::min(std::max(*number, -LARGEST_WHOLE), LARGEST_WHOLE));
    return moved && std::isfinite(*number);
}

} // namespace

bool vlp_ui_slider(const char *id, double *number, double least, double most, bool whole) {
    double edited = *number;
    if (!edit(id, &edited, {least, most, whole, false}, true, whole ? "%.0f" : "%.3g"))
        return false;
    *number = edited;
    return true;
}

bool vlp_ui_number(const char *id, double *number, vlp_scale scale) {
    const bool bounded = scale.least < scale.most, automatic = std::isnan(*number);
    const bool slides = bounded && scale.most - scale.least <= LONGEST_SLIDER;
    const char *format = scale.whole ? "%.0f" : slides ? "%.3g" : "%.6g";
    const double start = bounded ? std::min(std::max(0.0, scale.least), scale.most) : 0;
    /* ImGui reports no change to the number that stands in for auto, so none can be typed. */
    double edited = automatic ? start + 1e-12 * (1 + std::fabs(start)) : *number;
    if (scale.allows_auto && !automatic)
        make_room_for_auto();
    ImGui::PushStyleColor(ImGuiCol_SliderGrab,
                          automatic ? 0U : ImGui::GetColorU32(ImGuiCol_SliderGrab));
    bool moved = edit(id, &edited, scale, slides, automatic ? "auto" : format);
    ImGui::PopStyleColor();
    if (scale.allows_auto && !automatic && draw_auto_button(id)) {
        edited = NAN;
        moved = true;
    }
    if (moved)
        *number = edited;
    return moved;
}

bool vlp_ui_span(const char *id, double *low, double *high, double step) {
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x, width = (parts::width_left() - gap) / 2;
    double *const ends[2] = {low, high};
    bool moved = false;
    for (int end = 0; end < 2; end++) {
        const std::string name = std::string(id) + (end ? " high" : " low");
        double edited = *ends[end];
        if (end)
            ImGui::SameLine(0, gap);
        ImGui::SetNextItemWidth(width);
        const bool large = std::fabs(edited) >= 1e4 && std::fabs(edited) < 1e9;
        if (ImGui::DragScalar(hidden(name.c_str()).c_str(), ImGuiDataType_Double, &edited,
                              static_cast<float>(step), nullptr, nullptr, large ? "%.1f" : "%.4g",
                              ImGuiSliderFlags_NoRoundToFormat) &&
            std::fabs(edited) <= FLT_MAX && (end ? edited > *low : edited < *high)) {
            *ends[end] = edited;
            moved = true;
        }
        name_last(name);
    }
    return moved;
}

bool vlp_ui_positive(const char *id, const char *format, float *number) {
    float edited = *number;
    ImGui::SetNextItemWidth(-FLT_MIN);
    const bool moved = ImGui::DragFloat(hidden(id).c_str(), &edited, *number / 100, 0, 0, format,
                                        ImGuiSliderFlags_NoRoundToFormat);
    name_last(id);
    if (!moved || !std::isnormal(edited) || edited < 0)
        return false;
    *number = edited;
    return true;
}
