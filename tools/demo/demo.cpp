// Counts the lines, words and bytes of a file, and finds its longest line and its most frequent words, on an OpenCL
// device.
#include <array>
#include <cerrno>
#include <chrono>
#include <clsplice/clsplice.hpp>
#include <cstdio>
#include <iomanip>
#include <iostream>
#include <memory>
#include <string>
#include <system_error>

#include "frequent_words.hpp"

using namespace clsplice;

namespace {

/// Not by a stream, for which libc++ takes an error for the file's end.
std::string read_file(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  std::string text;
  std::array<char, 65536> piece{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0)
    text.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot read " + path);
  return text;
}

void count(const std::string& contents) {
  const cl::CommandQueue queue = default_queue();
  const cl::Context context = context_of(queue);
  std::cout << "device " << name_of(device_of(queue)) << '\n';
  const auto start = std::chrono::steady_clock::now();

  // One reduction counts three things, in the lanes of a vector.
  const ReductionKernel tally(context, {.arguments = "const char* text",
                                        .dtype = "long4",
                                        .map_expr = R"((long4)(text[i] == '\n', starts_word(text, i), 1, 0))",
                                        .reduce_expr = "a + b",
                                        .neutral = "0",
                                        .preamble = word_functions});

  // Each newline starts a segment, so the running count is the length of the line so far.
  const GenericScanKernel measure(context, {.arguments = "const char* text, long* length",
                                            .dtype = "long",
                                            .input_expr = R"(text[i] != '\n')",
                                            .scan_expr = "across_seg_boundary ? b : a + b",
                                            .neutral = "0",
                                            .output_statement = "length[i] = item",
                                            .is_segment_start_expr = R"(text[i] == '\n')",
                                            .index_dtype = "long"});
  const ReductionKernel longest(context, {.dtype = "long", .reduce_expr = "max(a, b)", .neutral = "0"});

  const Array text = to_device(queue, contents);
  const Array lengths = empty<cl_long>(queue, text.size());
  measure(text, lengths);
  const auto longest_line = longest(lengths).value.item<cl_long>();
  const auto counts = tally(text).value.item<cl_long4>();
  const std::vector<WordCount> frequent = most_frequent_words(text, 10);

  const auto took = std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
  std::cout << "lines " << counts.s[0] << "\nwords " << counts.s[1] << "\nbytes " << counts.s[2] << "\nlongest line "
            << longest_line << "\ntime " << took.count() << " ms, with building the kernels\n";
  std::cout << "most frequent words\n";
  for (const auto& [at, times] : frequent) {
    std::cout << std::setw(10) << times << ' ' << contents.substr(at, contents.find_first_of(" \t\n\v\f\r", at) - at)
              << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: clsplice-demo FILE\n";
    return 2;
  }
  try {
    count(read_file(argv[1]));
  } catch (const std::exception& error) {
    std::cerr << "clsplice-demo: " << error.what() << '\n';
    return 1;
  }
}
