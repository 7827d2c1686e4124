#ifndef URLSIEVE_FEED_FORMATS_JSON_H_
#define URLSIEVE_FEED_FORMATS_JSON_H_

#include "feed/sample.h"

namespace urlsieve::feed {

bool StartsAsJson(const Sample& sample);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_FORMATS_JSON_H_
