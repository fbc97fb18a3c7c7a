find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
jarnevon_use(optimize)
_jarnevon_add_tools(tools)

nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS module.cpp table.cpp tune.cpp)
set_target_properties(_core PROPERTIES UNITY_BUILD ON)  # The sources share most of their headers.
target_link_libraries(_core PRIVATE jarnevon::tools jarnevon::optimize)
install(TARGETS _core LIBRARY DESTINATION jarnevon COMPONENT python)
