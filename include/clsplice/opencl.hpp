// The OpenCL C++ bindings, with version macros set only where the user has not set them.
#pragma once

#ifndef CL_HPP_TARGET_OPENCL_VERSION
#ifdef CL_TARGET_OPENCL_VERSION
#define CL_HPP_TARGET_OPENCL_VERSION CL_TARGET_OPENCL_VERSION
#elif defined(__APPLE__)  // Apple's library has no later functions to link.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#else
#define CL_HPP_TARGET_OPENCL_VERSION 300
#endif
#endif

// The library needs OpenCL 1.2, but Debian 12's bindings do not compile with target 300 and minimum 120.
#ifndef CL_HPP_MINIMUM_OPENCL_VERSION
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#endif

#include <CL/opencl.hpp>
