if(NOT JARNEVON_BACKEND STREQUAL "host")
  jarnevon_add_script_test(cli.without_gpu without_gpu.sh $<TARGET_FILE:jarnevon>)
  return()
endif()

find_package(nlohmann_json CONFIG REQUIRED)
jarnevon_add_test(cli PROGRAM tools LIBRARIES jarnevon::cli jarnevon::backend jarnevon_builtin nlohmann_json::nlohmann_json SOURCES
  classes.cpp
  import.cpp
  llm_files.cpp
  loop.cpp
  planted.cpp
  schedule.cpp
  search.cpp
  tables.cpp
)
target_compile_definitions(test_tools PRIVATE JARNEVON_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
jarnevon_add_test(prune PROGRAM tools SOURCES prune.cpp LIBRARIES jarnevon::cli)
jarnevon_add_script_test(cli.killed killed.sh $<TARGET_FILE:jarnevon>)
jarnevon_add_script_test(cli.launchers launchers.sh $<TARGET_FILE:jarnevon>)
