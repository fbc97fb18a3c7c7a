foreach(example 01_first_kernel 02_tune 03_embed_table 04_hot_shapes 05_fixture 06_attention 07_search 08_autotune
                09_strategies 10_field_kinds 11_split)
  jarnevon_add_script_test(example.${example} examples.sh "${PROJECT_BINARY_DIR}/examples" ${example})
endforeach()

# These two run kernels during their build, which therefore belongs to the tests.
add_executable(test_attention EXCLUDE_FROM_ALL)
jarnevon_kernel_sources(test_attention attention.cpp)
target_include_directories(test_attention PRIVATE "${PROJECT_SOURCE_DIR}/examples")
target_compile_options(test_attention PRIVATE $<$<COMPILE_LANGUAGE:CXX,HIP>:-Wno-conversion>)
target_link_libraries(test_attention PRIVATE attention jarnevon_test_support)
add_test(NAME example.tuned_builds COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" -t test_attention transpose)
set_tests_properties(example.tuned_builds PROPERTIES FIXTURES_SETUP tuned_examples COST 1000)
set_tests_properties(example.06_attention example.07_search PROPERTIES FIXTURES_REQUIRED tuned_examples)
set_tests_properties(example.tuned_builds example.06_attention example.07_search PROPERTIES LABELS builds)

# These two take nvcc long, and ask nothing new of it. Only the long run builds them.
if(JARNEVON_BACKEND STREQUAL "cuda")
  set_target_properties(04_hot_shapes 11_split PROPERTIES EXCLUDE_FROM_ALL ON)
  add_test(NAME example.build_rest COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" -t 04_hot_shapes 11_split)
  set_tests_properties(example.build_rest PROPERTIES LABELS exhaustive FIXTURES_SETUP rest_of_examples)
  set_tests_properties(example.04_hot_shapes example.11_split PROPERTIES LABELS exhaustive FIXTURES_REQUIRED rest_of_examples)
endif()

jarnevon_add_script_test(graph.examples ../graph/examples.sh $<TARGET_FILE:jarnevon> $<TARGET_FILE:13_planning>
                         "${PROJECT_SOURCE_DIR}/examples/13_planning" c++)

get_target_property(boost Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
list(TRANSFORM boost PREPEND -idirafter)
if(JARNEVON_BACKEND STREQUAL "hip" AND NOT CMAKE_HIP_COMPILER_LOADED)
  list(GET jarnevon_offload_flags 0 gpu)
  jarnevon_add_script_test(package.large_table large_table.sh $<TARGET_FILE:jarnevon_embed> ${CMAKE_CXX_COMPILER} ${gpu} ${boost})
endif()

# The consumer's kernel with <<<>>>, tuned from its header. Without a GPU this needs the simulator.
if(NOT JARNEVON_BACKEND STREQUAL "host")
  set(consumer "${PROJECT_SOURCE_DIR}/examples/consumer")
  configure_file("${consumer}/operation.hpp" chevrons/operation.hpp COPYONLY)
  file(READ "${consumer}/kernel.hpp" kernel)
  string(REGEX REPLACE "hipLaunchKernelGGL\\(\\(([^)]*)\\), rows, Block, 0, stream, " "\\1<<<rows, Block, 0, stream>>>(" kernel "${kernel}")
  file(CONFIGURE OUTPUT chevrons/kernel.hpp CONTENT "@kernel@" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${consumer}/kernel.hpp")
  jarnevon_add_tuner(chevrons_tuner OPERATION_HEADER "${CMAKE_CURRENT_BINARY_DIR}/chevrons/operation.hpp")
  target_compile_options(chevrons_tuner PRIVATE $<$<COMPILE_LANGUAGE:CXX,HIP>:-Wno-conversion>)
  jarnevon_add_script_test(example.chevrons examples.sh "${CMAKE_CURRENT_BINARY_DIR}" chevrons $<TARGET_FILE:chevrons_tuner>)
endif()

# Outside the checkout. The cases after the first few repeat the same compilations, and are left to the long run.
function(add_consumer_test case)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EXHAUSTIVE" "" "")
  set(options "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}")
  if(CMAKE_HIP_COMPILER_LOADED)
    list(APPEND options "-DCMAKE_HIP_COMPILER=${CMAKE_HIP_COMPILER}")
  elseif(JARNEVON_BACKEND STREQUAL "hip")
    list(GET GPU_TARGETS 0 gpu)
    list(APPEND options -DAMDGPU_TARGETS=${gpu})
  endif()
  jarnevon_add_script_test(consumer.${case} consumer.sh ${case} ${options})
  if(arg_EXHAUSTIVE OR JARNEVON_BACKEND STREQUAL "hip")
    set_tests_properties(consumer.${case} PROPERTIES LABELS exhaustive)
  else()
    set_tests_properties(consumer.${case} PROPERTIES LABELS builds)
  endif()
endfunction()
if(NOT JARNEVON_BACKEND STREQUAL "cuda" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_consumer_test(installed)
  add_consumer_test(components)
  add_consumer_test(archive EXHAUSTIVE)
  add_consumer_test(git_url EXHAUSTIVE)
  add_consumer_test(prebuilt EXHAUSTIVE)
  add_consumer_test(tune EXHAUSTIVE)
  if(JARNEVON_BACKEND STREQUAL "host")
    add_consumer_test(cross)
    add_consumer_test(c_callers)
  endif()
endif()

# The rest has no GPU code, or runs kernels during the build.
if(NOT JARNEVON_BACKEND STREQUAL "host")
  return()
endif()

jarnevon_add_script_test(package.rocm rocm.sh "${CMAKE_CXX_COMPILER}")

add_executable(write_sweep write_sweep.cpp)
target_link_libraries(write_sweep PRIVATE jarnevon_test_support jarnevon::tools)
jarnevon_share_headers(tables write_sweep)
add_custom_command(OUTPUT sweep.csv COMMAND write_sweep sweep.csv DEPENDS write_sweep)

jarnevon_add_test(embedded PROGRAM tools SOURCES embedded.cpp LIBRARIES jarnevon::tools)
jarnevon_add_table(test_tools NAME tables::sweep TABLE "${CMAKE_CURRENT_BINARY_DIR}/sweep.csv")
jarnevon_add_table(test_tools NAME tables::hostile TABLE hostile.csv)
target_compile_definitions(test_tools PRIVATE SWEEP_TABLE="${CMAKE_CURRENT_BINARY_DIR}/sweep.csv")

jarnevon_add_test(package PROGRAM library LIBRARIES jarnevon::hip_on_cpu
                  SOURCES ../core/split.cpp ../kernel.cpp ../table/kept_in.cpp shared_objects.cpp)
target_compile_definitions(test_library PRIVATE PLUGIN_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
jarnevon_add_script_test(package.hostile_paths hostile_paths.sh $<TARGET_FILE:jarnevon_embed> $<TARGET_FILE:02_tune>)

# Without optimisation nothing is inlined, so every function is a symbol that could be mixed up.
function(add_plugin name component visibility sizes fastest)
  add_library(plugin_${name} MODULE plugin.cpp)
  target_link_libraries(plugin_${name} PRIVATE jarnevon::${component})
  target_compile_definitions(plugin_${name} PRIVATE TILE_SIZES=${sizes})
  target_compile_options(plugin_${name} PRIVATE -O0 -fno-exceptions -fno-rtti)
  set_target_properties(plugin_${name} PROPERTIES CXX_VISIBILITY_PRESET ${visibility})
  file(CONFIGURE OUTPUT ${name}.csv CONTENT
       "kind,operation,device,workload,candidate,revision,toolchain,status,time_us,runs,schema_version
measured,copy,host-cu4-wave64,n=100,tile;size=${fastest},1,made-up,ok,1,1,1\n")
  jarnevon_add_table(plugin_${name} NAME table TABLE "${CMAKE_CURRENT_BINARY_DIR}/${name}.csv")
  if(component STREQUAL "core")
    target_compile_options(plugin_${name} PRIVATE -UJARNEVON_COMPILED)  # A table brings it, and these stay header-only.
  endif()
  add_dependencies(test_library plugin_${name})
endfunction()
add_plugin(first core default 1,2,4 2)
add_plugin(second core default 2,8,16,32 16)
add_plugin(hidden compiled hidden 1,2,4 1)
add_plugin(compiled compiled default 8,16 8)

set(row_sum "${PROJECT_SOURCE_DIR}/examples/02_tune")
jarnevon_add_table(test_library TABLE "${row_sum}/tuned.csv" TUNER 02_tune KEEP 2 NAME few_row_sums)
add_library(measured_in_build INTERFACE)
jarnevon_add_table(measured_in_build TUNER 02_tune SHAPES two_shapes.csv TUNE_OPTIONS --top 2 FIT TABLE_VARIABLE measured)
add_dependencies(test_library measured_in_build)
jarnevon_add_coverage_test(package.covered TUNER 02_tune TABLE "${measured}" SHAPES two_shapes.csv)
jarnevon_add_coverage_test(package.uncovered TUNER 02_tune TABLE "${measured}" SHAPES "${row_sum}/shapes.csv")
set_tests_properties(package.uncovered PROPERTIES PASS_REGULAR_EXPRESSION "columns=1000.* has no valid row.*uncovered=1")
