jarnevon_add_test(graph PROGRAM planning SOURCES builder.cpp costs.cpp plan_file.cpp verify.cpp)
