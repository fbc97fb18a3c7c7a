# The library's targets. Each component looks for its own dependencies, and only when it is asked for.
include_guard(GLOBAL)

# jarnevon_use(<component>...) defines jarnevon::<component>. docs/cmake.md lists the components.
function(jarnevon_use)
  foreach(addition optimize search formats)
    if(addition IN_LIST ARGN)
      list(PREPEND ARGN ${addition})  # Before tools and cli, which gain parts from it.
    endif()
  endforeach()
  foreach(component IN LISTS ARGN)
    if(NOT COMMAND _jarnevon_define_${component})
      message(FATAL_ERROR "jarnevon has no component '${component}'")
    elseif(NOT TARGET jarnevon::${component})
      cmake_language(CALL _jarnevon_define_${component})
      if(TARGET jarnevon_${component})
        # Not an alias: a user who exports a library that links to one would have to export its target too.
        add_library(jarnevon::${component} INTERFACE IMPORTED GLOBAL)
        target_link_libraries(jarnevon::${component} INTERFACE jarnevon_${component})
      endif()
    endif()
  endforeach()
endfunction()

# A missing dependency is an error, unless find_package(jarnevon) may do without the component. It then stays undefined.
macro(_jarnevon_find package)
  if(_jarnevon_optional)
    find_package(${package} ${ARGN} QUIET)
    if(NOT ${package}_FOUND)
      return()
    endif()
  else()
    find_package(${package} ${ARGN} REQUIRED)
  endif()
endmacro()

# Starts a header-only component on top of another.
macro(_jarnevon_extend base component)
  jarnevon_use(${base})
  if(NOT TARGET jarnevon::${base})
    return()
  endif()
  add_library(jarnevon_${component} INTERFACE)
  target_link_libraries(jarnevon_${component} INTERFACE jarnevon::${base})
endmacro()

function(_jarnevon_define_core)
  _jarnevon_find(Boost 1.74 CONFIG)
  add_library(jarnevon_core INTERFACE)
  set(system SYSTEM)
  if(CMAKE_PROJECT_NAME STREQUAL "jarnevon")
    set(system "")
  endif()
  target_include_directories(jarnevon_core ${system} INTERFACE "${JARNEVON_INCLUDE_DIR}")
  target_compile_features(jarnevon_core INTERFACE cxx_std_20)
  target_compile_options(jarnevon_core INTERFACE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--expt-relaxed-constexpr>)
  target_link_libraries(jarnevon_core INTERFACE Boost::headers ${CMAKE_DL_LIBS})
endfunction()

# `core`, with the parts that no operation changes compiled once, here, instead of in each source that uses them.
function(_jarnevon_define_compiled)
  add_library(jarnevon_compiled STATIC EXCLUDE_FROM_ALL "${JARNEVON_SOURCE_DIR}/compiled/implementation.cpp")
  target_link_libraries(jarnevon_compiled PUBLIC jarnevon::core)
  target_compile_definitions(jarnevon_compiled PUBLIC JARNEVON_COMPILED)
  set_target_properties(jarnevon_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON)
  _jarnevon_plain_cxx(jarnevon_compiled)
endfunction()

# Its header is plain C, and its users need no C++20.
function(_jarnevon_define_c)
  add_library(jarnevon_c STATIC EXCLUDE_FROM_ALL "${JARNEVON_SOURCE_DIR}/bindings/c/jarnevon.cpp")
  target_include_directories(jarnevon_c PUBLIC "${JARNEVON_SOURCE_DIR}/bindings/c/include" PRIVATE "${JARNEVON_SOURCE_DIR}")
  target_link_libraries(jarnevon_c PRIVATE jarnevon::core)
  target_compile_options(jarnevon_c PRIVATE -O2 -fexceptions)
  set_target_properties(jarnevon_c PROPERTIES POSITION_INDEPENDENT_CODE ON)
  _jarnevon_plain_cxx(jarnevon_c)
endfunction()

