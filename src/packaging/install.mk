# make install, uninstall and dist.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
INSTALL ?= install

.PHONY: install uninstall dist

PUBLIC_HEADERS := $(sort $(wildcard include/xrast/*.h))
RELEASE := xrast-$(VERSION)

# The shell leaves the tilde of PREFIX=~/.local as it is, and quoting would make a folder of it.
home = $(if $(filter ~ ~/%,$(firstword $1)),$(HOME)$(patsubst ~%,%,$1),$1)
absolute = $(if $(filter-out /% ~ ~/%,$(firstword $1)),$(CURDIR)/)$(call home,$1)
staged = $(call quote,$(call home,$(DESTDIR))$(call absolute,$1))

# The one list of what is installed. $1 names what to do with each (mode, source, destination), and $2 with
# each (link target, destination).
define each_installed
$(call $1,755,$(BUILD)/xrast,$(BINDIR)/xrast)
$(call $1,644,$(BUILD)/libxrast.a,$(LIBDIR)/libxrast.a)
$(call $1,755,$(BUILD)/libxrast.so,$(LIBDIR)/libxrast.so.$(VERSION))
$(call $2,libxrast.so.$(VERSION),$(LIBDIR)/$(SONAME))
$(call $2,$(SONAME),$(LIBDIR)/libxrast.so)
$(call $1,644,docs/xrast.1,$(MANDIR)/man1/xrast.1)
$(call $1,644,docs/completion/xrast.bash,$(DATADIR)/bash-completion/completions/xrast)
$(call $1,644,docs/completion/xrast.zsh,$(DATADIR)/zsh/site-functions/_xrast)
$(call $1,644,docs/completion/xrast.fish,$(DATADIR)/fish/vendor_completions.d/xrast.fish)
$(foreach header,$(PUBLIC_HEADERS),$(call $1,644,$(header),$(INCLUDEDIR)/xrast/$(notdir $(header)))$(newline))
endef

define newline


endef

install_file = $(INSTALL) -D -m $1 $2 $(call staged,$3)
install_link = ln -sf $1 $(call staged,$2)
remove_file = rm -f $(call staged,$3)
remove_link = rm -f $(call staged,$2)

# Written in place, so that installing as root leaves nothing of root's in the build folder.
PC_FILE = $(call staged,$(LIBDIR)/pkgconfig/xrast.pc)
pc_variable = $(call quote,$1=$(subst $() ,\ ,$(call absolute,$2)))

# The loader finds a library under /usr/local only through its cache.
refresh_loader = $(if $(DESTDIR),,if [ -w /etc/ld.so.cache ]; then PATH="$$PATH:/sbin" ldconfig || true; fi)

install: all
	$(call each_installed,install_file,install_link)
	$(INSTALL) -D -m 644 /dev/null $(PC_FILE)
	printf '%s\n' $(call pc_variable,prefix,$(PREFIX)) $(call pc_variable,libdir,$(LIBDIR)) \
	    $(call pc_variable,includedir,$(INCLUDEDIR)) version=$(VERSION) '' \
	    | cat - src/packaging/xrast.pc.in >$(PC_FILE)
	$(refresh_loader)
	echo installed $(RELEASE) under $(call staged,$(PREFIX))

uninstall:
	$(call each_installed,remove_file,remove_link)
	rm -f $(PC_FILE)
	rmdir $(call staged,$(INCLUDEDIR)/xrast) 2>/dev/null || true
	$(refresh_loader)

# A clone packs the files that git tracks; an unpacked tarball packs itself. Equal files give equal bytes.
LIST_RELEASE := $(if $(wildcard .git),git ls-files -z,find . -path ./build -prune -o ! -type d -printf '%P\0')

dist:
	mkdir -p $(BUILD)
	$(LIST_RELEASE) >$(BUILD)/dist.list
	LC_ALL=C sort -z $(BUILD)/dist.list | tar --null --files-from=- --transform='s,^,$(RELEASE)/,S' \
	    --owner=0 --group=0 --numeric-owner --mode=u+w,go-w,a+rX --mtime=@$(RELEASE_TIME) \
	    --use-compress-program='gzip -9n' -cf $(BUILD)/$(RELEASE).tar.gz
	echo made $(BUILD)/$(RELEASE).tar.gz

RELEASE_TIME = $(or $(SOURCE_DATE_EPOCH),$(shell $(if $(wildcard .git),git log -1 --format=%ct,stat -c %Y Makefile)))
