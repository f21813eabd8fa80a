# make install, uninstall, dist and deb.

PACKAGES_install += gcc-mipsel-linux-gnu
PACKAGES_dist += git
PACKAGES_deb += dpkg-dev

VERSION := $(shell sed -n 's/^\#define KILN_VERSION "\(.*\)"/\1/p' converters/base/version.h)

# --- Installing ------------------------------------------------------------------------------

ROOT_DIR = $(DESTDIR)$(PREFIX)
MAN_PAGES := $(wildcard man/*.[1-7])
# What a game is built from. It lies under share/kiln as it does in the checkout.
HOME_FILES := $(shell find formats runtime fixtures/demo fixtures/starter -name build -prune -o \
	-type f ! -name rules.mk -print)

# Zsh looks in another folder for the system's packages than for what was installed by hand.
ZSH_DIR = share/zsh/$(if $(filter /usr,$(PREFIX)),vendor-completions,site-functions)

# Each is SOURCE:DESTINATION, the second counted from the prefix.
DATA_FILES = $(foreach file,$(HOME_FILES),$(file):share/kiln/$(file)) \
	$(foreach page,$(MAN_PAGES),$(page):share/man/man$(subst .,,$(suffix $(page)))/$(notdir $(page))) \
	$(foreach page,README.md CHANGELOG.md LICENSE $(wildcard docs/*),$(page):share/doc/kiln/$(page)) \
	build/kiln.schema.json:share/kiln/kiln.schema.json \
	cli/packaging/KilnConfig.cmake:share/kiln/cmake/KilnConfig.cmake \
	cli/packaging/completion.bash:share/bash-completion/completions/kiln \
	cli/packaging/completion.zsh:$(ZSH_DIR)/_kiln \
	cli/packaging/completion.fish:share/fish/vendor_completions.d/kiln.fish

# Not part of `all`, which a cross compiler must be able to finish.
build/kiln.schema.json: build/kiln-build$(EXE)
	$(call step,SCHEMA) $< --schema > $@

# $(call install_data,ROOT,PAIRS)
install_data = for pair in $2; do to="$1/$${pair\#*:}"; \
	mkdir -p "$${to%/*}" && install -m 644 "$${pair%:*}" "$$to" || exit; done

install: all build/kiln.schema.json
	mkdir -p "$(ROOT_DIR)/bin"
	install $(PROGRAMS:%=build/%$(EXE)) "$(ROOT_DIR)/bin"
	@$(call install_data,$(ROOT_DIR),$(DATA_FILES))

uninstall:
	@for pair in $(PROGRAMS:%=:bin/%$(EXE)) $(DATA_FILES); do rm -f "$(ROOT_DIR)/$${pair#*:}" || exit; done
	@for folder in "$(ROOT_DIR)/share/kiln" "$(ROOT_DIR)/share/doc/kiln"; do \
		[ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete; done

# --- Packages --------------------------------------------------------------------------------

dist: | $(SETUP)
	@mkdir -p build
	git archive --prefix=kiln-$(VERSION)/ -o build/kiln-$(VERSION).tar.gz HEAD

deb: all
	rm -rf build/deb
	+$(MAKE) --no-print-directory install PREFIX=/usr DESTDIR=build/deb/debian/kiln
	sh cli/packaging/make-deb.sh $(VERSION) build/deb build

include cli/packaging/windows/rules.mk
