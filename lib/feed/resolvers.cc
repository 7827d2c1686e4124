// Hosts files, and the configuration of dnsmasq, Unbound and BIND.
#include <string>

#include "base/words.h"
#include "feed/line_formats.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

constexpr std::string_view kNotABlock = "forwards or passes a name through";

bool IsLocalName(std::string_view name) {
  return name.find('.') == name.npos || name.ends_with(".arpa") ||
         name.ends_with(".localdomain") || name.ends_with(".localdomain4") ||
         name.ends_with(".localdomain6");
}

// An address that leads nowhere, or to the machine itself.
bool IsSink(std::string_view address) {
  if (address == "0.0.0.0" || address == "127.0.0.1") return true;
  static const io::Regex kSink(
      R"(^(0|(0|127|255)(\.\d+){3}|[0:]*:[01]?|f[ef][\da-f]{2}:[\w:%]*)$)");
  return kSink.Matches(address);
}

class Hosts : public LineFormat {
 public:
  std::string_view name() const override { return "hosts"; }

  bool Read(std::string_view line, Sink& sink) override {
    std::string_view names = TakeUntil(line, '#');
    const std::string_view address = TakeWord(names);
    if (Trim(names).empty()) return false;
    if (!IsSink(address) && !(IsAddressEntry(address) && AreNames(names))) {
      return false;
    }
    for (std::string_view word = TakeWord(names);
         !word.empty() && !IsComment(word); word = TakeWord(names)) {
      AddDnsName(word, sink);
    }
    return true;
  }

 private:
  // Tells a sinkhole's line from a listed address with a remark.
  static bool AreNames(std::string_view words) {
    for (auto word = TakeWord(words); !word.empty(); word = TakeWord(words)) {
      if (!IsHostName(word)) return false;
    }
    return true;
  }
};

class Dnsmasq : public LineFormat {
 public:
  std::string_view name() const override { return "dnsmasq"; }

  bool Read(std::string_view line, Sink& sink) override {
    const bool answers = ConsumePrefix(line, "address=/");
    if (!answers && !ConsumePrefix(line, "server=/") &&
        !ConsumePrefix(line, "local=/")) {
      return false;
    }
    line = TakeWord(line);
    const size_t slash = line.rfind('/');
    std::string_view names = line.substr(0, slash);
    const std::string_view target =
        slash == line.npos ? "" : line.substr(slash + 1);
    // As a server, "#" stands for the usual ones: an exception to a block.
    const bool exception = !answers && target == "#";
    if (!answers && !exception && !target.empty() && target != "0.0.0.0") {
      sink.Skip(kNotABlock);
      return true;
    }
    while (!names.empty()) {
      AddDnsName(TakeUntil(names, '/'), sink,
                 {exception ? RuleKind::kException : RuleKind::kBlock});
    }
    return true;
  }
};

class Unbound : public LineFormat {
 public:
  std::string_view name() const override { return "unbound"; }

  bool Read(std::string_view line, Sink& sink) override {
    if (ConsumePrefix(line, "local-zone:")) {
      const std::string_view zone = Unquote(TakeWord(line));
      ReadZone(zone, Unquote(TakeWord(line)), sink);
    } else if (ConsumePrefix(line, "local-data:")) {
      line = Trim(line);
      if (!ConsumePrefix(line, "\"")) ConsumePrefix(line, "'");
      ReadRecord(line, sink);
    } else {
      return line == "server:";
    }
    return true;
  }

 private:
  static void ReadZone(std::string_view zone, std::string_view type,
                       Sink& sink) {
    if (IsOneOf(type,
                {"always_nxdomain", "always_null", "always_refuse",
                 "always_deny", "always_nodata", "deny", "refuse", "static",
                 "redirect", "inform_deny", "inform_redirect"})) {
      AddDnsName(zone, sink);
    } else if (IsOneOf(type, {"always_transparent"})) {
      AddDnsName(zone, sink, {RuleKind::kException});
    } else {
      sink.Skip(kNotABlock);
    }
  }

  static void ReadRecord(std::string_view record, Sink& sink) {
    const std::string_view owner = TakeWord(record);
    for (auto word = TakeWord(record); !word.empty(); word = TakeWord(record)) {
      if (IsOneOf(word, {"A", "AAAA"})) return AddDnsName(owner, sink);
    }
    sink.Skip(kNotABlock);
  }
};

// A zone that the server answers for itself is a block.
class Bind : public LineFormat {
 public:
  std::string_view name() const override { return "bind"; }

  bool Read(std::string_view line, Sink& sink) override {
    if (in_comment_ || line.starts_with("/* ") || line == "/*") {
      in_comment_ = line.find("*/") == line.npos;
      return true;
    }
    std::string_view rest = line;
    if (TakeWord(rest) == "zone" && Trim(rest).starts_with('"')) {
      TakeUntil(rest, '"');
      zone_ = TakeUntil(rest, '"');
    } else if (zone_.empty() || !kPunctuation.AnyIn(line)) {
      return false;
    } else {
      rest = line;
    }
    // The zone's type may come on a later line.
    for (bool is_type = false; !rest.empty();) {
      rest.remove_prefix(kSeparators.Span(rest));
      const std::string_view word = rest.substr(0, kSeparators.Find(rest));
      rest.remove_prefix(word.size());
      if (is_type) {
        ReadType(word, sink);
        break;
      }
      is_type = word == "type";
    }
    return true;
  }

  // The rest of a statement, such as the addresses of forwarders.
  bool ReadInContext(std::string_view line, Sink&) override {
    return kPunctuation.AnyIn(line);
  }

 private:
  static constexpr ByteSet kPunctuation{"{};"};
  static constexpr ByteSet kSeparators{" \t{};"};

  void ReadType(std::string_view type, Sink& sink) {
    if (IsOneOf(type, {"master", "primary"})) {
      AddDnsName(zone_, sink);
    } else {
      sink.Skip(kNotABlock);
    }
    zone_.clear();
  }

  std::string zone_;  // Until its type is known.
  bool in_comment_ = false;
};

}  // namespace

void AddDnsName(std::string_view name, Sink& sink, const Statement& statement) {
  ConsumeSuffix(name, ".");
  std::string_view bare = name;
  const bool wildcard = ConsumePrefix(bare, "*.") || ConsumePrefix(bare, ".");
  if (wildcard ? IsEntry(name) && name.find('/') == name.npos
               : IsHostName(name) && !IsLocalName(name)) {
    sink.AddVerbatim(name, statement);
  } else {
    sink.Skip(IsLocalName(name) || IsSink(name) ? "a local name"
                                                : "not a host name");
  }
}

std::unique_ptr<LineFormat> NewHosts() { return std::make_unique<Hosts>(); }
std::unique_ptr<LineFormat> NewDnsmasq() { return std::make_unique<Dnsmasq>(); }
std::unique_ptr<LineFormat> NewUnbound() { return std::make_unique<Unbound>(); }
std::unique_ptr<LineFormat> NewBind() { return std::make_unique<Bind>(); }

}  // namespace urlsieve::feed
