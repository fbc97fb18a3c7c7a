jarnevon_add_test(backend KERNEL_SOURCES backend.cpp)
