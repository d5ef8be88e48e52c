#include "codegen/analysis/survey.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <system_error>

#include "codegen/analysis/headers.hpp"
#include "codegen/diagnosis.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace clsplice::detail {
namespace {

namespace fs = std::filesystem;

/// Whether some run of words has the address space but no `const`.
bool spells_writable_global(const Tokens& tokens) {
  for (auto begin = tokens.begin(); begin != tokens.end();) {
    const auto end = std::ranges::find_if_not(begin, tokens.end(), &Token::is_identifier);
    const auto has = [&](std::string_view word) { return std::ranges::find(begin, end, word, &Token::text) != end; };
    if ((has("global") || has("__global")) && !has("const")) return true;
    begin = end == tokens.end() ? end : end + 1;
  }
  return false;
}

void require_shallow_brackets(const NamedText& text, const LexedText& lexed) {
  if (has_alternatives(lexed)) return;
  std::ptrdiff_t depth = 0;
  for (const Token& token : lexed.code) {
    if ((depth += token.nesting()) > std::ptrdiff_t{deepest_brackets})
      throw error_in(text, token.line, fmt::format("brackets are nested more than {} deep", deepest_brackets));
  }
}

void require_short_expressions(const NamedText& text, const Tokens& tokens) {
  std::vector<std::size_t> outer;  // The length at each bracket that is open.
  std::size_t length = 0;
  std::size_t operators = 0;
  for (const Token& token : tokens) {
    const bool ends_expression = token.is_any({",", ";", "}"});
    if (token.nesting() < 0 && !outer.empty()) {
      length = outer.back();
      outer.pop_back();
    }
    length = !ends_expression ? length + 1 : outer.empty() ? 0 : outer.back();
    if (token.nesting() > 0) outer.push_back(length);
    operators = token.kind == Token::Kind::punctuator && token.nesting() == 0 && !ends_expression ? operators + 1 : 0;
    if (length > longest_expression)
      throw error_in(text, token.line, fmt::format("an expression has more than {} tokens", longest_expression));
    if (operators > most_operators_in_a_row)
      throw error_in(text, token.line, fmt::format("more than {} operators stand in a row", most_operators_in_a_row));
  }
}

/// Whether code outside the snippets may write through a `const` pointer without spelling a writable one.
bool may_store_unchecked(const Token& token) {
  return is_storing_function(token) || token.is_any({"##", "asm", "__asm", "__asm__", "address_space"}) ||
         token.text.starts_with("__builtin_") || token.text.starts_with("__sync_") ||
         token.text.starts_with("__atomic_") || token.text.find("opencl_global") != npos;
}

bool is_at_file_scope(const NamedText& text) { return text.name == "options" || text.name == "preamble"; }

/// A text that has been checked and noted, and may be gone through any number of times.
struct Document {
  std::shared_ptr<const NamedText> text;
  LexedText lexed;
  std::string digest{};
  std::string guard{};
  std::string once_macro{};                 // Does the work of its `#pragma once`.
  std::vector<std::size_t> entry_depths{};  // Of conditionals, at each `#include` of it that is being followed.
  bool is_new = true;
};

/// Copies a text's lines into passages, but for those that are skipped.
class Splicer {
 public:
  Splicer(const Document& document, std::vector<Passage>& passages)
      : origin_(document.text), lines_(split_lines(origin_->text)), passages_(passages) {}

  void skip(LineSpan span) {
    copy_before(span.first);
    next_ = span.last + 1;
  }
  void finish() { copy_before(static_cast<int>(lines_.size()) + 1); }

 private:
  void copy_before(int end) {
    if (next_ >= end) return;
    const std::string_view first = lines_[static_cast<std::size_t>(next_ - 1)];
    const std::string_view last = lines_[static_cast<std::size_t>(end - 2)];
    passages_.push_back({origin_, next_, std::string(first.data(), last.data() + last.size())});
  }

  std::shared_ptr<const NamedText> origin_;
  std::vector<std::string_view> lines_;
  std::vector<Passage>& passages_;
  int next_ = 1;
};

class Surveyor {
 public:
  explicit Surveyor(const std::vector<fs::path>& include_dirs) : include_dirs_(include_dirs) {}

