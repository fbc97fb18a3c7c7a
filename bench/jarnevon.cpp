#include <jarnevon/cli/main.hpp>

#include "builtin/builtin.hpp"

int main(int argc, char** argv) { return jarnevon::cli::main(argc, argv, jarnevon::builtin::operations()); }
