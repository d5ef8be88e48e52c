// FROZEN: see ../README.md. The mathematical functions of expressions.
#pragma once

#include <clsplice/expr_math.hpp>
#include <complex>

#include "cases.hpp"

namespace frozen {

struct Functions : Fixture {
  void run() const {
    const Array a = of_floats({0.25f});
    const Array b = of_floats({1.5f});
    const Array c = of_floats({2.0f});
    const Array d = of_floats({-2.5f});
    const Array two = of({2});
    const Array z = to_device(queue, std::vector<std::complex<float>>{{3, 4}});
    // Those of the C library may have `clsplice::` before them. The others are found by their arguments.
    const std::vector<Case> cases{
        CASE(clsplice::acos(a), 1.31812),
        CASE(clsplice::asin(a), 0.25268),
        CASE(clsplice::atan(a), 0.244979),
        CASE(clsplice::asinh(a), 0.247466),
        CASE(clsplice::atanh(a), 0.255413),
        CASE(clsplice::cbrt(a), 0.629961),
        CASE(clsplice::cos(a), 0.968912),
        CASE(clsplice::cosh(a), 1.03141),
        CASE(clsplice::erf(a), 0.276326),
        CASE(clsplice::erfc(a), 0.723674),
        CASE(clsplice::exp(a), 1.28403),
        CASE(clsplice::exp2(a), 1.18921),
        CASE(clsplice::expm1(a), 0.284025),
        CASE(clsplice::lgamma(a), 1.28802),
        CASE(clsplice::log(a), -1.38629),
        CASE(clsplice::log10(a), -0.60206),
        CASE(clsplice::log1p(a), 0.223144),
        CASE(clsplice::log2(a), -2),
        CASE(clsplice::sin(a), 0.247404),
        CASE(clsplice::sinh(a), 0.252612),
        CASE(clsplice::sqrt(a), 0.5),
        CASE(clsplice::tan(a), 0.255342),
        CASE(clsplice::tanh(a), 0.244919),
        CASE(clsplice::acosh(b), 0.962424),
        CASE(clsplice::tgamma(a), 3.62561),
        CASE(clsplice::fabs(d), 2.5),
        CASE(clsplice::logb(d), 1),
        CASE(clsplice::rint(d), -2),
        CASE(clsplice::atan2(a, b), 0.165149),
        CASE(clsplice::copysign(a, d), -0.25),
        CASE(clsplice::fdim(b, a), 1.25),
        CASE(clsplice::fmax(a, b), 1.5),
        CASE(clsplice::fmin(a, b), 0.25),
        CASE(clsplice::fmod(d, b), -1),
        CASE(clsplice::hypot(b, c), 2.5),
        CASE(clsplice::nextafter(a, b) > a, 1),
        CASE(clsplice::remainder(d, b), 0.5),
        CASE(clsplice::fma(a, c, b), 2),
        CASE(clsplice::ceil(b), 2),
        CASE(clsplice::floor(d), -3),
        CASE(clsplice::round(d), -3),
        CASE(clsplice::trunc(d), -2),
        CASE(clsplice::isfinite(a), 1),
        CASE(clsplice::isinf(a), 0),
        CASE(clsplice::isnan(a), 0),
        CASE(clsplice::signbit(d), 1),
        CASE(clsplice::abs(d), 2.5),
        CASE(clsplice::pow(b, c), 2.25),
        CASE(clsplice::ldexp(b, two), 6),
        CASE(acospi(a), 0.419569),
        CASE(asinpi(a), 0.0804306),
        CASE(atanpi(a), 0.0779791),
        CASE(cospi(c), 1),
        CASE(degrees(a), 14.3239),
        CASE(exp10(c), 100),
        CASE(radians(b), 0.0261799),
        CASE(rsqrt(a), 2),
        CASE(sinpi(b), -1),
        CASE(tanpi(a), 1),
        CASE(atan2pi(a, b), 0.0525685),
        CASE(maxmag(b, d), -2.5),
        CASE(minmag(b, d), 1.5),
        CASE(powr(a, b), 0.125),
        CASE(step(a, b), 1),
        CASE(mad(a, c, b), 2),
        CASE(mix(b, c, a), 1.625),
        CASE(smoothstep(a, c, b), 0.801749),
        CASE(pown(d, two), 6.25),
        CASE(rootn(a, two), 0.5),
        CASE(max(a, b), 1.5),
        CASE(min(a, b), 0.25),
        CASE(max(+a, +d), 0.25),
        CASE(min(+a, +d), -2.5),
        CASE(clamp(d, a, b), 0.25),
        CASE(sign(d), -1),
        CASE(clz(two), 30),
        CASE(popcount(two), 1),
        CASE(square(d), 6.25),
        CASE(arg(z), 0.927295),
        CASE(real(z), 3),
        CASE(imag(z), 4),
        CASE(imag(conj(z)), -4),
        CASE(abs(z), 5),
        CASE(expressions::sqrt(a), 0.5),
        CASE(sin(a), 0.247404),
    };
    expect_cases(queue, cases);
  }
};

}  // namespace frozen
