#pragma once

#include <cxxabi.h>
#include <elf.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace jarnevon::detail::portfolio {

/// Demangled function names, with their bytes of code summed over the targets.
using FunctionSizes = std::map<std::string, std::uint64_t>;

template <class Record>
std::optional<Record> record_at(std::string_view image, std::uint64_t offset) {
  if (offset > image.size() || image.size() - offset < sizeof(Record)) return std::nullopt;
  Record record;
  std::memcpy(&record, image.data() + offset, sizeof(Record));
  return record;
}

inline std::string demangled(std::string const& symbol) {
  std::unique_ptr<char, void (*)(void*)> const name{abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                    std::free};
  return name ? name.get() : symbol;
}

/// The functions that the ELF file at the start of `image` defines. What lies outside `image` is passed over.
inline FunctionSizes functions_of_image(std::string_view image, Elf64_Ehdr const& header) {
  auto const section = [&](std::uint64_t index) {
    return record_at<Elf64_Shdr>(image, header.e_shoff + index * sizeof(Elf64_Shdr)).value_or(Elf64_Shdr{});
  };
  auto const contents = [&](Elf64_Shdr const& of) {
    return of.sh_offset <= image.size() ? image.substr(of.sh_offset, of.sh_size) : "";
  };
  // Past 65,279 sections, the first one holds their number.
  auto const sections = header.e_shnum != 0 || header.e_shoff == 0 ? header.e_shnum : section(0).sh_size;
  FunctionSizes functions;
  for (std::uint64_t index = 0; index < sections && index < image.size() / sizeof(Elf64_Shdr); ++index) {
    auto const table = section(index);
    if (table.sh_type != SHT_SYMTAB && table.sh_type != SHT_DYNSYM) continue;
    auto const names = contents(section(table.sh_link));
    for (std::uint64_t at = 0; auto const symbol = record_at<Elf64_Sym>(contents(table), at); at += sizeof(Elf64_Sym)) {
      if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || symbol->st_size == 0 || symbol->st_name >= names.size()) {
        continue;
      }
      auto const name = names.substr(symbol->st_name);
      functions[demangled(std::string{name.substr(0, name.find('\0'))})] = symbol->st_size;
    }
  }
  return functions;
}

/// The GPU functions of an object, archive, library or program; or its host functions if it has none. HIP bundles, CUDA
/// fat binaries and archives all hold whole ELF files, so it is enough to look for those, unless they are compressed.
inline FunctionSizes functions_of(std::string_view file) {
  constexpr std::string_view magic = ELFMAG "\x02\x01";  // 64 bits, little-endian.
  FunctionSizes host;
  FunctionSizes gpu;
  for (auto at = file.find(magic); at != std::string_view::npos; at = file.find(magic, at + 1)) {
    auto const header = record_at<Elf64_Ehdr>(file, at);
    if (!header || header->e_shentsize != sizeof(Elf64_Shdr)) continue;
    auto& sizes = header->e_machine == EM_AMDGPU || header->e_machine == EM_CUDA ? gpu : host;
    for (auto const& [name, bytes] : functions_of_image(file.substr(at), *header)) sizes[name] += bytes;
  }
  return gpu.empty() ? host : gpu;
}

}  // namespace jarnevon::detail::portfolio
