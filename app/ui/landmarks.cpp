#include "app/ui/parts.hpp"

void parts::add_landmark(const std::string &name, ImVec2 least, ImVec2 most) {
    vlp_landmark landmark = {"", {least.x, least.y}, {most.x, most.y}};
    name.copy(landmark.name, sizeof landmark.name - 1);
    memory().landmarks.push_back(landmark);
}

void parts::name_last(const std::string &name) {
    if (ImGui::IsItemVisible())
        add_landmark(name, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
}

const vlp_landmark *vlp_ui_landmarks(int *count) {
    *count = static_cast<int>(parts::memory().landmarks.size());
    return parts::memory().landmarks.data();
}
