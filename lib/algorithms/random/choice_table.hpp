// What the copies of a ChoiceTable share.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

#include "clsplice/array.hpp"

namespace clsplice::detail {

struct ChoiceColumns {
  std::size_t start_of(std::size_t column) const;
  std::string_view bytes() const {
    return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(words[0])};
  }

  std::vector<std::uint64_t> words;  ///< As tandem_choice reads them.
  std::mutex mutex;
  std::map<cl_context, Array> on_devices;
};

}  // namespace clsplice::detail
