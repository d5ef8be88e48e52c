// Opening a user's file, refusing it, and saving one.
#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <functional>
#include <limits>  // csv.h needs it.
#include <memory>
#include <stdexcept>
#include <string>

#define CSV_IO_NO_THREAD
#include <libfccp/csv.h>

namespace programs {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// `place` is a file's name, perhaps with a line's number.
template <class... Values>
[[noreturn]] void refuse(const std::string& place, fmt::format_string<Values...> cause, Values&&... values) {
  throw std::runtime_error(place + ": " + fmt::format(cause, std::forward<Values>(values)...));
}

/// For the readers of csv.h, which by themselves take an error for the file's end, and a zero byte for a line's.
std::unique_ptr<io::ByteSourceBase> open_text(const std::string& path);

/// Afterwards the file is as it was, or has all that `write` wrote.
void save_file(const std::string& path, const std::function<void(std::FILE*)>& write);

}  // namespace programs
