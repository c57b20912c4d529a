pkg_check_modules(TESTING REQUIRED IMPORTED_TARGET cmocka libtiff-4 libzstd spng zlib)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS support/*.c)
list(FILTER sources EXCLUDE REGEX "/keep_libraries.c$")
add_library(test_support STATIC ${sources})
target_link_libraries(test_support PUBLIC voxloupe_check plugin_common PkgConfig::JANSSON
                                          PkgConfig::TESTING)
target_compile_definitions(test_support PUBLIC BUILD_FOLDER="${PROJECT_BINARY_DIR}"
                           SAMPLES_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/samples")

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/plugins")
voxloupe_add_plugin(threshold "${PROJECT_SOURCE_DIR}/plugins/sdk/example/threshold.c")
voxloupe_add_plugin(props plugins/props.c plugins/endless.c plugins/flood.c plugins/grey_labels.c
                          plugins/ripen.c plugins/two_boxes.c plugins/two_points.c
                          plugins/two_squares.c)
add_subdirectory(faulty)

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

# Makes each other file in the folder a suite that runs once.
function(add_other_suites)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  foreach(source ${sources})
    cmake_path(GET source STEM name)
    if(NOT TARGET test_${name})
      add_suite(${name})
    endif()
  endforeach()
endfunction()

# The bundled plugins are found from the folder above a program.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_suite(dependencies)
target_compile_definitions(test_dependencies PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
foreach(folder scene/arrays scene/cameras scene/geometry host cli viewer operations/pairs
               operations/cuts operations/images operations/scenes operations/reconstruct
               operations/correspondences operations/mapping real abuse
               authoring python)
  add_subdirectory(${folder})
endforeach()
