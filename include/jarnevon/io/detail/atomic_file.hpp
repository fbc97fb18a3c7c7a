#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <string>
#include <string_view>

#include <jarnevon/core/result.hpp>
#include <jarnevon/io/detail/file.hpp>
#include <jarnevon/io/detail/file_lock.hpp>

namespace jarnevon::detail {

/// The part of a path up to and including its last slash.
inline std::string folder_of(std::string const& path) { return path.substr(0, path.rfind('/') + 1); }

/// Where a chain of symbolic links ends, even if no file is there yet.
JARNEVON_COLD inline std::string link_target(std::string path) {
  constexpr int most_links = 40;
  std::array<char, PATH_MAX> target{};
  for (int links = 0; links < most_links; ++links) {
    auto const length = readlink(path.c_str(), target.data(), target.size());
    if (length <= 0) break;
    path = (target[0] == '/' ? "" : folder_of(path)) + std::string(target.data(), static_cast<std::size_t>(length));
  }
  return path;
}

/// The right to replace one file. Writers take turns, and readers see the old file or the new one, never a mix.
/// Only the content changes: symbolic links, the group and the permissions stay, and the owner where the system allows.
class FileUpdate {
 public:
  /// Waits for other writers.
  JARNEVON_COLD explicit FileUpdate(std::string const& path) : shown_(path), path_(link_target(path)) {
    if (!inspect()) return;
    if (!lock_.take(private_path("lock"))) {
      fail();
      return;
    }
    // Users' scripts take turns through this one. Another user's leftover may be closed to us, so it is optional.
    public_lock_.take(path_ + ".lock");
    inspect();  // The writer before us may have created the file.
  }

  /// Whether all is well so far.
  Result<void> state() const { return error_.empty() ? Result<void>{} : Error{error_}; }

  /// Replaces the file.
  JARNEVON_COLD Result<void> commit(std::string_view text) {
    if (!error_.empty()) return state();
    std::string temporary;
    File const file = create_temporary(temporary);
    if (!file) return fail();
    int const descriptor = fileno(file.get());
    bool const written = (!exists_ || copy_permissions(descriptor)) &&
                         std::fwrite(text.data(), 1, text.size(), file.get()) == text.size() &&
                         std::fflush(file.get()) == 0 && fsync(descriptor) == 0 &&
                         std::rename(temporary.c_str(), path_.c_str()) == 0;
    if (!written) {
      if (error_.empty()) fail();
      unlink(temporary.c_str());
    }
    return state();
  }

  /// Adds lines to the file in one write, without waiting for the disk. It does nothing, and gives false, unless the
  /// file starts with `header` and ends in a line end.
  Result<bool> append(std::string_view header, std::string_view lines) {
    if (!error_.empty()) return Error{error_};
    File const file{std::fopen(path_.c_str(), "r+be")};
    if (!file) return false;
    int const descriptor = fileno(file.get());
    std::string start(header.size(), '\0');
    char last = 0;
    if (pread(descriptor, start.data(), start.size(), 0) != std::ssize(start) || start != header ||
        pread(descriptor, &last, 1, old_.st_size - 1) != 1 || last != '\n') {
      return false;
    }
    errno = ENOSPC;  // A short write sets no error number.
    if (pwrite(descriptor, lines.data(), lines.size(), old_.st_size) == std::ssize(lines)) return true;
    auto const failure = fail();
    return ftruncate(descriptor, old_.st_size) == 0 ? failure : fail();
  }

 private:
  JARNEVON_COLD Error fail(std::string_view cause = std::strerror(errno)) {
    error_ = located(shown_, 0, concat("cannot write: ", cause));
    return {error_};
  }

  /// A hidden name beside the file, which no file of the user's has.
  JARNEVON_COLD std::string private_path(std::string_view purpose) const {
    constexpr std::size_t longest_name = 200;
    auto const folder = folder_of(path_);
    return concat(folder, ".", path_.substr(folder.size(), longest_name), ".jarnevon-", purpose);
  }

  /// Whether the file may be replaced. Renaming needs only the folder's permission, so we ask for the file's.
  JARNEVON_COLD bool inspect() {
    exists_ = stat(shown_.c_str(), &old_) == 0;
    if (!exists_) {
      if (errno != ENOENT || shown_.empty()) fail();
    } else if (!S_ISREG(old_.st_mode)) {
      fail("it is not a regular file");
    } else if ((old_.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0) {
      fail("the file is read-only");
    } else if (faccessat(AT_FDCWD, path_.c_str(), W_OK, AT_EACCESS) != 0) {
      fail();
    }
    return error_.empty();
  }

  /// A killed writer's temporary file is removed, or passed over if it is another user's.
  JARNEVON_COLD File create_temporary(std::string& name) const {
    for (int attempt = 0;; ++attempt) {
      name = private_path(std::to_string(attempt));
      unlink(name.c_str());
      File file{std::fopen(name.c_str(), "wbxe")};
      if (file || errno != EEXIST) return file;
    }
  }

  JARNEVON_COLD bool copy_permissions(int file) {
    // Only root may give a file away. The group matters if it has other rights than everyone else.
    bool const group_kept =
        fchown(file, old_.st_uid, old_.st_gid) == 0 || fchown(file, static_cast<uid_t>(-1), old_.st_gid) == 0;
    if (!group_kept && (old_.st_mode & S_IRWXG) >> 3 != (old_.st_mode & S_IRWXO)) {
      fail("the file would lose its group, to which you do not belong");
      return false;
    }
    constexpr char const* access_list = "system.posix_acl_access";
    std::array<char, 1 << 12> list{};
    auto const size = getxattr(path_.c_str(), access_list, list.data(), list.size());
    if (size <= 0) fremovexattr(file, access_list);  // The folder may have given it one.
    return (size <= 0 || fsetxattr(file, access_list, list.data(), static_cast<std::size_t>(size), 0) == 0) &&
           fchmod(file, old_.st_mode & 07777) == 0;
  }

  std::string shown_;
  std::string path_;
  FileStatus old_ = {};
  bool exists_ = false;
  FileLock lock_;
  FileLock public_lock_;
  std::string error_;
};

}  // namespace jarnevon::detail
