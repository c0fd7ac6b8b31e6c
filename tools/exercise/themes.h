// A theme is a small story, such as the postage for some parcels, told in phrases (phrases.h) that
// make sense together in any selection and order. That is why the names fit the code.
//
//   func postage(weights, is_member) {
//       var cost := 0;                     the frame, with two holes `@`
//       if is_member { ... }               openings, in the first hole
//       for weight in weights {
//           cost += 2 * weight;            the step and the rules, in the second
//           if weight > 20 { ... }
//       }
//       if cost > 50 { ... }               closings
//       return cost;
//   }
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    // A parameter, unless the frame declares it. The value is a phrase for its argument.
    ROLE_INPUT,
    ROLE_LOOP_INPUT, // the same, but it makes sense only where the frame is a loop
    ROLE_STATE,      // a local that carries something from round to round, and starts at the value
} Role;

// The function has only those that its phrases mention.
typedef struct {
    const char *name;
    Role role;
    const char *value;
} ThemeVariable;

typedef enum { PLACE_OPENING, PLACE_RULE, PLACE_CLOSING, PLACE_COUNT } ThemePlace;

// Each list ends in a zeroed item.
typedef struct {
    const char *name, *comment, *result;
    const ThemeVariable *variables;
    const char *const *frames;
    const char *step; // what every round of a loop does
    const char *const *phrases[PLACE_COUNT];
} Theme;

extern const Theme *const exercise_themes[];
extern const uint32_t exercise_theme_count;
