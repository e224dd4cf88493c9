# make               build/xrast and the libraries     make install, uninstall   PREFIX, DESTDIR
# make core          the rasterizer's library alone    make windows, macos       cross-builds
# make demo          draws the four x-ray scenes       make dist, release        archives
# make test          runs every test                   make lint, format, typecheck
# make bench, race   time it, and llvmpipe             make fuzz, coverage, mutants, assets, lessons, clean
# make web           the playground, with Emscripten
#
# docs/building.md has the details. macOS comes with GNU make 3.81 and BSD's tools, so use nothing newer.

CFLAGS ?= -O2 -g
# Not from the environment, where other tools give these names other meanings.
BUILD := build
PACKAGES := $(BUILD)/packages
VERSION := $(shell sed -n 's/.*define XRAST_VERSION "\(.*\)"/\1/p' include/xrast/base.h)
# A minor release may add fields to the public structs, so it is part of the shared library's name.
ABI := $(basename $(VERSION))

SILENCED := $(findstring s,$(firstword -$(MAKEFLAGS)))
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif
ifneq ($(filter clean uninstall format,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif
ifndef V
.SILENT:
endif
.SECONDEXPANSION:
.DELETE_ON_ERROR:
.PHONY: all core demo bench race assets lessons clean FORCE

quote = '$(subst ','\'',$1)'
begin = @$(if $(SILENCED),,echo 'making $@' &&) mkdir -p $(@D)

# The system that the compiler builds for

TARGET_MACROS := $(shell $(CC) $(CPPFLAGS) $(CFLAGS) -dM -E -x c /dev/null 2>/dev/null)
IS_CLANG := $(filter __clang__,$(TARGET_MACROS))

# Not every system sets these, and the environment must not.
$(foreach name,EXE EXPORTS HOMEBREW PROGRAM_FLAGS SHARED_LINK,$(eval $(name) :=))

ifneq ($(filter _WIN32,$(TARGET_MACROS)),)
SYSTEM := windows
EXE := .exe
SHARED := libxrast-$(ABI).dll
EXPORTS := $(BUILD)/xrast.def
SHARED_FLAGS = -shared -static $(EXPORTS) -Wl,--out-implib,$(BUILD)/libxrast.dll.a
PROGRAM_FLAGS := -static -Wl,--stack,8388608
# gcc does not align the stack for AVX there, so its assembler must not count on it.
ASSEMBLER_UNALIGNED := -Wa,-muse-unaligned-vector-move
SYSTEM_FLAGS := -D__USE_MINGW_ANSI_STDIO=1 $(if $(IS_CLANG),,$(ASSEMBLER_UNALIGNED))
SYSTEM_LIBS :=
else ifneq ($(filter __APPLE__,$(TARGET_MACROS)),)
SYSTEM := macos
SHARED := libxrast.$(ABI).dylib
SHARED_LINK := libxrast.dylib
SHARED_FLAGS = -dynamiclib -Wl,-install_name,@rpath/$(SHARED)
SYSTEM_FLAGS := -fvisibility=hidden
SYSTEM_LIBS :=
# On Apple's own CPUs, the compiler does not look where Homebrew installs.
HOMEBREW := $(wildcard /opt/homebrew)
else ifneq ($(filter __EMSCRIPTEN__,$(TARGET_MACROS)),)
SYSTEM := web
EXE := .js
SHARED := none
SYSTEM_FLAGS := -msimd128 -sSUPPORT_LONGJMP=wasm
# A later -O level would run wasm-opt, which gains little and is too old in some packages of Emscripten.
SYSTEM_LIBS := $(SYSTEM_FLAGS) -O1 -g0 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB -sASSERTIONS=0
PROGRAM_FLAGS := -sNODERAWFS -sENVIRONMENT=node -sEXIT_RUNTIME -sSINGLE_FILE -sMAXIMUM_MEMORY=4GB \
                 --pre-js src/web/node.js
else
SYSTEM := linux
SHARED := libxrast.so.$(ABI)
SHARED_LINK := libxrast.so
EXPORTS := src/packaging/exports.map
SHARED_FLAGS = -shared -Wl,-soname,$(SHARED) -Wl,--version-script=$(EXPORTS)
SYSTEM_FLAGS := -fPIC -fvisibility=hidden -pthread
SYSTEM_LIBS := -lm -pthread
endif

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
FUSING := __FMA__ __FMA4__ __AVX512F__ __ARM_FEATURE_COMPLEX __ARM_FEATURE_SVE
UNFUSED := $(if $(IS_CLANG),,-fno-tree-loop-vectorize -fno-tree-slp-vectorize)
EXACT += $(if $(filter $(FUSING),$(TARGET_MACROS)),$(UNFUSED))
$(BUILD)/src/core/wide/backends/avx512.o: EXACT += $(UNFUSED)

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
            -Wformat=2 -Wundef -Wvla -Wwrite-strings
# Newer versions of clang object to an enum that merely names a number in float arithmetic.
WARNINGS += $(if $(IS_CLANG),-Wno-enum-float-conversion)
PREPROCESS = -Iinclude -Isrc -D_GNU_SOURCE $(CPPFLAGS) -idirafter /usr/include/stb \
             -idirafter $(PACKAGES)/usr/include/stb -idirafter $(PACKAGES)/usr/include \
             $(HOMEBREW:%=-idirafter %/include) $(MINGW_PREFIX:%=-idirafter %/include/stb)
COMPILE = $(call exact,$(CC) $(PREPROCESS) $(WARNINGS) $(CFLAGS)) $(EXACT) $(SYSTEM_FLAGS)
LINK = $(call exact,$(CC) $(CFLAGS) $(LDFLAGS)) $(EXACT) $(HOMEBREW:%=-L%/lib)
LIBS := $(LDLIBS) $(SYSTEM_LIBS)

# Products

SOURCES := $(sort $(shell find src -name '*.c' ! -path '*/embedded/*'))
# Each NAME/embedded folder under src becomes the table xr_NAME_files.
EMBEDDED := $(patsubst %,$(BUILD)/%.o,$(sort $(shell find src -type d -name embedded)))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(EMBEDDED)
CLI_OBJECTS := $(filter $(BUILD)/src/cli/%,$(OBJECTS))
WEB_OBJECTS := $(filter $(BUILD)/src/web/%,$(OBJECTS))
LIBRARY_OBJECTS := $(filter-out $(CLI_OBJECTS) $(WEB_OBJECTS),$(OBJECTS))
CORE_OBJECTS := $(filter $(BUILD)/src/base/% $(BUILD)/src/core/%,$(OBJECTS))
PUBLIC_HEADERS := $(sort $(wildcard include/xrast/*.h))
XRAST := $(BUILD)/xrast$(EXE)
TOOL_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard scenes/tools/*.c)))
INPUTS = $(filter %.o %.a,$^)

all: $(XRAST) $(BUILD)/libxrast.a $(BUILD)/$(SHARED)

core: $(BUILD)/libxrast-core.a

$(XRAST): $(CLI_OBJECTS) $(BUILD)/libxrast.a
	$(begin)
	$(LINK) $(PROGRAM_FLAGS) $(INPUTS) $(LIBS) -o $@

$(BUILD)/libxrast.a: $(LIBRARY_OBJECTS)
$(BUILD)/libxrast-core.a: $(CORE_OBJECTS)
$(BUILD)/libxrast.a $(BUILD)/libxrast-core.a: $(BUILD)/link.settings
	$(begin)
	rm -f $@
	$(AR) qcs $@ $(INPUTS)

$(BUILD)/$(SHARED): $(LIBRARY_OBJECTS) $(EXPORTS) $(BUILD)/link.settings
	$(begin)
	$(filter-out -static -pie,$(LINK)) $(SHARED_FLAGS) $(INPUTS) $(LIBS) -o $@
	$(if $(SHARED_LINK),ln -sf $(SHARED) $(BUILD)/$(SHARED_LINK))

# A DLL exports the functions that the public headers mark.
$(BUILD)/xrast.def: $(PUBLIC_HEADERS)
	$(begin)
	{ echo EXPORTS; cat $^ | tr '\n;' ' \n' | sed -n 's/.*XRAST_API [^(]*[ *]\(xrast_[a-z0-9_]*\)(.*/\1/p'; } >$@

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

demo: $(XRAST)
	for name in silhouette stencil replacement two-pass; do \
	    $< render scenes/xray/$$name.json --samples 4 -o $(BUILD)/$$name.png || exit; \
	    echo "drew $(BUILD)/$$name.png"; \
	done

bench: $(XRAST)
	sh tests/bench.sh $< '$(BACKENDS)' scenes/bench/*.json

# MESA names the prefix of another Mesa than the system's.
PYTHON ?= /usr/bin/python3
MESA_ENVIRONMENT = LD_LIBRARY_PATH=$(MESA)/lib __EGL_VENDOR_LIBRARY_FILENAMES=$(MESA)/share/glvnd/egl_vendor.d/50_mesa.json

race: $(XRAST)
	$(if $(MESA),$(MESA_ENVIRONMENT)) $(PYTHON) -B tests/race/race.py $< scenes/bench/*.json $(BACKEND:%=-- --backend %)

# Redraws the pictures of the lessons, and rewrites the output that they quote.
lessons: $(XRAST) core
	sh docs/lessons/run.sh update $<

# The models and textures of our scenes are committed; this makes them again.
assets: $(BUILD)/make-assets
	$< scenes/assets

$(BUILD)/make-assets: $(TOOL_OBJECTS) $(BUILD)/libxrast.a
	$(LINK) $(INPUTS) $(LIBS) -o $@

clean:
	rm -rf $(BUILD)

include src/packaging/install.mk src/packaging/release.mk src/web/web.mk tests/tests.mk tests/lint.mk
-include $(OBJECTS:.o=.d) $(TOOL_OBJECTS:.o=.d)
