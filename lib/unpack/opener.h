#ifndef URLSIEVE_UNPACK_OPENER_H_
#define URLSIEVE_UNPACK_OPENER_H_

#include <memory>
#include <string_view>
#include <vector>

#include "io/buffer.h"
#include "unpack/budget.h"
#include "unpack/chunks.h"
#include "unpack/findings.h"
#include "unpack/kind.h"
#include "unpack/label.h"

namespace urlsieve::unpack {

// Hands each part to the reader of its kind. Those call it in turn for the
// parts that they find.
class Opener {
 public:
  Opener(const Screener& screener, const UnpackOptions& options)
      : findings(screener, options.report_clean), budget(options.limits) {}

  void Open(const Label& label, std::string_view bytes);
  void Open(const Label& label, io::Source& source,
            Chunks::Origin origin = Chunks::Origin::kUnpacked);

  // Runs `read` one level down, if the limits allow. Otherwise the part is
  // noted as unread, and it returns false.
  bool Enter(absl::FunctionRef<void()> read);

  // Whether a reader should go on to its next part. If a limit is the reason
  // why not, it is noted.
  bool GoesOn();

  bool is_in_input() const { return depth_ == 1; }

  Findings findings;
  Budget budget;

 private:
  void ReadWhole(const Label& label, Kind kind, std::string_view bytes);
  void ReadChunks(const Label& label, Chunks& chunks);
  void ReadStream(Kind kind, std::unique_ptr<io::Buffer> stream);
  void SearchChunks(Chunks& chunks);
  void SearchRest(Chunks& chunks);

  size_t depth_ = 0;
  std::vector<std::unique_ptr<char[]>> spaces_;  // For Chunks, by depth.
};

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_OPENER_H_
