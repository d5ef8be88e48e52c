// toml++ would put the fields in alphabetical order, so the text is made here.
#include "manifest/writing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/types.hpp"
#include "manifest/struct_text.hpp"

namespace clsplice::detail {
namespace {

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }

std::string on_one_line(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += is_control(c) ? fmt::format("\\u{:04x}", int{c}) : std::string(1, c);
  }
  return quoted + '"';
}

/// Code of several lines stays as it is, where TOML allows.
std::string toml_string(std::string_view text) {
  const bool is_plain = std::ranges::none_of(text, [](char c) { return is_control(c) && c != '\n' && c != '\t'; });
  if (is_plain && text.find('\n') != npos && text.find("'''") == npos && !text.ends_with('\'')) {
    return fmt::format("'''\n{}'''", text);
  }
  return on_one_line(text);
}

std::string assignment(std::string_view key, std::string_view value) {
  return fmt::format("{} = {}", is_identifier(key) ? std::string(key) : on_one_line(key), value);
}

/// Spells values, and notes what tells which structs they need.
class FieldWriter {
 public:
  std::string spell_field(const Field& field) {
    return std::visit([&](const auto& value) { return this->spell(*value); }, field.value);
  }

  /// Those that a type field holds, and those that any text or header names.
  std::map<std::string, std::string> structs() {
    const BuildOptions options = parse_options(options_);
    texts_.insert(texts_.begin(), {"options", options.definitions});
    for (const std::string& word : survey(texts_, options.include_dirs).identifiers) {
      try {
        if (const std::vector<DType> named = registered_structs(word); named.size() == 1) note(named.front());
      } catch (const ArgumentError&) {
        continue;  // The struct is badly described, and yet the spec was built: the word means something else.
      }
    }
    return structs_;
  }

  template <class Value>
  std::string spell(const std::map<std::string, Value>& map) {
    std::vector<std::string> pairs;
    pairs.reserve(map.size());
    for (const auto& [key, value] : map) pairs.push_back(assignment(key, spell(value)));
    return fmt::format("{{ {} }}", fmt::join(pairs, ", "));
  }

 private:
  void note(const DType& dtype) {
    if (dtype.kind() != Kind::structure || dtype == tandem_rng_type() ||
        !structs_.emplace(dtype.name(), members_text(dtype)).second)
      return;
    for (const StructMember& member : dtype.members()) note(member.dtype);
  }

  static std::string spell(const std::string& text) { return toml_string(text); }
  static std::string spell(bool flag) { return flag ? "true" : "false"; }
  static std::string spell(int number) { return std::to_string(number); }
  static std::string spell(const std::optional<Size>& size) { return size ? std::to_string(*size) : ""; }
  static std::string spell(const Choice& choice) { return toml_string(choice.names.at(choice.get())); }

  std::string spell(const Snippet& snippet) {
    texts_.push_back({"snippet", snippet});
    return toml_string(snippet);
  }

  std::string spell(const DType& dtype) {
    note(dtype);
    return spell(Snippet(dtype.name()));
  }

  std::string spell(const Options& options) {
    options_ = options;
    return spell(static_cast<const std::vector<std::string>&>(options));
  }

  std::string spell(const std::vector<Parameter>& parameters) {
    std::vector<std::string> declarations;
    for (const Parameter& parameter : parameters) {
      note(parameter.dtype);
      declarations.push_back(describe(parameter));
    }
    return toml_string(fmt::format("{}", fmt::join(declarations, ", ")));
  }

  template <class Item>
  requires requires(Item item) { fields_of(item); }
  std::string spell(Item item) {
    std::vector<std::string> pairs;
    for (const Field& field : fields_of(item)) pairs.push_back(assignment(field.name, spell_field(field)));
    return fmt::format("{{ {} }}", fmt::join(pairs, ", "));
  }

  template <class Item>
  std::string spell(const std::vector<Item>& items) {
    std::vector<std::string> spelled;
    spelled.reserve(items.size());
    for (const Item& item : items) spelled.push_back(spell(item));
    return fmt::format("[{}]", fmt::join(spelled, ", "));
  }

  std::vector<NamedText> texts_;
  std::vector<std::string> options_;
  std::map<std::string, std::string> structs_;
};

}  // namespace

std::string entry_text(const SpecKind& kind, std::any spec) {
  std::any defaults = kind.defaults;
  const Fields given = kind.fields(spec);
  const Fields usual = kind.fields(defaults);
  std::string text = fmt::format("[[kernel]]\nkind = \"{}\"\n", kind.name);
  FieldWriter writer;
  for (std::size_t index = 0; index < given.size(); ++index) {
    const std::string value = writer.spell_field(given[index]);
    if (value != FieldWriter().spell_field(usual[index])) text += assignment(given[index].name, value) + '\n';
  }
  if (const auto structs = writer.structs(); !structs.empty())
    text += assignment("structs", writer.spell(structs)) + '\n';
  return text;
}

}  // namespace clsplice::detail
