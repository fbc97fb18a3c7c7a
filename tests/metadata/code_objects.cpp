#include "metadata/code_objects.hpp"

#include "support/elf.hpp"

namespace test {
namespace {

void read_amd(Elf const& elf, std::map<std::string, Kernels>& targets) {
  auto const metadata = amd_metadata(elf);
  auto const triple = metadata.at("amdhsa.target").get<std::string>();
  auto const target = triple.substr(triple.find("gfx"));
  for (auto const& kernel : metadata.at("amdhsa.kernels")) {
    targets[target.substr(0, target.find(':'))][kernel.at(".name").get<std::string>()] = {
        kernel.at(".group_segment_fixed_size"), kernel.at(".private_segment_fixed_size"), kernel.at(".vgpr_count")};
  }
}

/// NVIDIA's metadata is a list of attributes, and a section for each kernel's shared memory.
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
