# Everything is built under $(BUILD). Sources and tests are found by their place, so a new file
# needs no line here.
#
#   make                build/ite, and the source tarball that `ite grade --package` ships
#   make setup GOAL     first install the packages that GOAL needs
#   make core           build/ite-core, from only the files that docs/architecture.md lists
#   make demo           run an example, and draw its CFG and ICFG
#   make wasm           build/wasm/ite.js, the same program in WebAssembly, for Node and `npm pack`
#   make test-wasm      hold its bytes against the native program's
#   make playground     build/playground, a static site; `make serve` serves it, on PORT
#   make test-playground  test it in Chromium and Firefox; also playground-speed and playground-picture
#   make site           build/site: the playground and the slides, as GitHub Pages gets them
#   make test           all tests; ONLY='unit programs commands browser random' picks some kinds
#   make lint           the formatters and linters; `make format` mends the layout
#   make sanitize       the tests under AddressSanitizer and UndefinedBehaviorSanitizer
#   make races          the concurrent collector under ThreadSanitizer
#   make portable       the tests with clang, and `switch` in place of computed goto
#   make coverage       which lines the tests run
#   make fuzz           libFuzzer on each of our parsers, for FUZZ_SECONDS
#   make random         check random programs; COUNT of them, from the seed FIRST on
#   make planted        plant faults in a copy of the source, and see random programs catch them
#   make bench          speed and memory beside Lua's, and other figures of docs/performance.md
#   make pauses         only the part of it that times the collectors' pauses
#   make docs           write docs/commands.md, and the sizes in the tour
#   make slides         the lectures as PDF and HTML; it installs its own tools
#   make install        also `uninstall`; both take PREFIX and DESTDIR
#   make dist           a tarball that builds without flex, bison and git
#   make clean
#
# WERROR=1 makes warnings errors, and VERBOSE=1 shows each command.

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
FLEX ?= flex
BISON ?= bison
# Debian's python3-* packages serve the system's Python, whatever comes first in PATH.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(JOBS)
endif
ifneq ($(filter clean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif
ifndef VERBOSE
.SILENT:
endif
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all core setup demo test lint format sanitize races portable coverage fuzz bench pauses docs install uninstall \
        dist clean slides lint-layout lint-includes lint-python lint-shell lint-node random planted

VERSION := $(shell sed -n 's/.*ITE_VERSION "\(.*\)"/\1/p' cli/version.h)
TARBALL := $(BUILD)/ite-$(VERSION).tar.gz
# Under `make setup GOAL`, the rest waits for the packages.
SETUP := $(filter setup,$(MAKECMDGOALS))

PHASES := base lang lexer ast parser cfg codegen vm driver tools
FOLDERS := $(wildcard $(PHASES) cli web docs editors examples slides tests .ci .github)
# Every file whose name make can spell, and every folder.
TREE := $(sort $(shell find $(FOLDERS) \( -name node_modules -o -name '[._]*cache*' \
          -o -name '*[!A-Za-z0-9._+-]*' \) -prune -o -type f -print -o -type d -exec printf '%s/\n' {} +))
files = $(filter $(2),$(filter $(addsuffix /%,$(1)),$(TREE)))
NO_CACHES := --exclude node_modules --exclude __pycache__ --exclude '.*_cache'
# Students get the tarball and the npm package, so both leave out the solutions and the near misses.
SOLUTIONS := examples/assignments/*/solution examples/assignments/*/wrong

all: $(BUILD)/ite $(TARBALL)

clean:
	rm -rf $(BUILD)

setup:
	BUILD=$(BUILD) .ci/setup $(filter-out setup,$(MAKECMDGOALS))

# ---- The program --------------------------------------------------------------------------------

# A newer compiler's new warning must not stop a student's build, so only CI sets WERROR.
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(if $(WERROR),-Werror)
LANGUAGE = -std=c11 -D_XOPEN_SOURCE=700 -I. -I$(BUILD)/generated $(SYSTEM_CPPFLAGS) $(CPPFLAGS)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CFLAGS) -MMD -MP -c -o $@ $<
# Loading more shared libraries would slow the start of every run, so these are linked in where
# the system has them as archives.
archive = $(firstword $(wildcard $(shell $(CC) -print-file-name=lib$(1).a)) -l$(1))
ARCHIVES = $(foreach library,csv md minizip z,$(call archive,$(library)))
LINK = $(CC) $(CFLAGS) $(SYSTEM_LDFLAGS) $(LDFLAGS) -o $@ $^ -ljansson -ledit -lm -pthread $(ARCHIVES) $(LDLIBS)
ANNOUNCE = mkdir -p $(@D) && echo '  $@'

# Apple's bison is too old, and its iconv() is a library of its own.
ifeq ($(shell uname),Darwin)
HOMEBREW := $(shell brew --prefix)
BISON := $(HOMEBREW)/opt/bison/bin/bison
SYSTEM_CPPFLAGS := -D_DARWIN_C_SOURCE -I$(HOMEBREW)/include
SYSTEM_LDFLAGS := -L$(HOMEBREW)/lib -liconv
endif

GRAMMARS := $(wildcard lexer/*.l parser/*.y)
GENERATED := $(patsubst %,$(BUILD)/generated/%.c,$(basename $(GRAMMARS)))
EMBEDDED := $(patsubst %,$(BUILD)/generated/%.inc, \
              $(filter-out %/,$(call files,web/stepper web/passes tools/grader/package,%)))
INCLUDED := $(GENERATED) $(EMBEDDED) $(BUILD)/generated/command_list.h
objects = $(patsubst %.c,$(BUILD)/%.o,$(call files,$(1),%.c))
LIBRARY := $(call objects,$(PHASES)) $(GENERATED:.c=.o)

# Linked from the objects, each folder's code stays together, so a run never loads the pages of the
# stepper and the grader. The archive would mix them in.
$(BUILD)/ite: $(filter-out $(BUILD)/cli/core.o,$(call objects,cli)) $(LIBRARY)
	$(ANNOUNCE)
	$(LINK)

# The core is what the tour lists: the first column of each row that ends in a number of lines.
CORE := $(shell sed -n 's/^| \([^|]*\) |.*| [0-9][0-9]* |$$/\1/p' docs/architecture.md | tr -d '`,')

core: $(BUILD)/ite-core

$(BUILD)/ite-core: $(patsubst %.c,$(BUILD)/%.o,$(filter %.c,$(CORE))) $(GENERATED:.c=.o) \
                   docs/architecture.md
	$(ANNOUNCE)
	$(CC) $(CFLAGS) $(SYSTEM_LDFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) -lm -pthread $(LDLIBS)

$(BUILD)/libite.a: $(LIBRARY)
	rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/%.o: %.c | $(INCLUDED) $(SETUP)
	$(ANNOUNCE)
	$(COMPILE)

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c | $(INCLUDED)
	$(ANNOUNCE)
	$(COMPILE) -Wno-error

# The tarball's generated/ holds what flex and bison made, beside the grammars that they made it
# from. It serves until a grammar is edited.
SHIPPED = cmp -s $< generated/$< && cp generated/$*.c generated/$*.h $(@D)

$(BUILD)/generated/%.c: %.l | $(SETUP)
	$(ANNOUNCE)
	$(SHIPPED) || $(FLEX) --header-file=$(@:.c=.h) -o $@ $<

$(BUILD)/generated/%.c: %.y | $(SETUP)
	$(ANNOUNCE)
	$(SHIPPED) || $(BISON) -Wall $(if $(WERROR),-Werror) --defines=$(@:.c=.h) -o $@ $<

# A file's bytes and a NUL, to stand between the braces of a `char` array:
#   #include "web/stepper/style.css.inc"
$(BUILD)/generated/%.inc: %
	mkdir -p $(@D)
	{ od -An -v -to1 $< | sed "s/[0-7]\{3\}/'\\\\&',/g"; echo 0; } >$@

$(BUILD)/generated/command_list.h: cli/commands/
	mkdir -p $(@D)
	printf 'COMMAND(%s)\n' $(basename $(notdir $(call files,cli/commands,%.c))) >$@

-include $(wildcard $(patsubst %.o,%.d,$(call objects,$(FOLDERS)) $(GENERATED:.c=.o)))

DEMO := examples/demo.ite

demo: all
	echo '$$ $(BUILD)/ite run $(DEMO)'
	$(BUILD)/ite run $(DEMO)
	for graph in cfg icfg; do \
	    echo "$$ $(BUILD)/ite $$graph $(DEMO) -o $(BUILD)/demo-$$graph.svg"; \
	    $(BUILD)/ite $$graph $(DEMO) -o $(BUILD)/demo-$$graph.svg || exit; \
	done
	echo 'Open $(BUILD)/demo-cfg.svg and $(BUILD)/demo-icfg.svg in a browser.'

docs: $(BUILD)/ite
	$(BUILD)/ite help -o docs/commands.md
	$(PYTHON) tests/structure/tour.py

DECKS ?= $(wildcard slides/[0-9]*.md)
PLAYGROUND_URL ?= http://127.0.0.1:$(PORT)/

slides: $(BUILD)/ite
	test -n '$(wildcard $(SOLUTIONS))' || { echo 'The slides need the solutions, which only the repository has.' >&2; exit 1; }
	.ci/setup slides
	ITE=$(abspath $(BUILD)/ite) PLAYGROUND_URL='$(PLAYGROUND_URL)' node slides/tool/build.js $(BUILD)/slides $(DECKS)

# ---- WebAssembly --------------------------------------------------------------------------------

WASM := $(BUILD)/wasm
WASM_CC ?= clang
WASM_CFLAGS ?= -O2
WASM_TARGET := --target=wasm32-wasi -mmutable-globals -mnontrapping-fptoint -msign-ext
# `make setup wasm` unpacks Debian's sources of jansson, libcsv and libmd here.
WASM_LIBRARIES := $(BUILD)/libraries
WASM_HEADERS := -nostdlibinc $(addprefix -isystem ,web/wasm/host/include /usr/include/wasm32-wasi \
                  $(addprefix $(WASM_LIBRARIES)/,jansson/src jansson/android libcsv libmd/include))
WASM_LANGUAGE = $(WASM_TARGET) $(WASM_HEADERS) -std=c11 -I. -I$(BUILD)/generated -include posix.h \
                -D_GNU_SOURCE= -D_WASI_EMULATED_SIGNAL -D_WASI_EMULATED_MMAN \
                -D_WASI_EMULATED_GETPID -DITE_SWITCH_DISPATCH
# These need processes, signals or machine code. The files of web/wasm/host/ stand in for them.
NATIVE_ONLY := cli/core.c cli/installation.c cli/stack.c vm/jit/% tools/grader/upload/% \
               $(patsubst %,tools/grader/grading/passes/%.c,copy scratch) \
               $(patsubst %,tools/os/%.c,capacity descendants graphviz interrupts lock pdf process sandbox shell workers)
WASM_OBJECTS := $(patsubst %.c,$(WASM)/objects/%.o,$(GENERATED:$(BUILD)/%=%) \
                  $(filter-out $(NATIVE_ONLY),$(call files,$(PHASES) cli web/wasm/host,%.c)))
WASM_SCRIPTS := ite command layout
# The npm package holds these too, since a student may have nothing else.
READING := docs editors examples

.PHONY: wasm test-wasm
wasm: $(WASM)/ite.wasm $(WASM)/ite.js $(WASM)/package.json

$(WASM)/objects/%.o: %.c | $(INCLUDED) $(SETUP)
	$(ANNOUNCE)
	$(WASM_CC) $(WASM_LANGUAGE) $(WARNINGS) $(WASM_CFLAGS) -MD -MP -c -o $@ $<

$(WASM)/objects/generated/%.o: $(BUILD)/generated/%.c | $(INCLUDED)
	$(ANNOUNCE)
	$(WASM_CC) $(WASM_LANGUAGE) $(WASM_CFLAGS) -MD -MP -c -o $@ $<

$(WASM)/objects/libraries.o: .ci/setup | $(SETUP)
	$(ANNOUNCE)
	test -d $(WASM_LIBRARIES)/libmd || { echo 'Run `make setup wasm` first.' >&2; exit 1; }
	$(WASM_CC) $(WASM_TARGET) $(WASM_HEADERS) $(WASM_CFLAGS) -w -DHAVE_CONFIG_H -nostdlib \
	    -Wl,--relocatable -o $@ $(WASM_LIBRARIES)/jansson/src/*.c $(WASM_LIBRARIES)/libcsv/libcsv.c \
	    $(WASM_LIBRARIES)/libmd/src/sha2.c

-include $(wildcard $(WASM_OBJECTS:.o=.d))

# With the stack first in memory, an overflow stops the program, and cannot overwrite its data.
# The deepest chain of `else if` needs over half of these 64 MiB.
$(WASM)/ite.wasm: $(WASM_OBJECTS) $(WASM)/objects/libraries.o
	$(ANNOUNCE)
	$(WASM_CC) $(WASM_TARGET) -o $@ $^ -lwasi-emulated-signal \
	    -Wl,--stack-first,-z,stack-size=67108864,--export=__stack_pointer,--strip-all,--fatal-warnings

$(WASM)/ite.js: $(call files,web/wasm,%.ts) web/package-lock.json | $(SETUP)
	$(ANNOUNCE)
	web/node_modules/.bin/esbuild $(WASM_SCRIPTS:%=web/wasm/node/%.ts) --bundle --platform=node \
	    --target=node18 --log-level=warning --outdir=$(WASM)

$(WASM)/package.json: web/wasm/node/manifest.json web/wasm/NOTICES cli/version.h LICENSE README.md \
                      $(call files,$(READING),%) | $(WASM)/objects/libraries.o
	$(ANNOUNCE)
	rm -rf $(addprefix $(WASM)/,$(READING))
	tar -cf - $(NO_CACHES) LICENSE README.md $(READING) | tar -xf - -C $(WASM)
	rm -rf $(addprefix $(WASM)/,$(SOLUTIONS))
	cat web/wasm/NOTICES $(WASM_LIBRARIES)/jansson/LICENSE $(WASM_LIBRARIES)/libcsv/COPYING.LESSER \
	    $(WASM_LIBRARIES)/libmd/COPYING \
	    web/node_modules/@bjorn3/browser_wasi_shim/LICENSE-MIT $(wildcard /usr/share/doc/wasi-libc/copyright) \
	    >$(WASM)/NOTICES
	sed 's/VERSION/$(VERSION)/' $< >$@

$(WASM)/objects/ite.mjs: $(WASM)/ite.js
	web/node_modules/.bin/esbuild web/wasm/ite.ts --bundle --format=esm --log-level=warning --outfile=$@

test-wasm: wasm $(WASM)/objects/ite.mjs $(BUILD)/ite
	BUILD=$(BUILD) node --test $(call files,tests/wasm,%.test.mjs)

# ---- The playground -----------------------------------------------------------------------------

PORT ?= 8000

.PHONY: playground serve test-playground playground-speed playground-picture site
playground: $(BUILD)/playground/index.html

$(BUILD)/playground/index.html: $(WASM)/ite.wasm $(WASM)/package.json $(WASM)/objects/ite.mjs \
                                $(call files,web/playground web/stepper editors examples,%)
	$(ANNOUNCE)
	node web/playground/build.js $(WASM) $(@D)

serve: playground
	$(PYTHON) -m http.server --bind 127.0.0.1 --directory $(BUILD)/playground $(PORT)

test-playground: playground
	PLAYGROUND=$(BUILD)/playground npm --prefix web/playground --silent test

playground-speed playground-picture: playground-%: playground
	PLAYGROUND=$(BUILD)/playground npm --prefix web/playground --silent run $*

site: PLAYGROUND_URL = ../index.html
site: playground slides
	rm -rf $(BUILD)/site
	cp -R $(BUILD)/playground $(BUILD)/site
	cp -R $(BUILD)/slides $(BUILD)/site/slides
	{ echo '<!doctype html><meta charset="utf-8"><title>Ite lectures</title><h1>Ite lectures</h1>'; \
	  for deck in $(basename $(notdir $(DECKS))); do \
	      echo "<p><a href='$$deck.html'>$$deck</a> (<a href='$$deck.pdf'>PDF</a>)"; \
	  done; } >$(BUILD)/site/slides/index.html

# ---- Tests --------------------------------------------------------------------------------------

ONLY ?= unit programs commands browser random
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT := $(filter-out $(UNIT_TESTS:=.o),$(call objects,tests/unit))

$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.o $(UNIT_SUPPORT) $(BUILD)/libite.a
	$(LINK) -lcmocka

RANDOM_CHECKER := $(BUILD)/tests/random/random

$(RANDOM_CHECKER): $(call objects,tests/random) $(BUILD)/libite.a
	$(LINK)

FIRST ?= 0
COUNT ?= 100000

random: $(RANDOM_CHECKER)
	$(RANDOM_CHECKER) -f $(FIRST) -n $(COUNT)

planted: | $(SETUP)
	unset MAKEFLAGS MAKELEVEL; $(PYTHON) tests/random/plant_faults.py $(BUILD)/planted

test: all core $(if $(filter unit,$(ONLY)),$(UNIT_TESTS)) $(if $(filter random browser,$(ONLY)),$(RANDOM_CHECKER))
	$(PYTHON) tests/run.py --build $(BUILD) --jobs $(JOBS) $(TEST_FLAGS) $(ONLY)

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer \
              -DITE_SANITIZED

sanitize: | $(SETUP)
	$(MAKE) test BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g $(SANITIZERS)' TEST_FLAGS=--sanitized \
	    ONLY='$(filter-out browser,$(ONLY))'

# This is the core with the concurrent collector in the place of mark-sweep. Only the VM has two
# threads, so the rest comes from the usual build.
RACING := $(filter-out %/mark_sweep.c,$(filter vm/%.c,$(CORE))) \
          vm/heap/collectors/concurrent.c vm/heap/collectors/marker.c

$(BUILD)/races/%.o: %.c | $(INCLUDED) $(SETUP)
	$(ANNOUNCE)
	$(COMPILE) -O1 -fsanitize=thread -DITE_SANITIZED -Dmark_sweep_collector=concurrent_collector

$(BUILD)/races/ite-core: $(RACING:%.c=$(BUILD)/races/%.o) $(GENERATED:.c=.o) \
                         $(patsubst %.c,$(BUILD)/%.o,$(filter-out vm/%,$(filter %.c,$(CORE))))
	$(ANNOUNCE)
	$(CC) -fsanitize=thread $(SYSTEM_LDFLAGS) $(LDFLAGS) -o $@ $^ -lm -pthread $(LDLIBS)

-include $(wildcard $(RACING:%.c=$(BUILD)/races/%.d))

# An older ThreadSanitizer cannot start where Linux scatters addresses widely.
races: $(BUILD)/races/ite-core
	$$(setarch -R true 2>/dev/null && echo setarch -R) $< tests/threads/busy_heap.ite

portable: | $(SETUP)
	$(MAKE) test BUILD=$(BUILD)/portable CC=clang CPPFLAGS=-DITE_SWITCH_DISPATCH \
	    ONLY='$(filter unit programs,$(ONLY))'

coverage: | $(SETUP)
	mkdir -p $(BUILD)/coverage/report
	find $(BUILD)/coverage -name '*.gcda' -delete
	ITE_COVERAGE=1 $(MAKE) test BUILD=$(BUILD)/coverage CC=gcc CFLAGS='-O0 -g --coverage' \
	    LDFLAGS='-Wl,--wrap=_exit tests/coverage.c' ONLY='$(filter-out browser,$(ONLY))'
	gcovr $(BUILD)/coverage --exclude tests/ --exclude $(BUILD)/ --txt \
	    --html-details $(BUILD)/coverage/report/index.html
	echo 'Each line is shown in $(BUILD)/coverage/report/index.html.'

FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= $(basename $(notdir $(wildcard tests/fuzz/targets/*.c)))
FUZZERS := $(addprefix $(BUILD)/fuzz/fuzzers/,$(FUZZ_TARGETS))

$(BUILD)/fuzzers/%: $(BUILD)/tests/fuzz/targets/%.o $(BUILD)/tests/fuzz/fuzzing.o $(BUILD)/libite.a
	$(ANNOUNCE)
	$(LINK) -fsanitize=fuzzer

fuzz: $(BUILD)/ite
	$(MAKE) $(FUZZERS) BUILD=$(BUILD)/fuzz CC=clang \
	    CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link'
	tests/fuzz/run $(BUILD)/ite $(BUILD)/fuzz/fuzzers $(FUZZ_SECONDS) $(FUZZ_TARGETS)

bench: $(BUILD)/ite
	ITE=$(abspath $(BUILD)/ite) $(PYTHON) tests/bench/run.py
	$(PYTHON) tests/bench/compile_speed.py $(abspath $(BUILD)/ite)
	$(PYTHON) tests/bench/optimise_speed.py $(abspath $(BUILD)/ite)
	$(PYTHON) tests/bench/growth.py $(abspath $(BUILD)/ite)
	$(PYTHON) tests/bench/store.py $(abspath $(BUILD)/ite)
	$(MAKE) pauses

$(BUILD)/tests/bench/pauses: $(BUILD)/tests/bench/pauses.o $(BUILD)/libite.a
	$(LINK)

pauses: $(BUILD)/tests/bench/pauses
	$<

# ---- Linters ------------------------------------------------------------------------------------

C_FILES := $(filter %.c %.h,$(TREE))
TIDY_STAMPS := $(patsubst %.c,$(BUILD)/%.tidy,$(call files,$(PHASES) cli tests,%.c)) \
               $(patsubst %.c,$(WASM)/%.tidy,$(call files,web/wasm/host,%.c))
WITH_LINTERS = PATH="$$PATH:$(abspath $(BUILD))/linters/bin"
RUFF = $(WITH_LINTERS) ruff

lint: lint-layout lint-includes lint-python lint-shell lint-node lint-workflows $(TIDY_STAMPS)
	echo 'The linters have no complaint.'

lint-layout: | $(SETUP)
	clang-format --dry-run --Werror $(C_FILES)
	$(RUFF) format --quiet --diff $(FOLDERS)

lint-includes: | $(SETUP)
	$(PYTHON) tests/structure/includes.py

# Each folder of scripts stands alone, and several hold a module of the same name. The command tests
# have no annotations to check.
lint-python: | $(SETUP)
	$(RUFF) check --quiet $(FOLDERS)
	for folder in $(filter-out tests/commands/,$(sort $(dir $(filter %.py,$(TREE))))); do \
	    mypy --no-error-summary --cache-dir $(BUILD)/mypy $$folder*.py || exit; \
	done

lint-shell: $(BUILD)/share/ite.bash
	shellcheck $< $$(grep -lE '^#!.*[/ ](ba)?sh$$' $(filter-out %/ %.md %.py %.c,$(TREE)))

.PHONY: lint-workflows
lint-workflows: | $(SETUP)
	$(WITH_LINTERS) actionlint .github/workflows/*.yml

lint-node: | $(SETUP)
	for folder in $(dir $(filter %/package.json,$(TREE))); do \
	    npm --prefix $$folder run --silent --if-present lint || exit; \
	done

$(WASM)/%.tidy: $(WASM)/objects/%.o .clang-tidy
	mkdir -p $(@D)
	clang-tidy --quiet $*.c -- $(WASM_LANGUAGE) >$@ 2>&1 || { cat $@; exit 1; }

# The object stands for the source and every header that it includes.
$(BUILD)/%.tidy: $(BUILD)/%.o .clang-tidy
	clang-tidy --quiet $*.c -- $(LANGUAGE) >$@ 2>&1 || { cat $@; exit 1; }

format: | $(SETUP)
	clang-format -i $(C_FILES)
	$(RUFF) format --quiet $(FOLDERS)

# ---- Shipping -----------------------------------------------------------------------------------

ROOT_FILES := $(wildcard Makefile README.md CHANGELOG.md LICENSE .clang-format .clang-tidy \
                .gitattributes .gitignore .mypy.ini .ruff.toml)
STAGE := $(BUILD)/dist/ite-$(VERSION)

dist: $(TARBALL)
	echo 'The tarball is $(TARBALL).'

$(TARBALL): $(ROOT_FILES) $(TREE) $(GENERATED)
	$(ANNOUNCE)
	rm -rf $(STAGE) && mkdir -p $(STAGE)/generated/lexer $(STAGE)/generated/parser
	tar -cf $(STAGE).tar $(NO_CACHES) $(ROOT_FILES) $(FOLDERS)
	tar -xf $(STAGE).tar -C $(STAGE)
	rm -rf $(addprefix $(STAGE)/,$(SOLUTIONS))
	for grammar in $(GRAMMARS); do \
	    cp $$grammar $(BUILD)/generated/$${grammar%.?}.[ch] $(STAGE)/generated/$${grammar%/*} || exit; \
	done
	tar -czf $@ -C $(BUILD)/dist ite-$(VERSION)
	rm -rf $(BUILD)/dist

$(BUILD)/share/ite.%: $(BUILD)/ite
	mkdir -p $(@D)
	$(BUILD)/ite help --format $* -o $@

# Each is a mode, a file, and its place under PREFIX.
INSTALLED := 755:$(BUILD)/ite:bin/ite \
             644:$(TARBALL):share/ite/$(notdir $(TARBALL)) \
             644:$(BUILD)/share/ite.man:share/man/man1/ite.1 \
             644:$(BUILD)/share/ite.bash:share/bash-completion/completions/ite \
             644:$(BUILD)/share/ite.zsh:share/zsh/site-functions/_ite
part = $(word $(1),$(subst :, ,$(entry)))
# The shell leaves the ~ of PREFIX=~/.local alone, unless it is bash.
ROOT = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))

install: $(foreach entry,$(INSTALLED),$(call part,2))
	umask 022 $(foreach entry,$(INSTALLED),&& mkdir -p "$(ROOT)/$(dir $(call part,3))" \
	    && install -m $(call part,1) $(call part,2) "$(ROOT)/$(call part,3)")
	echo "Installed $(ROOT)/bin/ite."

uninstall:
	rm -f $(foreach entry,$(INSTALLED),"$(ROOT)/$(call part,3)")
	rmdir "$(ROOT)/share/ite" 2>/dev/null || true
