BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Werror
ALL_CFLAGS = -std=c11 -D_XOPEN_SOURCE=700 -I. -I$(BUILD)/generated $(WARNINGS) $(CFLAGS)
LDLIBS := -ljansson -ledit -lm

PHASES := base lang lexer ast parser cfg codegen vm stepper grader
LIBRARY_SOURCES := $(sort $(shell find $(PHASES) -name '*.c' 2>/dev/null))
CLI_SOURCES := $(sort $(wildcard cli/*.c cli/*/*.c))
GENERATED := $(patsubst %.l,$(BUILD)/generated/%.c,$(wildcard lexer/*.l)) \
             $(patsubst %.y,$(BUILD)/generated/%.c,$(wildcard parser/*.y))
LIBRARY_OBJECTS := $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o) $(GENERATED:.c=.o)
CLI_OBJECTS := $(CLI_SOURCES:%.c=$(BUILD)/%.o)

COMMAND_LIST := $(BUILD)/generated/command_list.h
EMBEDDED := $(patsubst %,$(BUILD)/generated/%.inc,$(shell find stepper/page grader/package \
              -name node_modules -prune -o -type f ! -name '.*' -print 2>/dev/null))

$(BUILD)/ite: $(CLI_OBJECTS) $(BUILD)/libite.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/libite.a: $(LIBRARY_OBJECTS)
	rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/%.o: %.c | $(GENERATED) $(EMBEDDED) $(COMMAND_LIST)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c | $(GENERATED)
	$(CC) $(ALL_CFLAGS) -Wno-error -MMD -MP -c -o $@ $<

$(BUILD)/generated/%.c: %.l
	@mkdir -p $(@D)
	flex --header-file=$(@:.c=.h) -o $@ $<

$(BUILD)/generated/%.c: %.y
	@mkdir -p $(@D)
	bison -Wall -Werror --header=$(@:.c=.h) -o $@ $<

$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.o $(BUILD)/tests/unit/support.o $(BUILD)/libite.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS) -lcmocka

$(BUILD)/generated/%.inc: %
	@mkdir -p $(@D)
	{ od -An -v -to1 $< | sed "s/[0-7]\{3\}/'\\\\&',/g"; echo 0; } >$@

$(COMMAND_LIST): FORCE
	@mkdir -p $(@D)
	@printf 'COMMAND(%s)\n' $(sort $(basename $(notdir $(wildcard cli/commands/*.c)))) >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

.PHONY: FORCE
.SECONDARY:
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
