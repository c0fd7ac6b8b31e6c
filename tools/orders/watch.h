// Observes a run, following it into and out of the branches of each fork.
#pragma once

#include "tools/orders/trial.h"

// Runs the trial and gives the conflicts that it showed, which live as long as the trial.
Conflicts run_watching_conflicts(Trial *trial);
