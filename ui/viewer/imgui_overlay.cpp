#include "ui/viewer/imgui_overlay.h"

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <bit>
#include <cmath>

namespace deltascope::ui {
namespace {

constexpr float panelWidth = 264;

void drawRow(const QString& label, const QString& value, float scale)
{
    ImGui::TextDisabled("%s", qUtf8Printable(label));
    ImGui::SameLine(96 * scale);
    ImGui::TextUnformatted(qUtf8Printable(value));
}

} // namespace

ImGuiOverlay::ImGuiOverlay(double pixelRatio)
    : m_scale(static_cast<float>(pixelRatio)), m_context(ImGui::CreateContext())
{
    ImGui::SetCurrentContext(m_context);
    ImGui::GetIO().IniFilename = nullptr;
    ImFontConfig font;
    font.SizePixels = std::round(13 * m_scale);
    ImGui::GetIO().Fonts->AddFontDefault(&font);
    ImGui::GetStyle().WindowRounding = 6;
    ImGui::GetStyle().Colors[ImGuiCol_TextDisabled] = {0.66F, 0.69F, 0.74F, 1};
    ImGui::GetStyle().ScaleAllSizes(m_scale);
    ImGui_ImplOpenGL3_Init();
}

ImGuiOverlay::~ImGuiOverlay()
{
    ImGui::SetCurrentContext(m_context);
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext(m_context);
}

void ImGuiOverlay::draw(const OverlayFacts& facts, QSize size, GLuint frame)
{
    ImGui::SetCurrentContext(m_context);
    ImGui::GetIO().DisplaySize = {static_cast<float>(size.width()),
                                  static_cast<float>(size.height())};
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();

    // The size is given, as a window that finds its own takes a second frame to appear.
    const float width = panelWidth * m_scale;
    const float text =
        static_cast<float>(facts.rows.size() + 2) * ImGui::GetTextLineHeightWithSpacing();
    ImGui::SetNextWindowPos({12 * m_scale, 44 * m_scale});
    ImGui::SetNextWindowSize({width, text + (facts.magnified ? width / 2 : 0)});
    ImGui::Begin("Deltascope", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs);
    const QColor& colour = facts.verdictColour;
    ImGui::TextColored({colour.redF(), colour.greenF(), colour.blueF(), 1}, "%s",
                       qUtf8Printable(facts.verdict));
    for (const auto& [label, value] : facts.rows)
        drawRow(label, value, m_scale);
    if (facts.magnified)
        drawMagnifier(*facts.magnified * m_scale, size, frame);
    ImGui::End();

    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void ImGuiOverlay::drawMagnifier(QPointF at, QSize size, GLuint frame) const
{
    constexpr float magnification = 8;
    const float width = ImGui::GetContentRegionAvail().x;
    const QPointF reach = QPointF(width / 2, width / 4) / magnification;
    const auto textureCoordinate = [&](QPointF point) {
        return ImVec2(static_cast<float>(point.x() / size.width()),
                      static_cast<float>(point.y() / size.height()));
    };
    ImGui::Image(std::bit_cast<ImTextureID>(std::uintptr_t{frame}), {width, width / 2},
                 textureCoordinate(at - reach), textureCoordinate(at + reach));
}

} // namespace deltascope::ui
