#include "chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "host_rows.hpp"
#include "rows.hpp"

namespace bench {
namespace {

struct Panel {
  std::string_view group, title;
  int column;
};

constexpr std::array panels{Panel{"program: ", "Whole programs", 0},
                            Panel{"small: ", "Single calls on 1024 elements", 0},
                            Panel{main_group, "Single calls on long arrays", 1},
                            Panel{"gpu-portable: ", "The same, with the portable kernels", 1}};

constexpr int margin = 16;
constexpr int column_width = 420;
constexpr int label_width = 165;
constexpr int even_bar = 110;  // The length at a ratio of 1.
constexpr double longest_ratio = 1.9;
constexpr int bar_pitch = 17;

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) result += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : std::string(1, letter);
  return result;
}

std::string label(double x, int y, std::string_view text, std::string_view attributes = "") {
  return fmt::format("<text x='{:.0f}' y='{}'{}>{}</text>\n", x, y, attributes, escaped(text));
}

/// Its colours are of Okabe and Ito's palette, which the colour-blind can tell apart.
std::string bar(int left, int y, std::string_view name, const Timing& ours, const Timing& peer) {
  const bool is_correct = ours.is_correct && peer.is_correct;
  const double ratio = ours.median / peer.median, length = is_correct ? even_bar * std::min(ratio, longest_ratio) : 0;
  const int x = left + label_width;
  return label(left, y + 11, name) +
         fmt::format("<rect x='{}' y='{}' width='{:.1f}' height='{}' fill='{}'/>\n", x, y, length, bar_pitch - 3,
                     ratio <= 1 ? "#0072b2" : "#d55e00") +
         fmt::format("<path d='M{} {}v{}' stroke='#222'/>\n", x + even_bar, y - 1, bar_pitch) +
         label(x + std::max<double>(length, even_bar) + 5, y + 11, is_correct ? fmt::format("{:.2f}", ratio) : "wrong");
}

}  // namespace

bool is_charted(std::string_view work) {
  return std::ranges::any_of(panels, [&](const Panel& panel) { return work.starts_with(panel.group); });
}

std::string to_svg(const Report& report) {
  const bool has_cub = std::ranges::count(report.peers, cub_name) != 0;
  const std::string title = fmt::format("Time beside {} on {}", has_cub ? "CUDA with CUB" : native_name, report.device);
  std::string body =
      label(margin, 26, title, " font-size='16' font-weight='bold'") +
      label(margin, 44,
            "Our time divided by the peer's. The line is at 1: a shorter bar is a win, and a longer one a loss.");
  std::array bottoms{50, 50};
  for (const auto& [group, heading, column] : panels) {
    const int left = margin + column * column_width;
    int& bottom = bottoms.at(static_cast<std::size_t>(column));
    int y = bottom + 30;
    std::string bars;
    for (const RowResult& row : report.rows) {
      if (!row.work.starts_with(group)) continue;
      for (const Timing& peer : row.timings) {
        const bool is_graph = peer.name == cuda_graph_name;
        if (peer.name != cub_name && peer.name != native_name && !is_graph) continue;
        bars += bar(left, y, is_graph ? "\u2003beside a CUDA graph" : row.work.substr(group.size()),
                    row.timings.front(), peer);
        y += bar_pitch;
      }
    }
    if (bars.empty()) continue;
    body += label(left, bottom + 22, heading, " font-size='13' font-weight='bold'") + bars;
    bottom = y;
  }
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' font-family='sans-serif' "
      "font-size='12' fill='#222'>\n<title>{2}</title>\n<rect width='{0}' height='{1}' fill='#fff'/>\n{3}</svg>\n",
      2 * column_width + margin, std::ranges::max(bottoms) + margin, escaped(title), body);
}

}  // namespace bench
