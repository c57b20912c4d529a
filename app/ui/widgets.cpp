/* Users' text never becomes an ImGui label or format, where "##" and "%" have meanings. */
#include "app/ui/theme.hpp"
#include "app/ui/ui.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <string>

namespace {

constexpr float LABEL_SHARE = 0.47F;
constexpr ImU32 TONES[] = {theme::TEXT, theme::DIM, theme::CAUTION, theme::ALARM};

std::string hidden(const char *id) {
    return std::string("##") + id;
}

float width_left() {
    return ImGui::GetContentRegionAvail().x;
}

void draw_clipped(ImVec2 at, float width, ImU32 colour, const char *text) {
    const ImVec4 clip = {at.x, at.y, at.x + width, at.y + ImGui::GetFontSize()};
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, at, colour, text, nullptr, 0, &clip);
}

void explain_last(const char *text) {
    if (!text || !ImGui::IsItemHovered())
        return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(20 * ImGui::GetFontSize());
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

} // namespace

void vlp_ui_text(vlp_tone tone, const char *text) {
    ImGui::PushStyleColor(ImGuiCol_Text, TONES[tone]);
    ImGui::TextUnformatted(text);
    ImGui::PopStyleColor();
}

void vlp_ui_heading(const char *text) {
    if (ImGui::GetCursorPosY() > ImGui::GetFrameHeight()) {
        ImGui::Spacing();
        ImGui::Separator();
    }
    ImGui::Spacing();
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[theme::STRONG]);
    vlp_ui_paragraph(VLP_PLAIN, text);
    ImGui::PopFont();
}

void vlp_ui_paragraph(vlp_tone tone, const char *text) {
    ImGui::PushTextWrapPos();
    vlp_ui_text(tone, text);
    ImGui::PopTextWrapPos();
}

void vlp_ui_text_at_right(vlp_tone tone, const char *text) {
    ImGui::SameLine();
    const float spare = width_left() - ImGui::CalcTextSize(text).x;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(spare, 0.0F));
    vlp_ui_text(tone, text);
}

void vlp_ui_label(const char *text, const char *help) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float width = std::floor(LABEL_SHARE * width_left());
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    draw_clipped({at.x, at.y + ImGui::GetStyle().FramePadding.y}, width, theme::DIM, text);
    explain_last(help);
    ImGui::SameLine(0, 0);
    ImGui::SetNextItemWidth(-FLT_MIN);
}

bool vlp_ui_fold(const char *text) {
    return ImGui::TreeNodeEx(text, ImGuiTreeNodeFlags_NoTreePushOnOpen |
                                       ImGuiTreeNodeFlags_SpanAvailWidth);
}

void vlp_ui_legend(const uint32_t *colours, int count, const char *low, const char *middle,
                   const char *high) {
    const ImVec2 at = ImGui::GetCursorScreenPos(),
                 size = {width_left(), 0.7F * ImGui::GetFontSize()};
    const float step = size.x / static_cast<float>(count - 1);
    for (int stop = 0; stop + 1 < count; stop++) {
        const float left = at.x + step * static_cast<float>(stop);
        const ImU32 from = theme::rgb(colours[stop]), to = theme::rgb(colours[stop + 1]);
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor(
            {left, at.y}, {left + step, at.y + size.y}, from, to, to, from);
    }
    ImGui::Dummy(size);
    const float middle_width = ImGui::CalcTextSize(middle).x;
    if (middle_width + 2 * ImGui::CalcTextSize(high).x + ImGui::GetFontSize() < size.x)
        draw_clipped(
            {std::floor(at.x + (size.x - middle_width) / 2), ImGui::GetCursorScreenPos().y},
            middle_width + 1, theme::DIM, middle);
    vlp_ui_text(VLP_DIM, low);
    vlp_ui_text_at_right(VLP_DIM, high);
}

void vlp_ui_progress(float fraction, const char *text) {
    const ImVec2 at = ImGui::GetCursorScreenPos(), padding = ImGui::GetStyle().FramePadding;
    const float width = width_left();
    ImGui::ProgressBar(fraction, {width, 0}, "");
    draw_clipped({at.x + padding.x, at.y + padding.y}, width - 2 * padding.x, theme::TEXT, text);
}

bool vlp_ui_button(const char *text) {
    return ImGui::Button(text);
}

bool vlp_ui_main_button(const char *text, bool enabled) {
    ImGui::BeginDisabled(!enabled);
    ImGui::PushStyleColor(ImGuiCol_Button,
                          enabled ? theme::ACCENT : ImGui::GetColorU32(ImGuiCol_Button));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, theme::ACCENT_LIT);
    const bool pressed = ImGui::Button(text, {-FLT_MIN, 0});
    ImGui::PopStyleColor(2);
    ImGui::EndDisabled();
    return pressed;
}

bool vlp_ui_chip(const char *text) {
    const ImGuiStyle &style = ImGui::GetStyle();
    const float start = ImGui::GetItemRectMax().x + style.ItemSpacing.x;
    if (start + ImGui::CalcTextSize(text).x + 2 * style.FramePadding.x >
        ImGui::GetCursorScreenPos().x + width_left())
        return false;
    ImGui::SameLine();
    return ImGui::SmallButton(text);
}

