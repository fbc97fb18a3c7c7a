#include "tools/import/import.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/profile/detail/file.hpp>
#include <jarnevon/table/detail/file/write.hpp>

#include "tools/import/formats.hpp"
#include "tools/shapes/workload_csv.hpp"
#include "tools/tables/field_order.hpp"
#include "tools/tables/files.hpp"

namespace jarnevon::tools {

namespace {

/// A file that is in none of the formats. In a folder it is passed over.
class UnknownFormat : public InputError {
 public:
  using InputError::InputError;
};

std::string read_unpacked(std::string const& path) {
  auto file = read_file(path, max_file_bytes, Gzipped::pass);
  if (file.error == "the file is not UTF-8 text") throw UnknownFormat{located(path, 0, file.error)};
  if (!file.error.empty()) throw InputError{located(path, 0, file.error)};
  return file.text.starts_with(gzip_magic) ? gunzip(path, file.text) : std::move(file.text);
}

bool is_our_file(std::string_view text) { return has_header(text, {"schema_version", "kind"}); }

std::string why_unknown(ImportRequest const& request, std::string_view text) {
  auto const& path = request.path;
  Lines lines{text};
  for (std::string_view line; lines.next(line);) {
    if (line.size() > max_line_bytes) return located(path, lines.number(), long_line_fault);
  }
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) return located(path, 0, "the file is empty");
  if (is_our_file(text))
    return located(path, 0, "this is a Jarnevon file already; `table merge` or `profile merge` adds it to another");
  if (!request.time_column.empty())
    return located(path, 0, concat("there is no column ", in_quotes(request.time_column)));
  return located(path, 0,
                 "the format is not known; name it with --format. A CSV file of times needs the columns candidate and "
                 "time_us, or else --time-column");
}

std::size_t count_filled_lines(std::string_view text) {
  std::size_t count = 0;
  Lines lines{text};
  for (std::string_view line; lines.next(line);) count += line.find_first_not_of(" \t,;\"") != line.npos ? 1 : 0;
  return count;
}

/// Those of its subfolders too, in the order in which versions in their names rise.
std::vector<std::string> files_in(std::string const& folder) {
  std::vector<std::string> paths;
  try {
    for (auto const& entry : std::filesystem::recursive_directory_iterator{folder}) {
      if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.')) paths.push_back(entry.path());
    }
  } catch (std::filesystem::filesystem_error const& error) {
    throw InputError{located(folder, 0, error.code().message())};
  }
  sort_by(paths, naturally_before);
  return paths;
}

/// Gathers what several files hold.
class Importer {
 public:
  Importer(Context const& context, ImportRequest request) : context_(context), request_(std::move(request)) {}

  void read_file(std::string const& path) {
    request_.path = path;
    auto const text = read_unpacked(path);
    ImportSource const source{context_, request_, text};
    auto const* const format = is_our_file(text) ? nullptr : format_of(source);
    if (format == nullptr) throw UnknownFormat{why_unknown(request_, text)};
    check_options(request_, *format);
    auto const contents = format->read(source);
    if (contents.timings.empty() && contents.calls.shapes.empty())
      throw source.error(0, concat("read as ", format->name, ", it has no timings and no shapes"));
    if (!contents.timings.empty()) tables_.emplace_back(to_rows(source, contents)).path = path;
    for (auto const& [shape, usage] : contents.calls.shapes) {
      if (!add_usage(imported_.profile, {shape.operation, with_given_fields(request_, shape.workload)}, usage))
        throw source.error(0, "the calls of a shape pass 2^64 - 1");
    }
    if (!tables_.empty() && !imported_.profile.shapes.empty())
      throw source.error(0, "some of the files hold times and others calls; import each kind by itself");
    imported_.formats.insert(format->name);
    imported_.files += 1;
    imported_.used_lines += contents.used_lines;
    if (contents.used_lines > 0) imported_.skipped_lines += count_filled_lines(text) - contents.used_lines;
  }

