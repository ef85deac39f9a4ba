// Cooperative cancellation of long calls.
#pragma once

#include <atomic>
#include <chrono>
#include <exception>

namespace mixsim {

struct Interrupted : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

/// While it lives, library calls on this thread ask `should_stop` about every 50 ms, on this
/// thread only, and throw Interrupted once it has said yes.
class InterruptScope {
 public:
  explicit InterruptScope(bool (*should_stop)());
  ~InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;

  /// The scope that this thread obeys, or null. Pool workers adopt that of their caller.
  static InterruptScope* current();
  static void adopt(InterruptScope* scope);

  bool stop_requested();

 private:
  bool (*should_stop_)();
  InterruptScope* outer_;
  const void* owner_;
  std::chrono::steady_clock::time_point next_poll_{};
  std::atomic<bool> stopped_{false};
};

/// Throws Interrupted if a stop was requested. Costs a clock reading; safe on any thread.
void check_interrupt();

}  // namespace mixsim
