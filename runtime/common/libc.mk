# What stands in for the C library and libgcc on every console.

LIBC_SOURCES := $(addprefix runtime/common/,builtins.c integers.c string.c)

# Debian's cross compilers would otherwise find the host's <string.h>, and GCC's own <limits.h>
# would go on to the host's.
LIBC_FLAGS := -I"$(KILN_HOME)/runtime/common/include" -D_LIBC_LIMITS_H_