function(_jarnevon_define_backend)
  _jarnevon_choose_backend()
  if(JARNEVON_BACKEND STREQUAL "host")
    _jarnevon_find(Boost 1.74 CONFIG COMPONENTS context)
    set(runtime Boost::context)
  elseif(JARNEVON_BACKEND STREQUAL "hip")
    _jarnevon_search_rocm()
    if(GPU_TARGETS)
      unset(GPU_BUILD_TARGETS CACHE)  # ROCm 6 keeps the first GPU_TARGETS there, and would ignore a later one.
    endif()
    _jarnevon_find(hip CONFIG)
    # hip::device turns C++ sources into HIP ones, which is for projects without the HIP language.
    set(runtime hip::device)
    if(CMAKE_HIP_COMPILER_LOADED)
      set(runtime hip::host)
    endif()
  else()
    _jarnevon_find(CUDAToolkit)
    set(runtime CUDA::cudart_static)
  endif()
  _jarnevon_extend(core backend)
  target_link_libraries(jarnevon_backend INTERFACE ${runtime})
  if(JARNEVON_BACKEND STREQUAL "host")
    # Boost.Context does not compile without them.
    target_compile_options(jarnevon_backend INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fexceptions>)
  endif()
endfunction()

function(_jarnevon_define_ops)
  set(primitives "")
  _jarnevon_choose_backend()
  if(JARNEVON_BACKEND STREQUAL "hip")
    _jarnevon_search_rocm()
    _jarnevon_find(rocprim CONFIG)
    set(primitives roc::rocprim)
  endif()
  _jarnevon_extend(backend ops)
  target_link_libraries(jarnevon_ops INTERFACE ${primitives})
endfunction()

# With a HIP compiler this is only the backend, so a project may link it in every build.
function(_jarnevon_define_hip_on_cpu)
  _jarnevon_extend(backend hip_on_cpu)
  if(NOT JARNEVON_BACKEND STREQUAL "hip")
    # Before a real HIP in /usr/include, which a plain compiler cannot use.
    target_include_directories(jarnevon_hip_on_cpu INTERFACE "${JARNEVON_INCLUDE_DIR}/jarnevon/backend/hip_on_cpu")
    target_compile_options(jarnevon_hip_on_cpu INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-unknown-pragmas>)
  endif()
endfunction()

function(_jarnevon_define_tune)
  _jarnevon_extend(backend tune)
endfunction()

function(_jarnevon_define_graph)
  _jarnevon_extend(backend graph)
endfunction()

# The backend's own BLAS as a GEMM candidate. Where there is none, the target is empty and the candidate unsupported.
function(_jarnevon_define_blas)
  jarnevon_use(backend)
  if(NOT TARGET jarnevon::backend)
    return()
  endif()
  add_library(jarnevon_blas INTERFACE)
  if(JARNEVON_BACKEND STREQUAL "hip")
    _jarnevon_search_rocm()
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
  _jarnevon_find(PkgConfig)
  pkg_check_modules(jarnevon_cbc QUIET IMPORTED_TARGET GLOBAL cbc)
  if(NOT jarnevon_cbc_FOUND AND _jarnevon_optional)
    return()
  elseif(NOT jarnevon_cbc_FOUND)
    message(FATAL_ERROR "jarnevon's optimize component needs CBC, and pkg-config finds no package 'cbc'")
  endif()
  add_library(jarnevon_optimize INTERFACE)
  target_link_libraries(jarnevon_optimize INTERFACE jarnevon::core PkgConfig::jarnevon_cbc)
endfunction()

# The tools and the commands are built from source in the project that uses them, so the package holds no binary. Each
# is one translation unit, because their files share most of their headers.
function(_jarnevon_add_sources component)
  list(TRANSFORM ARGN REPLACE "(.+)" "${JARNEVON_SOURCE_DIR}/${component}/\\1.cpp" OUTPUT_VARIABLE sources)
  if(NOT TARGET jarnevon_${component})
    add_library(jarnevon_${component} STATIC EXCLUDE_FROM_ALL)
    _jarnevon_plain_cxx(jarnevon_${component})
    # A tuner needs both, even in a project that otherwise does without.
    target_compile_options(jarnevon_${component} PUBLIC "$<$<COMPILE_LANGUAGE:CXX,HIP>:-fexceptions;-frtti>")
    set_target_properties(jarnevon_${component} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 POSITION_INDEPENDENT_CODE ON)
    target_link_libraries(jarnevon_${component} PUBLIC jarnevon::core PRIVATE nlohmann_json::nlohmann_json)
  endif()
  target_sources(jarnevon_${component} PRIVATE ${sources})
endfunction()

