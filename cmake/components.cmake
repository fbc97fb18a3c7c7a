# The library's targets. Each component looks for its own dependencies, and only when it is asked for.
include_guard(GLOBAL)

# jarnevon_use(<component>...) defines jarnevon::<component> for: core backend blas optimize cli.
function(jarnevon_use)
  if("optimize" IN_LIST ARGN)
    list(PREPEND ARGN optimize)  # Before cli, which gains commands from it.
  endif()
  foreach(component IN LISTS ARGN)
    if(NOT TARGET jarnevon::${component})
      cmake_language(CALL _jarnevon_define_${component})
      add_library(jarnevon::${component} ALIAS jarnevon_${component})
    endif()
  endforeach()
endfunction()

function(_jarnevon_define_core)
  find_package(Boost 1.74 CONFIG REQUIRED)
  add_library(jarnevon_core INTERFACE)
  target_include_directories(jarnevon_core INTERFACE "${JARNEVON_INCLUDE_DIR}")
  target_compile_features(jarnevon_core INTERFACE cxx_std_20)
  target_compile_options(jarnevon_core INTERFACE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--expt-relaxed-constexpr>)
  target_link_libraries(jarnevon_core INTERFACE Boost::headers)
endfunction()

function(_jarnevon_define_backend)
  set(JARNEVON_BACKEND host CACHE STRING "Where kernels run: host, hip or cuda")
  add_library(jarnevon_backend INTERFACE)
  target_link_libraries(jarnevon_backend INTERFACE jarnevon::core)
  if(JARNEVON_BACKEND STREQUAL "host")
    find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context)
    target_link_libraries(jarnevon_backend INTERFACE Boost::context)
  elseif(JARNEVON_BACKEND STREQUAL "hip")
    find_package(hip CONFIG REQUIRED)
    find_package(rocprim CONFIG REQUIRED)
    target_link_libraries(jarnevon_backend INTERFACE hip::device roc::rocprim)
  elseif(JARNEVON_BACKEND STREQUAL "cuda")
    find_package(CUDAToolkit REQUIRED)
    target_link_libraries(jarnevon_backend INTERFACE CUDA::cudart_static)
  else()
    message(FATAL_ERROR "JARNEVON_BACKEND is '${JARNEVON_BACKEND}', but must be host, hip or cuda")
  endif()
endfunction()

# The backend's own BLAS as a GEMM candidate. Where there is none, the target is empty and the candidate unsupported.
function(_jarnevon_define_blas)
  jarnevon_use(backend)
  add_library(jarnevon_blas INTERFACE)
  if(JARNEVON_BACKEND STREQUAL "hip")
    find_package(rocblas CONFIG QUIET)
    if(rocblas_FOUND)
      target_compile_definitions(jarnevon_blas INTERFACE JARNEVON_ROCBLAS)
      target_link_libraries(jarnevon_blas INTERFACE roc::rocblas)
    endif()
  elseif(JARNEVON_BACKEND STREQUAL "cuda")
    find_package(CUDAToolkit REQUIRED)
    target_compile_definitions(jarnevon_blas INTERFACE JARNEVON_CUBLAS)
    target_link_libraries(jarnevon_blas INTERFACE CUDA::cublas)
  endif()
endfunction()

function(_jarnevon_define_optimize)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(jarnevon_cbc REQUIRED IMPORTED_TARGET GLOBAL cbc)
  add_library(jarnevon_optimize INTERFACE)
  target_link_libraries(jarnevon_optimize INTERFACE jarnevon::core PkgConfig::jarnevon_cbc)
endfunction()

# The commands are built from source in the project that uses them, so the package holds no binary.
function(_jarnevon_define_cli)
  find_package(CLI11 CONFIG REQUIRED)
  find_package(nlohmann_json CONFIG REQUIRED)
  add_library(jarnevon_cli STATIC EXCLUDE_FROM_ALL "${JARNEVON_SOURCE_DIR}/cli/main.cpp")
  target_link_libraries(jarnevon_cli PUBLIC jarnevon::core PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
  target_compile_definitions(jarnevon_cli PRIVATE JARNEVON_VERSION="${JARNEVON_VERSION}")
  set_target_properties(jarnevon_cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # Optimising CLI11 takes longer than compiling all else, and gains nothing.
  set_source_files_properties("${JARNEVON_SOURCE_DIR}/cli/main.cpp" PROPERTIES COMPILE_OPTIONS -O0)

  _jarnevon_cli_group(tuning
    embed explain import import/gemm_log import/tuner_json inputs profile profile_input run table_check table_merge
    table_show tune)
  _jarnevon_cli_group(learning evaluate evaluate_study fit rank report)

  # The commands that need a solver come with `optimize`.
  if(TARGET jarnevon::optimize)
    target_link_libraries(jarnevon_cli PRIVATE jarnevon::optimize)
    target_compile_definitions(jarnevon_cli PRIVATE JARNEVON_OPTIMIZE)
    _jarnevon_cli_group(optimizing schedule schedule_json)
  endif()
endfunction()

# Each group is one translation unit, because its files share most of their headers.
function(_jarnevon_cli_group group)
  list(TRANSFORM ARGN REPLACE "(.+)" "${JARNEVON_SOURCE_DIR}/cli/\\1.cpp" OUTPUT_VARIABLE sources)
  target_sources(jarnevon_cli PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endfunction()
