jarnevon_add_test(runtime PROGRAM library SOURCES environment.cpp)

find_package(Threads REQUIRED)
set(table "${PROJECT_SOURCE_DIR}/tests/table/version_1.csv")

function(jarnevon_add_application name)
  add_executable(${name} application.cpp)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_compile_options(${name} PRIVATE -fno-exceptions -fno-rtti ${ARGN})
  target_link_options(${name} PRIVATE ${ARGN})
  target_link_libraries(${name} PRIVATE jarnevon::core Threads::Threads)
endfunction()

# Neither a replaced malloc nor ThreadSanitizer goes together with AddressSanitizer.
if(JARNEVON_BACKEND STREQUAL "host" AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
  jarnevon_add_application(threaded_application)
  target_link_libraries(threaded_application PRIVATE jarnevon::compiled)  # The one for the sanitizer is header-only.
  jarnevon_add_script_test(runtime.variables variables.sh $<TARGET_FILE:threaded_application> "${table}" watches-malloc)
  jarnevon_add_script_test(runtime.lifetime lifetime.sh $<TARGET_FILE:threaded_application> "${table}")
  jarnevon_add_script_test(runtime.secure secure.sh $<TARGET_FILE:threaded_application> "${table}")

  jarnevon_add_application(threaded_application_tsan -fsanitize=thread)
  # ThreadSanitizer needs addresses that recent kernels randomise away.
  add_test(NAME runtime.thread_sanitizer
    COMMAND setarch -R sh "${CMAKE_CURRENT_SOURCE_DIR}/variables.sh" $<TARGET_FILE:threaded_application_tsan> "${table}")
endif()
