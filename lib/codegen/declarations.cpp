#include "codegen/declarations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/templates.hpp"
#include "core/types.hpp"

namespace clsplice::detail {
namespace {

void declare_complex(Source& source, const DType& dtype) {
  const std::string_view real = dtype.size() == 2 * sizeof(cl_float) ? "float" : "double";
  source.add(fmt::format("#define CLS_REAL {0}\n#define CLS_COMPLEX(name) c{0}_##name", real));
  add_template(source, "base/complex.cl");
  source.add("#undef CLS_REAL\n#undef CLS_COMPLEX");
}

void declare_struct(Source& source, const DType& dtype) {
  std::string text = fmt::format("typedef struct {} {{\n", dtype.name());
  for (const StructMember& member : dtype.members()) {
    text += fmt::format("  {} {}", member.dtype.name(), member.name);
    for (const std::size_t extent : member.extents) text += fmt::format("[{}]", extent);
    text += ";\n";
  }
  text += fmt::format("}} __attribute__((aligned({}))) {};", dtype.alignment(), dtype.name());
  source.add_verbatim({"struct " + dtype.name(), text});
}

bool needs_preamble(const DType& dtype, const UserCode& code) {
  const auto member_needs_it = [&](const StructMember& member) { return needs_preamble(member.dtype, code); };
  return dtype.kind() == Kind::structure &&
         (code.survey.declares(dtype.name()) || std::ranges::any_of(dtype.members(), member_needs_it));
}

}  // namespace

void add_template(Source& source, std::string_view path) {
  source.add_verbatim({std::string(path), std::string(template_text(path))});
}

void declare_types(Source& source, const UserCode& code, bool after_preamble) {
  for (const DType& record : code.records) {
    if (record == tandem_rng_type()) continue;  // It comes with its functions.
    if (record.kind() == Kind::complex) {
      if (!after_preamble) declare_complex(source, record);
    } else if (!code.survey.declares(record.name())) {
      if (needs_preamble(record, code) == after_preamble) declare_struct(source, record);
    } else if (!after_preamble && !code.survey.declared_names.contains(record.name())) {
      source.add(fmt::format("typedef struct {0} {0};", record.name()));
    }
  }
  for (const auto& [name, dtype] : code.type_aliases) {
    if (name == dtype.name() || needs_preamble(dtype, code) != after_preamble) continue;
    const std::string declaration = fmt::format("typedef {} {};", dtype.name(), name);
    source.add_verbatim({"type_aliases", declaration});
  }
}

void check_layouts(Source& source, const UserCode& code) {
  int checks = 0;
  for (const DType& record : code.records) {
    if (record.kind() != Kind::structure) continue;
    const auto require = [&](const std::string& condition, const std::string& claim) {
      source.add_on_behalf_of({"layout of " + record.name(), "on the host, " + claim}, 1,
                              fmt::format("CLS_SAME_LAYOUT({}, {});", ++checks, condition));
    };
    require(fmt::format("sizeof({}) == {}", record.name(), record.size()),
            fmt::format("it has {} bytes", record.size()));
    for (const StructMember& member : record.members()) {
      require(fmt::format("CLS_IS_AT({}, {}, {})", record.name(), member.name, member.offset),
              fmt::format("'{}' is at byte {}", member.name, member.offset));
      // Not the others, which have several spellings: a bool is a uchar here, and a float3 a float4.
      if (is_real_scalar(member.dtype) && member.dtype.size() > 1 && member.extents.empty()) {
        require(fmt::format("CLS_IS_LIKE({}, {}, {})", record.name(), member.name, member.dtype.name()),
                fmt::format("'{}' is of type {}", member.name, member.dtype.name()));
      }
    }
  }
}

}  // namespace clsplice::detail
