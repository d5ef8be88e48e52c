#include "core/types.hpp"

#include "support.hpp"

namespace elsewhere {
struct Nested {
  bool flag;
  clsplice::test::Hit hit;
  std::array<cl_short, 3> counts;
  float matrix[2][3];  // NOLINT(modernize-avoid-c-arrays)
};
struct Incomplete {
  int first, forgotten, last;
};
struct __attribute__((packed)) Packed {
  char tag;
  int value;
};
}  // namespace elsewhere
CLSPLICE_STRUCT(elsewhere::Nested, flag, hit, counts, matrix);
CLSPLICE_STRUCT(elsewhere::Incomplete, first, last);
CLSPLICE_STRUCT(elsewhere::Packed, tag, value);

namespace clsplice::test {
TEST_SUITE_BEGIN("host");

TEST_CASE("C names and host types meet in one DType") {
  CHECK(DType("unsigned long int") == dtype_of<std::uint64_t>());
  CHECK(DType("long long") == dtype_of<cl_long>());
  CHECK(DType(" unsigned ") == dtype_of<cl_uint>());
  CHECK(DType("signed char") == dtype_of<char>());
  CHECK(DType("uint8_t").name() == "uchar");
  CHECK(DType("float4") == dtype_of<cl_float4>());
  CHECK(DType("uchar16") == dtype_of<cl_uchar16>());
  CHECK(DType("cdouble_t") == dtype_of<std::complex<double>>());
  CHECK(DType("struct Hit") == dtype_of<Hit>());
  CHECK(DType("int") != DType("uint"));
  CHECK(DType("float3").size() == 16);
  CHECK(DType("half").size() == 2);
  CHECK(DType("whatever").kind() == DType::Kind::name_only);
  CHECK(DType().kind() == DType::Kind::none);
}

TEST_CASE("memory is usable only as its own type, but for three lanes and four") {
  CHECK(detail::is_usable_as(dtype_of<cl_float3>(), "float3"));
  CHECK_FALSE(detail::is_usable_as("int4", "float3"));
  CHECK_FALSE(detail::is_usable_as("int4", "long2"));
  CHECK_FALSE(detail::is_usable_as("float2", "cfloat_t"));
  CHECK_FALSE(detail::is_usable_as("Affine", "uint2"));
}

TEST_CASE("a struct is described from its members") {
  const DType nested("Nested");
  CHECK(nested == dtype_of<elsewhere::Nested>());
  CHECK(nested.size() == sizeof(elsewhere::Nested));
  CHECK(nested.members() ==
        std::vector<StructMember>{
            {"flag", "uchar", 0}, {"hit", "Hit", 8}, {"counts", "short", 24, {3}}, {"matrix", "float", 32, {2, 3}}});
}

TEST_CASE("a struct that the device would lay out differently is refused with both sizes") {
  CHECK_REFUSED("12 bytes on the host and 8 on the device, with 'last' at byte 8", dtype_of<elsewhere::Incomplete>());
  CHECK_REFUSED("5 bytes on the host and 8 on the device", dtype_of<elsewhere::Packed>());
}

TEST_CASE("the device picks the strategy, and look-back is refused where it could hang") {
  const detail::DeviceFacts cpu{.is_cpu = true, .has_long_atomics = true};
  const detail::DeviceFacts nvidia{.quirks = detail::quirks_of({"NVIDIA CUDA", "H200", "cl_nv_compiler_options"})};
  const detail::DeviceFacts other{.name = "Some GPU", .has_long_atomics = true};
  CHECK(choose_strategy(cpu, {}) == Strategy::cpu);
  CHECK(choose_strategy(nvidia, {}) == Strategy::gpu_single_pass);
  CHECK(choose_strategy(other, {}) == Strategy::gpu_portable);
  CHECK(choose_strategy(cpu, Strategy::gpu_single_pass) == Strategy::gpu_single_pass);
  CHECK_REFUSED("could hang Some GPU", choose_strategy(other, Strategy::gpu_single_pass));
  CHECK(detail::parse_strategy("gpu-portable") == Strategy::gpu_portable);
  CHECK_REFUSED("'fast': expected cpu, gpu-portable or gpu-single-pass", detail::parse_strategy("fast"));
}

TEST_CASE("a DeviceError names the call and the code") {
  const DeviceError error("clFinish", CL_OUT_OF_RESOURCES);
  CHECK(std::string(error.what()) == "clFinish: CL_OUT_OF_RESOURCES");
  CHECK(DeviceError("clFinish", -9999).code_name() == "error -9999");
}

TEST_SUITE_END();
}  // namespace clsplice::test
