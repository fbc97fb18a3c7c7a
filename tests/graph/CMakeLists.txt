jarnevon_add_test(graph SOURCES builder.cpp costs.cpp plan_file.cpp verify.cpp)
if(JARNEVON_BACKEND STREQUAL "host")
  jarnevon_add_script_test(graph.examples examples.sh $<TARGET_FILE:jarnevon> $<TARGET_FILE:conjugate_gradient>
                           "${PROJECT_SOURCE_DIR}/examples" "${CMAKE_CXX_COMPILER}")
endif()