  Survey run(const std::vector<NamedText>& texts) {
    std::vector<Document> snippets;
    for (const NamedText& text : texts) {
      if (text.name == "preamble") bytes_ += text.text.size();
      Document document = note(text, /*is_file_scope=*/is_at_file_scope(text));
      is_at_file_scope(text) ? splice(document) : snippets.push_back(std::move(document));
    }
    result_.file_scope = std::make_shared<const FileScope>(file_scope_->finish());
    file_scope_.reset();
    // The snippets stand in the program in any order, so each may or may not see another's macros.
    for (const Document& snippet : snippets) {
      for (const Tokens& directive : snippet.lexed.directives) {
        if (!directive.empty() && directive[0].is_any({"define", "undef"}))
          perhaps([&] { conditionals_.follow(directive); });
      }
    }
    for (Document& snippet : snippets) perhaps([&] { splice(snippet); });

    if (result_.has_computed_include) result_.leave_headers_to_compiler();
    if (!digests_.empty()) result_.header_digest = digest(digests_);
    result_.macro_states = conditionals_.states();
    note_macros_in_typedefs();
    result_.may_drop_const |= result_.is_incomplete || result_.macros.contains("const");
    return std::move(result_);
  }

 private:
  /// Where a header is named.
  struct Mention {
    const Document& document;
    const fs::path& directory;
    int line;

    [[noreturn]] void reject(std::string_view complaint) const { throw error_in(*document.text, line, complaint); }
  };

  template <class Step>
  void perhaps(Step step) {
    conditionals_.open_unknown();
    step();
    conditionals_.close();
  }

  Document note(const NamedText& given, bool is_file_scope) {
    auto text = std::make_shared<const NamedText>(NamedText{given.name, without_byte_order_marks(given.text)});
    if (text->text.starts_with("\xff\xfe") || text->text.starts_with("\xfe\xff"))
      throw error_in({given.name, ""}, 1, "the text is in UTF-16; save it as UTF-8");
    LexedText lexed = lex(text->text);
    if (lexed.open_comment_line != 0) throw error_in(*text, lexed.open_comment_line, "the comment never ends");
    require_shallow_brackets(*text, lexed);
    require_short_expressions(*text, lexed.code);
    result_.is_incomplete |= lexed.has_odd_spellings;
    result_.has_computed_include |= lexed.has_odd_spellings && text->text.find("include") != npos;
    note_words(lexed.code, is_file_scope);
    note_typedefs(lexed.code);
    if (is_file_scope) note_declarations(lexed.code);
    if (is_file_scope) note_enumerators(lexed.code);
    return {std::move(text), std::move(lexed)};
  }

  void splice(Document& document) {
    const std::size_t includes_before = includes_;
    passages_.clear();
    walk(document, ".");
    if (includes_ != includes_before) result_.spliced[document.text->name] = std::move(passages_);
  }

  void walk(Document& document, const fs::path& directory) {
    Splicer splicer(document, passages_);
    std::span<const Token> ahead = document.lexed.code;
    const auto pass_code_before = [&](int line) {
      const auto end = std::ranges::find_if(ahead, [&](const Token& token) { return token.line >= line; });
      if (file_scope_) file_scope_->add({ahead.begin(), end}, conditionals_);
      ahead = {end, ahead.end()};
    };
    for (std::size_t index = 0; index < document.lexed.directives.size(); ++index) {
      const Tokens& directive = document.lexed.directives[index];
      const LineSpan lines = document.lexed.directive_lines[index];
      const Mention mention{document, directory, lines.first};
      pass_code_before(lines.first);
      const bool is_condition = !directive.empty() && directive[0].is_any({"if", "elif"});
      if (const std::optional<Tokens> answered = is_condition ? answer_questions(directive, mention) : std::nullopt) {
        std::string line = "#";
        for (const Token& token : *answered) line += (token.follows_space ? " " : "") + token.text;
        splicer.skip(lines);
        add_line(mention, line);
        conditionals_.follow(*answered);
        continue;
      }
      conditionals_.follow(directive);
      if (conditionals_.is_left_out() || directive.size() < 2) continue;
      if (directive[0].is_any({"define", "undef"})) {
        note_macro(directive);
      } else if (directive[0].is_any({"include", "include_next", "import"})) {
        result_.has_computed_include |= !directive[0].is("include");
        const auto [header, beside] = resolve(std::span(directive).subspan(1), mention);
        result_.is_incomplete |= header == nullptr;  // The driver may have it.
        if (header == nullptr) continue;
        splicer.skip(lines);
        include(*header, beside, mention);
      }
    }
    pass_code_before(std::numeric_limits<int>::max());
    splicer.finish();
    document.is_new = false;
  }

  void add_line(const Mention& mention, std::string line) {
    passages_.push_back({mention.document.text, mention.line, std::move(line)});
  }

  void add_directive(const Mention& mention, const std::string& line) {
    conditionals_.follow(lex(line).directives.front());
    add_line(mention, line);
  }

