jarnevon_add_test(portfolio PROGRAM tools LIBRARIES jarnevon::optimize
                  SOURCES prune/kernel_names.cpp prune/portfolio.cpp prune/portfolio_check.cpp)

jarnevon_add_test(fingerprint PROGRAM tools SOURCES fingerprint/fingerprint.cpp tune/kernel_cache.cpp LIBRARIES jarnevon::tools)

# The tests of the look-up's classes are here too, because they must fit some first.
jarnevon_add_test(fit PROGRAM tools LIBRARIES jarnevon::tools SOURCES
  evaluate/evaluate.cpp
  fit/fit.cpp
  fit/forecast.cpp
  fit/smooth_model.cpp
  fit/starting_point.cpp
  fit/untimed.cpp
  report/report.cpp
  ../table/classes/features.cpp
  ../table/classes/packed.cpp
  ../table/classes/ranker.cpp
  ../table/classes/rows.cpp
  ../table/nearest_winner.cpp
)

add_custom_command(OUTPUT sweep_table.hpp sweep_fitted.csv DEPENDS jarnevon ../support/sweep.csv VERBATIM
  COMMAND jarnevon fit "${CMAKE_CURRENT_SOURCE_DIR}/../support/sweep.csv" -o sweep_fitted.csv
  COMMAND jarnevon embed sweep_fitted.csv -o sweep_table.hpp --name sweep::embedded
)
add_custom_target(sweep_table DEPENDS sweep_table.hpp)
add_dependencies(test_tools sweep_table)
target_include_directories(test_tools PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(test_tools PRIVATE SWEEP_FITTED="${CMAKE_CURRENT_BINARY_DIR}/sweep_fitted.csv")
