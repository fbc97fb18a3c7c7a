#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <jarnevon/core/detail/language.hpp>

#include <cerrno>
#include <string>

namespace jarnevon::detail {

using FileStatus = struct stat;

/// An exclusive `flock` on an empty file, which exists only while the lock is held or if its holder was killed.
class FileLock {
 public:
  FileLock() = default;
  FileLock(FileLock const&) = delete;
  FileLock& operator=(FileLock const&) = delete;
  ~FileLock() {
    if (descriptor_ < 0) return;
    // A file with something in it is the user's own, and merely has this name.
    if (FileStatus status{}; fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0) {
      unlink(path_.c_str());
    }
    close(descriptor_);
  }

  /// Waits for the lock. On failure, `errno` says why.
  bool take(std::string const& path) {
    path_ = path;
    while ((descriptor_ = open_or_create()) >= 0) {
      int const failure = flock(descriptor_, LOCK_EX) == 0 ? 0 : errno;
      // The holder removes the file, so a lock counts only if the name still leads to the locked file.
      FileStatus locked{};
      FileStatus named{};
      if (failure == 0 && fstat(descriptor_, &locked) == 0 && stat(path.c_str(), &named) == 0 &&
          locked.st_ino == named.st_ino) {
        return true;
      }
      close(descriptor_);
      descriptor_ = -1;
      errno = failure;
      if (failure != 0 && failure != EINTR) break;
    }
    return false;
  }

 private:
  int open_or_create() const {
    constexpr int flags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    constexpr mode_t everyone = 0666;
    while (true) {
      int file = open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | flags, everyone);
      if (file >= 0) fchmod(file, everyone);  // Whatever the umask, so that a leftover stops no other user.
      if (file >= 0 || errno != EEXIST) return file;
      file = open(path_.c_str(), O_RDWR | flags);
      if (file < 0 && errno == EACCES) file = open(path_.c_str(), O_RDONLY | flags);  // Enough, except on NFS.
      if (file >= 0 || errno != ENOENT) return file;
    }
  }

  std::string path_;
  int descriptor_ = -1;
};

}  // namespace jarnevon::detail
