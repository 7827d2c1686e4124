#include "squid/protocol.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "common/proxy.h"
#include "output.h"
#include "urlsieve/url.h"
#include "verdicts.h"

namespace urlsieve::cli::squid {
namespace {

constexpr size_t kMaxChannelDigits = 20;  // Squid counts in 64 bits.

// Squid drops a helper whose reply passes 32 KiB. A reply quotes five texts,
// and escaping makes each at most five times as long.
constexpr size_t kMaxQuotedBytes = 1000;

// The channel id with its space, or nothing. No URL from Squid is all digits.
std::string_view ChannelOf(std::string_view line) {
  const size_t most = std::min(line.size(), kMaxChannelDigits);
  size_t digits = 0;
  while (digits < most && absl::ascii_isdigit(line[digits])) ++digits;
  const bool is_id = digits > 0 && line.substr(digits).starts_with(' ');
  return line.substr(0, is_id ? digits + 1 : 0);
}

// Undoes Squid's escaping, once: what then looks like an escape is the URL's.
std::string_view AppendDecoded(std::string_view text, std::string& out) {
  const size_t start = out.size();
  for (size_t mark = 0; (mark = text.find('%')) != text.npos;) {
    out += text.substr(0, mark);
    const std::string_view hex = text.substr(mark + 1, 2);
    uint8_t byte = 0;
    const bool is_escape =
        std::from_chars(hex.data(), hex.data() + hex.size(), byte, 16).ptr -
            hex.data() ==
        2;
    out += is_escape ? static_cast<char>(byte) : '%';
    text.remove_prefix(mark + (is_escape ? 3 : 1));
  }
  out += text;
  return std::string_view(out).substr(start);
}

// Squid decodes values before it logs them, so they are printable when decoded.
std::string Quote(std::string_view text) {
  return Printable(text.substr(0, kMaxQuotedBytes)) +
         (text.size() > kMaxQuotedBytes ? "..." : "");
}

// For the log: why a rule is held back, and each listing that stands if they
// say more than the rule and its feeds do.
std::string Particulars(const Result& result) {
  std::string text;
  if (!result.reason.empty()) text.append(": ").append(result.reason);
  for (const Listing& listing : result.listings) {
    if (text.size() > kMaxQuotedBytes || !listing.stands()) break;
    if (listing.rule == result.rule && listing.details == Details() &&
        listing.action == result.listings[0].action) {
      continue;
    }
    text.append("; ")
        .append(RuleKindName(listing.action))
        .append(" ")
        .append(listing.rule);
    text.append(" (")
        .append(listing.feed)
        .append(")")
        .append(DetailsText(listing.details));
  }
  return Quote(text);
}

// Appends ` key=value`, with the value as one URL-escaped token.
void AppendPair(std::string_view key, std::string_view value,
                std::string& out) {
  constexpr std::string_view kHex = "0123456789ABCDEF";
  out.append(" ").append(key).append("=");
  for (const uint8_t c : value) {
    if (absl::ascii_isalnum(c) || (c >= ',' && c <= ':') || c == '_') {
      out += static_cast<char>(c);
    } else {
      out += {'%', kHex[c >> 4], kHex[c & 15]};
    }
  }
}

}  // namespace

std::span<const Result> Responder::Answer(
    const Screener& screener, std::span<const std::string_view> lines,
    std::string& out) {
  Read(lines);
  if (results_.size() < lines.size()) results_.resize(lines.size());
  screener.CheckBatch(urls_, results_);
  for (size_t i = 0; i < lines.size(); ++i) {
    out += channels_[i];
    AppendReply(urls_[i], results_[i], out);
    out += '\n';
  }
  return std::span(results_).first(lines.size());
}

void Responder::Decline(std::span<const std::string_view> lines,
                        std::string& out) {
  for (const std::string_view line : lines) {
    out.append(ChannelOf(line)).append("BH");
    AppendPair("message", "The blocklist is not available", out);
    out += '\n';
  }
}

void Responder::Read(std::span<const std::string_view> lines) {
  channels_.clear();
  urls_.clear();
  decoded_.clear();
  size_t bytes = 0;
  for (const std::string_view line : lines) bytes += line.size();
  decoded_.reserve(bytes);  // So that it does not move under `urls_`.

  for (const std::string_view line : lines) {
    channels_.push_back(ChannelOf(line));
    std::string_view url = line.substr(channels_.back().size());
    url = url.substr(0, url.find(' '));
    if (line.size() > kMaxUrlBytes) {
      url = line;  // Its end is lost. At this length the screener refuses it.
    } else if (url == "-") {
      url = {};  // Squid's mark for a value that it lacks.
    } else if (url.contains('%')) {
      url = AppendDecoded(url, decoded_);
    }
    urls_.push_back(url);
  }
}

// OK means that the ACL matches, which blocks. The message is for whoever made
// the request, so causes, which name files and servers, go to the log alone.
void Responder::AppendReply(std::string_view url, const Result& result,
                            std::string& out) const {
  const Verdict verdict = result.verdict;
  if (verdict != Verdict::kBlocked && HasAmbiguousHost(url)) {
    out += "OK";
    AppendPair("message", "This URL could not be checked", out);
    AppendPair("log", "invalid Squid and a browser read its host differently",
               out);
    return;
  }
  if (verdict == Verdict::kClean ||
      (verdict == Verdict::kInvalid && HasOtherScheme(url))) {
    out += "ERR";
    return;
  }
  const bool is_sure = verdict == Verdict::kBlocked || Passes(verdict);
  const std::string why =
      is_sure ? Quote(result.rule) + " (" + Quote(JoinFeeds(result.feeds)) + ")"
              : Quote(std::string(result.cause.message()));
  const bool blocks = is_sure ? verdict == Verdict::kBlocked : !pass_unsure_;
  out += blocks ? "OK" : "ERR";
  if (blocks) {
    AppendPair("message",
               is_sure ? "Listed: " + why : "This URL could not be checked",
               out);
  }
  AppendPair(
      "log",
      std::string(VerdictName(verdict)) + " " + why + Particulars(result), out);
}

}  // namespace urlsieve::cli::squid
