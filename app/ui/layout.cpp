/* Panels, dialogs, menus, and where a widget goes in them. */
#include "app/ui/parts.hpp"

#include <algorithm>
#include <cmath>

namespace {

constexpr ImGuiWindowFlags FIXED =
    ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;

} // namespace

void vlp_ui_panel_begin(const char *id, vlp_panel_style style, float x, float y, float width,
                        float height) {
    static const ImU32 backgrounds[] = {theme::SIDEBAR, theme::STATUS_BAR, theme::STATUS_BAR,
                                        theme::CARD, 0};
    ImGuiWindowFlags flags = FIXED;
    if (style != VLP_SIDEBAR)
        flags |= ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    flags |= style == VLP_CARD ? ImGuiWindowFlags_NoFocusOnAppearing
                               : ImGuiWindowFlags_NoBringToFrontOnFocus;
    ImVec2 padding = ImGui::GetStyle().WindowPadding;
    if (style == VLP_STATUS_BAR)
        padding.y = (height - ImGui::GetFontSize()) / 2;
    ImGui::SetNextWindowPos({x, y});
    ImGui::SetNextWindowSize({width, height});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, backgrounds[style]);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, style == VLP_CANVAS_AREA ? ImVec2{} : padding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, style == VLP_CARD ? padding.y / 2 : 0);
    ImGui::Begin(id, nullptr, flags);
    ImGui::PopStyleVar(2);
    ImGui::PopStyleColor();
}

float vlp_ui_panel_end(void) {
    const ImGuiStyle &style = ImGui::GetStyle();
    const float height = ImGui::GetCursorPosY() - style.ItemSpacing.y + style.WindowPadding.y;
    ImGui::End();
    return height;
}

void vlp_ui_dialog_begin(const char *title, float width, float height) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const float unit = ImGui::GetFontSize();
    const ImVec2 size = {std::min(width * unit, window.x - 2 * unit),
                         std::min(height * unit, window.y - 2 * unit)};
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(window);
    ImGui::PushStyleColor(ImGuiCol_WindowBg, theme::VEIL);
    ImGui::PushStyleColor(ImGuiCol_ChildBg, theme::SIDEBAR);
    ImGui::Begin("dialog", nullptr, FIXED | ImGuiWindowFlags_NoScrollbar);
    ImGui::SetCursorPos({std::floor((window.x - size.x) / 2), std::floor((window.y - size.y) / 2)});
    ImGui::BeginChild("sheet", size, true);
    ImGui::PopStyleColor(2);
    vlp_ui_heading(title);
}

void vlp_ui_dialog_end(void) {
    ImGui::EndChild();
    ImGui::End();
}

void vlp_ui_column_begin(const char *id, float share, int spare_rows) {
    ImGui::BeginChild(id, {std::floor(share * parts::width_left()),
                           -static_cast<float>(spare_rows) * ImGui::GetFrameHeightWithSpacing()});
}

void vlp_ui_column_end(void) {
    ImGui::EndChild();
}

void vlp_ui_scope_begin(int id) {
    ImGui::PushID(id);
}

void vlp_ui_scope_end(void) {
    ImGui::PopID();
}

void vlp_ui_same_line(void) {
    ImGui::SameLine();
}

void vlp_ui_second_half(void) {
    const float middle = std::floor(ImGui::GetCursorPosX() + parts::width_left() / 2);
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), middle));
}

void vlp_ui_narrow(float width) {
    ImGui::SetNextItemWidth(width * ImGui::GetFontSize());
}

void vlp_ui_fill_line(void) {
    ImGui::SetNextItemWidth(-FLT_MIN);
}

void vlp_ui_flow(float width) {
    const float gap = 2.5F * ImGui::GetStyle().ItemSpacing.x;
    if (ImGui::GetItemRectMax().x + gap + width * ImGui::GetFontSize() <=
        ImGui::GetCursorScreenPos().x + parts::width_left())
        ImGui::SameLine(0, gap);
}

bool vlp_ui_menu_begin(const char *text) {
    if (vlp_ui_button(text))
        ImGui::OpenPopup(text);
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetCursorScreenPos().y});
    return ImGui::BeginPopup(text);
}

void vlp_ui_menu_end(void) {
    parts::close_if_asked();
    ImGui::EndPopup();
}

bool vlp_ui_close_menu(void) {
    return parts::memory().closes_menu = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}
