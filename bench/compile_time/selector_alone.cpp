// A Selector in a plain C++ source of its own. It holds no kernel, so its cost does not grow with them or with targets.
#include <jarnevon/jarnevon.hpp>

#include "operation.hpp"

jv::Decision<Gemm> choose(Shape const& shape, jv::Device const& device) {
  static jv::Selector<Gemm> const selector{device};
  return selector.select(shape);
}
