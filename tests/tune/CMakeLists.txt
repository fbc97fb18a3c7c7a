jarnevon_add_test(tune SOURCES faults.cpp journal.cpp lineup.cpp race.cpp LIBRARIES jarnevon::tools)
