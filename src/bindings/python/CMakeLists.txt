find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
jarnevon_use(optimize search formats tools)

nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS module.cpp)
target_link_libraries(_core PRIVATE jarnevon::tools jarnevon::optimize)
install(TARGETS _core LIBRARY DESTINATION jarnevon COMPONENT python)
