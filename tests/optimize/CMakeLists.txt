jarnevon_add_test(schedule PROGRAM ops SOURCES cbc.cpp schedule.cpp KERNEL_SOURCES ../graph/runner.cpp
                  LIBRARIES jarnevon::optimize)
