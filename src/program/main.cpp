#include <jarnevon/cli/main.hpp>

#include "program/operations.hpp"

int main(int argc, char** argv) { return jarnevon::cli::main(argc, argv, jarnevon::builtin::operations()); }
