#ifndef URLSIEVE_BASE_INTERNAL_H_
#define URLSIEVE_BASE_INTERNAL_H_

#include "urlsieve/export.h"

// Marks what a shared library exports for our other libraries and the command
// alone. It is no part of the interface, and may change in any version.
#define URLSIEVE_INTERNAL URLSIEVE_EXPORT

#endif  // URLSIEVE_BASE_INTERNAL_H_
