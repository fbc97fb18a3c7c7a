jarnevon_add_test(tune SOURCES race.cpp OPTIMIZED)
