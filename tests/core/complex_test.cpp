#include <array>
#include <cmath>
#include <complex>
#include <limits>
#include <sstream>

#include "support.hpp"

namespace clsplice::test {
namespace {

/// An answer of std::complex's. It is asked in the device's precision and in the widest, and either answer will do:
/// each is at times the only one whose steps do not overflow, or the only one whose steps overflow as the device's do.
template <class Real>
struct ComplexFunction {
  using Narrow = std::complex<Real>;
  using Wide = std::complex<long double>;

  template <class Oracle>
  ComplexFunction(const char* device_text, Oracle oracle) : text(device_text), narrow(oracle), wide(oracle) {}

  std::string text;
  Narrow (*narrow)(Narrow, Narrow);
  Wide (*wide)(Wide, Wide);
};

#define ORACLE(...) [](auto z, [[maybe_unused]] auto w) -> decltype(z) { return __VA_ARGS__; }

/// 0 to the power of 0 is 1, which std::pow leaves open. Its overloads differ at infinities, so both get their say.
template <class Base, class Exponent>
auto power_of(Base base, Exponent exponent) {
  using Result = decltype(std::pow(base, exponent));
  if (base == Base() && exponent == Exponent()) return Result(1);
  if (std::is_same_v<Result, std::complex<long double>>) return std::pow(Result(base), Result(exponent));
  // The mixed overloads would hand std::polar a size that is NaN, which it need not take.
  const bool is_positive = std::imag(base) == 0 && std::real(base) > 0;
  if constexpr (std::is_floating_point_v<Exponent>) {
    if (!is_positive && std::isnan(exponent * std::log(base).real())) return Result(NAN, NAN);
  } else if constexpr (std::is_floating_point_v<Base>) {
    if (is_positive && std::isnan(std::pow(base, exponent.real()))) return Result(NAN, NAN);
  }
  return std::pow(base, exponent);
}

template <class Real>
std::vector<ComplexFunction<Real>> complex_functions() {
  return {{"C(neg)(z)", ORACLE(-z)},
          {"C(conj)(z)", ORACLE(conj(z))},
          {"C(cast)(z)", ORACLE(z)},
          {"C(new)(C(imag)(z), C(real)(z))", ORACLE({z.imag(), z.real()})},
          {"C(fromreal)(C(abs)(z))", ORACLE(abs(z))},
          {"C(fromreal)(C(abs_squared)(z))", ORACLE(z.real() * z.real() + z.imag() * z.imag())},
          {"C(fromreal)(C(arg)(z))", ORACLE(arg(z))},
          {"C(sqrt)(z)", ORACLE(sqrt(z))},
          {"C(exp)(z)", ORACLE(exp(z))},
          {"C(log)(z)", ORACLE(log(z))},
          {"C(sin)(z)", ORACLE(sin(z))},
          {"C(cos)(z)", ORACLE(cos(z))},
          {"C(tan)(z)", ORACLE(tan(z))},
          {"C(sinh)(z)", ORACLE(sinh(z))},
          {"C(cosh)(z)", ORACLE(cosh(z))},
          {"C(tanh)(z)", ORACLE(tanh(z))},
          {"C(add)(z, w)", ORACLE(z + w)},
          {"C(sub)(z, w)", ORACLE(z - w)},
          {"C(mul)(z, w)", ORACLE(z * w)},
          {"C(divide)(z, w)", ORACLE(z / w)},
          {"C(fma)(z, w, w)", ORACLE(z * w + w)},
          {"C(pow)(z, w)", ORACLE(power_of(z, w))},
          {"C(addr)(z, w.x)", ORACLE(z + w.real())},
          {"C(radd)(w.x, z)", ORACLE(w.real() + z)},
          {"C(mulr)(z, w.x)", ORACLE(z * w.real())},
          {"C(rmul)(w.x, z)", ORACLE(w.real() * z)},
          {"C(divider)(z, w.x)", ORACLE(z / w.real())},
          {"C(rdivide)(w.x, z)", ORACLE(w.real() / z)},
          {"C(powr)(z, w.x)", ORACLE(power_of(z, w.real()))},
          {"C(rpow)(w.x, z)", ORACLE(power_of(w.real(), z))}};
}

#undef ORACLE

/// Every number whose parts are NaN or have one of these sizes.
template <class Real>
std::vector<std::complex<Real>> complex_grid(const std::vector<Real>& sizes) {
  std::vector<Real> parts{std::numeric_limits<Real>::quiet_NaN()};
  for (const Real size : sizes) parts.insert(parts.end(), {size, -size});
  std::vector<std::complex<Real>> grid;
  for (const Real real : parts) {
    for (const Real imag : parts) grid.emplace_back(real, imag);
  }
  return grid;
}

template <class Real>
class ComplexCheck {
 public:
  using Complex = std::complex<Real>;
  using Limits = std::numeric_limits<Real>;

