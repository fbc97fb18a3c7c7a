#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>

#include <jarnevon/core/detail/file.hpp>

namespace jarnevon::detail {

/// The right to replace one file. Writers take turns, and readers see the old file or the new one, never a mix.
class FileUpdate {
 public:
  /// Waits for other writers.
  explicit FileUpdate(std::string const& path) : shown_(path), path_(path) {
    // Replace what a symbolic link points to, not the link.
    if (std::array<char, PATH_MAX> resolved{}; realpath(path.c_str(), resolved.data()) != nullptr) {
      path_ = resolved.data();
    }
    exists_ = stat(path_.c_str(), &old_) == 0;
    if (exists_ && !S_ISREG(old_.st_mode)) {
      error_ = located(shown_, 0, "cannot write: it is not a regular file");
    } else if (!lock()) {
      fail();
    }
  }
  FileUpdate(FileUpdate const&) = delete;
  FileUpdate& operator=(FileUpdate const&) = delete;
  ~FileUpdate() {
    if (lock_) unlink(lock_path().c_str());
  }

  /// Empty while all is well.
  std::string const& error() const { return error_; }

  /// Replaces the file, and returns `error()`.
  std::string const& commit(std::string_view text) {
    if (!error_.empty()) return error_;
    auto const temporary = path_ + ".new";
    unlink(temporary.c_str());  // A killed writer may have left one.
    File const file{std::fopen(temporary.c_str(), "wbxe")};
    bool const written = file && std::fwrite(text.data(), 1, text.size(), file.get()) == text.size() &&
                         std::fflush(file.get()) == 0 &&
                         (!exists_ || fchmod(fileno(file.get()), old_.st_mode & 0777) == 0) &&
                         fsync(fileno(file.get())) == 0 && std::rename(temporary.c_str(), path_.c_str()) == 0;
    if (!written) {
      fail();
      unlink(temporary.c_str());
    }
    return error_;
  }

 private:
  using FileStatus = struct stat;

  std::string lock_path() const { return path_ + ".lock"; }
  void fail() { error_ = located(shown_, 0, concat("cannot write: ", std::strerror(errno))); }

  bool lock() {
    // The holder removes the lock file, so a lock counts only if the name still leads to the locked file.
    while (File file{std::fopen(lock_path().c_str(), "ae")}) {
      if (flock(fileno(file.get()), LOCK_EX) != 0) {
        if (errno == EINTR) continue;
        return false;
      }
      FileStatus locked{};
      FileStatus named{};
      if (fstat(fileno(file.get()), &locked) == 0 && stat(lock_path().c_str(), &named) == 0 &&
          locked.st_ino == named.st_ino) {
        lock_ = std::move(file);
        return true;
      }
    }
    return false;
  }

  std::string shown_;
  std::string path_;
  FileStatus old_ = {};
  bool exists_ = false;
  File lock_;
  std::string error_;
};

}  // namespace jarnevon::detail
