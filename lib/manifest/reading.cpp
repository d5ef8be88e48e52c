#include "manifest/reading.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <system_error>

#include "clsplice/manifest.hpp"
#include "core/check.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "core/types.hpp"
#include "manifest/struct_text.hpp"
#include "manifest/toml.hpp"

namespace clsplice {
namespace detail {
namespace {

/// The text of a manifest, and errors that point into it.
class Document {
 public:
  Document(std::string_view text, const std::string& file) : file_(file) {
    if (text.size() > largest_manifest) refuse("{}: a manifest may have at most {} MiB", file, largest_manifest >> 20);
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
      refuse("{}: this is UTF-16; save it as UTF-8", file);
    // toml++ would skip a second mark, and its columns would no longer be ours.
    while (text.size() != without_byte_order_mark(text).size()) text = without_byte_order_mark(text);
    text_ = text;
    try {
      root_ = parse_toml(text, file);
    } catch (const toml::parse_error& error) {
      const std::string_view complaint = error.description();
      const bool is_in_value = complaint.find("key-value") != npos || complaint.find("parsing value") != npos ||
                               complaint.find("floating-point") != npos || complaint.find("integer") != npos;
      refuse("{}: {}{}", place(error.source()), complaint, is_in_value ? " (does a snippet lack its quotes?)" : "");
    }
  }

  const toml::table& root() const { return root_; }
  std::string place(const toml::source_region& region) const { return fmt::format("{}:{}", file_, region.begin.line); }

  [[noreturn]] void reject(const toml::node& node, std::string_view field, std::string_view complaint) const {
    refuse("{}: {}: {}", place(node.source()), field, complaint);
  }

  [[noreturn]] void reject_name(const toml::source_region& region, std::string_view what, std::string_view name,
                                const std::vector<std::string_view>& valid) const {
    refuse("{}: unknown {} '{}'; the nearest is '{}', of: {}", place(region), what, name, nearest(name, valid),
           fmt::join(valid, ", "));
  }

  /// Counts a value that a spec will hold. Lists of types multiply what a small file asks for.
  void charge(std::size_t bytes) const {
    charged_ += bytes + sizeof(std::string);
    if (is_overdrawn())
      refuse("{}: with each combination of types written out, it has more than {} MiB", file_, largest_expansion >> 20);
  }
  void count_spec() const {
    if (++specs_ > most_manifest_specs) refuse("{}: it stands for more than {} specs", file_, most_manifest_specs);
  }
  /// Then the whole file is at fault, not an entry.
  bool is_overdrawn() const { return charged_ > largest_expansion || specs_ > most_manifest_specs; }

  const toml::table& table(const toml::node& node, std::string_view field) const {
    if (!node.is_table()) reject(node, field, "expected a table");
    return *node.as_table();
  }

  /// A number without quotes is the C constant as it was typed: 0, 0.0 and 0x0 are three snippets.
  std::string text(const toml::node& node, std::string_view field) const {
    charge(node.is_string() ? node.as_string()->get().size() : 0);
    if (const auto* string = node.as_string()) return string->get();
    if (const auto* real = node.as_floating_point(); real != nullptr && !std::isfinite(real->get())) {
      return std::isnan(real->get()) ? "NAN" : real->get() < 0 ? "-INFINITY" : "INFINITY";
    }
    if (!node.is_number() && !node.is_boolean()) reject(node, field, "expected text");
    std::string word = word_at(node.source().begin);
    charge(word.size());
    std::erase(word, '_');
    return word.starts_with("0o") || word.starts_with("0b") ? std::to_string(node.as_integer()->get()) : word;
  }

 private:
  /// Places count characters, not bytes. A line may be the whole file, so it is not walked for each number.
  void index_characters() const {
    line_starts_.push_back(0);
    for (std::size_t at = 0; at < text_.size(); ++at) {
      if ((text_[at] & 0xc0) != 0x80) characters_.push_back(static_cast<std::uint32_t>(at));
      if (text_[at] == '\n') line_starts_.push_back(characters_.size());
    }
  }

  std::string word_at(const toml::source_position& position) const {
    if (line_starts_.empty()) index_characters();
    const std::string_view rest =
        text_.substr(characters_.at(line_starts_.at(position.line - 1) + position.column - 1));
    return std::string(rest.substr(0, rest.find_first_of(" \t\r\n,]}#")));
  }

  const std::string& file_;
  std::string_view text_;
  mutable std::vector<std::uint32_t> characters_;  // Where each begins.
  mutable std::vector<std::size_t> line_starts_;   // Among those.
  mutable std::size_t charged_ = 0;
  mutable std::size_t specs_ = 0;
  toml::table root_;
};

/// The elements of a list. One value alone is a list of one.
std::vector<const toml::node*> elements_of(const toml::node& node) {
  if (!node.is_array()) return {&node};
  std::vector<const toml::node*> elements;
  for (const toml::node& element : *node.as_array()) elements.push_back(&element);
  return elements;
}

/// Reads a `structs` table, in which they may come in any order.
class StructReader {
 public:
  StructReader(const Document& document, const toml::node& node, std::vector<DType>& structs)
      : document_(document), table_(document.table(node, "structs")), structs_(structs), scope_(structs) {}

