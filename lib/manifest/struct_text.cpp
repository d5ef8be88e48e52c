#include "manifest/struct_text.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <set>

#include "codegen/analysis/tokens.hpp"
#include "core/check.hpp"
#include "core/limits.hpp"
#include "core/types.hpp"

namespace clsplice::detail {
namespace {

class MemberParser {
 public:
  explicit MemberParser(std::string_view text) {
    if (text.size() > longest_snippet) refuse("its text has more than {} bytes", longest_snippet);
    LexedText lexed = lex(text);
    if (lexed.open_comment_line != 0) refuse("the comment never ends");
    if (!lexed.directives.empty()) refuse("it may have no preprocessor lines");
    tokens_ = std::move(lexed.code);
  }

  bool is_done() const { return at_ == tokens_.size(); }

  bool skip(std::string_view word) {
    const bool is_next = !is_done() && tokens_[at_].is(word);
    if (is_next) ++at_;
    return is_next;
  }

  void expect(bool holds, std::string_view what) const {
    if (!holds) refuse("expected {} {}", what, is_done() ? "at the end" : "before '" + tokens_[at_].text + "'");
  }

  /// A positive whole number, then the closing bracket.
  std::size_t number(std::string_view closing) {
    const std::string text = is_done() ? "" : tokens_[at_].text;
    std::size_t value = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), value).ptr;
    expect(end == text.data() + text.size() && value > 0, "a positive number");
    ++at_;
    expect(skip(closing), closing);
    return value;
  }

  /// All the words up to the last, which is a member's name.
  std::string type_name() {
    std::string name;
    for (; at_ + 1 < tokens_.size() && tokens_[at_].is_identifier() && tokens_[at_ + 1].is_identifier(); ++at_) {
      if (!tokens_[at_].is("struct")) name += (name.empty() ? "" : " ") + tokens_[at_].text;
    }
    expect(!name.empty(), "a type and a name");
    return name;
  }

  StructMember member(const DType& dtype) {
    expect(!is_done() && tokens_[at_].is_identifier(), "a name");
    // As CLSPLICE_STRUCT has it, since a struct passed to a kernel may not hold a bool.
    StructMember member{tokens_[at_++].text, dtype.kind() == Kind::boolean ? dtype_of<cl_uchar>() : dtype};
    while (skip("[")) member.extents.push_back(number("]"));
    return member;
  }

 private:
  Tokens tokens_;
  std::size_t at_ = 0;
};

}  // namespace

std::string members_text(const DType& dtype) {
  const bool is_natural = lay_out_struct(dtype.name(), dtype.members(), 1).alignment() == dtype.alignment();
  std::string text = is_natural ? "" : fmt::format("alignas({})", dtype.alignment());
  for (const StructMember& member : dtype.members()) {
    text += fmt::format("{}{} {}", text.empty() ? "" : " ", member.dtype.name(), member.name);
    for (const std::size_t extent : member.extents) text += fmt::format("[{}]", extent);
    text += ';';
  }
  return text;
}

DType parse_struct(const std::string& name, std::string_view members,
                   const std::function<DType(const std::string&)>& look_up) {
  // A spelling such as uint32_t has another name, and would never be found.
  if (!is_identifier(name) || is_keyword(name) || is_generated_name(name) || DType(name).name() != name ||
      name == tandem_rng_type().name() || std::ranges::count(builtin_types(), name, &DType::name) != 0)
    refuse("that cannot name a struct");
  MemberParser parser(members);
  const bool is_aligned = parser.skip("alignas");
  parser.expect(!is_aligned || parser.skip("("), "(");
  const std::size_t alignment = is_aligned ? parser.number(")") : 1;
  if (!std::has_single_bit(alignment)) refuse("the alignment {} is no power of two", alignment);
  std::vector<StructMember> parsed;
  std::set<std::string> names;
  do {
    const DType dtype = look_up(parser.type_name());
    do {
      parsed.push_back(parser.member(dtype));
      if (!names.insert(parsed.back().name).second) refuse("the member '{}' is named twice", parsed.back().name);
    } while (parser.skip(","));
    parser.expect(parser.skip(";") || parser.is_done(), "';'");
  } while (!parser.is_done());
  return lay_out_struct(name, std::move(parsed), alignment);
}

}  // namespace clsplice::detail