function(_jarnevon_define_tools)
  _jarnevon_find(nlohmann_json CONFIG)
  _jarnevon_add_sources(tools
    decide/decide decide/rank
    evaluate/evaluate
    fit/fit
    import/bench_log import/gemm_log import/import import/moe_json import/timing_csv import/triton_cache import/tuner_json
    report/report
    search/points search/refining_searcher
    shapes/demand shapes/profiles shapes/ranges shapes/shape_picker shapes/subject shapes/summary
    tables/check tables/contents tables/files
    tune/campaign tune/checked_race tune/lineup tune/search_run tune/stations/kernel_cache tune/stations/worker tune/tune)
  target_include_directories(jarnevon_tools PUBLIC "${JARNEVON_SOURCE_DIR}")
  # Less makes `fit` slow, and more only makes the build slow.
  target_compile_options(jarnevon_tools PRIVATE -O1 -fno-semantic-interposition -fvisibility-inlines-hidden)
  # Fused arithmetic would make a fit depend on the processor.
  target_compile_options(jarnevon_tools PRIVATE -ffp-contract=off)
  # The tools that need a solver come with `optimize`.
  if(TARGET jarnevon::optimize)
    _jarnevon_add_sources(tools plan/graph_file prune/problems prune/prune)
    target_link_libraries(jarnevon_tools PRIVATE jarnevon::optimize)
  endif()
  foreach(addition search formats)
    _jarnevon_give_tools(${addition})
  endforeach()
endfunction()

# The tools may be defined before or after a component that adds to them.
function(_jarnevon_give_tools addition)
  if(TARGET jarnevon_tools AND TARGET jarnevon_${addition})
    string(TOUPPER JARNEVON_${addition} macro)
    target_link_libraries(jarnevon_tools PRIVATE jarnevon_${addition})
    target_compile_definitions(jarnevon_tools PRIVATE ${macro})
  endif()
endfunction()

# The model behind a search of large spaces.
function(_jarnevon_define_search)
  _jarnevon_find(Eigen3 3.4 CONFIG)
  _jarnevon_add_library(search search/model_searcher)
  target_link_libraries(jarnevon_search PRIVATE Eigen3::Eigen)
  target_compile_options(jarnevon_search PRIVATE -O2)  # Unoptimised, Eigen is a hundred times as slow.
  target_compile_definitions(jarnevon_search PRIVATE NDEBUG)
endfunction()

# Gzipped and YAML input for `import`.
function(_jarnevon_define_formats)
  _jarnevon_find(ZLIB)
  _jarnevon_find(yaml-cpp CONFIG)
  _jarnevon_add_library(formats import/gzip import/profile_yaml)
  target_link_libraries(jarnevon_formats PRIVATE ZLIB::ZLIB yaml-cpp)
  target_compile_options(jarnevon_formats PRIVATE -O0)
endfunction()

function(_jarnevon_add_library addition)
  list(TRANSFORM ARGN REPLACE "(.+)" "${JARNEVON_SOURCE_DIR}/tools/\\1.cpp" OUTPUT_VARIABLE sources)
  add_library(jarnevon_${addition} STATIC EXCLUDE_FROM_ALL ${sources})
  _jarnevon_plain_cxx(jarnevon_${addition})
  set_target_properties(jarnevon_${addition} PROPERTIES UNITY_BUILD ON POSITION_INDEPENDENT_CODE ON)
  target_compile_options(jarnevon_${addition} PRIVATE -fexceptions -frtti)
  target_include_directories(jarnevon_${addition} PRIVATE "${JARNEVON_SOURCE_DIR}")
  target_link_libraries(jarnevon_${addition} PRIVATE jarnevon::core)
  _jarnevon_give_tools(${addition})
endfunction()

function(_jarnevon_define_cli)
  _jarnevon_find(CLI11 CONFIG)
  _jarnevon_find(nlohmann_json CONFIG)
  jarnevon_use(tools)
  set(commands embed evaluate explain export fit import profile rank report run table table_check tune)
  if(TARGET jarnevon::optimize)
    list(APPEND commands prune schedule)
  endif()
  list(TRANSFORM commands PREPEND commands/)
  _jarnevon_add_sources(cli main ${commands})
  target_link_libraries(jarnevon_cli PRIVATE jarnevon::tools CLI11::CLI11)
  target_compile_definitions(jarnevon_cli PRIVATE JARNEVON_VERSION="${JARNEVON_VERSION}")
  target_compile_options(jarnevon_cli PRIVATE -O0)  # It only parses and prints.
  if(TARGET jarnevon::optimize)
    target_compile_definitions(jarnevon_cli PRIVATE JARNEVON_OPTIMIZE)
  endif()
endfunction()
