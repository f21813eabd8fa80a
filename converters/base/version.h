#ifndef KILN_BASE_VERSION_H
#define KILN_BASE_VERSION_H

#define KILN_VERSION "0.2.0"

#endif
