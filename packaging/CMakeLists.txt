# What `cmake --install` puts under the prefix besides the bundled plugins. The program and the CMake
# package find their files by this layout, so it does not follow GNUInstallDirs.
install(TARGETS voxloupe DESTINATION bin)
install(TARGETS voxloupe-worker DESTINATION lib/voxloupe)
install(FILES ../app/worker/voxloupe-worker.py DESTINATION lib/voxloupe)
install(TARGETS libvoxloupe DESTINATION lib)
install(DIRECTORY ../plugins/sdk/include/voxloupe ../app/include/voxloupe DESTINATION include)
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/cmake" DESTINATION lib)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/pkgconfig" DESTINATION share)

# The build tree holds these where an installation does, so that programs build against either.
configure_file(../app/include/voxloupe/voxloupe.h "${PROJECT_BINARY_DIR}/include/voxloupe/" COPYONLY)
configure_file(library/VoxloupeLibrary.cmake "${PROJECT_BINARY_DIR}/lib/cmake/Voxloupe/" COPYONLY)
configure_file(library/libvoxloupe.pc.in "${PROJECT_BINARY_DIR}/share/pkgconfig/libvoxloupe.pc" @ONLY)

configure_file(voxloupe.1.in voxloupe.1 @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/voxloupe.1" DESTINATION share/man/man1)
install(FILES voxloupe.bash DESTINATION share/bash-completion/completions RENAME voxloupe)
install(FILES voxloupe.desktop DESTINATION share/applications)
install(FILES voxloupe.svg DESTINATION share/icons/hicolor/scalable/apps)

install(FILES ../README.md ../LICENSE DESTINATION share/doc/voxloupe)
install(DIRECTORY ../docs ../assets DESTINATION share/doc/voxloupe)
install(DIRECTORY ../plugins/sdk/example/ DESTINATION share/doc/voxloupe/examples)
install(DIRECTORY library/example/ DESTINATION share/doc/voxloupe/library-example)

if(SKBUILD)
  include(wheel/Wheel.cmake)
else()
  include(Debian.cmake)
endif()
