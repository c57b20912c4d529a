/* What is only read. */
#include "app/ui/parts.hpp"

#include <algorithm>
#include <cmath>

using parts::draw_clipped;
using parts::width_left;

namespace {

constexpr float LABEL_SHARE = 0.47F, FACT_SHARE = 0.33F;
constexpr ImU32 TONES[] = {theme::TEXT, theme::DIM, theme::CAUTION, theme::ALARM};

void draw_in(theme::Font font, const char *text) {
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[font]);
    vlp_ui_paragraph(VLP_PLAIN, text);
    ImGui::PopFont();
}

} // namespace

void parts::draw_name(ImVec2 at, float width, const char *text) {
    const std::string whole = text;
    std::string shown = whole;
    const size_t slash = whole.find('/');
    const auto continues = [&](size_t index) { return (whole[index] & 0xC0) == 0x80; };
    for (size_t kept = whole.size(); kept > 0 && ImGui::CalcTextSize(shown.c_str()).x > width;
         kept--) {
        /* A folder's name is there because the file's does not tell it apart. */
        size_t head = slash < 3 * kept / 4 ? slash + 1 : (kept - 1) / 3;
        head = std::min(head, kept - 1);
        size_t tail = whole.size() - (kept - 1 - head);
        while (head > 0 && continues(head))
            head--;
        while (tail < whole.size() && continues(tail))
            tail++;
        shown = whole.substr(0, head) + "…" + whole.substr(tail);
    }
    draw_clipped(at, width, theme::TEXT, shown.c_str());
}

void vlp_ui_explain(const char *help) {
    const ImVec2 click = parts::memory().last_click, mouse = ImGui::GetMousePos();
    const bool has_just_clicked =
        std::hypot(mouse.x - click.x, mouse.y - click.y) < ImGui::GetFontSize() / 2;
    if (!help || has_just_clicked || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) ||
        ImGui::IsAnyItemActive())
        return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(20 * ImGui::GetFontSize());
    ImGui::TextUnformatted(help);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void vlp_ui_text(vlp_tone tone, const char *text) {
    ImGui::PushStyleColor(ImGuiCol_Text, TONES[tone]);
    ImGui::TextUnformatted(text);
    ImGui::PopStyleColor();
}

void vlp_ui_title(const char *text) {
    draw_in(theme::TITLE, text);
}

void vlp_ui_heading(const char *text) {
    if (ImGui::GetCursorPosY() > ImGui::GetFrameHeight()) {
        ImGui::Spacing();
        ImGui::Separator();
    }
    ImGui::AlignTextToFramePadding();
    draw_in(theme::STRONG, text);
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
    vlp_ui_explain(help);
    ImGui::SameLine(0, 0);
    ImGui::SetNextItemWidth(-FLT_MIN);
}

void vlp_ui_fact(const char *name, const char *text, const char *help) {
    const float width = std::floor(FACT_SHARE * width_left());
    draw_clipped(ImGui::GetCursorScreenPos(), width - ImGui::GetStyle().ItemInnerSpacing.x,
                 theme::DIM, name);
    ImGui::Dummy({width, ImGui::GetFontSize()});
    vlp_ui_explain(help);
    ImGui::SameLine(0, 0);
    vlp_ui_paragraph(VLP_PLAIN, text);
}

void vlp_ui_progress(float fraction, const char *text) {
    const ImVec2 at = ImGui::GetCursorScreenPos(), padding = ImGui::GetStyle().FramePadding;
    const float width = width_left();
    ImGui::ProgressBar(fraction, {width, 0}, "");
    draw_clipped({at.x + padding.x, at.y + padding.y}, width - 2 * padding.x, theme::TEXT, text);
}
