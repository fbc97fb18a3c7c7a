#include <jarnevon/backend/backend.hpp>

#include "attention_table.hpp"
#include "operation.hpp"

hipError_t decode_attention(Args const& a, int head, jv::Scalar type, std::size_t partial_bytes) {
  static jv::Selector<Attention> const selector{*jv::backend::device(0), {.tables = {attention_table}}};
  return attention(selector.select({a.tokens, a.heads, a.context, head, type}, {partial_bytes}), a);
}
