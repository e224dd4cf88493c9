# make web: the playground, build/web/index.html, and the command line for Node, build/web/xrast.js.
# make test-web: holds both to the native program.

WEB_TESTS := test-web-firefox test-web-chromium test-web-node

.PHONY: web test-web $(WEB_TESTS)

EMCC ?= emcc
EMAR ?= emar
NODE ?= node

web:
	command -v $(firstword $(EMCC)) >/dev/null || \
	    { echo 'error: there is no $(EMCC); docs/playground.md says how to install Emscripten' >&2; exit 1; }
	$(MAKE) $(BUILD)/web/index.html $(BUILD)/web/xrast.js BUILD=$(BUILD)/web PACKAGES=$(PACKAGES) \
	    CC='$(EMCC)' AR='$(EMAR)' CFLAGS=$(call quote,$(filter-out -g%,$(CFLAGS)))

test-web: $(WEB_TESTS)

test-web-node: web $(XRAST)
	$(NODE) $(BUILD)/web/xrast.js test scenes --golden golden --failures $(BUILD)/web/failures
	for name in command-line source edits; do $(NODE) tests/web/$$name.mjs $(BUILD)/web $(XRAST) || exit; done

test-web-chromium test-web-firefox: test-web-%: web $(XRAST)
	BROWSERS=$* $(NODE) tests/web/page.mjs $(BUILD)/web $(XRAST)

ifeq ($(SYSTEM),web)
$(XRAST): src/web/node.js

# The page runs it in workers, and pack.mjs in Node. Either way its files are in memory.
ENGINE_FLAGS := --no-entry -sMODULARIZE -sEXPORT_NAME=createEngineModule -sENVIRONMENT=worker,node \
                -sFORCE_FILESYSTEM -sDYNAMIC_EXECUTION=0 -sEXPORTED_RUNTIME_METHODS=FS,HEAPU8,ccall

$(BUILD)/engine.js: $(WEB_OBJECTS) $(BUILD)/libxrast.a
	$(begin)
	$(LINK) $(ENGINE_FLAGS) $(INPUTS) $(LIBS) -o $@

# Folders are listed too, so that a file which has gone counts as a change.
PAGE_SOURCES := $(shell find src/web/page src/tools/report/embedded scenes docs/lessons ! -name '* *')

$(BUILD)/index.html: src/web/pack.mjs src/web/starts.mjs $(BUILD)/engine.js $(PAGE_SOURCES)
	$(begin)
	$(NODE) $< $(BUILD) $(VERSION) >$@
endif
