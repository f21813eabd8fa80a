# make test, test-host, lint, fuzz and bench. ONLY=word keeps the files whose names hold that word.
# KILN_SAMPLES may name a folder of other tools' files; the tests that need it skip without it.

PACKAGES_test += libcmocka-dev bats jq imagemagick ffmpeg midicsv libxml2-utils
PACKAGES_lint += clang clang-format clang-tidy shellcheck mandoc git musl-tools \
	gcc-mingw-w64-x86-64-posix $(PACKAGES_test)
PACKAGES_fuzz += clang libclang-rt-dev libcmocka-dev
PACKAGES_bench += jq

only = $(foreach file,$1,$(if $(findstring $(ONLY),$(file))$(if $(ONLY),,all),$(file)))
SUPPORT_SOURCES := $(wildcard tests/support/*.c)

# --- Tests, under ASan and UBSan -------------------------------------------------------------

SANITIZE := -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all \
	-Wno-conversion -Wno-sign-conversion # gcc warns about its own instrumentation
$(eval $(call variant,build/sanitized,$$(CC),$$(SANITIZE)))

# A sanitizer's report must not pass for the status 1 of a refused input.
test fuzz build/results/%: export ASAN_OPTIONS := exitcode=99:allocator_may_return_null=1
test fuzz build/results/%: export UBSAN_OPTIONS := exitcode=99:print_stacktrace=1

# Turns a hang into a failure.
IN_TIME ?= timeout 300

UNIT_TESTS := $(call only,$(wildcard tests/unit/*_test.c))
SCRIPT_TESTS := $(call only,$(wildcard tests/cli/*.bats tests/target/*.bats))
TEST_RESULTS := $(patsubst tests/%,build/results/%.tap,$(basename $(SCRIPT_TESTS) $(UNIT_TESTS)))

build/sanitized/support.a: $(SUPPORT_SOURCES:%.c=build/sanitized/objects/%.o)
	$(call step,AR) rm -f $@; $(AR) rcs --thin $@ $^

# A test takes further objects as prerequisites: build/sanitized/tests/unit/a_test: extra.o
build/sanitized/tests/%: build/sanitized/objects/tests/%.o build/sanitized/support.a \
		build/sanitized/libkiln.a
	$(call step,LINK) $(CC) $(SANITIZE) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) \
		$(HOST_LIBS) -lcmocka -o $@

# A failing file does not stop the others: `test` reads all the results at the end. A script takes
# what else it needs as prerequisites: build/results/target/a.tap: build/a.exe
build/results/unit/%.tap: build/sanitized/tests/unit/% FORCE
	$(call step,TEST,$<) CMOCKA_MESSAGE_OUTPUT=TAP $(IN_TIME) $< > $@ 2>&1 \
		|| echo "not ok - status $$?" >> $@

run_bats = $(call step,TEST,$<) MAKEFLAGS= MAKELEVEL= $1 $(IN_TIME) bats --tap \
	--print-output-on-failure $< > $@ 2>&1 || grep -q '^not ok' $@ || echo "not ok - bats failed or hung" >> $@

build/results/%.tap: tests/%.bats $(PROGRAMS:%=build/sanitized/%) FORCE
	$(call run_bats)

# The report's test needs Chromium.
HOST_RESULTS := $(filter-out build/results/target/% build/results/cli/report.tap,$(TEST_RESULTS))
PACKAGES_test-host = $(filter-out chromium qemu-% libretro-% retroarch-% pcsxr xvfb libgl1-% \
	libmupen64plus% mupen64plus% gcc-arm-% gcc-mips-%,$(PACKAGES_test))

test: $(TEST_RESULTS)
test-host: $(HOST_RESULTS)
test test-host:
	@sh tests/support/summarise.sh $^

.PHONY: FORCE test-host

# --- Fuzzing ---------------------------------------------------------------------------------

# Each target runs for FUZZ_SECONDS, from the files in build/fuzz/seeds/NAME if a rule makes them.
FUZZ_SECONDS ?= 2
FUZZ_CC ?= clang
FUZZ_FLAGS := $(SANITIZE) -fsanitize=fuzzer-no-link
FUZZERS := $(patsubst tests/fuzz/%_fuzz.c,%,$(call only,$(wildcard tests/fuzz/*_fuzz.c)))
$(eval $(call variant,build/fuzz,$$(FUZZ_CC),$$(FUZZ_FLAGS)))

build/fuzz/%_fuzz: build/fuzz/objects/tests/fuzz/%_fuzz.o \
		build/fuzz/objects/tests/support/memory_job.o build/fuzz/libkiln.a
	$(call step,LINK) $(FUZZ_CC) $(SANITIZE) -fsanitize=fuzzer $(filter %.o,$^) $(filter %.a,$^) \
		$(HOST_LIBS) -o $@

build/fuzz/seeds/%:
	@mkdir -p $@

build/fuzz/%.log: build/fuzz/%_fuzz build/fuzz/seeds/% FORCE
	$(call step,FUZZ,$*) mkdir -p build/fuzz/corpus/$*; \
		$< -seed=1 -max_total_time=$(FUZZ_SECONDS) -timeout=60 -artifact_prefix=build/fuzz/$*- \
		build/fuzz/corpus/$* build/fuzz/seeds/$* > $@ 2>&1 || { tail -n 60 $@; exit 1; }

fuzz: $(FUZZERS:%=build/fuzz/%.log)

# --- Lint ------------------------------------------------------------------------------------

tree = $(sort $(call only,$(shell find formats converters cli runtime fixtures tests \
	-path fixtures/version1 -prune -o -name '$1' -print 2>/dev/null)))
LINT_SOURCES := $(call tree,*.c)
LINT_HEADERS := $(call tree,*.h)
LINT_SCRIPTS := $(call tree,*.sh) $(call tree,*.bash) $(call tree,*.bats) .ci/run

# Console code sets these for its own files: build/lint/runtime/ps1/%: LINT_GCC = ...
LINT_GCC = gcc $(HOST_FLAGS)
LINT_CLANG_FLAGS = $(HOST_FLAGS)
build/lint/formats/%: LINT_GCC = gcc -std=c11 -I. $(WARNINGS) -ffreestanding -nostdinc \
	-isystem $(shell gcc -print-file-name=include)
# Without these flags the C library declares nothing beyond C11.
build/lint/converters/%: LINT_GCC = gcc $(filter-out -D_GNU_SOURCE -pthread,$(HOST_FLAGS))
WINDOWS_LINTED := build/lint/cli/os/windows/% build/lint/tests/windows/%
$(WINDOWS_LINTED): LINT_GCC = $(WINDOWS_CC) -std=c11 -I. $(WARNINGS)
$(WINDOWS_LINTED): LINT_CLANG_FLAGS = --target=x86_64-w64-mingw32 \
	-isystem /usr/x86_64-w64-mingw32/include -std=c11 -I. $(WARNINGS)
$(AVX2_SOURCES:%=build/lint/%.ok): LINT_CLANG_FLAGS += $(AVX2_FLAGS)

build/lint/%.c.ok: %.c .clang-format .clang-tidy | $(SETUP)
	$(call step,LINT,$<) clang-format --dry-run -Werror $< && \
		$(LINT_GCC) -Werror -fsyntax-only -MMD -MP -MT $@ -MF $@.d $< && \
		clang $(LINT_CLANG_FLAGS) -Werror -fsyntax-only $< && \
		clang-tidy --quiet $< -- $(LINT_CLANG_FLAGS) -fno-caret-diagnostics && touch $@

build/lint/%.h.ok: %.h .clang-format | $(SETUP)
	@mkdir -p $(@D); clang-format --dry-run -Werror $< && touch $@

$(LINT_SCRIPTS:%=build/lint/%.ok): build/lint/%.ok: % | $(SETUP)
	$(call step,LINT,$<) shellcheck --external-sources --source-path=SCRIPTDIR $< && touch $@

build/lint/man/%.ok: man/% | $(SETUP)
	$(call step,LINT,$<) mandoc -Tlint -Wwarning $< && touch $@

build/lint/layers.ok: FORCE
	$(call step,LINT,folders) sh tests/support/layers.sh

# No two headers may give one name to different things.
build/lint/headers.ok: FORCE | $(SETUP)
	$(call step,LINT,headers) find formats converters cli -name '*.h' ! -path 'cli/os/*' | sort | \
		sed 's/.*/#include "&"/' | gcc $(HOST_FLAGS) -Werror -fsyntax-only -xc -

# The rest is held to C11 above.
build/lint/musl.ok: $(wildcard cli/os/posix/*.c) | $(SETUP)
	$(call step,LINT,musl) musl-gcc -std=c11 -D_GNU_SOURCE -I. $(WARNINGS) -Werror -fsyntax-only $^ && touch $@

lint: build/lint/musl.ok build/lint/layers.ok build/lint/headers.ok $(patsubst %,build/lint/%.ok, \
	$(LINT_SOURCES) $(LINT_HEADERS) $(LINT_SCRIPTS) $(call only,$(wildcard man/*.[1-7])))

-include $(wildcard $(LINT_SOURCES:%=build/lint/%.ok.d))

# --- Benchmarks ------------------------------------------------------------------------------

# tests/bench/NAME.c is a helper program, and tests/bench/NAME.sh prints rows of the table.
BENCH_HELPERS := $(patsubst tests/bench/%.c,build/bench/%,$(wildcard tests/bench/*.c))

$(BENCH_HELPERS): build/bench/%: build/objects/tests/bench/%.o \
		build/objects/tests/support/memory_job.o build/libkiln.a
	$(call step,LINK) $(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(HOST_LIBS) \
		$(BENCH_LIBS) -o $@

bench: all $(BENCH_HELPERS)
	@printf '\nAgainst the peers, in CPU time\n  %-42s %9s %7s   %-22s %9s %8s\n' \
		job 'Kiln ms' MB peer 'peer ms' ratio > build/bench/standings
	@status=0; for script in $(call only,$(wildcard tests/bench/*.sh)); do \
		MAKEFLAGS= MAKELEVEL= bash $$script || status=1; done; \
		cat build/bench/standings; sh tests/support/left-out.sh; exit $$status
