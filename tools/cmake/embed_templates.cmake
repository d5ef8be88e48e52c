# Writes OUTPUT, a C++ file that defines template_text() for the .cl files under TEMPLATE_DIR.
file(GLOB_RECURSE paths RELATIVE ${TEMPLATE_DIR} ${TEMPLATE_DIR}/*.cl)
set(cases "")
foreach(path IN LISTS paths)
  file(READ ${TEMPLATE_DIR}/${path} text)
  string(APPEND cases "  if (path == \"${path}\") return R\"template(${text})template\";\n")
endforeach()

file(WRITE ${OUTPUT} "// Generated from templates/ by embed_templates.cmake.
#include <stdexcept>
#include <string>
#include <string_view>

namespace clsplice::detail {
std::string_view template_text(std::string_view path) {
${cases}  throw std::out_of_range(\"no template \" + std::string(path));
}
}
")
