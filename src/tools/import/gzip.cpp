#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>
#include <string>

#include <jarnevon/io/detail/csv.hpp>

#include "tools/import/formats.hpp"

namespace jarnevon::tools {

std::string gunzip(std::string const& path, std::string_view bytes) {
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  z_stream stream{};
  stream.next_in = reinterpret_cast<Bytef const*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  inflateInit2(&stream, MAX_WBITS + 16);
  std::unique_ptr<z_stream, decltype(&inflateEnd)> const end{&stream, inflateEnd};
  std::string text;
  for (int state = Z_OK; state != Z_STREAM_END || stream.avail_in > 0;) {
    if (state == Z_STREAM_END) inflateReset(&stream);  // Files may be concatenated.
    std::array<char, 1 << 16> part{};
    stream.next_out = reinterpret_cast<Bytef*>(part.data());
    stream.avail_out = part.size();
    state = inflate(&stream, Z_NO_FLUSH);
    if (state != Z_OK && state != Z_STREAM_END) {
      throw InputError{located(
          path, 0, concat("the gzipped data is damaged: ", stream.msg != nullptr ? stream.msg : "it is cut short"))};
    }
    text.append(part.data(), part.size() - stream.avail_out);
    if (text.size() > most_bytes) throw InputError{located(path, 0, "it unpacks to more than the limit of 1 GiB")};
  }
  return text;
}

}  // namespace jarnevon::tools
