# make test (or check), fuzz, coverage and mutants.

.PHONY: test check fuzz run-fuzzers coverage mutants

TEST_SOURCES := $(sort $(shell find tests -name '*.c'))
TEST_OBJECTS := $(TEST_SOURCES:%.c=$(BUILD)/%.o)
SUPPORT_OBJECTS := $(filter $(BUILD)/tests/support/%,$(TEST_OBJECTS))
SUITES := $(patsubst %.c,$(BUILD)/%,$(sort $(shell find tests -name 'test_*.c')))
FUZZERS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(sort $(wildcard tests/fuzz/fuzz_*.c)))
REPLAYS := $(FUZZERS:%=$(BUILD)/tests/fuzz/fuzz_%)

# ONLY='core base/test_pool' narrows make test to the programs whose paths under tests/ start so.
TESTS := $(filter $(patsubst %,$(BUILD)/tests/%%,$(ONLY)) $(if $(ONLY),,%),$(SUITES) $(REPLAYS))

TEST_FLAGS := -Itests -Wno-gnu-zero-variadic-macro-arguments -DBUILD_FOLDER='"$(BUILD)"'
TEST_LIBRARIES := $(BUILD)/tests/support.a $(BUILD)/libxrast.a
LINK_TEST = $(LINK) $(INPUTS) $$(cat $(BUILD)/check.found) $(LIBS) -o $@

# After stb, so that two downloads never run at once.
$(BUILD)/check.found: $(BUILD)/compile.settings $(BUILD)/link.settings | $(BUILD)/stb.found
	sh src/packaging/provide.sh check $(PACKAGES) $(LINK) $(PREPROCESS) >$@

$(TEST_OBJECTS): $(BUILD)/%.o: %.c $(BUILD)/compile.settings | $(BUILD)/check.found
	$(begin)
	$(COMPILE) $(TEST_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/tests/support.a: $(SUPPORT_OBJECTS) tests/support
	rm -f $@
	$(AR) qcs $@ $(INPUTS)

$(SUITES): %: %.o $(TEST_LIBRARIES)
	$(LINK_TEST)

$(REPLAYS): %: %.o $(BUILD)/tests/fuzz/replay.o $(TEST_LIBRARIES)
	$(LINK_TEST)

$(filter $(BUILD)/tests/cli/%,$(SUITES)): | $(BUILD)/xrast

# This one holds the commands themselves. They follow the library on the link line, so it is named again.
$(BUILD)/tests/cli/test_faults_threads: $(filter-out %/main.o,$(CLI_OBJECTS))
$(BUILD)/tests/cli/test_faults_threads: LIBS := $(BUILD)/libxrast.a $(LIBS)

# Each program's output comes in one piece, and a failure does not keep the others from running.
$(TESTS:=.log): %.log: % $(BUILD)/xrast FORCE
	$< >$@ 2>&1 || echo 'FAILED: $<' >>$@
	cat $@

check: test

test: $(TESTS:=.log)
	awk -f tests/total.awk $^ </dev/null

# Fuzzing and coverage have their own flags, so each has its own build folder.

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 600
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZ_LIMITS := -timeout=10 -rss_limit_mb=1024 -malloc_limit_mb=1024

fuzz:
	$(MAKE) run-fuzzers BUILD=$(BUILD)/fuzz PACKAGES=$(PACKAGES) CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_CFLAGS)'

run-fuzzers: $(FUZZERS:%=$(BUILD)/%.fuzzer.log)
	$(if $^,,$(error there is no tests/fuzz/fuzz_NAME.c))
	! grep -h '^FAILED: ' $^

$(FUZZERS:%=$(BUILD)/%.fuzzer): $(BUILD)/%.fuzzer: $(BUILD)/tests/fuzz/fuzz_%.o $(TEST_LIBRARIES)
	$(LINK) -fsanitize=fuzzer $(INPUTS) $$(cat $(BUILD)/check.found) $(LIBS) -o $@

# New inputs go to the first folder, which later runs go on from. ASan's default quarantine of freed memory
# would fill much of the memory limit by itself.
$(FUZZERS:%=$(BUILD)/%.fuzzer.log): $(BUILD)/%.fuzzer.log: $(BUILD)/%.fuzzer FORCE
	mkdir -p $(BUILD)/corpus/$*
	echo 'fuzzing $* for $(FUZZ_SECONDS) s'
	ASAN_OPTIONS="quarantine_size_mb=32:$$ASAN_OPTIONS" $< $(FUZZ_LIMITS) -max_total_time=$(FUZZ_SECONDS) \
	    -artifact_prefix=$(BUILD)/$*- $(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) \
	    $(BUILD)/corpus/$* tests/fuzz/inputs/$* >$@ 2>&1 \
	    && tail -n 1 $@ | sed 's/^/$*: /' || { tail -n 60 $@; echo 'FAILED: $*, see $@' >>$@; }

GCOV ?= gcov

coverage:
	mkdir -p $(BUILD)/coverage
	find $(BUILD)/coverage -name '*.gcda' -delete
	XRAST_THIN=$${XRAST_THIN:-16} $(MAKE) test BUILD=$(BUILD)/coverage PACKAGES=$(PACKAGES) \
	    CFLAGS='-O0 --coverage -fprofile-update=atomic'
	$(GCOV) --stdout $(patsubst %.c,$(BUILD)/coverage/%.o,$(filter-out src/web/%,$(SOURCES))) \
	    >$(BUILD)/coverage/lines.gcov 2>$(BUILD)/coverage/gcov.log
	awk -f tests/coverage.awk $(BUILD)/coverage/lines.gcov

mutants:
	+sh tests/mutants.sh $(BUILD)/mutants $(call quote,$(ONLY))

-include $(TEST_OBJECTS:.o=.d)
