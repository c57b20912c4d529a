add_library(voxloupe_viewer STATIC
  ../ui/frame.cpp ../ui/landmarks.cpp ../ui/layout.cpp ../ui/lists.cpp ../ui/marks.cpp
  ../ui/numbers.cpp ../ui/plots.cpp ../ui/text.cpp ../ui/theme.cpp ../ui/widgets.cpp
  boxes.c captions.c events.c frame.c grid.c keys.c layer.c layers.c place.c rows.c selection.c tasks.c
  trace.c upload.c viewer.c
  panels/browser.c panels/errands.c panels/inspector.c panels/layer_panel.c panels/listing.c
  panels/notices.c panels/operation_panel.c panels/paint_panel.c panels/parameter_panel.c
  panels/properties.c panels/question.c panels/shortcuts.c panels/space_panel.c
  panels/start_screen.c panels/status_bar.c panels/subset_panel.c panels/table_panel.c
  panels/toolbar.c
  picture/comparison.c picture/flick.c picture/levels.c picture/match.c picture/pages.c
  picture/picture.c picture/readout.c picture/zoom.c
  space/casting.c space/clip.c space/figures.c space/framing.c space/frusta.c space/inspection.c
  space/lookout.c space/orbit.c space/ruler.c space/scenes.c space/sight.c space/slices.c
  space/space.c space/steering.c space/vantage.c
  work/demo.c work/departure.c work/exports.c work/files.c work/folders.c work/forms.c
  work/history.c work/inputs.c work/layer_state.c work/lift.c work/offers.c work/recent.c
  work/reload.c work/results.c work/sessions.c work/steps.c work/watch.c work/work.c)
target_link_libraries(voxloupe_viewer PRIVATE PkgConfig::IMGUI voxloupe_demo
                                      PUBLIC voxloupe_host voxloupe_render)
find_path(VOXLOUPE_FONTS Inter-Regular.otf PATHS /usr/share/fonts PATH_SUFFIXES opentype/inter
          REQUIRED DOC "The folder of the font Inter")
voxloupe_embed(voxloupe_viewer vlp_regular_font "${VOXLOUPE_FONTS}/Inter-Regular.otf")
voxloupe_embed(voxloupe_viewer vlp_strong_font "${VOXLOUPE_FONTS}/Inter-SemiBold.otf")
