pkg_check_modules(WINDOWING REQUIRED IMPORTED_TARGET sdl2 glew)

add_library(voxloupe_render STATIC
  colour_map.c interop.c model.c paint.c painter.c program.c range.c sampler.c view3d.c model_pass.c
  texture.c window.c)
target_link_libraries(voxloupe_render PUBLIC voxloupe_scene PkgConfig::WINDOWING
                                      PRIVATE voxloupe_cuda voxloupe_opencl)
# SDL.h would bring in every x86 intrinsic, which is most of the time to compile a file that uses it.
target_compile_definitions(voxloupe_render PUBLIC SDL_DISABLE_IMMINTRIN_H)
foreach(shader backdrop.frag backdrop.glsl depth.glsl difference.frag extremes.comp heat.frag
               labels.frag line.frag line.vert mapped.frag model.frag model.vert photograph.frag
               picture.frag quad.vert ramp.glsl regions.glsl sample.comp scene.frag scene.glsl
               shaded_scene.frag sites.frag model_pass.frag texels.glsl)
  string(MAKE_C_IDENTIFIER "vlp_${shader}" symbol)
  voxloupe_embed(voxloupe_render ${symbol} "${PROJECT_SOURCE_DIR}/shaders/${shader}")
endforeach()
