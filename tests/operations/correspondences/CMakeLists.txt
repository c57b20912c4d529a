foreach(suite features matching)
  add_suite(${suite} cpu cuda opencl)
  target_link_libraries(test_${suite} PRIVATE pose_parts)
endforeach()
