// The one source that holds the definitions for a project that builds with JARNEVON_COMPILED.
#define JARNEVON_IMPLEMENTATION
#include <jarnevon/jarnevon.hpp>
#include <jarnevon/profile/file.hpp>
