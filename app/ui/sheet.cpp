/* A second ImGui context, which has only marks, and fonts as fine as its picture. */
#include "app/ui/parts.hpp"

#include <algorithm>
#include <backends/imgui_impl_opengl3.h>

namespace {
/* Finer letters would not fit in one texture. */
constexpr float FINEST_FONTS = 6;
} // namespace

struct vlp_sheet {
    ImGuiContext *own, *windows;
    parts::Memory memory;
};

vlp_sheet *vlp_ui_sheet_new(float zoom, float density) {
    auto *sheet = new vlp_sheet{nullptr, ImGui::GetCurrentContext(), {}};
    sheet->own = ImGui::CreateContext();
    ImGui::SetCurrentContext(sheet->own);
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().UserData = &sheet->memory;
    theme::apply(zoom, std::min(std::max(density, 1 / zoom), FINEST_FONTS / zoom));
    ImGui_ImplOpenGL3_Init("#version 430 core");
    ImGui::SetCurrentContext(sheet->windows);
    return sheet;
}

void vlp_ui_sheet_free(vlp_sheet *sheet) {
    ImGui::SetCurrentContext(sheet->own);
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
    ImGui::SetCurrentContext(sheet->windows);
    delete sheet;
}

void vlp_ui_sheet_begin(vlp_sheet *sheet, float width, float height, float density) {
    ImGui::SetCurrentContext(sheet->own);
    ImGui::GetIO().DisplaySize = {width, height};
    ImGui::GetIO().DisplayFramebufferScale = {density, density};
    sheet->memory.landmarks.clear();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
    /* ImGui softens a line by one of its own units, which is several pixels here. */
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    list->Flags &= ~ImDrawListFlags_AntiAliasedLinesUseTex;
    list->_FringeScale = 1 / density;
}

void vlp_ui_sheet_end(vlp_sheet *sheet) {
    vlp_ui_frame_end();
    ImGui::SetCurrentContext(sheet->windows);
}
