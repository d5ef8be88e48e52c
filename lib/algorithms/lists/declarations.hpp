// A builder's lists, checked, and the code that lets `generate` append to them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "clsplice/lists.hpp"
#include "codegen/prelude.hpp"

namespace clsplice::detail {

/// `lists/map.cl` is told by two bits a list which arrays it has.
inline constexpr std::size_t lists_in_a_word = 32;

struct ListForm {
  std::string name;
  DType dtype;
  std::size_t mother;  ///< Its own index, unless it shares another list's counts.
  bool drops_empty_lists;
};

SpecText lists_text(const ListBuilderSpec& spec);

/// @throws ArgumentError for a wrong name or a wrong sharing.
std::vector<ListForm> list_forms(const UserCode& code, const ListBuilderSpec& spec);

/// @throws ArgumentError, which cites `field`, if no list has that name.
std::size_t find_list(const UserCode& code, const std::vector<ListForm>& lists, std::string_view field,
                      std::string_view name);

/// All but the map's kernel. CLS_PARAMS ends with each list's entries and positions, the digests, and whether to count.
Recipe lists_recipe(const UserCode& code, const std::vector<ListForm>& lists, bool debug, Dispatch dispatch);

}  // namespace clsplice::detail
