#include <jarnevon/jarnevon.hpp>

#include "scale.hpp"
#include "scale_table.hpp"

jv::Decision<Scale> choose(Length const& length, jv::Device const& device) {
  static jv::Selector<Scale> const selector{device, {.tables = {scale_table}}};
  return selector.select(length);
}
