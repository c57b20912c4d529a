# The last steps of a wheel, whose prefix is the package's folder.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
install(FILES "${PROJECT_SOURCE_DIR}/python/_voxloupe_command.py"
        DESTINATION "${SKBUILD_PLATLIB_DIR}")
install(CODE "
  set(python \"${Python_EXECUTABLE}\")
  set(tree \"${PROJECT_BINARY_DIR}/python\")
  set(carry \"${CMAKE_CURRENT_LIST_DIR}/carry_libraries.py\")
  set(version ${PROJECT_VERSION})")
install(CODE [[
  # A wheel holds no links, so the library is stored once, and a linker script leads to it.
  set(library "${CMAKE_INSTALL_PREFIX}/lib/libvoxloupe.so")
  file(REMOVE "${library}")
  file(RENAME "${library}.${version}" "${library}.1")

  unset(ENV{VOXLOUPE_PLUGIN_PATH})
  execute_process(COMMAND "${python}" -B -m voxloupe.stubs "${CMAKE_INSTALL_PREFIX}/operations.pyi"
                  WORKING_DIRECTORY "${tree}" COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND "${python}" "${carry}" "${CMAKE_INSTALL_PREFIX}"
                  COMMAND_ERROR_IS_FATAL ANY)
  file(WRITE "${library}" "INPUT(libvoxloupe.so.1)\n")
]])
