if(NOT JARNEVON_BACKEND STREQUAL "host" OR CMAKE_CXX_FLAGS MATCHES "sanitize")
  return() # The tests cap the program's address space, which a sanitizer cannot live with.
endif()

jarnevon_add_test(laws PROGRAM tools SOURCES commands.cpp one_answer.cpp LIBRARIES jarnevon::ops)
# As a library of its own, the C interface would compile the look-up once more. It must be the program's last
# source, because of its `using namespace`.
target_sources(test_tools PRIVATE "${JARNEVON_SOURCE_DIR}/bindings/c/jarnevon.cpp")
target_include_directories(test_tools PRIVATE "${JARNEVON_SOURCE_DIR}/bindings/c/include")
jarnevon_add_table(test_tools TABLE ../table/version_3.csv NAME version_3)
target_compile_definitions(test_tools PRIVATE JARNEVON_PROGRAM="$<TARGET_FILE:jarnevon>")
add_dependencies(test_tools jarnevon)
