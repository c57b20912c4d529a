# The Python package. In a build tree it is imported with PYTHONPATH=BUILD/python.
find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(STATUS "Voxloupe: no Python 3.11 with headers, so no Python package")
  return()
endif()
set(package "${CMAKE_CURRENT_BINARY_DIR}/voxloupe")

file(GLOB sources CONFIGURE_DEPENDS extension/*.c)
Python_add_library(python_core MODULE ${sources})
target_compile_definitions(python_core PRIVATE Py_LIMITED_API=0x030B0000 PY_SSIZE_T_CLEAN)
target_include_directories(python_core PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(python_core PRIVATE libvoxloupe OpenMP::OpenMP_C)
set_target_properties(python_core PROPERTIES OUTPUT_NAME _core SUFFIX .abi3.so
                      C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${package}")
add_dependencies(voxloupe python_core)

# Links, so that an edit needs no build. In a wheel the package's folder is the prefix.
file(GLOB entries CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE
     "${CMAKE_CURRENT_SOURCE_DIR}/voxloupe" voxloupe/*)
list(REMOVE_ITEM entries __pycache__)
file(MAKE_DIRECTORY "${package}/bin")
foreach(entry ${entries})
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/voxloupe/${entry}" "${package}/${entry}" SYMBOLIC)
endforeach()
file(CREATE_LINK "${PROJECT_BINARY_DIR}/voxloupe" "${package}/bin/voxloupe" SYMBOLIC)

if(SKBUILD)
  set(destination .)
  set_target_properties(python_core PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
else()
  set(destination lib/voxloupe/python/voxloupe)
  set_target_properties(python_core PROPERTIES INSTALL_RPATH "$ORIGIN/../../..")
  # It is made only here, since in the build tree it would lead nowhere.
  install(CODE "
    set(folder \"\${CMAKE_INSTALL_PREFIX}/${destination}\")
    file(MAKE_DIRECTORY \"\$ENV{DESTDIR}\${folder}\")
    file(CREATE_LINK ../../../../bin \"\$ENV{DESTDIR}\${folder}/bin\" SYMBOLIC)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES \"\${folder}/bin\")")
endif()
install(TARGETS python_core DESTINATION ${destination})
install(DIRECTORY voxloupe/ DESTINATION ${destination} PATTERN __pycache__ EXCLUDE)
