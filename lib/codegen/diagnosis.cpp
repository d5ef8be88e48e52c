#include "codegen/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <optional>
#include <set>
#include <utility>

namespace clsplice::detail {
namespace {

struct Place {
  const NamedText* origin;
  int line;
};

/// `file:line:column` within a line of the log.
struct Citation {
  std::size_t begin;
  std::size_t column;       // Where `:column` starts.
  std::string_view file;    // Back to the last space.
  std::string_view before;  // All that a path with spaces could be the end of.
  int line;
};

std::optional<Citation> find_citation(std::string_view text, std::size_t from) {
  for (std::size_t colon = text.find(':', from); colon != npos; colon = text.find(':', colon + 1)) {
    int line = 0;
    const auto [stop, error] = std::from_chars(text.data() + colon + 1, text.data() + text.size(), line);
    const auto column = static_cast<std::size_t>(stop - text.data());
    if (error != std::errc() || line < 0 || column + 1 >= text.size() || text[column] != ':') continue;
    if (text[column + 1] < '0' || text[column + 1] > '9') continue;
    const std::size_t begin = std::max(text.find_last_of(" =", colon) + 1, from);
    return Citation{begin, column, text.substr(begin, colon - begin), text.substr(from, colon - from), line};
  }
  return std::nullopt;
}

/// Moves the citation's beginning back, if the header's path has spaces.
std::optional<Place> place_of(Citation& citation, const UserCode& code, const Source& source) {
  const std::filesystem::path file = std::filesystem::path(citation.file).filename();
  for (const NamedText& header : code.survey.headers) {
    const std::string_view path = header.name;
    const std::string_view name = path.substr(path.rfind('/') + 1);
    const bool has_whole_name = name.size() > citation.file.size() && citation.before.ends_with(name) &&
                                name.substr(name.find_last_of(" =") + 1) == citation.file;
    if (name != file.native() && !has_whole_name) continue;
    const std::size_t length = citation.before.ends_with(path) ? path.size() : name.size();
    citation.begin -= std::max(length, citation.file.size()) - citation.file.size();
    return Place{&header, citation.line};
  }
  if (file.extension() == ".h") return std::nullopt;  // One of the driver's own.
  for (const Source::Stretch& stretch : source.stretches()) {
    const int within = citation.line - stretch.first_line;
    if (within >= 0 && within < stretch.line_count) return Place{stretch.origin.get(), stretch.origin_line + within};
  }
  return std::nullopt;
}

struct Reading {
  std::string log;  // With the citations translated.
  std::string complaint;
  std::optional<Place> place;
  int source_line = 0;
};

Reading read_log(const UserCode& code, const Source& source, std::string_view log) {
  Reading reading;
  int citations_left = 1000;  // Each costs a search. A compiler stops at far fewer, but it quotes the user's lines.
  for (const std::string_view line : split_lines(log)) {
    const bool is_first_error = reading.complaint.empty() && (line.find("error") != npos ||
                                                              line.find("Error") != npos || line.find("fatal") != npos);
    std::size_t done = 0;
    std::size_t complaint = 0;
    for (auto citation = find_citation(line, 0); citation && citations_left > 0; citation = find_citation(line, done)) {
      --citations_left;
      const std::optional<Place> place = place_of(*citation, code, source);
      if (is_first_error && done == 0) {
        reading.place = place;
        reading.source_line = citation->line;
      }
      reading.log += line.substr(done, (place ? citation->begin : citation->column) - done);
      if (place) reading.log += fmt::format("{}:{}", place->origin->name, place->line);
      done = citation->column;
      if (const std::size_t end = line.find(": ", done); complaint == 0 && end != npos) complaint = end + 2;
    }
    (reading.log += line.substr(done)) += '\n';
    if (is_first_error) reading.complaint = line.substr(complaint);
  }
  reading.log.erase(reading.log.find_last_not_of('\n') + 1);
  return reading;
}

/// An open bracket is noticed only further on, often in generated code.
std::optional<Place> find_open_bracket(const Source& source, int before_line) {
  std::set<const NamedText*> seen;
  for (const Source::Stretch& stretch : source.stretches()) {
    if (stretch.first_line + stretch.line_count > before_line) break;
    if (!seen.insert(stretch.origin.get()).second) continue;
    const LexedText lexed = lex(stretch.origin->text);
    if (has_alternatives(lexed)) continue;
    std::vector<int> open_lines;
    for (const Token& token : lexed.code) {
      if (token.nesting() > 0) open_lines.push_back(token.line);
      if (token.nesting() < 0 && !open_lines.empty()) open_lines.pop_back();
    }
    if (!open_lines.empty()) return Place{stretch.origin.get(), open_lines.back()};
  }
  return std::nullopt;
}

/// A linker gives no line, only the name of the function that it misses.
std::optional<Place> find_missing_function(const Source& source, std::string_view complaint) {
  const std::size_t end = complaint.find_last_not_of("' ") + 1;
  const std::size_t begin = complaint.find_last_of("' ", end - 1) + 1;
  const std::string_view name = complaint.substr(begin, end - begin);
  std::set<const NamedText*> seen;
  for (const Source::Stretch& stretch : source.stretches()) {
    if (!seen.insert(stretch.origin.get()).second) continue;
    const Tokens tokens = lex(stretch.origin->text).code;
    const auto call = std::ranges::adjacent_find(
        tokens, [&](const Token& word, const Token& next) { return word.is(name) && next.is("("); });
    if (call != tokens.end()) return Place{stretch.origin.get(), call->line};
  }
  return std::nullopt;
}

std::string hints_for(std::string_view log, const DeviceFacts& device) {
  std::string hint;
  const bool is_ambiguous = log.find("is ambiguous") != npos;
  const bool is_atomic = log.find("atomic_") != npos || log.find("atom_") != npos;
  if (is_atomic && (is_ambiguous || log.find("no matching function") != npos)) {
    hint +=
        "\nThe atomic_ functions take a pointer to int or uint, and the atom_ ones also to long or ulong. For floats "
        "there is only atomic_xchg: use a reduction, or a loop of atomic_cmpxchg on the bits.";
  } else if (is_ambiguous) {
    hint += "\nA built-in function's operands need one type, and i, n and N are long.";
  }
  if (!device.has_double && (log.find("double") != npos || log.find("fp64") != npos)) {
    hint += fmt::format("\n{} has no double arithmetic (cl_khr_fp64).", device.name);
  }
  if (!device.has_half && (log.find("half") != npos || log.find("fp16") != npos)) {
    hint += fmt::format("\n{} has no half arithmetic (cl_khr_fp16): use vload_half and vstore_half.", device.name);
  }
  return hint;
}

std::string_view hint_for_statements(const NamedText& text) {
  if (!text.name.ends_with("_expr") && text.name != "neutral" && text.name != "predicate") return {};
  const Tokens tokens = lex(text.text).code;
  const auto is_of_statement = [](const Token& token) { return token.is(";") || is_statement_keyword(token.text); };
  if (std::ranges::none_of(tokens, is_of_statement)) return {};
  return "\nThis snippet is one expression, with no semicolon. Put statements in a function of the preamble.";
}

BuildError::Details details_at(const NamedText& origin, int line) {
  const std::vector<std::string_view> lines = split_lines(origin.text);
  std::string_view text = lines[static_cast<std::size_t>(std::clamp(line, 1, static_cast<int>(lines.size())) - 1)];
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return {.snippet = origin.name, .line = line, .text = std::string(text)};
}

std::string headline(const BuildError::Details& details, std::string_view complaint) {
  constexpr std::size_t longest_quote = 1000;  // A generated line may be the whole snippet.
  return fmt::format("{}, line {}: {}\n    {}{}", details.snippet, details.line, complaint,
                     details.text.substr(0, longest_quote), details.text.size() > longest_quote ? "..." : "");
}

}  // namespace

BuildError diagnose(const UserCode& code, const Source& source, std::string_view log, const DeviceFacts& device) {
  Reading reading = read_log(code, source, log);
  if (reading.complaint.starts_with("error: ")) reading.complaint.erase(0, std::string_view("error: ").size());
  if (const std::optional<Place> bracket = find_open_bracket(source, reading.source_line)) {
    reading.place = bracket;
    reading.complaint = "a bracket is never closed";
  } else if (reading.source_line == 0 && !reading.complaint.empty()) {
    reading.place = find_missing_function(source, reading.complaint);
  }

  BuildError::Details details =
      reading.place ? details_at(*reading.place->origin, reading.place->line) : BuildError::Details{};
  // Not every driver names an option that it refuses.
  const std::string failure =
      "the build failed" + (code.options.flags.empty() ? "" : " with" + code.options.for_driver);
  const std::string message =
      fmt::format("{}: {}{}{}\nThe log of {}:\n{}", code.name,
                  reading.place ? headline(details, reading.complaint) : failure, hints_for(reading.complaint, device),
                  reading.place ? hint_for_statements(*reading.place->origin) : "", device.name, reading.log);
  details.log = std::move(reading.log);
  details.source = source.text();
  return {message, std::move(details)};
}

BuildError error_in(const NamedText& text, int line, std::string_view complaint) {
  BuildError::Details details = details_at(text, line);
  const std::string message = headline(details, complaint);
  return {message, std::move(details)};
}

}  // namespace clsplice::detail
