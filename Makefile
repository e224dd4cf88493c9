# make               build/xrast and the libraries     make install, uninstall   PREFIX, DESTDIR
# make demo          draws the four x-ray scenes       make dist                 a source tarball
# make test          runs every test                   make lint, format, typecheck
# make bench         times each back end               make fuzz, coverage, mutants, assets, lessons, clean
#
# docs/building.md has the details.

CFLAGS ?= -O2 -g
# Not from the environment, where other tools give these names other meanings.
BUILD := build
PACKAGES := $(BUILD)/packages
VERSION := $(shell sed -n 's/.*define XRAST_VERSION "\(.*\)"/\1/p' include/xrast/base.h)
SONAME := libxrast.so.$(firstword $(subst ., ,$(VERSION)))

SILENCED := $(findstring s,$(firstword -$(MAKEFLAGS)))
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif
ifneq ($(filter clean uninstall format,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif
ifndef V
.SILENT:
endif
.SECONDEXPANSION:
.DELETE_ON_ERROR:
.PHONY: all demo bench assets lessons clean FORCE

quote = '$(subst ','\'',$1)'
begin = @$(if $(SILENCED),,echo 'making $@' &&) mkdir -p $(@D)

# Flags

# These flags cannot be taken back by a later one in every compiler. Some also link in start-up code that
# flushes denormals for the whole process.
INEXACT := -ffast-math -funsafe-math-optimizations -fsingle-precision-constant -fapprox-func -mdaz-ftz \
           -ffp-model=% -fdenormal-fp-math=%
exact = $(filter-out $(INEXACT),$(patsubst -Ofast,-O3,$1))
# These follow the user's flags and override the rest; src/base/float_mode.c refuses what still gets through.
EXACT := -std=c11 -fno-fast-math -ffp-contract=off -fno-math-errno
# Where the CPU has a fused multiply-add-subtract, gcc's vectoriser (12.2, for one) uses it in spite of
# -ffp-contract=off. The back ends spell out their own vectors, and lose nothing.
TARGET_MACROS := $(shell $(CC) $(CPPFLAGS) $(CFLAGS) -dM -E -x c /dev/null 2>/dev/null)
FUSING := __FMA__ __FMA4__ __AVX512F__ __ARM_FEATURE_COMPLEX __ARM_FEATURE_SVE
UNFUSED := $(if $(filter __clang__,$(TARGET_MACROS)),,-fno-tree-loop-vectorize -fno-tree-slp-vectorize)
EXACT += $(if $(filter $(FUSING),$(TARGET_MACROS)),$(UNFUSED))
$(BUILD)/src/core/wide/backends/avx512.o: private EXACT += $(UNFUSED)

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
            -Wformat=2 -Wundef -Wvla -Wwrite-strings
PREPROCESS = -Iinclude -Isrc -D_GNU_SOURCE $(CPPFLAGS) -idirafter /usr/include/stb \
             -idirafter $(PACKAGES)/usr/include/stb -idirafter $(PACKAGES)/usr/include
COMPILE = $(call exact,$(CC) $(PREPROCESS) $(WARNINGS) $(CFLAGS)) $(EXACT) -fPIC -fvisibility=hidden -pthread
LINK = $(call exact,$(CC) $(CFLAGS) $(LDFLAGS)) $(EXACT)
LIBS := $(LDLIBS) -lm -pthread

# Products

SOURCES := $(sort $(shell find src -name '*.c' -not -path '*/embedded/*'))
# Each NAME/embedded folder under src becomes the table xr_NAME_files.
EMBEDDED := $(patsubst %,$(BUILD)/%.o,$(sort $(shell find src -type d -name embedded)))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(EMBEDDED)
CLI_OBJECTS := $(filter $(BUILD)/src/cli/%,$(OBJECTS))
LIBRARY_OBJECTS := $(filter-out $(CLI_OBJECTS),$(OBJECTS))
TOOL_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard scenes/tools/*.c)))
INPUTS = $(filter %.o %.a,$^)

all: $(BUILD)/xrast $(BUILD)/libxrast.a $(BUILD)/libxrast.so

$(BUILD)/xrast: $(CLI_OBJECTS) $(BUILD)/libxrast.a
	$(begin)
	$(LINK) $(INPUTS) $(LIBS) -o $@

$(BUILD)/libxrast.a: $(LIBRARY_OBJECTS) $(BUILD)/link.settings
	$(begin)
	rm -f $@
	$(AR) qcs $@ $(INPUTS)

$(BUILD)/libxrast.so: $(LIBRARY_OBJECTS) src/packaging/exports.map $(BUILD)/link.settings
	$(begin)
	$(filter-out -static -pie,$(LINK)) -shared -Wl,-soname,$(SONAME) \
	    -Wl,--version-script=src/packaging/exports.map $(INPUTS) $(LIBS) -o $@
	ln -sf $(@F) $(BUILD)/$(SONAME)

$(SOURCES:%.c=$(BUILD)/%.o) $(TOOL_OBJECTS): $(BUILD)/%.o: %.c $(BUILD)/compile.settings | $(BUILD)/stb.found
	$(begin)
	$(COMPILE) -MMD -MP -c $< -o $@

$(EMBEDDED): $(BUILD)/src/%/embedded.o: src/base/embed.sh $$(shell find src/$$*/embedded) \
                                        $(BUILD)/compile.settings
	$(begin)
	sh $< src/$*/embedded xr_$(notdir $*)_files >$(@:.o=.c)
	$(COMPILE) -MMD -MP -c $(@:.o=.c) -o $@

$(BUILD)/stb.found: $(BUILD)/compile.settings
	sh src/packaging/provide.sh stb $(PACKAGES) $(COMPILE) >$@

# A settings file is rewritten only when its text changes, and then all that depends on it is made again.
compile_settings := $(filter-out ccache,$(COMPILE))
link_settings := $(filter-out ccache,$(LINK)) $(LIBS) $(OBJECTS)
differ = $(subst x$1,,x$2)$(subst x$2,,x$1)

$(BUILD)/compile.settings $(BUILD)/link.settings: $(BUILD)/%.settings: \
        $$(if $$(call differ,$$(strip $$($$*_settings)),$$(shell cat $$@ 2>/dev/null)),FORCE)
	mkdir -p $(@D)
	printf '%s\n' $(call quote,$(strip $($*_settings))) >$@

# Using the program

demo: $(BUILD)/xrast
	for name in silhouette stencil replacement two-pass; do \
	    $< render scenes/xray/$$name.json -o $(BUILD)/$$name.png && echo "drew $(BUILD)/$$name.png" || exit; \
	done

bench: $(BUILD)/xrast
	sh tests/bench.sh $< '$(BACKENDS)' scenes/bench/*.json

# Redraws the pictures of the lessons, and rewrites the output that they quote.
lessons: $(BUILD)/xrast
	sh docs/lessons/run.sh update $<

# The models and textures of our scenes are committed; this makes them again.
assets: $(BUILD)/make-assets
	$< scenes/assets

$(BUILD)/make-assets: $(TOOL_OBJECTS) $(BUILD)/libxrast.a
	$(LINK) $(INPUTS) $(LIBS) -o $@

clean:
	rm -rf $(BUILD)

include src/packaging/install.mk tests/tests.mk tests/lint.mk
-include $(OBJECTS:.o=.d) $(TOOL_OBJECTS:.o=.d)
