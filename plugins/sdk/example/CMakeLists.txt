# The three examples, as a project of their own: cmake -S THIS_FOLDER -B build && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(VoxloupeExamples LANGUAGES C)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()

find_package(Voxloupe 1.0 REQUIRED OPTIONAL_COMPONENTS CUDA OpenCL)

voxloupe_add_plugin(threshold threshold.c)
voxloupe_add_plugin(block-match block_match.c)
voxloupe_add_plugin(x-ray x_ray.c)
voxloupe_add_kernels(x-ray x_ray x_ray.h)
