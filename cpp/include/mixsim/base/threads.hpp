// One process-wide thread pool. It survives fork, and nested or concurrent loops run serially.
#pragma once

#include <cstddef>

namespace mixsim {

/// The default is the number of CPUs this process may use, capped by OMP_NUM_THREADS.
int num_threads();
void set_num_threads(int count);

namespace detail {
void run_loop(std::size_t count, double task_nanoseconds, void (*task)(const void*, std::size_t),
              const void* context);
}

/// Calls task(0), ..., task(count - 1) in any order, and checks for interrupts between them.
/// `task_nanoseconds`, a rough cost of one task, keeps small loops on the calling thread.
/// If tasks throw, the exception of the lowest index is rethrown.
template <class Task>
void parallel_for(std::size_t count, double task_nanoseconds, const Task& task) {
  detail::run_loop(
      count, task_nanoseconds,
      [](const void* context, std::size_t index) { (*static_cast<const Task*>(context))(index); },
      &task);
}

}  // namespace mixsim
