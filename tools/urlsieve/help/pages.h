#ifndef URLSIEVE_TOOLS_HELP_PAGES_H_
#define URLSIEVE_TOOLS_HELP_PAGES_H_

#include <string>

#include "help/commands.h"

namespace urlsieve::cli::help {

// What --help prints for a command, or with null for the program.
std::string Page(const Entry* entry);

// The man page's sections on the commands, in roff.
std::string ManSections();

}  // namespace urlsieve::cli::help

#endif  // URLSIEVE_TOOLS_HELP_PAGES_H_
