# The libraries and programs that are the same for every project. Each comes from the installed package if that has it
# built for this compiler's standard library, and is otherwise compiled in the project that uses it.
include_guard(GLOBAL)
option(JARNEVON_PREBUILT "Put built tools and libraries into the package, and use those of a package" ON)

# GCC would spend a tenth of its time collecting garbage while it still uses less than a gigabyte.
set(JARNEVON_QUICK_GCC $<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=1000000> CACHE INTERNAL "")

# What two builds must have in common to share their objects.
function(_jarnevon_toolchain result)
  set(folders ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
  list(FILTER folders INCLUDE REGEX "/c\\+\\+/")
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  string(REGEX MATCHALL "-fsanitize=[^ ]+|-D_GLIBCXX_(DEBUG|USE_CXX11_ABI=0)" flags
                        "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}")
  set(toolchain ${CMAKE_SYSTEM_PROCESSOR} ${folders} ${flags})
  set(${result} "${toolchain}" PARENT_SCOPE)
endfunction()

# _jarnevon_is_prebuilt(<variable> <file>...)
function(_jarnevon_is_prebuilt result)
  _jarnevon_toolchain(toolchain)
  set(${result} FALSE PARENT_SCOPE)
  if(NOT JARNEVON_PREBUILT OR CMAKE_CROSSCOMPILING OR NOT toolchain STREQUAL JARNEVON_PREBUILT_TOOLCHAIN)
    return()
  endif()
  foreach(file IN LISTS ARGN)
    if(NOT EXISTS "${JARNEVON_PREBUILT_DIR}/${file}")
      return()
    endif()
  endforeach()
  set(${result} TRUE PARENT_SCOPE)
endfunction()

# _jarnevon_import_library(<name>...) defines each target jarnevon_<name>, if the package has them all.
function(_jarnevon_import_library)
  list(TRANSFORM ARGN REPLACE "(.+)" "libjarnevon_\\1.a" OUTPUT_VARIABLE files)
  _jarnevon_is_prebuilt(is_prebuilt ${files})
  if(NOT is_prebuilt)
    return()
  endif()
  foreach(name file IN ZIP_LISTS ARGN files)
    add_library(jarnevon_${name} STATIC IMPORTED GLOBAL)
    set_target_properties(jarnevon_${name} PROPERTIES IMPORTED_LOCATION "${JARNEVON_PREBUILT_DIR}/${file}"
                                                      IMPORTED_LINK_INTERFACE_LANGUAGES CXX)
    target_link_libraries(jarnevon_${name} INTERFACE ${CMAKE_DL_LIBS})
  endforeach()
endfunction()

# _jarnevon_add_library(<name> <source>...) defines the target jarnevon_<name>.
function(_jarnevon_add_library name)
  set(target jarnevon_${name})
  add_library(${target} STATIC EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE "${JARNEVON_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE jarnevon::core)
  target_compile_options(${target} PRIVATE ${JARNEVON_QUICK_GCC})
  _jarnevon_plain_cxx(${target})
endfunction()

# _jarnevon_build_tool(<tool> <variable>) defines the target jarnevon_<tool> from src/<tool>/main.cpp, a program for the
# build machine that needs only Hana, and gives its path.
function(_jarnevon_build_tool tool result)
  set(target jarnevon_${tool})
  set(source "${JARNEVON_SOURCE_DIR}/${tool}/main.cpp")
  if(NOT CMAKE_CROSSCOMPILING)
    set(${result} "$<TARGET_FILE:${target}>" PARENT_SCOPE)
    _jarnevon_is_prebuilt(is_prebuilt ${target})
    if(NOT TARGET ${target} AND is_prebuilt)
      add_executable(${target} IMPORTED GLOBAL)
      set_target_properties(${target} PROPERTIES IMPORTED_LOCATION "${JARNEVON_PREBUILT_DIR}/${target}")
    elseif(NOT TARGET ${target})
      add_executable(${target} EXCLUDE_FROM_ALL "${source}")
      set_property(TARGET ${target} PROPERTY LINK_LIBRARIES jarnevon::core)
      target_include_directories(${target} PRIVATE "${JARNEVON_SOURCE_DIR}")
      target_compile_options(${target} PRIVATE -Og -fexceptions ${JARNEVON_QUICK_GCC})
      _jarnevon_plain_cxx(${target})
    endif()
    return()
  endif()

  set(program "${CMAKE_BINARY_DIR}/jarnevon-host-${tool}")
  set(${result} "${program}" PARENT_SCOPE)
  if(NOT TARGET ${target})
    find_program(JARNEVON_HOST_CXX NAMES c++ g++ clang++ NO_CMAKE_FIND_ROOT_PATH REQUIRED
                 DOC "A C++20 compiler for the build machine")
    find_package(Boost 1.74 CONFIG REQUIRED)
    get_target_property(hana Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
    # Hana may lie among the target's system headers, which must not hide the build machine's.
    list(TRANSFORM hana PREPEND -idirafter)
    add_custom_command(
      OUTPUT "${program}"
      COMMAND "${JARNEVON_HOST_CXX}" -std=c++20 "-I${JARNEVON_INCLUDE_DIR}" "-I${JARNEVON_SOURCE_DIR}" ${hana}
              -MD -MF "${program}.d" "${source}" -o "${program}"
      DEPENDS "${source}"
      DEPFILE "${program}.d"
      COMMENT "Building ${target} for the build machine"
      VERBATIM)
    add_custom_target(${target} DEPENDS "${program}")
  endif()
endfunction()
