# make lint, layers, format and typecheck.

CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy

FOLDERS := $(wildcard src include tests scenes docs)
CODE := $(sort $(shell find $(FOLDERS) \( -name '*.[ch]' -o -name '*.inc' \) ! -path '*/embedded/*'))
C_FILES := $(filter %.c,$(CODE))
SCRIPTS := $(wildcard .ci/run) $(shell find $(FOLDERS) -name '*.sh' -o -name '*.bash')

# The analyzer explores each function until it has made this many nodes. Its default of 225,000 takes five
# times as long.
ANALYZER_NODES ?= 20000

.PHONY: format lint lint-format lint-scripts layers typecheck
.PHONY: $(C_FILES:%=tidy/%) $(C_FILES:%=typecheck/%) $(PUBLIC_HEADERS:%=typecheck/%)

format:
	$(CLANG_FORMAT) -i $(CODE)

lint: lint-format lint-scripts $(C_FILES:%=tidy/%)

lint-format:
	$(CLANG_FORMAT) --dry-run --Werror $(CODE)

layers: $(OBJECTS)
	sh tests/layers.sh $(BUILD)

lint-scripts:
	shellcheck $(SCRIPTS)

# Even a clean run counts the warnings that it hid in system headers, so only a failure is shown.
$(C_FILES:%=tidy/%): tidy/%: % | $(BUILD)/check.found
	found=$$($(CLANG_TIDY) --quiet $< -- $(PREPROCESS) $(TEST_FLAGS) $(TIDY_FLAGS) -std=c11 \
	    -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES) 2>&1) || { printf '%s\n' "$$found"; exit 1; }

typecheck: $(C_FILES:%=typecheck/%) $(PUBLIC_HEADERS:%=typecheck/%)

$(C_FILES:%=typecheck/%): typecheck/%: % | $(BUILD)/check.found
	$(COMPILE) $(if $(filter tests/%,$<),$(TEST_FLAGS)) -Werror -fsyntax-only $<

# A public header stands alone, with none of our flags, in C and in C++.
INCLUDE_ALONE = echo '\#include <xrast/$(<F)>' | $1 -Iinclude -idirafter $(PACKAGES)/usr/include \
                -Wall -Wextra -Wpedantic -Wconversion -Werror -fsyntax-only -

$(PUBLIC_HEADERS:%=typecheck/%): typecheck/%: % | $(BUILD)/check.found
	$(call INCLUDE_ALONE,$(CC) -x c -std=c11)
	$(call INCLUDE_ALONE,$(CXX) -x c++ -std=c++11)