  void read_all() {
    if (table_.size() > most_structs)
      document_.reject(table_, "structs", fmt::format("there are more than {}", most_structs));
    for (const auto& [name, members] : table_) look_up(std::string(name.str()));
  }

 private:
  DType look_up(const std::string& name) {
    const toml::node* members = table_.get(name);
    if (members == nullptr || done_.contains(name)) return complete_type(name);
    if (++depth_ > deepest_structs) refuse("it contains itself, or structs more than {} deep", deepest_structs);
    const std::string text = document_.text(*members, name);
    try {
      structs_.push_back(parse_struct(name, text, [&](const std::string& other) { return look_up(other); }));
    } catch (const ArgumentError& error) {
      if (std::exchange(depth_, 0) == 0) throw;  // A struct within has said where.
      document_.reject(*members, "struct " + name, error.what());
    }
    --depth_;
    document_.charge(member_total(structs_.back()));
    done_.insert(name);
    return structs_.back();
  }

  const Document& document_;
  const toml::table& table_;
  std::vector<DType>& structs_;
  StructScope scope_;
  NameSet done_;
  std::size_t depth_ = 0;
};

/// Fills in fields. Wherever a list stands for a type, it takes the one that its `choice` of all combinations has.
class FieldReader {
 public:
  FieldReader(const Document& document, std::size_t choice) : document_(document), choice_(choice) {}

  std::size_t combinations() const { return combinations_; }
  /// "T = float, U = int".
  const std::string& chosen() const { return chosen_; }

  void read_table(const toml::table& table, const Fields& fields, std::vector<std::string_view> other_names = {}) {
    for (const auto& [key, node] : table) {
      if (std::ranges::count(other_names, key.str()) != 0) continue;
      const auto field = std::ranges::find(fields, key.str(), &Field::name);
      if (field == fields.end()) {
        for (const Field& valid : fields) other_names.push_back(valid.name);
        document_.reject_name(key.source(), "field", key.str(), other_names);
      }
      read_field(node, *field);
    }
    for (const Field& field : fields) {
      if (field.is_required && !table.contains(field.name))
        document_.reject(table, field.name, "this field is missing");
    }
  }

 private:
  void read_field(const toml::node& node, const Field& field) {
    std::visit([&](const auto& value) { this->read(node, field.name, *value); }, field.value);
  }

  void read(const toml::node& node, std::string_view name, std::string& text) { text = document_.text(node, name); }

  void read(const toml::node& node, std::string_view name, bool& flag) {
    if (!node.is_boolean()) document_.reject(node, name, "expected true or false");
    flag = node.as_boolean()->get();
  }

  void read(const toml::node& node, std::string_view name, int& number) {
    if (!node.is_integer() || !std::in_range<int>(node.as_integer()->get()))
      document_.reject(node, name, "expected a whole number");
    number = static_cast<int>(node.as_integer()->get());
  }

  void read(const toml::node& node, std::string_view name, std::optional<Size>& size) {
    if (!node.is_integer() || node.as_integer()->get() < 0)
      document_.reject(node, name, "expected a whole number that is not negative");
    size = node.as_integer()->get();
  }

  void read(const toml::node& node, std::string_view name, const Choice& choice) {
    const std::string text = document_.text(node, name);
    const auto found = std::ranges::find(choice.names, lower_case(trimmed(text)));
    if (found == choice.names.end()) document_.reject_name(node.source(), name, text, choice.names);
    choice.set(static_cast<std::size_t>(found - choice.names.begin()));
  }

  void read(const toml::node& node, std::string_view name, DType& dtype) {
    const toml::array* types = node.as_array();
    const std::size_t count = types != nullptr ? types->size() : 1;
    if (count == 0) document_.reject(node, name, "expected a type, or a list of some");
    dtype = document_.text(types != nullptr ? (*types)[choice_ / combinations_ % count] : node, name);
    combinations_ *= count;
    if (combinations_ > most_combinations)
      document_.reject(node, name, fmt::format("more than {} combinations of types", most_combinations));
    if (count > 1) chosen_ += fmt::format("{}{} = {}", chosen_.empty() ? "" : ", ", name, dtype.name());
  }

  void read(const toml::node& node, std::string_view name, std::vector<std::string>& texts) {
    for (const toml::node* element : elements_of(node)) texts.push_back(document_.text(*element, name));
  }

  void read(const toml::node& node, std::string_view name, std::vector<Parameter>& parameters) {
    const std::string text = document_.text(node, name);
    try {
      parameters = parse_parameters(text);
    } catch (const Error& error) {
      document_.reject(node, name, error.what());
    }
  }

