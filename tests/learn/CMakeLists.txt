jarnevon_add_test(learn SOURCES
  class_features.cpp
  class_rows.cpp
  class_tier.cpp
  evaluate.cpp
  fit.cpp
  report.cpp
)
