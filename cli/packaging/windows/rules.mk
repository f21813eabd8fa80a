# make windows: a zip of Kiln for Windows, cross-built on Debian.

PACKAGES_windows += g++-mingw-w64-x86-64-posix cmake ninja-build dpkg-dev xz-utils bzip2 zip mandoc

WINDOWS_CC := x86_64-w64-mingw32-gcc-posix
WINDOWS_SCRIPT := cli/packaging/windows/libraries.sh
WINDOWS_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kiln-windows
WINDOWS_LIBRARIES := $(WINDOWS_CACHE)/$(firstword $(shell cksum $(WINDOWS_SCRIPT)))
WINDOWS_ROOT := build/windows/kiln-$(VERSION)
WINDOWS_ZIP := build/kiln-$(VERSION)-windows.zip

.PHONY: windows windows-programs
windows: $(WINDOWS_ZIP)

# The same rules as a native build in MSYS2 follows.
windows-programs: | $(SETUP)
	@MAKEFLAGS= bash $(WINDOWS_SCRIPT) "$(WINDOWS_LIBRARIES)"
	+@PKG_CONFIG_LIBDIR="$(WINDOWS_LIBRARIES)/lib/pkgconfig" $(MAKE) --no-print-directory all \
		OUT=build/windows CC=$(WINDOWS_CC) AR=x86_64-w64-mingw32-ar PKG_CONFIG='pkg-config --static' \
		CFLAGS=-O2 LDFLAGS='-s -static'

$(WINDOWS_ZIP): windows-programs build/kiln.schema.json
	$(call step,ZIP) rm -rf $@ $(WINDOWS_ROOT) && \
		install -D -t $(WINDOWS_ROOT)/bin $(PROGRAMS:%=build/windows/%.exe) \
			"$(WINDOWS_LIBRARIES)/bin/libsndfile.dll" && \
		$(call install_data,$(WINDOWS_ROOT),$(filter-out man/% cli/packaging/completion.%,$(DATA_FILES))) && \
		sh cli/packaging/windows/documents.sh $(WINDOWS_ROOT) "$(WINDOWS_LIBRARIES)" && \
		cd build/windows && zip -qrX $(abspath $@) $(notdir $(WINDOWS_ROOT))
