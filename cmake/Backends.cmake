# Defines the targets voxloupe_cuda and voxloupe_opencl. Linking one defines VLP_WITH_CUDA or
# VLP_WITH_OPENCL and brings in the runtime; where the toolkit is absent, it does nothing.
add_library(voxloupe_cuda INTERFACE)
add_library(voxloupe_opencl INTERFACE)
set(WITH_CUDA OFF)
set(WITH_OPENCL OFF)

if(VOXLOUPE_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(VOXLOUPE_CUDA AND CMAKE_CUDA_COMPILER)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES all-major CACHE STRING "GPU architectures to build for")
  endif()
  # The static runtime turns a missing driver into an error code, not a failure to start.
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_compile_definitions(voxloupe_cuda INTERFACE VLP_WITH_CUDA)
  target_link_libraries(voxloupe_cuda INTERFACE CUDA::cudart_static)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;--threads=0>")
  set(WITH_CUDA ON)
endif()

if(VOXLOUPE_OPENCL)
  # Through pkg-config, since FindOpenCL prefers a CUDA toolkit's own copy of the loader.
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(OPENCL IMPORTED_TARGET OpenCL)
endif()
if(VOXLOUPE_OPENCL AND OPENCL_FOUND)
  target_compile_definitions(voxloupe_opencl INTERFACE VLP_WITH_OPENCL
                                                       CL_TARGET_OPENCL_VERSION=120)
  target_link_libraries(voxloupe_opencl INTERFACE PkgConfig::OPENCL)
  set(WITH_OPENCL ON)
endif()

message(STATUS "Voxloupe backends: CPU ON, CUDA ${WITH_CUDA}, OpenCL ${WITH_OPENCL}")
