# The algorithm is a library of its own, so that tests can compare its variants directly.
add_library(adcensus STATIC adcensus.c dispatch.c pipeline.c work.c)
target_link_libraries(adcensus PUBLIC Voxloupe::sdk voxloupe_cuda)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  set(avx2_sources avx2/cost.c avx2/describe.c avx2/scanline.c avx2/vote.c)
  target_sources(adcensus PRIVATE ${avx2_sources})
  set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
if(WITH_CUDA)
  target_sources(adcensus PRIVATE cuda/cost.cu cuda/pipeline.cu cuda/scanline.cu)
endif()

voxloupe_add_plugin(stereo plugin.c plugin_match.c)
target_link_libraries(stereo PRIVATE adcensus)
