#include "metadata/code_objects.hpp"

#include <elf.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace test {
namespace {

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

/// AMD's metadata is a MessagePack document in a note.
void read_amd(Elf const& elf, std::map<std::string, Kernels>& targets) {
  constexpr std::uint32_t metadata_note = 32;
  auto const padded = [](std::size_t size) { return (size + 3) / 4 * 4; };
  for (auto notes = elf.contents(elf.sections().at(".note")); !notes.empty();) {
    auto const note = read<Elf64_Nhdr>(notes, 0);
    notes = notes.substr(sizeof note + padded(note.n_namesz));
    if (note.n_type == metadata_note) {
      auto const metadata = nlohmann::json::from_msgpack(notes.substr(0, note.n_descsz));
      auto const triple = metadata.at("amdhsa.target").get<std::string>();
      auto const target = triple.substr(triple.find("gfx"));
      for (auto const& kernel : metadata.at("amdhsa.kernels")) {
        targets[target.substr(0, target.find(':'))][kernel.at(".name").get<std::string>()] = {
            kernel.at(".group_segment_fixed_size"), kernel.at(".private_segment_fixed_size"), kernel.at(".vgpr_count")};
      }
    }
    notes = notes.substr(padded(note.n_descsz));
  }
}

/// NVIDIA's is a list of attributes, and a section for each kernel's shared memory.
void read_nvidia(Elf const& elf, std::map<std::string, Kernels>& targets) {
  struct Attribute {
    std::uint8_t format;
    std::uint8_t kind;
    std::uint16_t size;  ///< Of what follows, in the sized format; otherwise the value itself.
  };
  constexpr std::uint8_t sized = 4;
  constexpr std::uint8_t stack_size = 0x12;
  constexpr std::uint8_t register_count = 0x2f;

  auto const sections = elf.sections();
  if (!sections.contains(".nv.info")) return;
  bool const since_cuda_13 = elf.header.e_ident[EI_ABIVERSION] >= 8;
  auto const architecture = elf.header.e_flags >> (since_cuda_13 ? 8 : 0) & 0xff;
  auto& kernels = targets["sm_" + std::to_string(architecture)];
  auto const symbols = sections.at(".symtab");
  for (auto list = elf.contents(sections.at(".nv.info")); !list.empty();) {
    auto const attribute = read<Attribute>(list, 0);
    if (attribute.format == sized && (attribute.kind == stack_size || attribute.kind == register_count)) {
      auto const symbol = read<Elf64_Sym>(elf.contents(symbols), read<std::uint32_t>(list, 4) * sizeof(Elf64_Sym));
      auto const name = elf.text(symbols.sh_link, symbol.st_name);
      (attribute.kind == stack_size ? kernels[name].scratch_bytes : kernels[name].registers) = read<int>(list, 8);
      // From sm_90 on, the section starts with the KiB that `Device::lds_reserved` counts.
      if (auto const shared = sections.find(".nv.shared." + name); shared != sections.end()) {
        kernels[name].lds_bytes = static_cast<int>(shared->second.sh_size) - (architecture >= 90 ? 1024 : 0);
      }
    }
    list = list.substr(sizeof attribute + (attribute.format == sized ? attribute.size : 0));
  }
}

}  // namespace

std::map<std::string, Kernels> read_code_objects(std::string_view program) {
  std::map<std::string, Kernels> targets;
  for (auto at = program.find(ELFMAG); at != std::string_view::npos; at = program.find(ELFMAG, at + 1)) {
    if (program.size() - at < sizeof(Elf64_Ehdr)) break;
    Elf const elf{program.substr(at)};
    if (elf.header.e_ehsize != sizeof(Elf64_Ehdr)) continue;
    if (elf.header.e_machine == EM_AMDGPU) read_amd(elf, targets);
    if (elf.header.e_machine == EM_CUDA) read_nvidia(elf, targets);
  }
  return targets;
}

}  // namespace test
