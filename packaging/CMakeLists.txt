# What `cmake --install` puts under the prefix besides the bundled plugins. The program and the CMake
# package find their files by this layout, so it does not follow GNUInstallDirs.
install(TARGETS voxloupe DESTINATION bin)
install(TARGETS voxloupe-worker DESTINATION lib/voxloupe)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/plugins/sdk/include/voxloupe" DESTINATION include)
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/cmake" DESTINATION lib)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/pkgconfig" DESTINATION share)

configure_file(voxloupe.1.in voxloupe.1 @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/voxloupe.1" DESTINATION share/man/man1)
install(FILES voxloupe.bash DESTINATION share/bash-completion/completions RENAME voxloupe)
install(FILES voxloupe.desktop DESTINATION share/applications)
install(FILES voxloupe.svg DESTINATION share/icons/hicolor/scalable/apps)

install(FILES ../README.md ../LICENSE DESTINATION share/doc/voxloupe)
install(DIRECTORY ../docs ../assets DESTINATION share/doc/voxloupe)
install(DIRECTORY ../plugins/sdk/example/ DESTINATION share/doc/voxloupe/examples)

include(Debian.cmake)
