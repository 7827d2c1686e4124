// The addresses of one's own network: private, loopback, link-local and
// carrier-grade NAT ones.
#ifndef URLSIEVE_URL_PRIVATE_ADDRESSES_H_
#define URLSIEVE_URL_PRIVATE_ADDRESSES_H_

#include "base/internal.h"
#include "url/address.h"

namespace urlsieve::url {

// Whether all of `range` is private, or any of it.
URLSIEVE_INTERNAL bool IsPrivate(const AddressRange& range);
URLSIEVE_INTERNAL bool HasPrivate(const AddressRange& range);

}  // namespace urlsieve::url

#endif  // URLSIEVE_URL_PRIVATE_ADDRESSES_H_