  /// The condition with a number in place of each `__has_include`; nothing if it has none.
  std::optional<Tokens> answer_questions(const Tokens& directive, const Mention& mention) {
    Tokens answered;
    for (std::size_t at = 0; at < directive.size(); ++at) {
      answered.push_back(directive[at]);
      if (!directive[at].text.starts_with("__has_include") || at + 2 >= directive.size() || !directive[at + 1].is("("))
        continue;
      const std::span<const Token> rest = std::span(directive).subspan(at + 2);
      const std::optional<HeaderName> name = header_name(rest);
      result_.has_computed_include |= !name || !directive[at].is("__has_include");
      if (!name) return std::nullopt;
      answered.back() = {Token::Kind::literal, resolve(rest, mention).header != nullptr ? "1" : "0", 1, true};
      at += 2 + name->token_count;
    }
    return answered.size() != directive.size() ? std::optional(answered) : std::nullopt;
  }

  struct Found {
    Document* header = nullptr;
    fs::path directory{};
  };

  /// `tokens` begin with the header's name, or with a macro for it.
  Found resolve(std::span<const Token> tokens, const Mention& mention) {
    if (mention.document.is_new && ++includes_ > most_includes)
      mention.reject(fmt::format("there are more than {} includes", most_includes));
    std::optional<HeaderName> name = header_name(tokens);
    if (!name) name = header_name(conditionals_.expand_known(tokens).value_or(Tokens()));
    result_.has_computed_include |= !name;
    const std::optional<fs::path> path = name ? find_header(*name, mention.directory, include_dirs_) : std::nullopt;
    Document* header = path ? load(*path, mention) : nullptr;
    digests_ += header != nullptr ? header->digest : "-";
    return {header, path ? path->parent_path() : ""};
  }

  /// Null if it cannot be read.
  Document* load(const fs::path& found, const Mention& mention) try {
    const fs::path path = fs::canonical(found);
    if (const auto known = headers_.find(path); known != headers_.end()) return &known->second;
    const NamedText text{path.string(), File(path, O_RDONLY).read(longest_preamble + 1)};
    if ((bytes_ += text.text.size()) > longest_preamble)
      mention.reject(fmt::format("the preamble and the headers have more than {} bytes", longest_preamble));
    Document& header = headers_.emplace(path, note(text, /*is_file_scope=*/true)).first->second;
    result_.headers.push_back(*header.text);
    header.digest = digest(header.text->text);
    header.guard = include_guard(header.lexed);
    if (has_pragma_once(header.lexed)) header.once_macro = fmt::format("CLS_ONCE_{}", headers_.size());
    return &header;
  } catch (const std::system_error&) {
    return nullptr;
  }

  void include(Document& header, const fs::path& directory, const Mention& mention) {
    for (const std::string& macro : {header.guard, header.once_macro}) {
      if (macro.empty()) continue;
      conditionals_.assume_not_predefined(macro);
      if (conditionals_.states().at(macro).is_defined().value_or(false)) return;
    }
    if (!header.entry_depths.empty() && header.entry_depths.back() == conditionals_.depth())
      return add_line(mention, "#error the header includes itself without end");
    // Unknown conditions may let headers repeat each other without bound. The compiler knows them.
    constexpr std::size_t most_repeats = 2;
    constexpr std::size_t least_cost = 512;
    repeated_bytes_ += header.is_new && header.entry_depths.empty() ? 0 : header.text->text.size() + least_cost;
    if (header.entry_depths.size() > most_repeats || repeated_bytes_ > longest_preamble) {
      result_.has_computed_include = true;
      return;
    }
    if (++depth_ > deepest_includes)
      mention.reject(fmt::format("headers are nested more than {} deep", deepest_includes));
    header.entry_depths.push_back(conditionals_.depth());
    if (!header.once_macro.empty()) {
      add_directive(mention, "#ifndef " + header.once_macro);
      add_directive(mention, "#define " + header.once_macro);
    }
    walk(header, directory);
    if (!header.once_macro.empty()) add_directive(mention, "#endif");
    header.entry_depths.pop_back();
    --depth_;
  }

  void note_words(const Tokens& tokens, bool is_shared) {
    for (const Token& token : tokens) {
      if (token.is_identifier()) result_.identifiers.insert(token.text);
      result_.is_incomplete |= token.text.find("pop_macro") != npos;
    }
    result_.may_drop_const |=
        spells_writable_global(tokens) || (is_shared && std::ranges::any_of(tokens, may_store_unchecked));
  }

  void note_typedefs(const Tokens& tokens) {
    std::vector<int> open;  // The depth of braces at each typedef that has not ended.
    int depth = 0;
    for (const Token& token : tokens) {
      depth += token.is_any({"{", "}"}) ? token.nesting() : 0;
      if (token.is("typedef")) open.push_back(depth);
      if (open.empty() || open.back() != depth) continue;
      if (token.is(";")) open.pop_back();
      if (token.is_identifier()) result_.typedef_words.insert(token.text);
    }
  }