  ComplexCheck(const cl::CommandQueue& queue, bool has_subnormals) : queue_(queue), has_subnormals_(has_subnormals) {}

  void run(const std::string& prefix) const {
    const std::vector<ComplexFunction<Real>> functions = complex_functions<Real>();
    std::string cases;
    for (std::size_t k = 0; k < functions.size(); ++k)
      cases += "case " + std::to_string(k) + ": out[i] = " + functions[k].text + "; break;\n";
    const ElementwiseKernel apply(context_of(queue_),
                                  {.arguments = "const Z* zs, const Z* ws, int which, Z* out",
                                   .operation = "const Z z = zs[i], w = ws[i]; switch (which) {" + cases + "}",
                                   .preamble = "#define C(f) " + prefix + "_##f",
                                   .type_aliases = {{"Z", dtype_of<Complex>()}}});
    for (std::size_t k = 0; k < functions.size(); ++k) {
      const ComplexFunction<Real>& function = functions[k];
      const auto [zs, ws] = operands_of(function.text);
      const Array out = empty<Complex>(queue_, zs.size());
      apply(to_device(queue_, zs), to_device(queue_, ws), k, out);
      CHECK_MESSAGE(mistakes(function, zs, ws, out.to_vector<Complex>()) == "", prefix << ": " << function.text);
    }
  }

 private:
  using Numbers = std::vector<Complex>;

  std::pair<Numbers, Numbers> operands_of(const std::string& text) const {
    const Real least = has_subnormals_ ? 5 * Limits::denorm_min() : 5 * Limits::min();
    const Real most = Limits::max();
    const Real huge = 9 * std::sqrt(most);  // Its square overflows, and that of its inverse is subnormal.
    const Real edge = std::log(most);
    if (!contains(text, "w)") && !contains(text, "w.x")) {
      const Numbers zs = complex_grid<Real>({0,
                                             least,
                                             3 * Limits::min(),
                                             1 / huge,
                                             1e-5F,
                                             0.6F,
                                             0.7071F,
                                             0.8F,
                                             1,
                                             1.5707964F,
                                             2.5,
                                             19,
                                             30,
                                             edge / 2,
                                             edge - 1,
                                             edge + 0.25F,
                                             edge + 1,
                                             edge + 11.25F,
                                             1.75F * edge,
                                             huge,
                                             most / 5,
                                             0.75F * most,
                                             most,
                                             Limits::infinity()});
      return {zs, zs};
    }
    const Numbers grid = complex_grid<Real>({0, least, 1 / huge, 0.625, 3, huge, 0.75F * most, Limits::infinity()});
    // The angle of a power has no correct digit if the exponent is huge, so only the size overflows here.
    Numbers modest = complex_grid<Real>({0, 0.625, 3, Limits::infinity()});
    modest.insert(modest.end(), {{edge, 0}, {edge, 0.5}, {-edge, 0}});
    const Numbers& left = contains(text, "rpow") ? modest : grid;
    Numbers right = contains(text, "(pow") ? modest : grid;
    if (contains(text, "w.x")) std::erase_if(right, [](Complex w) { return w.imag() != 0 || std::signbit(w.imag()); });
    Numbers zs;
    Numbers ws;
    for (const Complex w : right) {
      zs.insert(zs.end(), left.begin(), left.end());
      ws.resize(zs.size(), w);
    }
    return {zs, ws};
  }

  /// The first few, and their number.
  std::string mistakes(const ComplexFunction<Real>& function, const Numbers& zs, const Numbers& ws,
                       const Numbers& results) const {
    std::ostringstream report;
    int count = 0;
    for (std::size_t i = 0; i < zs.size(); ++i) {
      const Complex z = zs[i];
      const Complex w = ws[i];
      if (is_beyond_plain_product(function.text, z, w)) continue;
      const Complex narrow = function.narrow(z, w);
      if (agrees(function.text, z, w, results[i], narrow)) continue;
      if (agrees(function.text, z, w, results[i], Complex(function.wide(z, w)))) continue;
      if (++count <= 8) report << "\nz = " << z << ", w = " << w << ": " << results[i] << ", not " << narrow;
    }
    if (count > 0) report << '\n' << count << " in all";
    return report.str();
  }

