// The formats that are read a line at a time.
#ifndef URLSIEVE_FEED_LINE_FORMATS_H_
#define URLSIEVE_FEED_LINE_FORMATS_H_

#include <memory>
#include <string_view>
#include <vector>

#include "feed/entry.h"
#include "feed/formats/rules.h"

namespace urlsieve::feed {

// Reads one feed. Lines come trimmed, with no blank ones or comments.
class LineFormat {
 public:
  virtual ~LineFormat() = default;

  virtual std::string_view name() const = 0;

  // Whether a feed's first line says outright that it is in this format.
  virtual bool IsSignature(std::string_view /*line*/) const { return false; }

  // Reads a line whose own shape shows this format. Otherwise returns false
  // and leaves the sink alone.
  virtual bool Read(std::string_view line, Sink& sink) = 0;

  // The same for a line that Read() declined, in a feed of this format.
  virtual bool ReadInContext(std::string_view /*line*/, Sink& /*sink*/) {
    return false;
  }
};

std::unique_ptr<LineFormat> NewPlain();
std::unique_ptr<LineFormat> NewReport();
std::unique_ptr<LineFormat> NewRules();
std::unique_ptr<LineFormat> NewAdblock();
std::unique_ptr<LineFormat> NewHosts();
std::unique_ptr<LineFormat> NewDnsmasq();
std::unique_ptr<LineFormat> NewUnbound();
std::unique_ptr<LineFormat> NewBind();
std::unique_ptr<LineFormat> NewRpz();

// The entry on a line or in a cell, without its quotes and its comment. Empty
// if there is none, or there is more.
std::string_view SoleEntry(std::string_view line);

// Adds a name from a resolver's configuration, unless it is the machine's own.
void AddDnsName(std::string_view name, Sink& sink,
                const Statement& statement = {});

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_LINE_FORMATS_H_
