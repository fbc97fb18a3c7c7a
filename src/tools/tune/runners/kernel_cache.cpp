#include "tools/tune/runners/kernel_cache.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include <jarnevon/core/detail/lasting_text.hpp>
#include <jarnevon/core/detail/numbers.hpp>

#include "tools/fingerprint/fingerprint.hpp"
#include "tools/tables/files.hpp"

namespace jarnevon::tools {

namespace {

constexpr double longest_compilation_s = 600;

/// The first error that names a line of the source, or a limit of the GPU. Any other may be the compiler's or the
/// machine's.
std::string error_in_source(std::string_view log) {
  while (!log.empty()) {
    auto const line = take_until(log, '\n');
    auto const has = [&](std::string_view text) { return line.find(text) != std::string_view::npos; };
    auto const at = line.find(": error");
    if (at != std::string_view::npos && at > 0 && (is_digit(line[at - 1]) || line[at - 1] == ')'))
      return std::string{line.substr(at + 2)};
    if (has("error") && (has("exceeds limit") || has("limit exceeded") || has("uses too much")))
      return std::string{line};
  }
  return "";
}

std::string command_file_of(Tunable const& tunable) {
  if (!tunable.recipe.command_file.empty()) return std::string{tunable.recipe.command_file};
  throw UsageError{concat("the space of ", tunable.operation->name,
                          " is large, and this tuner cannot compile its kernels; give its OPERATION_HEADER to "
                          "jarnevon_add_table or jarnevon_add_tuner")};
}

}  // namespace

KernelCache::PrivateFolder::PrivateFolder(std::string const& root)
    : path(std::filesystem::absolute(root) / "work-XXXXXX") {
  std::filesystem::create_directories(root);
  if (mkdtemp(path.data()) == nullptr)
    throw InputError{concat(root, ": cannot make a folder in it: ", std::strerror(errno))};
}

KernelCache::PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

KernelCache::KernelCache(Tunable const& tunable, std::string const& root, int jobs, Deadline deadline)
    : operation_(*tunable.operation),
      type_name_(tunable.recipe.type_name),
      jobs_(static_cast<std::size_t>(jobs)),
      deadline_(deadline),
      command_(command_file_of(tunable)),
      scratch_(root) {
  key_ = read_sources();
  folder_ = std::filesystem::absolute(root) / code::hexadecimal(key_, 16);
  std::filesystem::create_directories(folder_);
}

/// Gives a hash of all that decides what the compiler makes.
std::uint64_t KernelCache::read_sources() {
  double const seconds = std::clamp(deadline_.left(), 15.0, longest_compilation_s);
  auto const output = scratch_.path + "/output";
  auto const compiler = compiler_output(command_, {command_.words.front(), "--version"}, output, seconds);
  is_nvcc_ = compiler.starts_with("nvcc");
  code::Sources const sources{command_};

  auto hash = hash_text(concat(compiler, type_name_));
  for (auto const& found : code::fingerprints_of(sources.program(), command_, compiler)) {
    if (found.operation != operation_.name) continue;
    if (is_other_code(found.text, operation_.fingerprint())) {
      throw InputError{concat("the source of ", operation_.name, " has changed since this tuner ",
                              key_ == 0 ? "was built" : "started", "; build the tuner, and run it again")};
    }
    if (operation_.fingerprint().empty()) register_fingerprint(lasting(found.operation), lasting(found.text));
    hash = hash_combine(hash, hash_text(found.text));
  }
  for (auto const& word : command_.words) hash = hash_combine(hash, hash_text(word));
  hash = hash_combine(hash, hash_words(code::stamp_of(command_.words.front())));
  auto const preprocessed = compiler_output(command_, command_with({"-E", command_.source}), output, seconds);
  for (std::string_view lines = preprocessed; !lines.empty();) {
    // Line markers name the compiler's temporary files, and blank lines stand for comments.
    auto const line = trim(take_until(lines, '\n'));
    if (!line.empty() && !line.starts_with("# ")) hash = hash_combine(hash, hash_text(line));
  }
  sources_ = sources.files();
  return hash;
}

/// What was compiled while a file was written may hold any text, even if the edit has been undone, so it starts again.
void KernelCache::check_for_edits() {
  if (std::ranges::none_of(sources_, &code::SourceFile::was_written_since)) return;
  for (auto& job : queue_) job.process.reset();
  auto const before = sources_;
  if (read_sources() == key_) return;
  sources_ = before;
  throw InputError{concat("the source of ", operation_.name,
                          " has changed since this tuner started; build the tuner, and run it again")};
}

std::vector<std::string> KernelCache::command_with(std::vector<std::string> const& arguments) const {
  // A compiler that is killed leaves its temporary files behind.
  std::vector<std::string> words{"env", "TMPDIR=" + scratch_.path};
  words.insert(words.end(), command_.words.begin(), command_.words.end());
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

std::string KernelCache::path_of(int candidate) const {
  return concat(folder_, "/", kernel_symbol(operation_.search_space[0], operation_.point(candidate)), ".so");
}

bool KernelCache::is_known(int candidate) const {
  auto const path = path_of(candidate);
  return failures_.contains(path) || std::filesystem::exists(path);
}

void KernelCache::start(std::span<int const> candidates) {
  for (int const candidate : candidates) {
    if (!operation_.is_point(candidate) || is_known(candidate)) continue;
    auto const holds_it = [&, path = path_of(candidate)](Job const& job) {
      return std::ranges::any_of(job.candidates, [&](int other) { return path_of(other) == path; });
    };
    if (std::ranges::any_of(queue_, holds_it)) continue;
    if (queue_.empty() || !queue_.back().stem.empty() || queue_.back().candidates.size() == kernels_per_job) {
      queue_.emplace_back(std::vector<int>{});
    }
    queue_.back().candidates.push_back(candidate);
  }
  advance();
}

void KernelCache::launch(Job& job) {
  auto const& space = operation_.search_space[0];
  auto source = read_text(command_.source);
  for (int const candidate : job.candidates) {
    auto const point = operation_.point(candidate);
    source += concat("JARNEVON_SEARCHED_KERNEL(", kernel_symbol(space, point), ", ", type_name_);
    for (std::size_t axis = 0; axis < point.size(); ++axis)
      source += ", " + std::to_string(space.axes[axis].at_runtime ? 0 : point[axis]);
    source += ")\n";
  }
  job.stem = concat(scratch_.path, "/", std::to_string(++launched_));
  or_throw(FileUpdate{job.stem + ".cpp"}.commit(source));
  auto words = command_with({"-shared", job.stem + ".cpp", "-o", job.stem + ".so"});
  // With a runtime of its own, the kernel would see neither the tuner's streams and device nor its last error.
  if (is_nvcc_) words.insert(words.end(), {"-cudart", "none"});
  job.limit = Deadline{slowest_s_ == 0 ? longest_compilation_s : std::max(20 * slowest_s_, 60.0)};
  job.process.emplace(std::move(words), command_.folder, job.stem + ".log", job.stem + ".log");
}

/// Without a status, the compiler has hung.
void KernelCache::finish(Job const& job, std::optional<int> status) {
  auto const log = code::SourceFile{job.stem + ".log"}.text;
  auto const first = path_of(job.candidates.front());
  if (status == 0) {
    slowest_s_ = std::max(slowest_s_, job.limit.elapsed());
    for (int const candidate : job.candidates) {
      if (link((job.stem + ".so").c_str(), path_of(candidate).c_str()) == 0 || errno == EEXIST) continue;
      throw InputError{concat(path_of(candidate), ": it cannot be made: ", std::strerror(errno))};
    }
  } else if (job.candidates.size() > 1) {
    // To see which of them is at fault. With a stem, a job takes no further kernel.
    for (int const candidate : job.candidates) queue_.emplace_back(std::vector{candidate}).stem = job.stem;
  } else if (auto const error = error_in_source(log); status && !error.empty()) {
    failures_.try_emplace(first, RowStatus::not_compiled, error);
  } else {
    failures_.try_emplace(
        first, RowStatus::left_out,
        status ? concat("the compiler broke down: ", trim(log.substr(0, std::min<std::size_t>(log.find('\n'), 200))))
               : "the compiler hung");
  }
  for (auto const* const ending : {".cpp", ".so", ".log"}) unlink((job.stem + ending).c_str());
}

/// Collects what has ended, and fills the free places.
void KernelCache::advance() {
  if (deadline_.passed()) return queue_.clear();
  for (auto job = queue_.begin(); job != queue_.end();) {
    bool const is_over = job->process && (job->process->wait(0) || job->limit.passed());
    if (is_over) check_for_edits();
    if (is_over && job->process) {
      finish(*job, job->process->wait(0));
      job = queue_.erase(job);
    } else {
      ++job;
    }
  }
  std::size_t place = 0;
  for (auto& job : queue_) {
    if (place++ < jobs_ && !job.process) launch(job);
  }
}

bool KernelCache::require(int candidate) {
  if (!operation_.is_point(candidate)) return true;
  for (start({&candidate, 1}); !is_known(candidate); advance()) {
    if (queue_.empty()) return false;
    queue_.front().process->wait(std::min(deadline_.left(), 0.02));
  }
  if (auto const failure = failures_.find(path_of(candidate)); failure != failures_.end())
    throw TrialFailure{failure->second};
  return true;
}

}  // namespace jarnevon::tools
