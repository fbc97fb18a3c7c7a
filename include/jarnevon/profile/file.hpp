#pragma once

#include <string>

#include <jarnevon/core/result.hpp>
#include <jarnevon/profile/profile.hpp>

namespace jarnevon {

/// An error names the file, line and cause.
JARNEVON_LOCAL Result<Profile> read_profile(std::string const& path);

}  // namespace jarnevon

#if JARNEVON_DEFINITIONS
#include <jarnevon/profile/detail/file.hpp>
#endif
