jarnevon_add_test(tune PROGRAM tools LIBRARIES jarnevon::tools SOURCES
  blame.cpp
  journal.cpp
  race.cpp
  ../tools/tune/candidates.cpp
  ../tools/tune/checked_race.cpp
  ../tools/tune/cover.cpp
  ../tools/tune/tune_run.cpp
)
