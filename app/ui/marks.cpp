/* Lines, faces, dots and words over the canvas. */
#include "app/ui/parts.hpp"

#include <algorithm>
#include <cmath>

namespace {

ImU32 faded(uint32_t colour, float opacity) {
    return theme::rgb(colour, static_cast<ImU32>(255 * opacity));
}

bool is_light(uint32_t colour) {
    return 3 * (colour >> 16) + 6 * (colour >> 8 & 255) + (colour & 255) > 1100;
}

} // namespace

void vlp_ui_marks_begin(vlp_point least, vlp_point most) {
    ImGui::GetBackgroundDrawList()->PushClipRect({least.x, least.y}, {most.x, most.y});
}

void vlp_ui_marks_end(void) {
    ImGui::GetBackgroundDrawList()->PopClipRect();
}

void vlp_ui_mark_line(const vlp_point *points, int count, uint32_t colour, float opacity,
                      float width) {
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    for (int index = 0; index < count; index++)
        list->PathLineTo({points[index].x, points[index].y});
    list->PathStroke(faded(colour, opacity), 0, width);
}

void vlp_ui_mark_face(const vlp_point corners[4], uint32_t colour, float opacity) {
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    for (int index = 0; index < 4; index++)
        list->PathLineTo({corners[index].x, corners[index].y});
    list->PathFillConvex(faded(colour, opacity));
}

void vlp_ui_mark_dot(vlp_point centre, float radius, uint32_t colour, const char *name) {
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    list->AddCircleFilled({centre.x, centre.y}, 1.35F * radius, theme::VEIL);
    list->AddCircleFilled({centre.x, centre.y}, radius, theme::rgb(colour));
    if (name)
        parts::add_landmark(name, {centre.x - radius, centre.y - radius},
                            {centre.x + radius, centre.y + radius});
}

void vlp_ui_mark_ring(vlp_point centre, float radius, uint32_t colour) {
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    list->AddCircle({centre.x, centre.y}, radius, theme::VEIL, 0, radius / 2);
    list->AddCircle({centre.x, centre.y}, radius, theme::rgb(colour), 0, radius / 4);
}

void vlp_ui_mark_note(const char *text) {
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    const ImGuiStyle &style = ImGui::GetStyle();
    const ImVec2 padding = style.FramePadding, words = ImGui::CalcTextSize(text);
    const float left = list->GetClipRectMin().x + padding.x,
                bottom = list->GetClipRectMax().y - padding.x,
                top = bottom - words.y - 2 * padding.y;
    list->AddRectFilled({left, top}, {left + words.x + 2 * padding.x, bottom}, theme::CARD,
                        style.FrameRounding);
    list->AddText({left + padding.x, top + padding.y}, theme::TEXT, text);
}

void vlp_ui_mark_tag(vlp_point foot, uint32_t colour, const char *text) {
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[theme::STRONG]);
    const ImGuiStyle &style = ImGui::GetStyle();
    const ImVec2 padding = {0.75F * style.FramePadding.x, 0.5F * style.FramePadding.y},
                 words = ImGui::CalcTextSize(text), least = list->GetClipRectMin(),
                 most = list->GetClipRectMax();
    const ImVec2 size = {words.x + 2 * padding.x, words.y + 2 * padding.y};
    const float gap = style.FramePadding.y;
    const float left = std::floor(
                    std::max(std::min(foot.x - size.x / 2, most.x - gap - size.x), least.x + gap)),
                top = std::floor(std::max(std::min(foot.y, most.y) - gap - size.y, least.y + gap));
    list->AddRectFilled({left, top}, {left + size.x, top + size.y}, theme::rgb(colour),
                        style.FrameRounding);
    list->AddText({left + padding.x, top + padding.y},
                  is_light(colour) ? theme::STATUS_BAR : theme::TEXT, text);
    ImGui::PopFont();
}

void vlp_ui_mark_legend(const vlp_legend *legend) {
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    const ImGuiStyle &style = ImGui::GetStyle();
    const ImVec2 padding = style.FramePadding, most = list->GetClipRectMax();
    const float line = ImGui::GetFontSize(), bar = 0.6F * line,
                width = std::max(12 * line, ImGui::CalcTextSize(legend->title).x);
    const float left = std::floor(most.x - 2 * padding.x - width),
                top = std::floor(most.y - padding.x - 3 * padding.y - 2 * line - bar),
                below = std::floor(top + line + bar + 2 * padding.y);
    list->AddRectFilled({left - padding.x, top - padding.y},
                        {left + width + padding.x, most.y - padding.x}, theme::CARD,
                        style.FrameRounding);
    list->AddText({left, top}, theme::TEXT, legend->title);
    parts::draw_ramp(list, {left, top + line + padding.y}, {width, bar}, legend->colours,
                     legend->count);
    const char *const texts[] = {legend->low, legend->middle, legend->high};
    for (int place = 0; place < 3; place++) {
        const float room = width - ImGui::CalcTextSize(texts[place]).x;
        list->AddText({std::floor(left + room * static_cast<float>(place) / 2), below}, theme::DIM,
                      texts[place]);
    }
    parts::add_landmark(std::string("legend ") + legend->title, {left, top}, {left + width, below});
}
