# make install and uninstall.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
INSTALL ?= install

.PHONY: install uninstall

# The shell leaves the tilde of PREFIX=~/.local as it is, and quoting would make a folder of it.
home = $(if $(filter ~ ~/%,$(firstword $1)),$(HOME)$(patsubst ~%,%,$1),$1)
absolute = $(if $(filter-out /% ~ ~/%,$(firstword $1)),$(CURDIR)/)$(call home,$1)
staged = $(call quote,$(call home,$(DESTDIR))$(call absolute,$1))

# Windows looks for a DLL where it looks for programs.
SHARED_DIR = $(if $(SHARED_LINK),$(LIBDIR),$(BINDIR))

# The one list of what is installed. $1 names what to do with each (mode, source, destination), and $2 with
# each (link target, destination).
define each_installed
$(call $1,755,$(XRAST),$(BINDIR)/xrast$(EXE))
$(call $1,644,$(BUILD)/libxrast.a,$(LIBDIR)/libxrast.a)
$(call $1,755,$(BUILD)/$(SHARED),$(SHARED_DIR)/$(SHARED))
$(if $(SHARED_LINK),$(call $2,$(SHARED),$(LIBDIR)/$(SHARED_LINK)),$(call $1,644,$(BUILD)/libxrast.dll.a,$(LIBDIR)/libxrast.dll.a))
$(call $1,644,docs/xrast.1,$(MANDIR)/man1/xrast.1)
$(call $1,644,docs/completion/xrast.bash,$(DATADIR)/bash-completion/completions/xrast)
$(call $1,644,docs/completion/xrast.zsh,$(DATADIR)/zsh/site-functions/_xrast)
$(call $1,644,docs/completion/xrast.fish,$(DATADIR)/fish/vendor_completions.d/xrast.fish)
$(foreach header,$(PUBLIC_HEADERS),$(call $1,644,$(header),$(INCLUDEDIR)/xrast/$(notdir $(header)))$(newline))
endef

define newline


endef

install_file = mkdir -p "$$(dirname $(call staged,$3))" && $(INSTALL) -m $1 $2 $(call staged,$3)
install_link = ln -sf $1 $(call staged,$2)
remove_file = rm -f $(call staged,$3)
remove_link = rm -f $(call staged,$2)

# The files that tell other builds where things are: the variables that we print, and then a fixed text. They are
# written in place, so that installing as root leaves nothing of root's in the build folder.
PC_FILE = $(LIBDIR)/pkgconfig/xrast.pc
CMAKE_DIR = $(LIBDIR)/cmake/xrast
describe = $(call install_file,644,src/packaging/$1,$2) && \
           printf '%s\n' $3 '' | cat - src/packaging/$1 >$(call staged,$2)

# The compilers of MSYS2 are Windows programs, which do not know its paths.
native = $(if $(MSYSTEM),$(shell cygpath -m $(call quote,$(call absolute,$1))),$(call absolute,$1))
pc_variable = $(call quote,$1=$(subst $() ,\ ,$(call native,$2)))
cmake_variable = $(call quote,set(_xrast_$1 [[$2]]))
MACOS_RPATH := -Wl,-rpath,$${libdir}

PC_VARIABLES = $(call pc_variable,prefix,$(PREFIX)) $(call pc_variable,libdir,$(LIBDIR)) \
               $(call pc_variable,includedir,$(INCLUDEDIR)) version=$(VERSION) 'system_libs=$(SYSTEM_LIBS)' \
               'rpath=$(if $(filter macos,$(SYSTEM)),$(MACOS_RPATH))'
CMAKE_VARIABLES = $(call cmake_variable,include,$(call native,$(INCLUDEDIR))) \
                  $(call cmake_variable,lib,$(call native,$(LIBDIR))) \
                  $(call cmake_variable,shared,$(call native,$(SHARED_DIR)/$(SHARED))) \
                  $(call cmake_variable,system_libs,$(subst $() ,;,$(SYSTEM_LIBS)))

# The loader finds a library under /usr/local only through its cache.
refresh_loader = $(if $(DESTDIR),,if [ -w /etc/ld.so.cache ]; then PATH="$$PATH:/sbin" ldconfig || true; fi)

install: all
	$(call each_installed,install_file,install_link)
	$(call describe,xrast.pc.in,$(PC_FILE),$(PC_VARIABLES))
	$(call describe,config.cmake.in,$(CMAKE_DIR)/xrast-config.cmake,$(CMAKE_VARIABLES))
	$(call describe,version.cmake.in,$(CMAKE_DIR)/xrast-config-version.cmake,'set(PACKAGE_VERSION $(VERSION))')
	$(refresh_loader)
	echo installed xrast $(VERSION) under $(call staged,$(PREFIX))

uninstall:
	$(call each_installed,remove_file,remove_link)
	rm -f $(call staged,$(PC_FILE)) $(call staged,$(CMAKE_DIR))/xrast-config*.cmake
	rmdir $(call staged,$(INCLUDEDIR)/xrast) $(call staged,$(CMAKE_DIR)) 2>/dev/null || true
	$(refresh_loader)
