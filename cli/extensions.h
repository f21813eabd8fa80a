// Which tools may write a file of which name, so that no format hides under another's extension.
#ifndef KILN_CLI_EXTENSIONS_H
#define KILN_CLI_EXTENSIONS_H

#include "converters/base/tool.h"

// Fails if -o ends in the extension of a format that the tool does not write. Any name that Kiln
// does not know is the user's own affair.
bool extension_suits(Job *job, const Tool *tool, const Request *request);

#endif
