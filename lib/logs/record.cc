#include "logs/record.h"

namespace urlsieve::logs {

std::string_view Fault(Record::Kind kind) {
  using enum Record::Kind;
  switch (kind) {
    case kUrl:
    case kNoUrl:
    case kOtherEvent:
      break;
    case kMisfit:
      return "does not fit the header or the format";
    case kBrokenJson:
      return "is broken JSON";
    case kCut:
      return "is cut short";
    case kTooLong:
      return "is over the limit of 2 MiB";
    case kTooManyUrls:
      return "is over the limit of 256 URLs, or 2 MiB of them";
    case kNoHost:
      return "has a path but no host";
  }
  return "";
}

}  // namespace urlsieve::logs
