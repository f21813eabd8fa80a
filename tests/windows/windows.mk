# make test-windows: the command-line tests and this folder's, on the unpacked zip under Wine.

PACKAGES_test-windows += $(PACKAGES_windows) $(PACKAGES_test) wine wine64 unzip
PACKAGES_bench += $(PACKAGES_windows) wine wine64 unzip

# Debian has no make, CMake or Ninja for Windows, which these two files need throughout.
WINE_TESTS := $(filter-out %/install.bats %/cmake.bats,$(call only,$(wildcard tests/cli/*.bats tests/windows/*.bats)))
WINE_RESULTS := $(patsubst tests/%.bats,build/wine/results/%.tap,$(WINE_TESTS))

.PHONY: test-windows wine-programs

wine-programs: windows all
	$(call step,UNZIP,build/wine) sh tests/windows/unpack.sh $(WINDOWS_ZIP) build/wine

# It holds a file open as another program would.
build/wine/hold.exe: tests/windows/hold.c | $(SETUP)
	$(call step,CC) $(WINDOWS_CC) -std=c11 -O2 $< -o $@

build/wine/results/%.tap: tests/%.bats wine-programs build/wine/hold.exe
	$(call run_bats,KILN_UNDER_TEST="$(CURDIR)/build/wine/bin")

build/wine/results/cli/actor.tap: build/bench/character
build/wine/results/cli/music.tap: build/music/band.sf2 build/music/band.mid

test-windows: $(WINE_RESULTS)
	@build/wine/bin/in-wine wineserver -k || true
	@sh tests/support/summarise.sh $^

bench: wine-programs
