#pragma once

#include <elf.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

namespace test {

template <class T>
T read(std::string_view bytes, std::size_t offset) {
  if (offset + sizeof(T) > bytes.size()) throw std::runtime_error{"a code object is cut short"};
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof(T));
  return value;
}

/// A code object is an ELF file, inside the program's own.
struct Elf {
  std::string_view bytes;
  Elf64_Ehdr header = read<Elf64_Ehdr>(bytes, 0);

  Elf64_Shdr section(std::size_t index) const {
    return read<Elf64_Shdr>(bytes, header.e_shoff + index * header.e_shentsize);
  }
  std::string_view contents(Elf64_Shdr const& of) const { return bytes.substr(of.sh_offset, of.sh_size); }
  std::string text(std::size_t table, std::size_t offset) const {
    auto const rest = contents(section(table)).substr(offset);
    return std::string{rest.substr(0, rest.find('\0'))};
  }
  std::map<std::string, Elf64_Shdr> sections() const {
    std::map<std::string, Elf64_Shdr> named;
    for (std::size_t i = 0; i < header.e_shnum; ++i) named[text(header.e_shstrndx, section(i).sh_name)] = section(i);
    return named;
  }
};

/// AMD's description of a code object's kernels is a MessagePack document in a note.
inline nlohmann::json amd_metadata(Elf const& elf) {
  constexpr std::uint32_t metadata_note = 32;
  auto const padded = [](std::size_t size) { return (size + 3) / 4 * 4; };
  for (auto notes = elf.contents(elf.sections().at(".note"));;) {
    auto const note = read<Elf64_Nhdr>(notes, 0);
    notes = notes.substr(sizeof note + padded(note.n_namesz));
    if (note.n_type == metadata_note) return nlohmann::json::from_msgpack(notes.substr(0, note.n_descsz));
    notes = notes.substr(padded(note.n_descsz));
  }
}

}  // namespace test
