/* Buttons, choices and fields of text. */
#include "app/ui/parts.hpp"

using parts::hidden;
using parts::name_last;
using parts::width_left;

namespace {

/* A zero-width space keeps ImGui from hiding what follows "##" in a file's name. */
std::string as_label(const char *text) {
    std::string label = text;
    for (size_t at = 0; (at = label.find("##", at)) != std::string::npos;)
        label.insert(++at, "\u200B");
    return label;
}

bool press(const char *text, bool lit, bool enabled, float width) {
    ImGui::BeginDisabled(!enabled);
    const bool shines = lit && enabled;
    if (shines) {
        ImGui::PushStyleColor(ImGuiCol_Button, theme::ACCENT);
        ImGui::PushStyleColor(ImGuiCol_ButtonHovered, theme::ACCENT_HOVERED);
    }
    const bool pressed = ImGui::Button(as_label(text).c_str(), {width, 0});
    if (enabled)
        name_last(text);
    ImGui::PopStyleColor(shines ? 2 : 0);
    ImGui::EndDisabled();
    return pressed;
}

} // namespace

bool vlp_ui_fold(const char *text) {
    const bool open = ImGui::TreeNodeEx(text, ImGuiTreeNodeFlags_NoTreePushOnOpen |
                                                  ImGuiTreeNodeFlags_SpanAvailWidth);
    name_last(text);
    return open;
}

bool vlp_ui_button(const char *text) {
    return press(text, false, true, 0);
}

bool vlp_ui_tool(const char *text, bool lit, bool enabled) {
    return press(text, lit, enabled, 0);
}

bool vlp_ui_main_button(const char *text, bool enabled) {
    return press(text, true, enabled, -FLT_MIN);
}

bool vlp_ui_wide_button(const char *text) {
    return press(text, false, true, -FLT_MIN);
}

bool vlp_ui_chip(const char *text) {
    const ImGuiStyle &style = ImGui::GetStyle();
    const float start = ImGui::GetItemRectMax().x + style.ItemSpacing.x;
    if (start + ImGui::CalcTextSize(text).x + 2 * style.FramePadding.x <=
        ImGui::GetCursorScreenPos().x + width_left())
        ImGui::SameLine();
    const bool pressed = ImGui::SmallButton(as_label(text).c_str());
    name_last(text);
    return pressed;
}

bool vlp_ui_menu_item(const char *text, const char *keys, bool enabled) {
    const bool chosen = ImGui::MenuItem(as_label(text).c_str(), keys, false, enabled);
    name_last(text);
    return chosen;
}

bool vlp_ui_checkbox(const char *id, bool *checked) {
    const bool toggled = ImGui::Checkbox(hidden(id).c_str(), checked);
    name_last(id);
    return toggled;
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
            name_last(std::string("option ") + options[index]);
            ImGui::SameLine(0, 0);
            ImGui::TextUnformatted(options[index]);
            ImGui::PopID();
        }
        parts::close_if_asked();
        ImGui::EndCombo();
    }
    name_last(id);
    if (*chosen >= 0 && *chosen < count)
        parts::draw_name({at.x + padding.x, at.y + padding.y}, room, options[*chosen]);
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
        if (press(options[index], index == before, true, width))
            *chosen = index;
    }
    ImGui::PopID();
    return *chosen != before;
}

bool vlp_ui_field(const char *id, char *text, size_t capacity) {
    const bool edited =
        ImGui::InputText(hidden(id).c_str(), text, capacity, ImGuiInputTextFlags_AutoSelectAll);
    name_last(id);
    return edited;
}

/* A field whose focus another widget has taken no longer gives its text, so the last is kept. */
bool vlp_ui_line(const char *id, const char *hint, char *text, size_t capacity) {
    static std::string draft;
    ImGui::InputTextWithHint(hidden(id).c_str(), hint, text, capacity,
                             ImGuiInputTextFlags_AutoSelectAll);
    name_last(id);
    if (ImGui::IsItemEdited() || (ImGui::IsItemActive() && !ImGui::IsItemActivated()))
        draft = text;
    if (!ImGui::IsItemDeactivatedAfterEdit())
        return false;
    if (!ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape)))
        text[draft.copy(text, capacity - 1)] = '\0';
    return true;
}

bool vlp_ui_is_active(void) {
    return ImGui::IsItemActive();
}

bool vlp_ui_prompt(const char *id, const char *hint, char *text, size_t capacity,
                   bool take_keyboard) {
    if (take_keyboard)
        ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    const bool entered = ImGui::InputTextWithHint(hidden(id).c_str(), hint, text, capacity,
                                                  ImGuiInputTextFlags_EnterReturnsTrue |
                                                      ImGuiInputTextFlags_AutoSelectAll);
    name_last(id);
    return entered;
}
