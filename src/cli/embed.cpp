#include "embed.hpp"

#include <jarnevon/table/detail/embed.hpp>
#include <jarnevon/table/detail/pack.hpp>

#include "inputs.hpp"

namespace jarnevon::cli {

int EmbedCommand::run(Context const& context) const {
  detail::Pack const pack{open_table(context, table, OnMalformed::refuse)};
  write_text(output, detail::or_throw<UsageError>(detail::embed(pack.view(), name)));
  return 0;
}

}  // namespace jarnevon::cli
