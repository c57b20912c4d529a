# The files that `voxloupe new-plugin` fills in, as text inside the program.
add_library(voxloupe_templates STATIC)
foreach(file cpu/CMakeLists.txt.in cpu/plugin.c gpu/CMakeLists.txt.in gpu/filter.h gpu/plugin.c
             python/plugin.py)
  string(MAKE_C_IDENTIFIER "vlp_template_${file}" symbol)
  string(TOLOWER ${symbol} symbol)
  voxloupe_embed(voxloupe_templates ${symbol} ${file})
endforeach()
