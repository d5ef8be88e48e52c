// Ties the layers together.
#include "runtime/context/services.hpp"

#include "manifest/writing.hpp"
#include "tuning/file.hpp"

constinit const clsplice::detail::Services clsplice::detail::installed_services{record_spec, load_tuning};
