/* ImGui's life, frames and panels. */
#include "app/ui/theme.hpp"
#include "app/ui/ui.h"

#include <backends/imgui_impl_opengl3.h>
#if __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>
#endif

void vlp_ui_start(SDL_Window *window, SDL_GLContext context, float zoom, float density) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    theme::apply(zoom, density);
    ImGui_ImplSDL2_InitForOpenGL(window, context);
    ImGui_ImplOpenGL3_Init("#version 430 core");
}

void vlp_ui_stop(void) {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

void vlp_ui_event(const SDL_Event *event) {
    ImGui_ImplSDL2_ProcessEvent(event);
}

bool vlp_ui_is_typing(void) {
    return ImGui::GetIO().WantTextInput;
}

void vlp_ui_frame_begin(void) {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGui::NewFrame();
}

void vlp_ui_frame_end(void) {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void vlp_ui_panel_begin(const char *id, vlp_panel_style style, float x, float y, float width,
                        float height) {
    static const ImU32 backgrounds[] = {theme::SIDEBAR, theme::STATUS_BAR, theme::NOTICE, 0};
    ImGuiWindowFlags flags =
        ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;
    if (style != VLP_SIDEBAR)
        flags |= ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    flags |= style == VLP_NOTICE ? ImGuiWindowFlags_NoFocusOnAppearing
                                 : ImGuiWindowFlags_NoBringToFrontOnFocus;
    ImVec2 padding = ImGui::GetStyle().WindowPadding;
    if (style == VLP_STATUS_BAR)
        padding.y = (height - ImGui::GetFontSize()) / 2;
    ImGui::SetNextWindowPos({x, y});
    ImGui::SetNextWindowSize({width, height});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, backgrounds[style]);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, style == VLP_CANVAS_AREA ? ImVec2{} : padding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, style == VLP_NOTICE ? padding.y / 2 : 0);
    ImGui::Begin(id, nullptr, flags);
    ImGui::PopStyleVar(2);
    ImGui::PopStyleColor();
}

void vlp_ui_panel_end(void) {
    ImGui::End();
}

vlp_pointer vlp_ui_pointer(void) {
    const ImGuiIO &io = ImGui::GetIO();
    ImGui::InvisibleButton("pointer", ImGui::GetWindowSize(),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    /* The movement in the frame of the press is the way there, not a drag. */
    const bool over = ImGui::IsItemHovered(),
               held = ImGui::IsItemActive() && !ImGui::IsItemActivated();
    const bool plain = io.MouseDown[ImGuiMouseButton_Left] && !io.KeyShift;
    return {io.MousePos.x,
            io.MousePos.y,
            io.MouseDelta.x,
            io.MouseDelta.y,
            over ? io.MouseWheel : 0,
            over,
            over && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left),
            held && plain,
            held && !plain};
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
