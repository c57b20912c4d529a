# Each test_NAME.py is the suite python_NAME. It imports the package from the build tree.
if(NOT TARGET python_core)
  return()
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
set(environment "PYTHONPATH=set:${PROJECT_BINARY_DIR}/python"
                "XDG_CACHE_HOME=set:${CMAKE_CURRENT_BINARY_DIR}/cache")
if(VOXLOUPE_SANITIZE)
  # Python is not built with ASan, and does not free all that it allocates.
  execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libasan.so
                  OUTPUT_VARIABLE asan OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND environment "LD_PRELOAD=set:${asan} libstdc++.so.6"
       "ASAN_OPTIONS=string_append::detect_leaks=0" "PYTHONMALLOC=set:malloc")
endif()

file(GLOB sources CONFIGURE_DEPENDS test_*.py)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  string(REGEX REPLACE "^test" python name ${name})
  register_test(${name} "${Python_EXECUTABLE}" -m pytest -q -p no:cacheprovider "${source}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION "${environment}"
                                          SKIP_REGULAR_EXPRESSION "No module named pytest;\n[0-9]+ skipped in ")
endforeach()
