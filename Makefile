BUILD ?= build
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
            -Wformat=2 -Wundef -Wvla -Wwrite-strings
# These come after CFLAGS, so that no CFLAGS can change a result.
EXACT := -std=c11 -fno-fast-math -ffp-contract=off -fno-math-errno
COMPILE = $(CC) -Iinclude -Isrc -isystem /usr/include/stb -D_GNU_SOURCE $(CPPFLAGS) $(WARNINGS) $(CFLAGS) $(EXACT) \
          -fPIC -fvisibility=hidden -pthread -MMD -MP
LIBS := -lm -pthread

# Each src/NAME/embedded folder becomes the table xr_NAME_files.
EMBEDDED := $(patsubst src/%/embedded,$(BUILD)/src/%/embedded.o,$(wildcard src/*/embedded))
OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(shell find src -name '*.c' -not -path '*/embedded/*')) $(EMBEDDED)
CLI_OBJECTS := $(filter $(BUILD)/src/cli/%,$(OBJECTS))
LIBRARY_OBJECTS := $(filter-out $(CLI_OBJECTS),$(OBJECTS))
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c))

.PHONY: all test clean
.SECONDARY:
.SECONDEXPANSION:
.DELETE_ON_ERROR:

all: $(BUILD)/xrast

$(BUILD)/xrast: $(CLI_OBJECTS) $(BUILD)/libxrast.a
	$(CC) $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/libxrast.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/src/%.o: src/%.c
	@mkdir -p $(@D)
	@$(COMPILE) -c $< -o $@

$(BUILD)/src/%/embedded.o: src/base/embed.sh $$(shell find src/$$*/embedded)
	@mkdir -p $(@D)
	@sh $< src/$*/embedded xr_$*_files >$(@:.o=.c)
	@$(COMPILE) -c $(@:.o=.c) -o $@

$(BUILD)/tests/%.o: tests/%.c
	@mkdir -p $(@D)
	@$(COMPILE) -Itests -Wno-gnu-zero-variadic-macro-arguments -DBUILD_FOLDER='"$(BUILD)"' -c $< -o $@

$(BUILD)/tests/support.a: $(SUPPORT_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(TESTS): %: %.o $(BUILD)/tests/support.a $(BUILD)/libxrast.a
	@$(CC) $(LDFLAGS) $^ $(shell pkg-config --libs check) $(LIBS) -o $@

test: $(TESTS)
	@set -e; for test in $(TESTS); do $$test; done

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(SUPPORT_OBJECTS:.o=.d) $(TESTS:=.d)
