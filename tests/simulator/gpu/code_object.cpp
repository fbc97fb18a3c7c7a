#include "code_object.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdio>

#include "memory.hpp"
#include "settings.hpp"
#include "support/elf.hpp"

namespace simulator {

using test::read;

std::unique_ptr<CodeObject> CodeObject::from_bundle(char const* bundle, std::string_view target) {
  constexpr std::string_view magic = "__CLANG_OFFLOAD_BUNDLE__";
  if (std::string_view{bundle, magic.size()} != magic) give_up("compressed offload bundles are not implemented");
  struct Entry {
    U64 offset;
    U64 size;
    U64 name_size;
  };
  char const* next = bundle + magic.size() + sizeof(U64);
  for (auto left = read<U64>({bundle + magic.size(), sizeof(U64)}, 0); left > 0; --left) {
    auto const entry = read<Entry>({next, sizeof(Entry)}, 0);
    std::string_view const name{next + sizeof(Entry), entry.name_size};
    if (name.find(target) != name.npos)
      return std::make_unique<CodeObject>(std::string_view{bundle + entry.offset, entry.size});
    next = name.data() + name.size();
  }
  return nullptr;
}

CodeObject::CodeObject(std::string_view elf_bytes) : elf_(elf_bytes) {
  test::Elf const elf{elf_bytes};
  auto const sections = elf.sections();
  for (auto const& [name, section] : sections) {
    if (section.sh_type == SHT_RELA) give_up("relocations are not implemented");
    if ((section.sh_flags & SHF_ALLOC) == 0) continue;
    image_.resize(std::max(image_.size(), section.sh_addr + section.sh_size));
    if (section.sh_type != SHT_NOBITS)
      std::memcpy(&image_[section.sh_addr], elf.contents(section).data(), section.sh_size);
  }
  lines_.resize(image_.size() / 4 + 1);
  memory::share(image_.data(), image_.size());

  std::map<std::string, U64> addresses;
  auto const& symbols = sections.at(".symtab");
  for (std::size_t at = 0; at < symbols.sh_size; at += sizeof(Elf64_Sym)) {
    auto const symbol = read<Elf64_Sym>(elf.contents(symbols), at);
    addresses[elf.text(symbols.sh_link, symbol.st_name)] = symbol.st_value;
    if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC) function_sizes_[symbol.st_value] = symbol.st_size;
  }
  auto const metadata = test::amd_metadata(elf);
  for (auto const& described : metadata.at("amdhsa.kernels")) {
    Kernel kernel{described.at(".name"),
                  {},
                  described.at(".kernarg_segment_size"),
                  described.at(".max_flat_workgroup_size"),
                  described.at(".vgpr_count"),
                  &image_[addresses.at(described.at(".symbol"))]};
    for (auto const& argument : described.value(".args", nlohmann::json::array())) {
      kernel.arguments.push_back({argument.at(".value_kind"), argument.at(".offset"), argument.at(".size")});
    }
    kernels_[kernel.name] = kernel;
  }
}

CodeObject::Line const& CodeObject::prepare(U64 offset) {
  if (offset >= image_.size()) fault("a jump out of the code");
  if (!lines_[offset / 4]) disassemble_function_at(offset);
  if (!lines_[offset / 4]) give_up(SIMULATOR_OBJDUMP " did not disassemble the code");
  auto& line = *lines_[offset / 4];
  line.step = translate(Instruction{line.text});
  return line;
}

void CodeObject::disassemble_function_at(U64 offset) {
  auto const [start, size] = *std::prev(function_sizes_.upper_bound(offset));
  int const file = memfd_create("code object", 0);
  if (write(file, elf_.data(), elf_.size()) != std::ssize(elf_)) give_up("cannot hand the code to the disassembler");
  auto const command = "'" SIMULATOR_OBJDUMP "' -d /dev/fd/" + std::to_string(file) +
                       " --start-address=" + std::to_string(start) + " --stop-address=" + std::to_string(start + size);
  std::FILE* const listing = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor): it holds no input.
  // An instruction's line ends in a comment with its address and its one or two words.
  for (std::array<char, 1024> buffer{};
       listing != nullptr && std::fgets(buffer.data(), buffer.size(), listing) != nullptr;) {
    std::string const text{buffer.data()};
    auto const comment = text.find("// ");
    if (!text.starts_with('\t') || comment == std::string::npos) continue;
    auto const second_word = text.find(": ", comment) + std::size(": 12345678");
    bool const is_long = second_word < text.size() && std::isxdigit(text[second_word]) != 0;
    lines_.at(std::stoull(text.substr(comment + 3), nullptr, 16) / 4) =
        std::make_unique<Line>(Line{text.substr(1, comment - 1), is_long ? 8U : 4U});
  }
  if (listing != nullptr) pclose(listing);
  close(file);
}

}  // namespace simulator