  template <class Value>
  void read(const toml::node& node, std::string_view name, std::map<std::string, Value>& map) {
    for (const auto& [key, value] : document_.table(node, name)) {
      document_.charge(key.length());
      read(value, key.str(), map[std::string(key.str())]);
    }
  }

  /// Each item is a table, or a list of its fields in order.
  template <class Item>
  requires requires(Item item) { fields_of(item); }
  void read(const toml::node& node, std::string_view name, std::vector<Item>& items) {
    for (const toml::node* element : elements_of(node)) {
      document_.charge(sizeof(Item));
      const Fields fields = fields_of(items.emplace_back());
      const toml::array* values = element->as_array();
      if (values == nullptr) {
        read_table(document_.table(*element, name), fields);
        continue;
      }
      if (values->size() > fields.size())
        document_.reject(*element, name, fmt::format("expected at most {} values", fields.size()));
      for (std::size_t index = 0; index < values->size(); ++index) read_field((*values)[index], fields[index]);
    }
  }

  const Document& document_;
  std::size_t choice_;
  std::size_t combinations_ = 1;
  std::string chosen_;
};

const SpecKind& kind_of_entry(const Document& document, const toml::table& table) {
  const toml::node* node = table.get("kind");
  if (node == nullptr) document.reject(table, "kernel", "kind is missing");
  const std::string name = document.text(*node, "kind");
  std::vector<std::string_view> valid;
  for (const SpecKind& kind : spec_kinds()) {
    if (kind.name == lower_case(trimmed(name))) return kind;
    valid.push_back(kind.name);
  }
  document.reject_name(node->source(), "kind", name, valid);
}

std::vector<ListedSpec> read_entry_table(const Document& document, const toml::table& table,
                                         std::vector<DType> structs) {
  const SpecKind& kind = kind_of_entry(document, table);
  if (const toml::node* own = table.get("structs")) {
    structs.clear();
    StructReader(document, *own, structs).read_all();
  }
  const StructScope scope(structs);
  std::string label = fmt::format("{}: {}", document.place(table.source()), kind.name);
  if (const auto* name = table.get_as<std::string>("name")) label += ' ' + name->get();

  std::vector<ListedSpec> specs;
  for (std::size_t combinations = 1; specs.size() < combinations;) {
    if (!specs.empty()) document.count_spec();  // The first counts even if the entry is wrong.
    document.charge(structs.size() * sizeof(DType));
    FieldReader reader(document, specs.size());
    ListedSpec& listed = specs.emplace_back(ListedSpec{&kind, kind.defaults, structs, label});
    reader.read_table(table, kind.fields(listed.spec), {"kind", "structs"});
    if (!reader.chosen().empty()) listed.label += " (" + reader.chosen() + ')';
    combinations = reader.combinations();
  }
  return specs;
}

}  // namespace

std::vector<ListedSpec> read_manifest(std::string_view text, const std::string& file,
                                      const std::function<void(const ArgumentError&)>& on_error) {
  const Document document(text, file);
  const toml::table& root = document.root();
  if (const toml::node* version = root.get("version");
      version != nullptr && version->value<double>() != manifest_version &&
      version->value<std::string>() != std::to_string(manifest_version)) {
    document.reject(*version, "version", fmt::format("this release reads version {}", manifest_version));
  }
  FieldReader(document, 0).read_table(root, {}, {"version", "structs", "kernel"});
  std::vector<DType> structs;
  if (const toml::node* shared = root.get("structs")) StructReader(document, *shared, structs).read_all();

  std::vector<ListedSpec> specs;
  const toml::node* kernels = root.get("kernel");
  for (const toml::node* node : kernels != nullptr ? elements_of(*kernels) : std::vector<const toml::node*>()) {
    document.count_spec();
    try {
      std::ranges::move(read_entry_table(document, document.table(*node, "kernel"), structs),
                        std::back_inserter(specs));
    } catch (const ArgumentError& error) {
      if (document.is_overdrawn()) throw;
      on_error(error);
    }
  }
  return specs;
}

}  // namespace detail

Manifest Manifest::load(const std::filesystem::path& path) {
  return load(path, [](const ArgumentError& error) { throw error; });
}

Manifest Manifest::load(const std::filesystem::path& path, const std::function<void(const ArgumentError&)>& on_error) {
  std::string text;
  try {
    text = detail::File(path, O_RDONLY).read(detail::largest_manifest + 1);
  } catch (const std::system_error& error) {
    detail::refuse("cannot read {}: {}", path.string(), error.code().message());
  }
  Manifest manifest;
  for (detail::ListedSpec& listed : detail::read_manifest(text, path.string(), on_error)) {
    manifest.entries.emplace_back(std::make_shared<const detail::ListedSpec>(std::move(listed)));
  }
  return manifest;
}

}  // namespace clsplice
