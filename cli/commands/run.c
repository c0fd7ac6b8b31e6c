// `ite run`: standard output is the program's alone, and standard error stays empty unless the run
// fails, so that a script can compare both. That is why warnings are left to `ite check`.
#include <inttypes.h>

#include "base/json.h"
#include "cli/console.h"
#include "cli/load.h"
#include "cli/store.h"

static void print_stats(const Invocation *invocation, RunStats stats)
{
    if (invocation->message_style != MESSAGES_JSON) {
        fprintf(stderr,
                "steps: %" PRIu64 "\ncalls: %" PRIu64 "\ncollections: %" PRIu64
                "\npeak heap: %" PRIu64 " bytes\n",
                stats.steps, stats.calls, stats.collections, stats.peak_heap);
        if (option_given(invocation, "jit"))
            fprintf(stderr, "compiled: %" PRIu64 "\n", stats.compiled);
        return;
    }
    JsonWriter json = {.out = stderr};
    json_begin_object(&json, NULL);
    json_put_int(&json, "steps", (int64_t)stats.steps);
    json_put_int(&json, "calls", (int64_t)stats.calls);
    json_put_int(&json, "collections", (int64_t)stats.collections);
    json_put_int(&json, "peak_heap", (int64_t)stats.peak_heap);
    if (option_given(invocation, "jit"))
        json_put_int(&json, "compiled", (int64_t)stats.compiled);
    json_end_object(&json);
}

static Status execute(Invocation *invocation, const Bytecode *bytecode, Host host,
                      const Draft *draft)
{
    if (!option_given(invocation, "jit"))
        invocation->run_options.jit = JIT_LATER;
    Vm *vm = vm_new(bytecode, &invocation->run_options, host, NULL);
    Status status = run_end_status(vm_run(vm, &invocation->diagnostics));
    // A run that has lost input or output has not ended well.
    if (status == STATUS_FINE && !invocation->input_failed && flush_output(invocation))
        status = store_save(invocation, vm, draft);
    flush_diagnostics(invocation);
    if (option_given(invocation, "stats"))
        print_stats(invocation, vm_stats(vm));
    vm_free(vm);
    return status;
}

static Status run(Invocation *invocation)
{
    invocation->omits_warnings = true;
    Compilation program;
    Host host;
    Status status = load_program(invocation, invocation->operands.items[0],
                                 option_given(invocation, "optimise") ? STAGE_CFG : STAGE_BYTECODE,
                                 STAGE_BYTECODE, &program);
    if (status == STATUS_FINE)
        status =
            console_host(invocation, option_value(invocation, "input"), invocation->out, &host);
    Draft draft = {0};
    if (status == STATUS_FINE)
        status = store_open_to_write(invocation, &program.bytecode->classes, &draft);
    if (status == STATUS_FINE)
        status = execute(invocation, program.bytecode, host, &draft);
    store_close(&draft);
    return status;
}

const Command run_command = {
    .name = "run",
    .rank = 0,
    .operands = "FILE",
    .summary = "compile and run a program",
    .details = "`ite FILE` is short for `ite run FILE`. What follows `--` is the list that args() "
               "gives. Standard error stays empty unless the run fails, or leaks under `--gc "
               "manual`: warnings come from `ite check`.",
    .examples = "ite run program.ite\n"
                "ite run program.ite --input numbers.txt -- 3 4\n"
                "ite run program.ite --order rtl\n"
                "ite run program.ite --store objects.json\n"
                "ite run program.ite --max-steps 1000000 --max-heap 64M --stats",
    .takes = TAKES_ORDER | TAKES_RUN | TAKES_STORE | TAKES_OUTPUT,
    .options =
        (const Option[]){
            {.name = "optimise", .help = "first optimise the program, as `ite opt` does"},
            {.name = "stats",
             .help = "report steps, calls, collections and peak heap on standard error"},
            {0},
        },
    .run = run,
};
