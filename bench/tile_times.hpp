#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <ostream>
#include <set>
#include <string>
#include <vector>

#include <jarnevon/core/presets.hpp>
#include <jarnevon/core/tile_model.hpp>
#include <jarnevon/io/detail/csv.hpp>
#include <jarnevon/io/detail/file.hpp>
#include <jarnevon/io/error.hpp>
#include <jarnevon/tune/random.hpp>

// A large problem for `prune`: 2,000 tiles on 500 shapes, timed by the tile model with noise. Nothing is measured.
namespace tile_times {

namespace jv = jarnevon;

inline std::vector<jv::cost::Tile> tiles() {
  std::vector<jv::cost::Tile> all;
  for (int const m : {16, 32, 64, 128, 256}) {
    for (int const n : {16, 32, 64, 128, 256}) {
      for (int const k : {8, 16, 32, 64}) {
        for (int const workgroup_size : {128, 256}) {
          for (int const buffers : {1, 2}) {
            for (int const split_k : {1, 2, 4, 8, 16}) all.push_back({m, n, k, workgroup_size, buffers, 16, split_k});
          }
        }
      }
    }
  }
  return all;
}

/// 500 of the distinct shapes that are not empty, from a CSV file with the columns m, n and k.
inline std::vector<std::array<std::int64_t, 3>> sample_shapes(std::string const& path, jv::Random& random) {
  using namespace jv::detail;
  auto const file = read_file(path);
  if (!file.error.empty()) throw jv::InputError{located(path, 0, file.error)};
  std::set<std::array<std::int64_t, 3>> distinct;
  for (CsvReader csv{file.text, {"m", "n", "k"}}; csv.next();) {
    auto const size = [&](char const* column) {
      auto const value = parse_number<int>(csv[column]);
      if (!value || *value < 0) throw jv::InputError{located(path, csv.line(), concat(column, " must be a size"))};
      return std::int64_t{*value};
    };
    if (size("m") > 0 && size("n") > 0 && size("k") > 0) distinct.insert({size("m"), size("n"), size("k")});
  }
  if (distinct.empty()) throw jv::InputError{located(path, 0, "there is no row with m, n and k")};
  std::vector shapes(distinct.begin(), distinct.end());
  random.shuffle(shapes);
  shapes.resize(std::min<std::size_t>(shapes.size(), 500));
  return shapes;
}

/// A CSV file for `import`. Each time has its own log-normal noise, with a deviation of 10%.
inline void write(std::ostream& out, std::string const& shapes_path, std::uint64_t seed) {
  using std::to_string;
  jv::Random random{seed};
  auto const shapes = sample_shapes(shapes_path, random);
  out << "m,n,k,candidate,time_us\n";
  for (auto const& tile : tiles()) {
    auto const id = jv::detail::concat("tile;m=", to_string(tile.m), ";n=", to_string(tile.n), ";k=", to_string(tile.k),
                                       ";threads=", to_string(tile.workgroup_size),
                                       ";buffers=", to_string(tile.buffers), ";split_k=", to_string(tile.split_k));
    for (auto const& shape : shapes) {
      double const radius = std::sqrt(-2 * std::log(1 - random.real()));
      double const noise = std::exp(0.1 * radius * std::cos(random.real(0, 2 * std::numbers::pi)));
      auto const ns = jv::cost::tile_ns(jv::devices::mi300x, {shape[0], shape[1], shape[2]}, tile);
      out << shape[0] << ',' << shape[1] << ',' << shape[2] << ',' << id << ','
          << static_cast<double>(ns) / 1000 * noise << '\n';
    }
  }
}

}  // namespace tile_times
