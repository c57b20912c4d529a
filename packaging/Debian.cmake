# The .deb that `cpack` makes in the build folder.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME voxloupe)
set(CPACK_PACKAGE_CONTACT
    "The Voxloupe contributors <noreply@voxloupe.invalid>"
    CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "3D reconstruction workbench")
set(CPACK_PACKAGE_DESCRIPTION
"Voxloupe opens voxel-octree scenes, stereo pairs and posed photographs, runs
plugins on them on the CPU, CUDA or OpenCL, and shows the results as overlays.
One program is both the viewer and the command line.

The C library libvoxloupe is included, with the headers and CMake files for
using it and for writing plugins.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/DebianPolicy.cmake")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Tells packages that link the library what to depend on. CPack's own list warns of every plugin.
file(CONFIGURE OUTPUT shlibs CONTENT "libvoxloupe 1 voxloupe (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_BINARY_DIR}/shlibs")
# SDL opens these by name, for a window that needs no display.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1-mesa-dri")
# The first is opened by name for a HEIC file, and the rest are for building plugins.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libheif1, cmake (>= 3.25), gcc, libc6-dev, make, pkgconf")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "bash-completion, ocl-icd-opencl-dev, opencl-icd, openmpi-bin, python3-numpy")
include(CPack)
