/* The rows of layers, and lists of entries. */
#include "app/ui/parts.hpp"

#include <algorithm>

using parts::draw_clipped;
using parts::name_last;
using parts::width_left;

namespace {

/* What is lit stays so under the pointer, or a click would seem to do nothing. */
bool draw_line(bool lit, ImGuiSelectableFlags flags, float height) {
    ImGui::PushStyleColor(ImGuiCol_HeaderHovered,
                          ImGui::GetColorU32(lit ? ImGuiCol_Header : ImGuiCol_HeaderHovered));
    const bool clicked = ImGui::Selectable("##line", lit, flags, {0, height});
    ImGui::PopStyleColor();
    return clicked;
}

bool draw_entry(const vlp_entry &entry, bool current) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float height = ImGui::GetFontSize(), gap = ImGui::GetStyle().ItemSpacing.x;
    const float detail_width = ImGui::CalcTextSize(entry.detail).x,
                right = at.x + width_left() - gap - detail_width,
                left = at.x + gap + (entry.colour ? height : 0);
    const bool clicked =
        draw_line(current || entry.marked, ImGuiSelectableFlags_AllowDoubleClick, 0);
    name_last(std::string("entry ") + entry.text);
    if (entry.colour)
        ImGui::GetWindowDrawList()->AddCircleFilled({at.x + gap + 0.3F * height, at.y + height / 2},
                                                    0.3F * height, theme::rgb(entry.colour));
    parts::draw_name({left, at.y}, right - gap - left, entry.text);
    draw_clipped({right, at.y}, detail_width, theme::DIM, entry.detail);
    return clicked;
}

/* Only when another line becomes current, so that the user can scroll away from it. */
void keep_in_sight(int line, float pitch) {
    int *last = ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("current"), -1);
    const float top = pitch * static_cast<float>(line);
    if (line >= 0 && line != *last)
        ImGui::SetScrollY(
            std::max(std::min(ImGui::GetScrollY(), top), top + pitch - ImGui::GetWindowHeight()));
    *last = line;
}

/* Only while the pointer moves that way, since a row may jump past several others. */
int dragged_beyond_last() {
    const ImGuiIO &io = ImGui::GetIO();
    if (!ImGui::IsItemActive())
        return 0;
    if (io.MousePos.y < ImGui::GetItemRectMin().y && io.MouseDelta.y < 0)
        return -1;
    return io.MousePos.y > ImGui::GetItemRectMax().y && io.MouseDelta.y > 0;
}

} // namespace

vlp_row_action vlp_ui_row(const char *text, const char *detail, bool nested, bool selected,
                          const bool *visible) {
    const ImGuiStyle &style = ImGui::GetStyle();
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const float height = ImGui::GetFrameHeight(), right = start.x + width_left() - height;
    float left = start.x + (nested ? 0.6F * height : 0);
    vlp_row_action action = {};
    action.chosen = draw_line(selected, ImGuiSelectableFlags_AllowItemOverlap, height);
    action.moved = dragged_beyond_last();
    name_last(std::string("layer ") + text);
    vlp_ui_explain(ImGui::CalcTextSize(text).x > 0.55F * (right - left) ? text : nullptr);
    if (visible) {
        bool ticked = *visible;
        ImGui::SetCursorScreenPos({left, start.y});
        action.toggled = ImGui::Checkbox("##visible", &ticked);
        name_last(std::string("tick ") + text);
        left += height;
    }
    left += style.FramePadding.x;
    const float top = start.y + style.FramePadding.y, detail_width = ImGui::CalcTextSize(detail).x;
    parts::draw_name({left, top}, right - detail_width - style.ItemSpacing.x - left, text);
    draw_clipped({right - detail_width, top}, detail_width, theme::DIM, detail);
    ImGui::SetCursorScreenPos({right, start.y});
    ImGui::PushStyleColor(ImGuiCol_Button, 0U);
    ImGui::PushStyleColor(ImGuiCol_Text, theme::DIM);
    action.removed = ImGui::Button("×", {height, height});
    name_last(std::string("close ") + text);
    ImGui::PopStyleColor(2);
    return action;
}

int vlp_ui_list(const char *id, int count, int current, int lines, vlp_entry_source source,
                const void *content) {
    const float pitch = ImGui::GetTextLineHeightWithSpacing();
    int clicked = -1;
    ImGui::BeginChild(id, {0, pitch * static_cast<float>(std::min(std::max(count, 1), lines))});
    keep_in_sight(current, pitch);
    ImGui::SetCursorPosY(ImGui::GetStyle().ItemSpacing.y / 2);
    ImGuiListClipper clipper;
    for (clipper.Begin(count, pitch); clipper.Step();)
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; index++) {
            vlp_entry entry = {};
            source(content, index, &entry);
            ImGui::PushID(index);
            clicked = draw_entry(entry, index == current) ? index : clicked;
            ImGui::PopID();
        }
    ImGui::EndChild();
    return clicked;
}

bool vlp_ui_double_clicked(void) {
    return ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
}
