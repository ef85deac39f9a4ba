#include "base/lanes.hpp"

namespace mixsim {

template <VectorLevel level>
int LaneCountKernel<level>::run() {
  return kLanes;
}

template struct LaneCountKernel<kLevel>;

}  // namespace mixsim
