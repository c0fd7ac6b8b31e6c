// The lists that make up the page: what is recorded, and the styles and scripts that show it. The
// scripts share one scope and run in this order. The panes' keys, 1 to 9, follow it too.
#include "tools/stepper/html/recording.h"

extern const Recorder stops_recorder, memory_recorder, output_recorder, bytecode_recorder,
    graphs_recorder;

const Recorder *const page_recorders[] = {
    &stops_recorder, &memory_recorder, &output_recorder, &bytecode_recorder, &graphs_recorder, NULL,
};

// clang-format off
const char *const page_styles[] = {
    (const char[]){
#include "web/stepper/theme.css.inc"
    }, (const char[]){
#include "web/stepper/layout.css.inc"
    }, (const char[]){
#include "web/stepper/panes.css.inc"
    }, (const char[]){
#include "web/stepper/drawings.css.inc"
    }, (const char[]){
#include "web/stepper/heap/heap.css.inc"
    },
    NULL,
};

const char *const page_scripts[] = {
    (const char[]){
#include "web/stepper/numbers.js.inc"
    }, (const char[]){
#include "web/stepper/dom.js.inc"
    }, (const char[]){
#include "web/stepper/source.js.inc"
    }, (const char[]){
#include "web/stepper/run.js.inc"
    }, (const char[]){
#include "web/stepper/memory.js.inc"
    }, (const char[]){
#include "web/stepper/registry.js.inc"
    }, (const char[]){
#include "web/stepper/panes/source.js.inc"
    }, (const char[]){
#include "web/stepper/panes/expression.js.inc"
    }, (const char[]){
#include "web/stepper/panes/tree.js.inc"
    }, (const char[]){
#include "web/stepper/panes/graph.js.inc"
    }, (const char[]){
#include "web/stepper/panes/bytecode.js.inc"
    }, (const char[]){
#include "web/stepper/panes/variables.js.inc"
    }, (const char[]){
#include "web/stepper/panes/objects.js.inc"
    }, (const char[]){
#include "web/stepper/panes/output.js.inc"
    }, (const char[]){
#include "web/stepper/heap/replay.js.inc"
    }, (const char[]){
#include "web/stepper/heap/moments.js.inc"
    }, (const char[]){
#include "web/stepper/heap/boxes.js.inc"
    }, (const char[]){
#include "web/stepper/heap/places.js.inc"
    }, (const char[]){
#include "web/stepper/heap/arrows.js.inc"
    }, (const char[]){
#include "web/stepper/heap/drawing.js.inc"
    }, (const char[]){
#include "web/stepper/heap/strip.js.inc"
    }, (const char[]){
#include "web/stepper/panes/heap.js.inc"
    }, (const char[]){
#include "web/stepper/position.js.inc"
    }, (const char[]){
#include "web/stepper/predict.js.inc"
    }, (const char[]){
#include "web/stepper/timeline.js.inc"
    }, (const char[]){
#include "web/stepper/caption.js.inc"
    }, (const char[]){
#include "web/stepper/stage.js.inc"
    }, (const char[]){
#include "web/stepper/stepper.js.inc"
    }, (const char[]){
#include "web/stepper/keys.js.inc"
    }, (const char[]){
#include "web/stepper/main.js.inc"
    },
    NULL,
};
// clang-format on
