jarnevon_add_test(schedule PROGRAM planning SOURCES cbc.cpp schedule.cpp KERNEL_SOURCES ../graph/runner.cpp
                  LIBRARIES jarnevon::optimize)
