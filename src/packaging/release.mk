# make windows, macos, release and dist. The last two are for maintainers, and need Linux and GNU's tools.

.PHONY: windows macos macos-arm64 macos-x86_64 release dist

RELEASE := xrast-$(VERSION)

WINDOWS_CC ?= clang --target=x86_64-w64-mingw32
# clang does not find the folder where Debian keeps it.
WINDOWS_LIBGCC = $(dir $(shell x86_64-w64-mingw32-gcc -print-libgcc-file-name))
ZIG ?= zig
# Unlike clang, zig forbids 512-bit vectors even in the functions that ask for AVX-512.
ZIG_FLAGS_x86_64 := -mcpu=baseline+evex512

# mingw's fortified functions would need a further library.
windows:
	$(MAKE) all BUILD=$(BUILD)/windows PACKAGES=$(PACKAGES) CC='$(WINDOWS_CC)' AR=llvm-ar \
	    LDFLAGS='-fuse-ld=lld -L$(WINDOWS_LIBGCC)' CFLAGS=$(call quote,$(filter-out -D_FORTIFY_SOURCE%,$(CFLAGS)))

macos: macos-arm64 macos-x86_64

macos-arm64 macos-x86_64: macos-%:
	$(MAKE) all BUILD=$(BUILD)/macos/$* PACKAGES=$(PACKAGES) AR='$(ZIG) ar' \
	    CC='$(ZIG) cc -target $(subst arm64,aarch64,$*)-macos.11.0 $(ZIG_FLAGS_$*)'

$(BUILD)/static/xrast: $(CLI_OBJECTS) $(BUILD)/libxrast.a
	$(begin)
	$(LINK) -static -s $(INPUTS) $(LIBS) -o $@

pack = tar -C $(BUILD)/$1 $(SAME_TAR) -cf $(BUILD)/release/$(RELEASE)-$2.tar.gz xrast

release: $(BUILD)/static/xrast windows macos
	rm -rf $(BUILD)/release
	mkdir -p $(BUILD)/release
	$(call pack,static,linux-$(shell uname -m))
	$(call pack,macos/arm64,macos-arm64)
	$(call pack,macos/x86_64,macos-x86_64)
	zip -qjX $(BUILD)/release/$(RELEASE)-windows-x86_64.zip $(BUILD)/windows/xrast.exe
	cd $(BUILD)/release && sha256sum $(RELEASE)-* >SHA256SUMS
	echo made $(BUILD)/release

# A clone packs the files that git tracks; an unpacked tarball packs itself.
LIST_RELEASE := $(if $(wildcard .git),git ls-files -z,find . -path ./build -prune -o ! -type d -printf '%P\0')

dist:
	mkdir -p $(BUILD)
	$(LIST_RELEASE) >$(BUILD)/dist.list
	LC_ALL=C sort -z $(BUILD)/dist.list | tar --null --files-from=- --transform='s,^,$(RELEASE)/,S' \
	    $(SAME_TAR) -cf $(BUILD)/$(RELEASE).tar.gz
	echo made $(BUILD)/$(RELEASE).tar.gz

# Equal files give equal bytes.
SAME_TAR = --owner=0 --group=0 --numeric-owner --mode=u+w,go-w,a+rX --mtime=@$(RELEASE_TIME) \
           --use-compress-program='gzip -9n'
RELEASE_TIME = $(or $(SOURCE_DATE_EPOCH),$(shell $(if $(wildcard .git),git log -1 --format=%ct,stat -c %Y Makefile)))