  /// A macro may stand for the name that a typedef declares.
  void note_macros_in_typedefs() {
    NameSet& words = result_.typedef_words;
    for (std::vector<std::string_view> waiting(words.begin(), words.end()); !waiting.empty();) {
      const auto macro = result_.macros.find(waiting.back());
      waiting.pop_back();
      if (macro == result_.macros.end()) continue;
      for (const Token& token : macro->second) {
        if (is_identifier(token.text) && words.insert(token.text).second) waiting.emplace_back(token.text);
      }
    }
  }

  void note_declarations(const Tokens& tokens) {
    int depth = tokens.empty() ? 0 : tokens[0].nesting();
    for (std::size_t at = 1; at + 1 < tokens.size(); depth += tokens[at++].nesting()) {
      const Token& before = tokens[at - 1];
      if (depth != 0 || !tokens[at].is_identifier() || !(before.is_identifier() || before.is_any({"*", "}", ")", ","})))
        continue;
      if (!before.is("struct") && tokens[at + 1].is_any({"(", "[", "=", ",", ";"}))
        result_.declared_names.insert(tokens[at].text);
      if (before.is("struct") && tokens[at + 1].is("{")) result_.declared_tags.insert(tokens[at].text);
    }
  }

  void note_enumerators(const Tokens& tokens) {
    bool is_in_enum = false;
    for (std::size_t at = 2; at < tokens.size(); ++at) {
      const Token& before = tokens[at - 1];
      const bool opens = before.is("{") && (tokens[at - 2].is("enum") || (at > 2 && tokens[at - 3].is("enum")));
      is_in_enum = opens || (is_in_enum && !before.is("}"));
      const bool ends_name = at + 1 < tokens.size() && tokens[at + 1].is_any({"=", ",", "}"});
      if (is_in_enum && before.is_any({"{", ","}) && tokens[at].is_identifier() && ends_name)
        result_.declared_names.insert(tokens[at].text);
    }
  }

  void note_macro(const Tokens& directive) {
    if (!directive[1].is_identifier()) return;  // Allowed in a branch that is left out.
    note_words(directive, /*is_shared=*/true);
    const MacroDefinition macro = parse_definition(directive);
    const NameSet parameters(macro.parameters.begin(), macro.parameters.end());
    Tokens& bodies = result_.macros[directive[1].text];
    for (const Token& token : macro.body) {
      bodies.push_back(parameters.contains(token.text) ? Token{Token::Kind::identifier, "0"} : token);
      result_.has_typedef_in_macro |= token.is("typedef");
      result_.has_computed_include |= token.text.starts_with("__has_include");
    }
    bodies.push_back({Token::Kind::punctuator, ";"});
  }

  const std::vector<fs::path>& include_dirs_;
  Survey result_;
  Conditionals conditionals_;
  std::optional<FileScopeReader> file_scope_{std::in_place};  // Until the snippets begin.
  std::map<fs::path, Document> headers_;
  std::vector<Passage> passages_;  // Of the text that is being spliced.
  std::string digests_;            // Of what each mention has found.
  std::size_t bytes_ = 0;          // Of the preamble and the headers.
  std::size_t repeated_bytes_ = 0;
  std::size_t includes_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace

bool Survey::may_lead_to(const Tokens& tokens, std::string_view wanted) const {
  std::set<std::string_view> seen;
  for (std::vector<const Tokens*> waiting{&tokens}; !waiting.empty();) {
    const Tokens& next = *waiting.back();
    waiting.pop_back();
    for (const Token& token : next) {
      if (token.is(wanted)) return true;
      if (!token.is_identifier() || !seen.insert(token.text).second) continue;
      if (const auto macro = macros.find(token.text); macro != macros.end()) waiting.push_back(&macro->second);
      if (const Function* function = file_scope->function(token.text)) waiting.push_back(&function->body);
    }
  }
  return false;
}

bool is_storing_function(const Token& token) {
  const std::string& word = token.text;
  return word.starts_with("vstore") || word.starts_with("atom_") || word.starts_with("atomic_") ||
         is_atomic_helper(word) || word.starts_with("async_work_group") || word.find("block_write") != npos ||
         token.is_any({"fract", "modf", "sincos", "frexp", "remquo", "lgamma_r"});
}

Survey survey(const std::vector<NamedText>& texts, const std::vector<fs::path>& include_dirs) {
  return Surveyor(include_dirs).run(texts);
}

}  // namespace clsplice::detail
