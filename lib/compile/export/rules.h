#ifndef URLSIEVE_COMPILE_EXPORT_RULES_H_
#define URLSIEVE_COMPILE_EXPORT_RULES_H_

#include "compile/export/dialect.h"
#include "compile/listing_list.h"
#include "urlsieve/database.h"
#include "urlsieve/exporter.h"

namespace urlsieve::exporting {

// Writes every listing in our own format, which compiles back as one feed.
ExportReport WriteRules(const DatabaseInfo& info, const ListingList& listings,
                        Lines& lines);

}  // namespace urlsieve::exporting

#endif  // URLSIEVE_COMPILE_EXPORT_RULES_H_
