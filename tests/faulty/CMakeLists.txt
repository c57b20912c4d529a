# Plugins that go wrong, or change. Each lies in a folder of its own, so that a test can choose.
function(add_faulty name source)
  voxloupe_add_plugin(${name} ${source})
  target_compile_definitions(${name} PRIVATE ${ARGN})
  # The program must find their faults by itself.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:C>:-fno-sanitize=all>)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                           "${CMAKE_CURRENT_BINARY_DIR}/${name}")
endfunction()

add_faulty(careless careless.c)
add_faulty(fatal fatal.c)
if(WITH_CUDA)
  target_sources(fatal PRIVATE wild_kernel.cu)
  target_link_libraries(fatal PRIVATE voxloupe_cuda)
endif()
add_faulty(later_abi unloadable.c LATER_ABI)
add_faulty(dies_loading unloadable.c DIES_LOADING)
foreach(build 1 2 3 4)
  add_faulty(evolving_${build} evolving.c BUILD=${build})
endforeach()
