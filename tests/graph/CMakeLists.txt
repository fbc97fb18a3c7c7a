jarnevon_add_test(graph SOURCES builder.cpp costs.cpp plan_file.cpp verify.cpp)
