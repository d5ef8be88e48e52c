#include "chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

namespace bench {
namespace {

constexpr int width = 850;
constexpr int margin = 16;
constexpr int bars_left = 150;
constexpr int longest_bar = 600;
constexpr int bar_pitch = 15;
constexpr int row_gap = 12;

/// Of Okabe and Ito's palette, which the colour-blind can tell apart.
constexpr std::array colours{"#0072b2", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#d55e00"};

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) result += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : std::string(1, letter);
  return result;
}

std::string label(double x, int y, std::string_view text, std::string_view attributes = "") {
  return fmt::format("<text x='{:.0f}' y='{}'{}>{}</text>\n", x, y, attributes, escaped(text));
}

std::string bar(int x, int y, double length, std::size_t contender) {
  return fmt::format("<rect x='{}' y='{}' width='{:.1f}' height='{}' fill='{}'/>\n", x, y, length, bar_pitch - 2,
                     colours.at(contender % colours.size()));
}

}  // namespace

std::string to_svg(const Report& report, std::string_view group) {
  std::vector<std::string> contenders;
  std::string body;
  std::size_t size = 1;
  int y = 84;
  for (const RowResult& row : report.rows) {
    if (!row.work.starts_with(group)) continue;
    size = row.size;
    body += label(margin, y + 11, row.work.substr(group.size()), " font-size='13' font-weight='bold'");
    const double fastest = std::ranges::min(row.timings, {}, &Timing::median).median;
    for (const Timing& timing : row.timings) {
      if (std::ranges::count(contenders, timing.name) == 0) contenders.push_back(timing.name);
      const double length = timing.is_correct ? longest_bar * fastest / timing.median : 0;
      const int decimals = timing.median < 1 ? 3 : timing.median < 10 ? 2 : timing.median < 100 ? 1 : 0;
      body += bar(bars_left, y, length,
                  static_cast<std::size_t>(std::ranges::find(contenders, timing.name) - contenders.begin()));
      body += label(bars_left + length + 5, y + 11,
                    timing.is_correct ? fmt::format("{:.{}f} ms", timing.median, decimals) : "wrong");
      y += bar_pitch;
    }
    y += row_gap;
  }

  const std::string title = fmt::format("2^{} elements on {}", std::bit_width(size) - 1, report.device);
  body += label(margin, 26, title, " font-size='16' font-weight='bold'");
  body += label(margin, 44, "Speed against the fastest in each row: longer is better");
  for (std::size_t index = 0; index < contenders.size(); ++index) {
    const int x = bars_left + 145 * static_cast<int>(index);
    body += bar(x, 57, bar_pitch - 2, index) + label(x + bar_pitch + 3, 68, contenders[index], " font-size='13'");
  }
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' font-family='sans-serif' "
      "font-size='11' fill='#222'>\n<title>{2}</title>\n<rect width='{0}' height='{1}' fill='#fff'/>\n{3}</svg>\n",
      width, y, escaped(title), body);
}

}  // namespace bench
