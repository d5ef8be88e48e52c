// The exceptions that the library throws.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

namespace clsplice {

/// The base of every exception that the library throws.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A spec, an argument or a setting is wrong. Nothing was enqueued, unless only running the list builder could show it.
class ArgumentError : public Error {
 public:
  using Error::Error;
};

/// The device's compiler refused a kernel.
class BuildError : public Error {
 public:
  struct Details {
    std::string snippet{};
    int line = 0;
    std::string text{};
    std::string log{};
    std::string source{};
  };

  BuildError(const std::string& message, Details details);

  /// The spec's field (or the header) that holds the mistake; empty if the log points at none.
  const std::string& snippet() const { return details_->snippet; }
  /// The line within that snippet, from 1; 0 if unknown.
  int line() const { return details_->line; }
  /// The text of that line.
  const std::string& text() const { return details_->text; }
  /// The compiler's log, with each place given as `snippet:line:column`.
  const std::string& log() const { return details_->log; }
  /// The whole generated program.
  const std::string& source() const { return details_->source; }

 private:
  std::shared_ptr<const Details> details_;  // Shared, so that copying the exception cannot throw.
};

/// An OpenCL call failed, or an event that the operation depends on did.
class DeviceError : public Error {
 public:
  /// `call` is kept as a pointer: pass a literal.
  DeviceError(const char* call, int code, const std::string& detail = {});

  /// The OpenCL function, for example "clCreateBuffer".
  std::string call() const { return call_; }
  int code() const { return code_; }
  /// For example "CL_OUT_OF_RESOURCES".
  std::string code_name() const;

 private:
  const char* call_;
  int code_;
};

}  // namespace clsplice
