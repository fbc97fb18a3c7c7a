# A stand-in for libamdhip64 that runs gfx90a and gfx942 machine code. `bin/simulate COMMAND` runs a command with it.
find_package(hip CONFIG REQUIRED)
string(REGEX MATCH "^[0-9]+" clang_major "${CMAKE_CXX_COMPILER_VERSION}")
find_program(JARNEVON_OBJDUMP NAMES llvm-objdump-${clang_major} llvm-objdump HINTS "${hip_INCLUDE_DIR}/../llvm/bin" REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_library(jarnevon_simulator SHARED
  gpu/arithmetic.cpp
  gpu/code_object.cpp
  gpu/comparisons.cpp
  gpu/control.cpp
  gpu/dispatch.cpp
  gpu/instruction.cpp
  gpu/lane_exchange.cpp
  gpu/memory.cpp
  gpu/memory_access.cpp
  gpu/operations.cpp
  runtime/allocation.cpp
  runtime/device.cpp
  runtime/launch.cpp
  runtime/streams.cpp
)
target_include_directories(jarnevon_simulator PRIVATE ..)
target_include_directories(jarnevon_simulator SYSTEM PRIVATE ${hip_INCLUDE_DIRS})
target_compile_definitions(jarnevon_simulator PRIVATE __HIP_PLATFORM_AMD__ SIMULATOR_OBJDUMP="${JARNEVON_OBJDUMP}")
target_compile_options(jarnevon_simulator PRIVATE -O2 -ffp-contract=off)
target_link_libraries(jarnevon_simulator PRIVATE nlohmann_json::nlohmann_json)
target_link_options(jarnevon_simulator PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/versions.map" LINKER:--as-needed)
set_target_properties(jarnevon_simulator PROPERTIES OUTPUT_NAME amdhip64 SOVERSION ${hip_VERSION_MAJOR} UNITY_BUILD ON
                      UNITY_BUILD_BATCH_SIZE 0)

file(GENERATE OUTPUT "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/simulate"
     CONTENT "#!/bin/sh\nLD_LIBRARY_PATH='$<TARGET_FILE_DIR:jarnevon_simulator>' exec \"$@\"\n"
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

set(simulate "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/simulate")
jarnevon_add_test(simulator KERNEL_SOURCES strictness.cpp)
set_tests_properties(simulator PROPERTIES ENVIRONMENT "LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR};SIMULATOR_GPUS=2;SIMULATOR_GPU=mi250x,mi210")
add_dependencies(test_simulator jarnevon_simulator)
jarnevon_add_script_test(simulator.first_day first_day.sh "${simulate}" $<TARGET_FILE:jarnevon>)
jarnevon_add_script_test(simulator.matrix.data matrix.sh "${simulate}" $<TARGET_FILE:jarnevon>)
jarnevon_add_script_test(simulator.planted planted.sh "${simulate}" "${CMAKE_CXX_COMPILER}" "${PROJECT_SOURCE_DIR}"
                         ${Catch2_VERSION_MAJOR} $<TARGET_FILE:jarnevon_test_support>
                         $<TARGET_FILE:Catch2::Catch2WithMain>)
