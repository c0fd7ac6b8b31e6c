// What a run saves is loaded and saved again, and then starts a second run.
#include "base/file.h"
#include "tests/random/checks/specimen.h"
#include "tools/draw/flows/flows.h"
#include "vm/builtins/builtins.h"
#include "vm/inspect.h"
#include "vm/interpreter/interpreter.h"
#include "vm/store/store.h"

Text store_of(Specimen *specimen, const Vm *vm)
{
    if (vm_persistent_map(vm).tag == TAG_NIL)
        return text_of("");
    Diagnostics diagnostics = {.arena = specimen->arena};
    Capture capture;
    bool is_saved = store_write(&diagnostics, vm, capture_open(&capture));
    Text text = capture_close(&capture, specimen->arena);
    return is_saved ? text : text_of(diagnostics.list.items[0]->message);
}

// The program does not run: its first `persistent()` is called for it, and may collect once.
static Text load_and_save(Specimen *specimen, const RunOptions *options)
{
    Vm *vm = vm_new(specimen->bytecode, options, (Host){0}, NULL);
    BuiltinCall call = {.result = &NIL_VALUE};
    if (!builtin_persistent(vm, &call) && make_room_to_retry(vm))
        builtin_persistent(vm, &call);
    heap_collect_all(&vm->heap);
    Text text = vm->has_ended ? text_of("") : store_of(specimen, vm);
    vm_free(vm);
    return text;
}

static void check_second_run(Specimen *specimen, const Store *store)
{
    Specimen second = *specimen;
    second.options.store = store;
    second.reference = specimen_run(&second, second.bytecode, &second.options, NULL);
    check_loops(&second);
    check_collectors(&second);
    const char *fault =
        flows_check(second.arena, second.cfg, second.bytecode, &second.options, SPECIMEN_INPUT);
    if (fault)
        specimen_fault(&second, "%s", fault);
    specimen->finding = second.finding;
}

void check_store(Specimen *specimen)
{
    Text text = specimen->reference.store;
    if (!text_starts_with(text, "{"))
        return;
    Diagnostics *diagnostics = &specimen->diagnostics;
    const Store *store = store_read(diagnostics, "store", text);
    if (!specimen_accepted(
            specimen, store && store_fits(diagnostics, "store", store, &specimen->cfg->classes)))
        return;
    RunOptions options = specimen->options;
    options.store = store;
    options.gc_stress = true;
    for (size_t i = 0; (options.collector = collector_name(i)); i++)
        expect_same_output(specimen, text, load_and_save(specimen, &options),
                           arena_format(specimen->arena, "--gc %s", options.collector));
    check_second_run(specimen, store);
}
