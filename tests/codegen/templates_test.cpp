#include "codegen/templates.hpp"

#include "primitives/blocks.hpp"
#include "runtime/programs/kernel_set.hpp"
#include "support.hpp"

namespace clsplice::test {

TEST_CASE("a template comes once and a generic block once for each prefix, after what they include" *
          doctest::test_suite("host")) {
  const std::array<std::string_view, 3> paths{"scan/tile.cl", "block/rank_flags.cl", "scan/common.cl"};
  std::map<std::string, int> copies;
  std::string text;
  for (const auto& [origin, first_line, lines] : detail::splice_templates(paths)) {
    copies[origin->name] += first_line == 1 ? 1 : 0;
    text += lines;
    const std::vector<std::string_view> whole = detail::split_lines(origin->text);
    if (!lines.empty()) CHECK(lines.starts_with(whole.at(static_cast<std::size_t>(first_line) - 1)));
  }
  CHECK(copies["scan/common.cl"] == 1);
  CHECK(copies["block/flags.cl"] == 1);
  CHECK(copies["block/partial.cl"] == 2);
  CHECK(copies["block/scan.cl"] == 2);
  CHECK_FALSE(contains(text, "#include"));
  CHECK(text.find("#define CLS_TILE ") < text.find("#define CLS_LOAD("));
}

TEST_CASE_FIXTURE(DeviceFixture,
                  "one kernel scans a user's operator and counts by the same block" * doctest::test_suite("building")) {
  constexpr std::size_t group_size = 32;
  const auto state = detail::ContextState::of(context());
  const detail::KernelSet kernels(*state, {.name = "both", .dtype = "uint2"}, {});
  detail::Recipe recipe{
      .hooks = {detail::expression_hook("cls_neutral", {}, {"neutral", "(uint2)(1, 0)"}),
                detail::expression_hook("cls_combine", {{"cls_value", "a"}, {"cls_value", "b"}, {"bool", "c"}},
                                        {"operator", "(uint2)(a.x * b.x, a.y * b.x + b.y)"})},
      .templates = {"scan/tile.cl", "block/rank_flags.cl"}};
  recipe.hooks.push_back(
      detail::Hook{"cls_value", "cls_input", {{"long", "i"}, {"bool*", "starts"}}}.write("return 0;"));
  recipe.hooks.push_back(
      {"void", "cls_output", {{"long", "i"}, {"cls_value", "a"}, {"cls_value", "b"}, {"cls_value", "c"}}});
  recipe.set_policy(target, {group_size, 1});
  define_operator(recipe, "uint2", /*is_segmented=*/false);
  recipe.define("CLS_COUNT", "uint");
  const cl::Program program(context,
                            generate(kernels.code(), with_entry_code(recipe, target.device), target.device).text() + R"(
      kernel void both(global uint* out) {
        local cls_group_storage maps;
        local cls_count_group_storage counts;
        const uint id = get_local_id(0), cls_n = 0;
        global uint* cls_loop_guard = 0;  // Among CLS_ARGS on llvmpipe.
        out[2 * id] = cls_scan_group(maps, (uint2)(3, id), CLS_ARGS).y;
        out[2 * id + 1] = cls_count_scan_group(counts, id, CLS_ARGS);
      })");
  REQUIRE(program.build("-w") == CL_SUCCESS);
  const Array out = empty<cl_uint>(queue, 2 * group_size);
  cl::Kernel kernel(program, "both");
  kernel.setArg(0, out.buffer());
  REQUIRE(queue.enqueueNDRangeKernel(kernel, cl::NullRange, group_size, group_size) == CL_SUCCESS);
  queue.finish();
  std::vector<cl_uint> expected;
  for (cl_uint id = 0, shift = 0; id < group_size; shift = 3 * shift + id++)
    expected.insert(expected.end(), {shift, id * (id - 1) / 2});
  CHECK_SAME(out, expected);
}

}  // namespace clsplice::test
