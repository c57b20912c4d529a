pkg_check_modules(TESTING REQUIRED IMPORTED_TARGET cmocka libtiff-4 spng)

add_library(test_support STATIC
  support/edt_case.c support/program.c support/random_scene.c support/screenshot.c
  support/stereo_case.c support/superpixel_case.c support/workspace.c)
target_link_libraries(test_support PUBLIC voxloupe_host edt_transform matcher segmenter
                                          PkgConfig::JANSSON PkgConfig::TESTING)
target_sources(test_support PRIVATE support/grid_case.c support/network.c)
target_link_libraries(test_support PUBLIC grid_cut)
target_compile_definitions(test_support PUBLIC BUILD_FOLDER="${PROJECT_BINARY_DIR}")

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/plugins")
voxloupe_add_plugin(threshold "${PROJECT_SOURCE_DIR}/plugins/sdk/example/threshold.c")
voxloupe_add_plugin(two_points plugins/two_points.c)
voxloupe_add_plugin(two_squares plugins/two_squares.c)
voxloupe_add_plugin(endless plugins/endless.c)
voxloupe_add_plugin(grey_labels plugins/grey_labels.c)

if(VOXLOUPE_SANITIZE)
  target_sources(voxloupe PRIVATE support/keep_libraries.c)
endif()
# The LLVM in GL and OpenCL drivers replaces the signal stack, which ASan would then try to free.
# LeakSanitizer now and then misjudges the thread-local storage of loaded libraries, and crashes.
set(sanitizer_options "ASAN_OPTIONS=use_sigaltstack=0:intercept_tls_get_addr=0"
  "LSAN_OPTIONS=print_suppressions=0:suppressions='${CMAKE_CURRENT_SOURCE_DIR}/driver-leaks.txt'")

function(register_test test)
  add_test(NAME ${test} COMMAND ${ARGN})
  set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 400
                                          ENVIRONMENT "${sanitizer_options}")
endfunction()

# add_suite(NAME [BACKEND...]) builds NAME.c, and runs it once or once a backend.
function(add_suite name)
  add_executable(test_${name} ${name}.c)
  target_link_libraries(test_${name} PRIVATE test_support)
  if(NOT ARGN)
    register_test(${name} test_${name})
  endif()
  foreach(backend ${ARGN})
    register_test(${name}.${backend} test_${name} ${backend})
  endforeach()
endfunction()

add_suite(array_files)
add_suite(boxm2_files)
add_suite(calibration_files)
add_suite(command_line)
add_suite(compare)
add_suite(declarations)
add_suite(demo)
add_suite(edt cpu cuda)
add_suite(edt_cuda)
add_suite(edt_scene cpu cuda)
add_suite(edt_transform)
add_suite(folders cpu cuda)
add_suite(geometry cpu cuda)
add_suite(grid_cut cpu cuda)
add_suite(host cpu cuda opencl)
add_suite(meshes)
add_suite(overlays cpu cuda)
add_suite(ply_files)
add_suite(points)
add_suite(real_calibration)
add_suite(real_data)
add_suite(render cpu cuda opencl)
add_suite(screenshots cpu cuda opencl)
add_suite(stereo cpu cuda)
add_suite(stereo_avx2)
add_suite(stereo_cuda)
add_suite(stereo_refinement)
add_suite(stereo_survey cpu cuda)
add_suite(stereo_volumes)
add_suite(superpixels cpu cuda)
add_suite(superpixels_cuda)
add_suite(superpixels_segmenter)
add_suite(window)
# Its clicks are paced by the clock, so it gets the machine to itself.
set_tests_properties(window PROPERTIES RUN_SERIAL ON)
