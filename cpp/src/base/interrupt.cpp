#include "mixsim/base/interrupt.hpp"

namespace mixsim {
namespace {

constexpr std::chrono::milliseconds kPollPeriod{50};

// Its address also identifies the thread.
thread_local InterruptScope* active_scope = nullptr;

}  // namespace

InterruptScope::InterruptScope(bool (*should_stop)())
    : should_stop_(should_stop), outer_(active_scope), owner_(&active_scope) {
  active_scope = this;
}

InterruptScope::~InterruptScope() { active_scope = outer_; }

InterruptScope* InterruptScope::current() { return active_scope; }

void InterruptScope::adopt(InterruptScope* scope) { active_scope = scope; }

bool InterruptScope::stop_requested() {
  if (stopped_ || owner_ != &active_scope) return stopped_;
  const auto now = std::chrono::steady_clock::now();
  if (now >= next_poll_) {
    const bool first_check = next_poll_.time_since_epoch().count() == 0;
    next_poll_ = now + kPollPeriod;
    if (!first_check && should_stop_()) stopped_ = true;
  }
  return stopped_;
}

void check_interrupt() {
  if (active_scope && active_scope->stop_requested()) throw Interrupted();
}

}  // namespace mixsim