  /// Only std::complex looks for an infinity behind the formula's NaNs, and fusing changes which steps overflow.
  static bool is_beyond_plain_product(const std::string& text, Complex z, Complex w) {
    if (!contains(text, "(mul)") && !contains(text, "(fma)")) return false;
    const auto [a, b, c, d] = std::array{z.real(), z.imag(), w.real(), w.imag()};
    if (std::isnan(a * c - b * d) && std::isnan(a * d + b * c)) return is_infinite(z * w);
    const auto overflows = [&](Real of_z, Real of_w) {
      const Real addend = contains(text, "(fma)") ? std::abs(of_w) : 0;
      return std::isfinite(of_z) && std::isfinite(of_w) && std::isinf(std::abs(of_z * of_w) + addend);
    };
    return overflows(a, c) || overflows(b, d) || overflows(a, d) || overflows(b, c);
  }

  static bool is_infinite(Complex z) { return std::isinf(z.real()) || std::isinf(z.imag()); }

  bool agrees(const std::string& text, Complex z, Complex w, Complex actual, Complex expected) const {
    // OpenCL allows each of its functions up to 16 units in the last place, and no chain here adds up to twice that.
    Real tolerance = 32 * Limits::epsilon();
    Real scale = 0;  // Where a part may have cancelled, its error is measured by this.
    // C leaves open the sign of what stands beside a NaN.
    bool is_signed = !std::isnan(expected.real()) && !std::isnan(expected.imag());
    const bool is_power = contains(text, "pow");
    // An infinity that has lost its direction on the way may also keep it.
    if ((is_power || contains(text, "divide)")) && !is_signed && is_infinite(expected)) return is_infinite(actual);
    if (contains(text, "(mul)") || contains(text, "(fma)")) {
      const Complex product = z * w;
      scale = std::max(std::abs(product.real()), std::abs(product.imag()));
      // Off the axes a zero comes of terms that vanish or cancel, and a fused one keeps a sign that is else lost.
      const bool is_on_axis = z.real() == 0 || z.imag() == 0 || w.real() == 0 || w.imag() == 0;
      const bool vanishes = scale < Limits::min() && z != Complex() && w != Complex();
      // Mesa's own fma gets the sign of a zero wrong.
      if (!is_infinite(expected) && (!is_on_axis || vanishes || contains(text, "(fma)"))) is_signed = false;
    }
    if (is_power) {
      const Complex base = contains(text, "rpow") ? Complex(w.real()) : z;
      const Complex exponent = contains(text, "rpow") ? z : w;
      if (const Real growth = abs(exponent * std::log(base)); std::isfinite(growth)) tolerance *= 1 + growth;
      scale = abs(expected);
      // This zero has the sign of a NaN on the way, and processors differ in that.
      if (expected == Complex() && (is_infinite(base) || is_infinite(exponent) || base == Complex())) is_signed = false;
      // Unless the angle is exactly 0, its last bit may decide the sign or the size of the lesser part.
      if (base.imag() != 0 || !(base.real() > 0) || exponent.imag() != 0) {
        if (is_infinite(expected)) return is_infinite(actual);
        is_signed = false;
      }
    }
    const auto is_close = [&](Real got, Real wanted) {
      if (std::isnan(wanted)) return std::isnan(got);
      if (got == wanted) return !is_signed || std::signbit(got) == std::signbit(wanted);
      if (!is_signed && std::isinf(wanted)) return std::isinf(got);
      const Real floor = has_subnormals_ ? 4 * Limits::denorm_min() : 4 * Limits::min();
      const Real size = std::isfinite(scale) ? std::max(scale, std::abs(wanted)) : std::abs(wanted);
      return std::isfinite(wanted) && std::abs(got - wanted) <= tolerance * size + floor;
    };
    return is_close(actual.real(), expected.real()) && is_close(actual.imag(), expected.imag());
  }

  cl::CommandQueue queue_;
  bool has_subnormals_;
};

}  // namespace

TEST_SUITE_BEGIN("types");

TEST_CASE_FIXTURE(DeviceFixture, "complex functions agree with std::complex on the axes and at the ends of the range") {
  const cl::Device device = device_of(queue);
  ComplexCheck<float>(queue, (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_DENORM) != 0).run("cfloat");
  if (target.device.has_double) ComplexCheck<double>(queue, /*has_subnormals=*/true).run("cdouble");
}

TEST_SUITE_END();

}  // namespace clsplice::test
