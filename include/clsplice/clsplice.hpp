// The whole public API.
#pragma once

#include "clsplice/argument.hpp"
#include "clsplice/array.hpp"
#include "clsplice/call.hpp"
#include "clsplice/device.hpp"
#include "clsplice/dtype.hpp"
#include "clsplice/elementwise.hpp"
#include "clsplice/error.hpp"
#include "clsplice/lists.hpp"
#include "clsplice/reduction.hpp"
#include "clsplice/runtime.hpp"
#include "clsplice/scan.hpp"
#include "clsplice/select.hpp"
#include "clsplice/shortcuts.hpp"
#include "clsplice/sort.hpp"
#include "clsplice/spec.hpp"
#include "clsplice/struct.hpp"