  /// With --format, only the files that have its mark are read.
  void read_folder(std::string const& folder) {
    std::vector<std::string> others;
    auto const paths = files_in(folder);
    for (auto const& path : paths) {
      try {
        if (!request_.format.empty()) require_mark(path);
        read_file(path);
      } catch (UnknownFormat const&) {
        others.push_back(path);
      }
    }
    if (others.size() == paths.size()) throw InputError{located(folder, 0, "the folder has no file to import")};
    if (others.empty()) return;
    context_.notice(concat("skipped ", std::to_string(others.size()), " files of other formats, such as ", others[0]));
  }

  Imported finish() && {
    imported_.rows = tables_.size() == 1 ? std::move(tables_.front()) : latest_rows();
    return std::move(imported_);
  }

 private:
  void require_mark(std::string const& path) const {
    auto const text = read_unpacked(path);
    ImportSource const source{context_, request_, text};
    if (!format_of(source)->has_mark(source)) throw UnknownFormat{path};
  }

  /// As if the files were imported one after another, but without sorting the rows once for each.
  Table latest_rows() const {
    std::map<std::string, Table const*> latest;
    Table rows;
    for (auto place = tables_.size(); place-- > 0;) {
      auto const& table = tables_[place];
      Table const* later = nullptr;
      for (auto const& row : table.rows()) {
        auto const result =
            row.status == RowStatus::won ? "" : concat(spelled(row.status), "\n", in_name_order(row.candidate));
        auto const key = concat(row.operation, "\n", row.device, "\n", in_name_order(row.workload), "\n", result);
        if (auto const [entry, is_new] = latest.try_emplace(key, &table); is_new) {
          rows.add(row);
        } else {
          later = entry->second;
        }
      }
      if (later != nullptr) context_.notice(concat(later->path, " replaces results of ", table.path));
    }
    unify(rows);
    return rows;
  }

  Context const& context_;
  ImportRequest request_;
  std::vector<Table> tables_;
  Imported imported_{.profile = {ProfileFlavour::imported}};
};

}  // namespace

Imported import_files(Context const& context, ImportRequest request, std::span<std::string const> paths) {
  if (std::ranges::any_of(request.workload + request.operation, is_control))
    throw UsageError{"--op and --workload must each be one line"};
  request.operation = std::string{trim(request.operation)};
  Importer importer{context, std::move(request)};
  for (auto const& path : paths) {
    if (std::error_code unreadable; std::filesystem::is_directory(path, unreadable)) {
      importer.read_folder(path);
    } else {
      importer.read_file(path);
    }
  }
  return std::move(importer).finish();
}

Imported import_file(Context const& context, ImportRequest const& request) {
  return import_files(context, request, {&request.path, 1});
}

Table import_timings(Context const& context, ImportRequest const& request) {
  auto imported = import_file(context, request);
  if (imported.rows.rows().empty()) throw InputError{located(request.path, 0, "it holds calls, and no times")};
  return std::move(imported.rows);
}

Table open_timings(Context const& context, std::string const& path) {
  bool const is_table = !std::filesystem::is_directory(path) && is_our_file(read_unpacked(path));
  return is_table ? open_table(context, path) : import_timings(context, {path});
}

std::size_t add_imported_rows(Table& table, Table const& rows) {
  if (table.rows().empty()) {
    table = spelled_like({}, rows);
    return 0;
  }
  auto const before = table;
  add_measurements(table, spelled_like(before, rows));
  auto const has_changed = [&](Row const& old) {
    auto const problem = table.rows_of(old);
    auto const now = std::ranges::lower_bound(problem, old.candidate, naturally_before, &Row::candidate);
    return now == problem.end() || now->candidate != old.candidate || now->status != old.status ||
           now->time_us != old.time_us;
  };
  return std::ranges::count_if(before.rows(), [&](Row const& row) { return row.is_timing() && has_changed(row); });
}

void save_imported(Context const& context, std::string const& path, Imported const& imported) {
  if (imported.rows.rows().empty()) return or_throw(accumulate_profile(path, imported.profile));
  std::size_t changed = 0;
  save_table(context, path, [&](Table& table) { changed = add_imported_rows(table, imported.rows); });
  if (changed > 0) context.notice(concat(path, ": ", std::to_string(changed), " older results are replaced"));
}

}  // namespace jarnevon::tools
