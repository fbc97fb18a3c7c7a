jarnevon_add_test(graph PROGRAM ops SOURCES builder.cpp costs.cpp plan_file.cpp verify.cpp)
