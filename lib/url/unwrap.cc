#include "url/unwrap.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "base/bytes.h"
#include "base/status.h"
#include "base/words.h"
#include "url/host.h"
#include "url/percent.h"

namespace urlsieve::url {
namespace {

constexpr size_t kNone = std::string_view::npos;

constexpr std::string_view kKnownForms[] = {
    "safelinks.protection.outlook.com?url={url}",
    "safelinks.protection.office365.us?url={url}",
    "statics.teams.cdn.office.net/evergreen-assets/safelinks?url={url}",
    "teams.public.onecdn.static.microsoft/evergreen-assets/safelinks?url={url}",
    "linkprotect.cudasvc.com/url?a={url}",
    "*ctp.trendmicro.com?url={url}",
    "protection.sophos.com?u={base64}",
    "protect2.fireeye.com/v1/url?u={url}",
    "clicktime.symantec.com?u={url}",
    "link.edgepilot.com?u={url}",
    "secure-web.cisco.com/*/{url}",
    "awstrack.me/L0/{url}/",
    "mimecast.com/s?domain={url}",
    "mimecastprotect.com/s?domain={url}",
    "l.facebook.com/l.php?u={url}",
    "lm.facebook.com/l.php?u={url}",
    "linkedin.com/redir/redirect?url={url}",
    "youtube.com/redirect?q={url}",
    "translate.google.com/translate?u={url}",
    "googleadservices.com?adurl={url}",
    "bing.com/ck/a?u=a1{base64}",
};

// Google's other domains are these, followed by a two-letter country code.
constexpr std::string_view kGoogleStems[] = {"google.", "google.co.",
                                             "google.com."};

absl::StatusOr<Wrapper> ParseWrapper(std::string_view form) {
  if (!ConsumePrefix(form, "https://")) ConsumePrefix(form, "http://");
  Wrapper wrapper;
  wrapper.is_one_segment = ConsumeSuffix(form, "/");
  wrapper.is_base64 = ConsumeSuffix(form, "{base64}");
  if ((!wrapper.is_base64 && !ConsumeSuffix(form, "{url}")) ||
      form.find_first_of("{}&#") != kNone) {
    return absl::InvalidArgumentError(
        "it must end with {url} or {base64}, and name one parameter at most");
  }
  std::string_view path;
  if (form.contains('?')) {
    path = TakeUntil(form, '?');
    if (form.contains('=')) wrapper.parameter = TakeUntil(form, '=');
    if (wrapper.parameter.empty()) {
      return absl::InvalidArgumentError("its parameter has no name");
    }
  } else if (const size_t slash = form.rfind('/'); slash != kNone) {
    path = form.substr(0, slash);
    form.remove_prefix(slash + 1);
  }
  wrapper.prefix = form;

  std::string_view host = TakeUntil(path, '/');
  const bool is_open = !ConsumePrefix(host, "*.") && ConsumePrefix(host, "*");
  if (!host.contains('.') || host.find_first_of("*:@") != kNone ||
      !CanonicalizeHost(host, wrapper.host).ok()) {
    return absl::InvalidArgumentError(
        "it must start with a host, with no port");
  }
  if (is_open) wrapper.host = Concat("*", wrapper.host);
  while (!path.empty()) wrapper.segments.emplace_back(TakeUntil(path, '/'));
  return wrapper;
}

const std::vector<Wrapper>& KnownWrappers() {
  static const auto* const known = [] {
    std::vector<Wrapper> wrappers = {
        {"google.com", UnwrapGoogle},
        {"google.cat", UnwrapGoogle},
        {"translate.goog", UnwrapGoogleTranslate},
        {"cdn.ampproject.org", UnwrapAmpCache},
        {"protect.checkpoint.com", UnwrapCheckPoint},
        {"urldefense.proofpoint.com", UnwrapProofpoint},
        {"urldefense.com", UnwrapProofpoint},
        {"urldefense.us", UnwrapProofpoint},
    };
    for (const std::string_view form : kKnownForms) {
      wrappers.push_back(ParseWrapper(form).value());
    }
    return new std::vector(std::move(wrappers));
  }();
  return *known;
}

bool IsOn(std::string_view host, std::string_view domain) {
  if (ConsumePrefix(domain, "*")) return host.ends_with(domain);
  return (host.size() == domain.size() ||
          (host.size() > domain.size() &&
           host[host.size() - domain.size() - 1] == '.')) &&
         host.ends_with(domain);
}

// The known wrappers whose hosts may end as `host` does. None of those is
// shorter than eight bytes, and few end in the same eight.
std::span<const Wrapper> KnownWrappersLike(std::string_view host) {
  const auto bin_of = [](std::string_view name) {
    return LoadFixed<uint64_t>(&name[name.size() - 8]) * 0x9E3779B97F4A7C15 >>
           57;
  };
  static const auto* const known = [&] {
    auto bins = std::make_unique<std::array<std::vector<Wrapper>, 128>>();
    for (const Wrapper& wrapper : KnownWrappers())
      (*bins)[bin_of(wrapper.host)].push_back(wrapper);
    return bins.release();
  }();
  if (host.size() < 8) return {};
  return (*known)[bin_of(host)];
}

bool IsGoogleAbroad(std::string_view host) {
  if (host.size() < 3 || host[host.size() - 3] != '.' ||
      !absl::ascii_islower(host[host.size() - 2]) ||
      !absl::ascii_islower(host.back())) {
    return false;
  }
  host.remove_suffix(2);
  return std::ranges::any_of(
      kGoogleStems, [host](std::string_view stem) { return IsOn(host, stem); });
}

// Takes the next segment that is not empty off a path.
std::string_view TakeSegment(std::string_view& path) {
  while (ConsumePrefix(path, "/")) {
  }
  return TakeUntil(path, '/');
}

void UnwrapByForm(const Wrapper& wrapper, const WrappedUrl& link,
                  Targets& targets) {
  std::string_view path = link.path;
  std::string_view raw_rest = link.raw_tail;
  for (const std::string& wanted : wrapper.segments) {
    if (!IsOneOf(TakeSegment(path), {wanted}) && wanted != "*") return;
    TakeSegment(raw_rest);
  }
  const auto add = [&](std::string_view value) {
    if (!ConsumePrefix(value, wrapper.prefix) || value.empty()) return;
    std::string target = DecodeOnce(value);
    if (wrapper.is_base64) {
      std::string digits = std::move(target);
      std::ranges::replace(digits, '+', '-');
      std::ranges::replace(digits, '/', '_');
      std::erase(digits, '=');
      if (!absl::WebSafeBase64Unescape(digits, &target)) return;
    }
    targets.push_back(std::move(target));
  };
  if (!wrapper.parameter.empty()) {
    std::ranges::for_each(link.Values(wrapper.parameter), add);
  } else {
    ConsumePrefix(raw_rest, "/");
    add(wrapper.is_one_segment ? TakeSegment(raw_rest) : raw_rest);
  }
}

}  // namespace

absl::StatusOr<std::vector<Wrapper>> ParseWrappers(
    std::span<const std::string> forms) {
  std::vector<Wrapper> wrappers;
  for (const std::string& form : forms) {
    absl::StatusOr<Wrapper> wrapper = ParseWrapper(Trim(form));
    URLSIEVE_TRY(About(Concat("the wrapper ", form), wrapper.status()));
    wrappers.push_back(*std::move(wrapper));
  }
  return wrappers;
}

void Unwrap(std::string_view host, std::string_view path,
            std::string_view raw_tail, Targets& targets,
            std::span<const Wrapper> own) {
  const std::string_view sent = raw_tail.substr(0, raw_tail.find('#'));
  const size_t mark = sent.find('?');
  const WrappedUrl link = {host, path, raw_tail,
                           mark == kNone ? "" : sent.substr(mark + 1)};
  if (IsGoogleAbroad(host)) UnwrapGoogle(link, targets);
  for (const auto wrappers : {KnownWrappersLike(host), own}) {
    for (const Wrapper& wrapper : wrappers) {
      if (!IsOn(host, wrapper.host)) continue;
      if (wrapper.decode != nullptr) {
        wrapper.decode(link, targets);
      } else {
        UnwrapByForm(wrapper, link, targets);
      }
    }
  }
}

bool IsWrapperHost(std::string_view host, std::span<const Wrapper> own) {
  const auto has_host = [host](const Wrapper& wrapper) {
    return IsOn(host, wrapper.host);
  };
  return std::ranges::any_of(KnownWrappersLike(host), has_host) ||
         std::ranges::any_of(own, has_host) || IsGoogleAbroad(host);
}

std::vector<WrapperPlace> WrapperPlaces(std::span<const Wrapper> own) {
  std::vector<WrapperPlace> places;
  for (const auto wrappers : {std::span(KnownWrappers()), own}) {
    for (const Wrapper& wrapper : wrappers) {
      std::string_view domain = wrapper.host;
      if (domain.starts_with('*')) TakeUntil(domain, '.');
      const bool is_fixed =
          !wrapper.segments.empty() && wrapper.segments[0] != "*";
      places.push_back(
          {std::string(domain), is_fixed ? wrapper.segments[0] : ""});
    }
  }
  for (const std::string_view stem : kGoogleStems) {
    for (char first = 'a'; first <= 'z'; ++first) {
      for (char second = 'a'; second <= 'z'; ++second) {
        places.push_back({std::string(stem) + first + second});
      }
    }
  }
  return places;
}

}  // namespace urlsieve::url
