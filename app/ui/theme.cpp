#include "app/ui/theme.hpp"

#include <initializer_list>

extern "C" const char vlp_regular_font[], vlp_strong_font[];
extern "C" const int vlp_regular_font_size, vlp_strong_font_size;

namespace theme {
namespace {

/* Latin, Greek, Cyrillic, punctuation, arrows and infinity. */
constexpr ImWchar LETTERS[] = {0x20,   0x24F,  0x370,  0x4FF,  0x200B, 0x2026,
                               0x2190, 0x2193, 0x221E, 0x221E, 0};
constexpr ImWchar ASCII[] = {0x20, 0x7E, 0};

void add_font(const char *bytes, int size, float height, const ImWchar *ranges) {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.RasterizerMultiply = 1.15F;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char *>(bytes), size, height, &config,
                                               ranges);
}

void paint(std::initializer_list<ImGuiCol> parts, ImU32 colour) {
    for (const ImGuiCol part : parts)
        ImGui::GetStyle().Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
}

} // namespace

void apply(float zoom, float density) {
    add_font(vlp_regular_font, vlp_regular_font_size, 16 * zoom * density, LETTERS);
    add_font(vlp_strong_font, vlp_strong_font_size, 16 * zoom * density, LETTERS);
    add_font(vlp_strong_font, vlp_strong_font_size, 30 * zoom * density, ASCII);
    ImGui::GetIO().FontGlobalScale = 1 / density;

    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = {14, 10};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {8, 6};
    style.WindowMinSize = {1, 1};
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
    style.ChildRounding = 6;
    style.GrabMinSize = 6;
    style.ScrollbarSize = 10;
    style.ScaleAllSizes(zoom);

    paint({ImGuiCol_Text}, TEXT);
    paint({ImGuiCol_TextDisabled}, DIM);
    paint({ImGuiCol_PopupBg}, CARD);
    paint({ImGuiCol_ScrollbarBg}, 0);
    paint({ImGuiCol_Border, ImGuiCol_Separator}, rgb(0x363B45));
    paint({ImGuiCol_FrameBg, ImGuiCol_Button}, rgb(0x2E333C));
    paint({ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered}, rgb(0x39404B));
    paint({ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive}, rgb(0x434B58));
    paint({ImGuiCol_Header}, rgb(0x2C4468));
    paint({ImGuiCol_PlotHistogram, ImGuiCol_SliderGrabActive}, ACCENT);
    paint({ImGuiCol_SliderGrab}, rgb(0x3573CC, 170));
    paint({ImGuiCol_CheckMark}, ACCENT_LIT);
}

} // namespace theme
