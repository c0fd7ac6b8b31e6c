// A command is one file in cli/commands/ that defines `const Command NAME_command`. The build
// collects them into the table from which parsing, help, the man page and the completions come.
#pragma once

#include "base/diagnostics.h"
#include "base/status.h"
#include "base/table.h"
#include "cfg/order.h"
#include "tools/common/options.h"
#include "vm/options.h"

// Options that many commands share.
enum {
    TAKES_ORDER = 1 << 0,  // --order
    TAKES_RUN = 1 << 1,    // the limits, --input, --gc, --gc-stress, --no-fuse, and `-- ARGUMENTS`
    TAKES_OUTPUT = 1 << 2, // -o, and --format where there are formats
    TAKES_FILE = 1 << 3,   // --as; every command that has a FILE takes it without saying so
    TAKES_STORE = 1 << 4,  // --store
    TAKES_STYLE = 1 << 5,  // --style; every command that draws takes it without saying so
};

typedef struct Invocation Invocation;

typedef struct {
    const char *name;
    int rank;                   // its place in the help, which follows the order of a course
    const char *operands;       // "FILE", "WHAT FILE", "PATH...", "[NAME]": also says how many
    const char *first_operands; // for the Tab key, where that is no file: "live|loops"; or NULL
    const char *summary;        // one line
    const char *details;        // paragraphs for its own help, or NULL
    const char *examples;       // one command line a line
    const char *formats;        // "dot|text|svg", the default first; or NULL
    const char *extensions;     // without formats, those that fit its output: ".ite|.txt"; or NULL
    unsigned takes;
    const Option *options; // its own, ended by one without a name; or NULL
    Status (*run)(Invocation *invocation);
} Command;

typedef struct {
    const Option *option;
    const char *value; // NULL for a flag
} GivenOption;

typedef struct {
    const char *path, *option;
} Output;

// One use of a command, with its options parsed and checked.
struct Invocation {
    Arena *arena; // lives as long as the command
    const Command *command;
    Names operands;
    VECTOR(GivenOption) options;
    const char *format;      // one of the command's
    const char *output_path; // or NULL
    Order order;
    RunOptions run_options;

    // Where results go. With `-o` it is a temporary file, which takes the place of the path if the
    // command ends with STATUS_FINE or has set `output_is_whole`: a report of a failure is a
    // result.
    FILE *out;
    bool output_is_whole;
    int output_error; // the errno value of the first write that failed

    // The files that the command will write, for cli/overwrite.h.
    VECTOR(Output) outputs;
    Table output_keys;
    bool outputs_clash;

    const char *program_path;     // how `ite` itself was called
    VECTOR(int) open_descriptors; // closed when the command ends
    bool input_failed;            // a console could not read, and has reported it

    bool omits_warnings; // set it before load_program()
    Sources sources;
    Diagnostics diagnostics; // printed when the command ends, or by flush_diagnostics()
    MessageStyle message_style;
};

bool option_given(const Invocation *invocation, const char *name);

// The last value given; else the first choice, or NULL for an option without choices.
const char *option_value(const Invocation *invocation, const char *name);
bool option_is(const Invocation *invocation, const char *name, const char *choice);
Names option_values(const Invocation *invocation, const char *name);

// For an option whose value is "N" or "STEP", which parsing has checked.
uint64_t option_number(const Invocation *invocation, const char *name, uint64_t fallback);

bool format_is(const Invocation *invocation, const char *format);

// Reports an error about no file, and gives STATUS_USAGE.
Status usage_error(Invocation *invocation, const char *format, ...) PRINTF_LIKE(2);

// Flushes `out`. False once any write to it has failed, which is reported when the command ends.
bool flush_output(Invocation *invocation);

// Prints the messages so far, after the output so far, and forgets them.
void flush_diagnostics(Invocation *invocation);

// Wrong usage where `out` is a terminal. The formats png and pdf have been checked already.
Status check_binary_output(Invocation *invocation);
