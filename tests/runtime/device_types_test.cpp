#include "support.hpp"

namespace clsplice::test {
namespace {

struct alignas(32) Particle {
  bool alive;
  Hit hit;
  std::array<cl_short, 3> counts;
  std::complex<float> phase;
};
CLSPLICE_STRUCT(Particle, alive, hit, counts, phase);

template <class Real>
void check_complex_helpers(const cl::CommandQueue& queue, const std::string& prefix, Real tolerance) {
  using Complex = std::complex<Real>;
  const ElementwiseKernel all(context_of(queue),
                              {.arguments = "const Z* zs, Z w, Z* out",
                               .operation = R"(
      const Z z = zs[i];
      const Z results[] = {
          C(add)(z, w), C(sub)(z, w), C(mul)(z, w), C(divide)(z, w), C(fma)(z, w, z), C(neg)(z), C(conj)(z),
          C(addr)(z, 2), C(radd)(2, z), C(mulr)(z, 2), C(rmul)(2, z), C(divider)(z, 2), C(rdivide)(2, z),
          C(new)(C(abs)(z), C(abs_squared)(z)), C(new)(C(imag)(z), C(real)(z)), C(fromreal)(z.x), C(cast)(z),
          C(sqrt)(z), C(exp)(z), C(log)(z), C(pow)(z, w), C(powr)(z, 2), C(rpow)(2, z),
          C(sin)(z), C(cos)(z), C(tan)(z), C(sinh)(z), C(cosh)(z), C(tanh)(z)};
      for (int k = 0; k < 29; ++k) out[29 * i + k] = results[k];)",
                               .preamble = "#include <pyopencl-complex.h>\n#define C(f) " + prefix + "_##f",
                               .type_aliases = {{"Z", dtype_of<Complex>()}}});
  const std::vector<Complex> zs{{1.5, 0.5}, {-2, 1}, {-0.25, -3}, {-4, 0}};
  const Complex w(0.5, -1.25);
  const Real two = 2;
  std::vector<Complex> expected;
  for (const Complex z : zs) {
    expected.insert(expected.end(), {z + w,
                                     z - w,
                                     z * w,
                                     z / w,
                                     z * w + z,
                                     -z,
                                     conj(z),
                                     z + two,
                                     z + two,
                                     z * two,
                                     z * two,
                                     z / two,
                                     two / z,
                                     {abs(z), norm(z)},
                                     {z.imag(), z.real()},
                                     z.real(),
                                     z,
                                     sqrt(z),
                                     exp(z),
                                     log(z),
                                     pow(z, w),
                                     z * z,
                                     pow(two, z),
                                     sin(z),
                                     cos(z),
                                     tan(z),
                                     sinh(z),
                                     cosh(z),
                                     tanh(z)});
  }
  const Array out = empty<Complex>(queue, expected.size());
  all(to_device(queue, zs), w, out);
  const std::vector<Complex> actual = out.to_vector<Complex>();
  for (std::size_t k = 0; k < expected.size(); ++k) {
    CAPTURE(k);
    CHECK(abs(actual[k] - expected[k]) <= tolerance * abs(expected[k]));
  }
}

}  // namespace

TEST_SUITE_BEGIN("types");

TEST_CASE_FIXTURE(DeviceFixture, "structs keep their fields, in arrays and by value") {
  const ElementwiseKernel move(context,
                               {.arguments = "Particle* p, Hit by, float3 v", .operation = R"(Affine twice = {2, 0};
                                                         p[i].alive = true;
                                                         p[i].hit.id += by.id * twice.scale;
                                                         p[i].hit.at += by.at + v.yz;
                                                         p[i].counts[2] = i;
                                                         p[i].phase = cfloat_conj(p[i].phase))"});
  const Array particles = offset_view(std::vector<Particle>(2, {false, {1, {{2, 3}}}, {4, 5, 6}, {7, 8}}));
  move(particles, Hit{5, {{10, 20}}}, cl_float3{{0, 100, 200}});
  const Particle last = particles.to_vector<Particle>()[1];
  CHECK(last.alive);
  CHECK(last.hit.id == 11);
  CHECK(last.hit.at.s[0] == 112);
  CHECK(last.hit.at.s[1] == 223);
  CHECK(last.counts == std::array<cl_short, 3>{4, 5, 1});
  CHECK(last.phase == std::complex<float>(7, -8));
}

TEST_CASE_FIXTURE(DeviceFixture, "a preamble may declare a described struct, but only with the host's layout") {
  ElementwiseSpec spec{.arguments = "T* f",
                       .operation = "f[i].shift = Hit[0] + cfloat_mul(2)",  // The preamble's own, not ours.
                       .preamble = R"(typedef struct { uint scale, shift; } Affine;
                                      constant int Hit[] = {5};
                                      int cfloat_mul(int k) { return 2 * k; })",
                       .type_aliases = {{"T", "Affine"}}};
  const Array maps = zeros<Affine>(queue, 1);
  ElementwiseKernel(context, spec)(maps);
  CHECK(maps.item<Affine>() == Affine{0, 9});
  spec.operation = ";";
  spec.preamble = "struct Affine { uint scale; float shift; };";
  CHECK_FAILS(BuildError, "on the host, 'shift' is of type uint", ElementwiseKernel(context, spec));
  spec.preamble = "struct Affine { uint shift, scale; };";
  CHECK_FAILS(BuildError, "on the host, 'scale' is at byte 0", ElementwiseKernel(context, spec));
}

TEST_CASE_FIXTURE(DeviceFixture, "types from the preamble and the options are found out and checked") {
  const ReductionKernel extent(
      context,
      {.arguments = "const real* x, SCALE s",
       .dtype = "Span",
       .map_expr = "{s * x[i], s * x[i]}",
       .reduce_expr = "(Span){min(a.low, b.low), max(a.high, b.high)}",
       .neutral = "{UINT_MAX, 0}",
       .preamble =
           "#if 0\ntypedef int real;\n#else\ntypedef float real;\n#endif\ntypedef struct { uint low, high; } Span;",
       .options = "-DSCALE=short"});
  const Array span = extent(to_device(queue, std::vector<float>{2, 1, 3}), 10).value;
  CHECK(span.item<Affine>() == Affine{10, 30});
  CHECK_REFUSED("holds Span (8 bytes), not Hit (16 bytes)", span.item<Hit>());
  CHECK_REFUSED("expected an array of float, got an array of int", extent(ints({1}), 1));
  CHECK_REFUSED("fits short", extent(zeros<float>(queue, 1), 40000));
}

TEST_CASE_FIXTURE(DeviceFixture, "complex helpers agree with the host's") {
  check_complex_helpers<float>(queue, "cfloat", 1e-5F);
  if (target.device.has_double) check_complex_helpers<double>(queue, "cdouble", 1e-13);
}

TEST_CASE_FIXTURE(DeviceFixture, "half arrays work without half arithmetic") {
  const Array halves = arange(queue, "half", 3);
  CHECK_SAME(halves, std::vector<std::uint16_t>{0, 0x3c00, 0x4000});
  CHECK(sum(halves, {.dtype = "float"}).value.item<float>() == 3);
  if (target.device.has_half) return;
  CHECK_REFUSED("has no half arithmetic",
                ReductionKernel(context, {.dtype = "half", .reduce_expr = "a + b", .neutral = "0"}));
  CHECK_FAILS(BuildError, "has no half arithmetic",
              ElementwiseKernel(context, {.arguments = "half* x", .operation = "x[i] = x[i] * x[i]"}));
}

TEST_SUITE_END();
}  // namespace clsplice::test
