// List building: each of many objects appends any number of entries to lists of its own.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clsplice/argument.hpp"
#include "clsplice/spec.hpp"

namespace clsplice {

namespace detail {
class ListBuilder;
}

struct ListDeclaration {
  Snippet name{};  ///< `generate` gets the statement `APPEND_name(value)`.
  DType dtype{};
};

struct ListBuilderSpec {
  Snippet arguments{};
  std::vector<ListDeclaration> lists{};
  /// Defines `void generate(LIST_ARG_DECL USER_ARG_DECL index_type i)`, which runs twice for each object and must
  /// append the same both times. `LIST_ARGS` and `USER_ARGS` pass those parameters on to other functions.
  Snippet generate{};
  /// From child to mother. They share `starts`, and an append to the child fills the slot of the mother's latest.
  std::map<std::string, std::string> count_sharing{};
  /// The lists whose `starts` skip the objects that append nothing. Children follow their mother.
  Names eliminate_empty_output_lists{};
  bool complex_kernel = false;  ///< A hint that `generate` is long or uneven, so objects go out in smaller lots.
  bool debug = false;           ///< Each call waits, and throws if `generate` appended differently the second time.
  DType index_dtype = "int";    ///< `index_type`, and the type of starts and indices.
  std::vector<cl::Device> devices{};  ///< Where it may run; by default on all of the context's.
  Snippet preamble{};                 ///< Functions, macros and tables for `generate`.
  Options options{};
  Snippet name = "build_lists";  ///< Begins the kernels' names in profiles.
  TypeAliases type_aliases{};
};

/// Room for a list's entries: one number for every list, or `{{"near", 1000}, {"far", 50}}`.
struct ListCapacity {
  ListCapacity() = default;
  template <std::integral T>
  ListCapacity(T entries) : of_each(entries) {}
  ListCapacity(Size entries) : of_each(entries) {}
  ListCapacity(std::initializer_list<std::pair<const std::string, Size>> entries) : by_name(entries) {}

  explicit operator bool() const { return of_each || !by_name.empty(); }

  std::optional<Size> of_each{};
  std::map<std::string, Size> by_name{};  ///< Overrides `of_each`.
};

struct ListBuilderCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  Names omit_lists{};  ///< Left out of the result. Appending to them does nothing.
  /// With it the call does not wait. The lists are then counted views, and entries past the capacity are dropped.
  ListCapacity capacity{};
};

/// The entries of object `i` are `lists[starts[i]]` up to but without `lists[starts[i + 1]]`.
struct BuiltList {
  std::size_t count;  ///< Of all entries; if the call had a capacity, that.
  Array starts;
  Array lists;
};

/// The lists by name.
class ListMap : public std::map<std::string, BuiltList> {
 public:
  /// @throws ArgumentError that names the lists, if that is not one of them.
  const BuiltList& at(std::string_view name) const;

 private:
  friend struct BuiltLists;
  friend class detail::ListBuilder;

  struct Compaction {
    Array nonempty_indices;
    Array compressed_indices;
  };

  const Compaction& compaction(const std::string& name) const;

  std::map<std::string, Compaction> compactions_;
};

struct BuiltLists {
  ListMap lists;
  cl::Event event;

  // Each throws ArgumentError unless that list was built with its empty lists eliminated.

  std::size_t num_nonempty_lists(const std::string& name) const { return nonempty_indices(name).size(); }
  /// The object that each remaining list belongs to.
  Array nonempty_indices(const std::string& name) const { return lists.compaction(name).nonempty_indices; }
  /// For each object, and one past the last: how many objects before it have entries.
  Array compressed_indices(const std::string& name) const { return lists.compaction(name).compressed_indices; }
};

/// Counts, allocates and fills the lists. Cheap to copy, safe to share between threads.
class ListOfListsBuilder {
 public:
  /// @throws ArgumentError for a wrong spec, BuildError for code that does not compile.
  ListOfListsBuilder(const cl::Context& context, const ListBuilderSpec& spec);

  /// Unless the call has a capacity, blocks until the entries are counted. The event covers writing them.
  /// @throws ArgumentError if the call disagrees with the spec, or a total is too large for `index_dtype`.
  BuiltLists enqueue(const ListBuilderCall& call, Size n_objects, std::span<const Argument> args) const;

  template <std::convertible_to<Argument>... Args>
  BuiltLists operator()(const ListBuilderCall& call, Size n_objects, const Args&... args) const {
    return enqueue(call, n_objects, std::array<Argument, sizeof...(Args)>{Argument(args)...});
  }

  template <std::convertible_to<Argument>... Args>
  BuiltLists operator()(Size n_objects, const Args&... args) const {
    return (*this)(ListBuilderCall{}, n_objects, args...);
  }

  /// With a list of arguments made at run time.
  BuiltLists operator()(const ListBuilderCall& call, Size n_objects, std::span<const Argument> args) const {
    return enqueue(call, n_objects, args);
  }

  BuiltLists operator()(Size n_objects, std::span<const Argument> args) const { return enqueue({}, n_objects, args); }

  // The same, with as many objects as a counted view has elements. They are templates so that `{}` is never that view.

  template <std::same_as<Array> View, std::convertible_to<Argument>... Args>
  BuiltLists operator()(const ListBuilderCall& call, const View& objects, const Args&... args) const {
    return enqueue_counted(call, objects, std::array<Argument, sizeof...(Args)>{Argument(args)...});
  }

  template <std::same_as<Array> View, std::convertible_to<Argument>... Args>
  BuiltLists operator()(const View& objects, const Args&... args) const {
    return (*this)(ListBuilderCall{}, objects, args...);
  }

  template <std::same_as<Array> View>
  BuiltLists operator()(const ListBuilderCall& call, const View& objects, std::span<const Argument> args) const {
    return enqueue_counted(call, objects, args);
  }

 private:
  BuiltLists enqueue_counted(const ListBuilderCall& call, const Array& objects, std::span<const Argument> args) const;

  std::shared_ptr<const detail::ListBuilder> impl_;
};

}  // namespace clsplice
