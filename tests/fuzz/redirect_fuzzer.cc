// The input is a server's Location header. Nothing is sent anywhere.
#include <cstdint>
#include <string>

#include "fuzz/require.h"
#include "remote/endpoint.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using urlsieve::remote::Address;
  using urlsieve::testing::Require;
  const Address home = Address::Parse("https://me:pw@home.example/db").value();
  const absl::StatusOr<Address> next = home.Redirect({data, data + size});
  if (!next.ok()) return 0;
  Require(next->url.starts_with("https://"));
  Require(next->name.find_first_of("?#") == std::string::npos);

  // libcurl parses the URL again, and must reach the origin that we vetted.
  const absl::StatusOr<Address> sent = Address::Parse(next->url);
  if (!sent.ok()) return 0;
  Require((sent->origin == home.origin) == (next->origin == home.origin));
  Require(sent->user.empty() && sent->password.empty());
  return 0;
}
