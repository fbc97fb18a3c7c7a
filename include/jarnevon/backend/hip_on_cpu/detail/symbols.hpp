#pragma once

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>

// A GPU's runtime reads a kernel's parameters and shared memory from its code object. Here the program's own symbol
// table stands in for that: a `__shared__` variable is a thread-local one whose name begins with its function's.
namespace jarnevon::detail::host {

struct KernelSymbol {
  std::string name;  ///< Mangled. Empty if the program is stripped.
  std::size_t shared_bytes = 0;
};

/// The symbols of the executable or shared object that holds an address.
class SymbolTable {
 public:
  explicit SymbolTable(void const* address) : address_(reinterpret_cast<std::uintptr_t>(address)) {
    dl_iterate_phdr([](dl_phdr_info* object, std::size_t,
                       void* self) { return static_cast<SymbolTable*>(self)->open_if_holder(*object) ? 1 : 0; },
                    this);
  }
  SymbolTable(SymbolTable const&) = delete;
  SymbolTable& operator=(SymbolTable const&) = delete;
  ~SymbolTable() {
    if (!file_.empty()) munmap(file_.data(), file_.size());
  }

  KernelSymbol kernel() const {
    KernelSymbol found;
    for (auto const& symbol : symbols_) {
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_value == address_) found.name = name_of(symbol);
    }
    if (found.name.empty()) return found;
    auto const scope =
        "_ZZ" + (found.name.starts_with("_Z") ? found.name.substr(2) : std::to_string(found.name.size()) + found.name) +
        "E";
    std::forward_list<std::string_view> counted;  // Each source that has a static kernel has its variables.
    for (auto const& symbol : symbols_) {
      if (ELF64_ST_TYPE(symbol.st_info) != STT_TLS || !name_of(symbol).starts_with(scope)) continue;
      if (std::find(counted.begin(), counted.end(), name_of(symbol)) != counted.end()) continue;
      counted.push_front(name_of(symbol));
      found.shared_bytes += symbol.st_size;
    }
    return found;
  }

 private:
  /// Without the suffix that the compiler gives a copy.
  std::string_view name_of(Elf64_Sym const& symbol) const {
    std::string_view const name = names_ + symbol.st_name;
    return name.substr(0, name.find('.'));
  }

  bool open_if_holder(dl_phdr_info const& object) {
    for (auto const& segment : std::span{object.dlpi_phdr, object.dlpi_phnum}) {
      if (segment.p_type == PT_LOAD && address_ - object.dlpi_addr - segment.p_vaddr < segment.p_memsz) {
        address_ -= object.dlpi_addr;
        read(*object.dlpi_name != '\0' ? object.dlpi_name : "/proc/self/exe");
        return true;
      }
    }
    return false;
  }

  void read(char const* path) {
    int const descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return;
    auto const size = static_cast<std::size_t>(lseek(descriptor, 0, SEEK_END));
    auto* const start = static_cast<char*>(mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0));
    close(descriptor);
    if (start == MAP_FAILED) return;
    file_ = {start, size};
    auto const& header = *reinterpret_cast<Elf64_Ehdr const*>(start);
    std::span const sections{reinterpret_cast<Elf64_Shdr const*>(start + header.e_shoff), header.e_shnum};
    for (auto const& section : sections) {
      if (section.sh_type != SHT_SYMTAB) continue;
      symbols_ = {reinterpret_cast<Elf64_Sym const*>(start + section.sh_offset), section.sh_size / sizeof(Elf64_Sym)};
      names_ = start + sections[section.sh_link].sh_offset;
    }
  }

  std::uintptr_t address_;
  std::span<char> file_;
  std::span<Elf64_Sym const> symbols_;
  char const* names_ = nullptr;
};

inline KernelSymbol const& symbol_of(void const* kernel) {
  static std::mutex mutex;
  // Static destructors may still launch. A map would add to the compile time of every source, and save no launch much.
  static auto* const known = new std::forward_list<std::pair<void const*, KernelSymbol>>;
  std::lock_guard const lock{mutex};
  for (auto const& [address, symbol] : *known) {
    if (address == kernel) return symbol;
  }
  return known->emplace_front(kernel, kernel != nullptr ? SymbolTable{kernel}.kernel() : KernelSymbol{}).second;
}

}  // namespace jarnevon::detail::host