bool vlp_ui_checkbox(const char *id, bool *checked) {
    return ImGui::Checkbox(hidden(id).c_str(), checked);
}

bool vlp_ui_choice(const char *id, const char *const *options, int count, int *chosen) {
    const ImVec2 at = ImGui::GetCursorScreenPos(), padding = ImGui::GetStyle().FramePadding;
    const float room = width_left() - ImGui::GetFrameHeight() - padding.x;
    const int before = *chosen;
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::BeginCombo(hidden(id).c_str(), "", ImGuiComboFlags_HeightLarge)) {
        for (int index = 0; index < count; index++) {
            ImGui::PushID(index);
            if (ImGui::Selectable("", index == before))
                *chosen = index;
            ImGui::SameLine(0, 0);
            ImGui::TextUnformatted(options[index]);
            ImGui::PopID();
        }
        ImGui::EndCombo();
    }
    if (*chosen >= 0 && *chosen < count)
        draw_clipped({at.x + padding.x, at.y + padding.y}, room, theme::TEXT, options[*chosen]);
    return *chosen != before;
}

bool vlp_ui_segments(const char *id, const char *const *options, int count, int *chosen) {
    const float gap = ImGui::GetStyle().ItemSpacing.x / 2;
    const float width = (width_left() + gap) / static_cast<float>(count) - gap;
    const int before = *chosen;
    ImGui::PushID(id);
    for (int index = 0; index < count; index++) {
        if (index > 0)
            ImGui::SameLine(0, gap);
        const int recoloured = index == before ? 2 : 0;
        if (recoloured) {
            ImGui::PushStyleColor(ImGuiCol_Button, theme::ACCENT);
            ImGui::PushStyleColor(ImGuiCol_ButtonHovered, theme::ACCENT);
        }
        if (ImGui::Button(options[index], {width, 0}))
            *chosen = index;
        ImGui::PopStyleColor(recoloured);
    }
    ImGui::PopID();
    return *chosen != before;
}

bool vlp_ui_slider(const char *id, double *number, double least, double most, bool whole) {
    const bool moved =
        ImGui::SliderScalar(hidden(id).c_str(), ImGuiDataType_Double, number, &least, &most,
                            whole ? "%.0f" : "%.3g", ImGuiSliderFlags_AlwaysClamp);
    if (moved && whole)
        *number = std::round(*number);
    return moved;
}

bool vlp_ui_range(const char *id, float *low, float *high) {
    const float speed = std::max(*high - *low, FLT_MIN) / 200;
    return ImGui::DragFloatRange2(hidden(id).c_str(), low, high, speed, 0, 0, "%.4g", nullptr,
                                  ImGuiSliderFlags_NoRoundToFormat);
}

bool vlp_ui_positive(const char *id, const char *format, float *number) {
    float edited = *number;
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (!ImGui::DragFloat(hidden(id).c_str(), &edited, *number / 100, 0, 0, format,
                          ImGuiSliderFlags_NoRoundToFormat) ||
        !std::isnormal(edited) || edited < 0)
        return false;
    *number = edited;
    return true;
}

bool vlp_ui_field(const char *id, char *text, size_t capacity) {
    return ImGui::InputText(hidden(id).c_str(), text, capacity, ImGuiInputTextFlags_AutoSelectAll);
}

bool vlp_ui_is_active(void) {
    return ImGui::IsItemActive();
}

bool vlp_ui_prompt(const char *hint, char *text, size_t capacity, bool take_keyboard) {
    if (take_keyboard)
        ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    return ImGui::InputTextWithHint("##prompt", hint, text, capacity,
                                    ImGuiInputTextFlags_EnterReturnsTrue |
                                        ImGuiInputTextFlags_AutoSelectAll);
}

vlp_row_action vlp_ui_row(const char *text, const char *detail, bool nested, bool selected,
                          const bool *visible) {
    const ImGuiStyle &style = ImGui::GetStyle();
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const float height = ImGui::GetFrameHeight(), right = start.x + width_left() - height;
    vlp_row_action action = {};
    action.chosen =
        ImGui::Selectable("##row", selected, ImGuiSelectableFlags_AllowItemOverlap, {0, height});
    explain_last(ImGui::CalcTextSize(text).x > 0.6F * (right - start.x) ? text : nullptr);
    float left = start.x + (nested ? 0.6F * height : 0);
    if (visible) {
        bool ticked = *visible;
        ImGui::SetCursorScreenPos({left, start.y});
        action.toggled = ImGui::Checkbox("##visible", &ticked);
        left += height;
    }
    left += style.FramePadding.x;
    const float top = start.y + style.FramePadding.y, detail_width = ImGui::CalcTextSize(detail).x;
    draw_clipped({left, top}, right - detail_width - style.ItemSpacing.x - left, theme::TEXT, text);
    draw_clipped({right - detail_width, top}, detail_width, theme::DIM, detail);
    ImGui::SetCursorScreenPos({right, start.y});
    ImGui::PushStyleColor(ImGuiCol_Button, 0U);
    ImGui::PushStyleColor(ImGuiCol_Text, theme::DIM);
    action.removed = ImGui::Button("×", {height, height});
    ImGui::PopStyleColor(2);
    return action;
}
