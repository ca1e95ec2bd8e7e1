# Builds build/sparkwright and its library. Each file in mk/ adds one group of targets.

VERSION := 0.1.0
BUILD ?= build
OPTIMIZE ?= -O2
LTO ?= -flto=auto -ffat-lto-objects
PYTHON ?= /usr/bin/python3
MAKEFLAGS += --jobs=$(shell nproc) --no-builtin-rules --no-print-directory

# pkg-config names of the libraries that the product links.
LIBRARIES := yajl sqlite3 glib-2.0 libisal liblz4 liblzf snappy libzstd libxxhash libarchive yaml-0.1

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla -Werror
# Expanded on first use, so that `make deps` can install the libraries first.
LIBRARY_CFLAGS = $(eval LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES))))$(LIBRARY_CFLAGS)
LIBRARY_LIBS = $(eval LIBRARY_LIBS := $(shell pkg-config --libs $(LIBRARIES)) -lm)$(LIBRARY_LIBS)
LANGUAGE_FLAGS = -std=c11 -D_GNU_SOURCE -DSW_VERSION='"$(VERSION)"' -Iinclude -Isrc $(LIBRARY_CFLAGS)
COMPILE = $(CC) $(LANGUAGE_FLAGS) $(WARNINGS) $(OPTIMIZE) -g -pthread -fPIC -fno-semantic-interposition $(LTO) $(SANITIZE) \
	$(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(OPTIMIZE) -g -pthread $(LTO) $(SANITIZE) -Wl,--as-needed $(LDFLAGS)

CLI_SOURCES := $(sort $(shell find src/cli -name '*.c'))
LIBRARY_SOURCES := $(filter-out $(CLI_SOURCES),$(sort $(shell find src -name '*.c')))
CLI_OBJECTS := $(CLI_SOURCES:%.c=$(BUILD)/%.o)
LIBRARY_OBJECTS := $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded.o

# What the program carries inside it; see src/base/embedded.h.
EMBEDDED := $(sort $(shell find src rules reports -type f ! -name '*.[ch]' ! -name '*.pyc' ! -path 'reports/samples/*' 2>/dev/null))

.PHONY: all clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/sparkwright

include $(sort $(wildcard mk/*.mk))

# The whole archive, so that a symbol defined twice is an error.
$(BUILD)/sparkwright: $(CLI_OBJECTS) $(BUILD)/libsparkwright.a
	@echo "  link  $@"
	@$(LINK) -o $@ $(CLI_OBJECTS) -Wl,--whole-archive $(BUILD)/libsparkwright.a -Wl,--no-whole-archive $(LIBRARY_LIBS)

$(BUILD)/libsparkwright.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/%.o: %.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo "  cc    $<"
	@$(COMPILE) -MMD -MP -c -o $@ $<

# Rewritten only when the list of files changes, so that a removed file or rule leaves the program too.
$(BUILD)/embedded.c: FORCE
	@mkdir -p $(@D)
	@scripts/embed $(EMBEDDED) >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(BUILD)/embedded.o: $(BUILD)/embedded.c $(EMBEDDED) | $(AFTER_DEPS)
	@$(COMPILE) -fno-lto -c -o $@ $<

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/src $(BUILD)/tests $(BUILD)/bench -name '*.d' 2>/dev/null)
