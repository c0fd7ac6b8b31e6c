// Any change here changes the programs that seeds give, and so the marks of a running course.
//
// A phrase must end whatever the arguments are, and must read each state that it stores to. One
// that starts with `if` and ends with a brace must be a single statement, since others are joined
// to it.
#include "tools/exercise/themes.h"

#include "base/arena.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define VARIABLES(...) ((const ThemeVariable[]){__VA_ARGS__, {0}})
#define FLAG "$(true ? false)"
#define SEVERAL(item) "[" item ", " item "$(? , " item ")$(? , " item ", " item ")]"
#define LEAVE(result) "$(break; ? break; ? return " result "; ? goto finish;)"

// A frame moves on before its second hole, so that `continue` is safe there.
#define LOOPS_OVER(start, list, item)                                                              \
    start " @ for " item " in " list " { @ }",                                                     \
        start " @ for (var i := 0; i < len(" list "); i += 1) { var " item " := " list "[i]; @ }", \
        start " @ var i := 0; while i < len(" list ") { var " item " := " list "[i]; i += 1; @ }", \
        start " @ var i := 0; again: if i < len(" list ") { var " item " := " list                 \
              "[i]; i += 1; @ goto again; }"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): a long phrase takes two lines
// clang-format off
static const Theme dice = {
    "score", "The points for a turn in a game of dice.", "points",
    VARIABLES({"rolls", ROLE_LOOP_INPUT, SEVERAL("#1-6")}, {"roll", ROLE_INPUT, "#1-6"},
              {"target", ROLE_INPUT, "#8-30"}, {"lucky", ROLE_INPUT, "#1-6"},
              {"fouls", ROLE_INPUT, "#0-3"}, {"is_beginner", ROLE_INPUT, FLAG},
              {"is_final", ROLE_INPUT, FLAG}, {"previous", ROLE_STATE, "0"},
              {"streak", ROLE_STATE, "0"}, {"lives", ROLE_STATE, "2"}),
    LIST(LOOPS_OVER("var points := 0;", "rolls", "roll"), "var points := #2-5 * roll; @ @"),
    "$(points += roll; ? points += #2-3 * roll; ? points += ite(roll > #3-4, 2 * roll, roll); ? "
    "if roll > #3-4 { points += 2 * roll; } else { points += roll; })",
    {LIST("if is_beginner $(? && !is_final) { points += #3-6; }",
          "if fouls > 2 $(? || is_final && fouls > 0) { return 0; }",
          "if len(rolls) < 3 { $(return 0; ? points -= #1-2;) }"),
     LIST("if roll == 1 $(? && !is_beginner ? || roll == 2) { $(? points /= 2;) continue; }",
          "if points >= target $(? && !is_final) { " LEAVE("points") " }",
          "if roll == 2 { lives -= 1; if lives == 0 { " LEAVE("points") " } $(? points -= 1;) }",
          "if roll == 6 $(? || roll == 5) { points += #4-9; } $(? else { points -= 1; })",
          "if roll == lucky $(? && points < target) { points *= 2; }",
          "if roll == previous { points += #3-5; } previous := roll;",
          "if roll >= 4 { streak += 1; $(points += streak; ? if streak >= 2 { points += #5-10; }) }"
          " else { streak := 0; }",
          "if roll % 2 == 0 { points += #1-2; } $(? else if roll == 3 { points += 3; })",
          "switch roll { case 1: points -= #1-2; $(? case 3, 4: points += 1;) case 6: points += #5-8;"
          " $(? default: points += 2;) }",
          "$(for (var pip := 1; pip < roll; pip += 1) ? for pip in range(1, roll)) { "
          "$(points += pip; ? if pip % 2 == 1 { points += pip; }) }",
          "var extra := roll; $(while extra > 3 { points += extra; extra -= 1; } ? "
          "do { points += extra; extra /= 2; } while extra > 1;)"),
     LIST("if points > target $(? && !is_beginner) { points := target; } $(? else { points += 1; })",
          "if is_final $(? || points == target) { points *= 2; }",
          "if fouls > 0 { points -= #2-4 * fouls; $(? if points < 0 { points := 0; }) }",
          "if points % #3-5 == 0 { $(points += #=; ? return 2 * points;) }",
          "while points > #30-50/10 { points -= 10; }",
          "points += ite(points < #10-15, 2, 1);")},
};

static const Theme parcels = {
    "postage", "What an order costs to send.", "cost",
    VARIABLES({"weights", ROLE_LOOP_INPUT, SEVERAL("#1-30")}, {"weight", ROLE_INPUT, "#1-30"},
              {"zone", ROLE_INPUT, "#1-4"}, {"budget", ROLE_INPUT, "#30-120/10"},
              {"coupons", ROLE_INPUT, "#0-3"}, {"is_member", ROLE_INPUT, FLAG},
              {"is_express", ROLE_INPUT, FLAG}, {"is_fragile", ROLE_INPUT, FLAG},
              {"load", ROLE_STATE, "0"}, {"heaviest", ROLE_STATE, "0"}),
    LIST(LOOPS_OVER("var cost := $(0 ? #2-5);", "weights", "weight"),
         "var cost := #3-6 + #2-3 * weight; @ @"),
    "$(cost += #2-3 * weight; ? cost += #2-4 + weight; ? cost += ite(weight < #5-9, #=, weight); ? "
    "if weight < #5-9 { cost += #=; } else { cost += weight; })",
    {LIST("if zone > #1-2 $(? && !is_member) { cost += #3-5 * zone; } $(? else { cost += 2; })",
          "if is_member && coupons > 2 { return 0; }",
          "switch zone { case 1: cost += #1-2; case 2$(? , 3): cost += #4-6; $(? default: cost += #8-12;) }",
          "if len(weights) > #2-3 { cost += #4-8; }"),
     LIST("if weight < #3-5 $(? && is_member) { $(? cost += 1;) continue; }",
          "if cost > budget { " LEAVE("cost") " }",
          "if weight > #26-28 $(? || is_fragile && weight > 20) { cost += #20-25; " LEAVE("cost") " }",
          "if weight > #15-22 $(? && !is_member) { cost += #5-9; } $(? else if weight > 10 { cost += #2-4; })",
          "if is_fragile $(? || weight > 24) { cost += #2-4; }",
          "if is_express { $(cost += weight; ? if weight > #10-14 { cost += 8; } else { cost += 4; }) }",
          "load += weight; if load > #30-40/10 { cost += #5-10; load := weight; }",
          "if weight > heaviest { cost += weight - heaviest; heaviest := weight; }",
          "var excess := weight - #10-15; while excess > 0 { cost += #2-3; excess -= 5; }",
          "var unpacked := weight; do { cost += #1-2; unpacked -= 10; } while unpacked > 0;",
          "$(for (var border := 1; border < zone; border += 1) ? for border in range(1, zone)) { "
          "cost += border; $(? if weight > #12-18 { cost += #1-3; }) }"),
     LIST("if is_member $(? || cost > #80-100/10) { cost -= cost / 10; } $(? else { cost += #1-3; })",
          "if cost < #10-20 { $(cost := #=; ? return #=;) }",
          "if is_express $(? && zone > 2) { cost += cost / 2; }",
          "while coupons > 0 $(? && cost > 20) { cost -= cost / #4-5; coupons -= 1; }",
          "if cost % 5 != 0 { cost += 5 - cost % 5; }",
          "cost += ite(cost > #50-70/10, 0, #2-4);")},
};

static const Theme shifts = {
    "wage", "The pay for some work.", "pay",
    VARIABLES({"shifts", ROLE_LOOP_INPUT, SEVERAL("#1-12")}, {"hours", ROLE_INPUT, "#1-12"},
              {"rate", ROLE_INPUT, "#10-20"}, {"ceiling", ROLE_INPUT, "#100-400/50"},
              {"grade", ROLE_INPUT, "#1-4"}, {"years", ROLE_INPUT, "#0-6"},
              {"at_night", ROLE_INPUT, FLAG}, {"is_trainee", ROLE_INPUT, FLAG},
              {"worked", ROLE_STATE, "0"}, {"long_shifts", ROLE_STATE, "0"}),
    LIST(LOOPS_OVER("var pay := 0;", "shifts", "hours"), "var pay := hours * rate; @ @"),
    "$(pay += hours * rate; ? pay += hours * rate; ? pay += ite(hours < #3-4, #=, hours) * rate; ? "
    "if hours < #3-4 { pay += #= * rate; } else { pay += hours * rate; })",
    {LIST("if years > #2-4 $(? || grade == 4) { pay += #2-5 * rate; } $(? else if years > 0 { pay += rate; })",
          "if is_trainee $(? && years == 0) { return #50-80/10; }",
          "switch grade { case 2: pay += #10-20; case 3$(? , 4): pay += #30-50/10; $(? default: pay += 5;) }"),
     LIST("if hours < 2 $(? || is_trainee && hours > 9) { continue; }",
          "if pay >= ceiling { $(? pay := ceiling;) " LEAVE("pay") " }",
          "worked += hours; if worked > #18-25 $(? && is_trainee) { " LEAVE("pay") " }",
          "if hours > #7-8 $(? && !is_trainee) { pay += (hours - #=) * rate / 2; }",
          "if at_night $(? || hours > 10) { pay += #2-4 * hours; } $(? else { pay += hours; })",
          "if hours >= #5-6 { pay += #6-9; $(? if at_night { pay += #3-5; }) }",
          "if hours > 9 { long_shifts += 1; if long_shifts > 1 { pay += #2-3 * rate; } }",
          "$(for (var hour := 8; hour < hours; hour += 1) ? for hour in range(8, hours)) { "
          "$(pay += hour; ? if hour >= 10 { pay += rate; } else { pay += rate / 2; }) }",
          "var left := hours; $(while left > #3-4 { left -= #=; pay += #5-7; } ? "
          "do { pay += #2-3; left -= 4; } while left > 0;)"),
     LIST("if pay > #150-250/10 $(? && !is_trainee) { pay -= (pay - #=) / #4-5; }",
          "if pay < #60-100/10 $(? && years > 1) { $(pay := #=; ? return #=;) }",
          "if grade > #1-2 { pay += pay / 10; } $(? else { pay += #5-9; })",
          "$(for (var year := 0; year < years; year += 1) ? for year in range(years)) { "
          "pay += #2-5 + year; $(? if year == #2-3 { break; }) }",
          "if is_trainee { pay -= pay / #3-5; }",
          "pay -= ite(pay > #150-200/10, #8-12, #2-5);")},
};

static const Theme digits = {
    "checksum", "A checksum over the digits of a number.", "sum",
    VARIABLES({"number", ROLE_LOOP_INPUT, "$(#10-999 ? #1000-99999 ? #1000-99999)"},
              {"digit", ROLE_INPUT, "#0-9"}, {"limit", ROLE_INPUT, "#10-30"},
              {"key", ROLE_INPUT, "#1-9"}, {"version", ROLE_INPUT, "#1-4"},
              {"is_strict", ROLE_INPUT, FLAG}, {"position", ROLE_STATE, "0"},
              {"previous", ROLE_STATE, "0"}, {"zeros", ROLE_STATE, "0"}),
    LIST("var sum := 0; @ while number > 0 { var digit := number % 10; number /= 10; @ }",
         "var sum := 0; @ do { var digit := number % 10; number /= 10; @ } while number > 0;",
         "var sum := 0; @ for (var rest := number; rest > 0; rest /= 10) { var digit := rest % 10; @ }",
         "var sum := 0; @ again: var digit := number % 10; number /= 10; @ if number > 0 { goto again; }"),
    "$(sum += digit; ? sum += digit * digit; ? sum := #2-3 * sum + digit; ? "
    "sum += ite(digit < 5, 2 * digit, 2 * digit - 9); ? "
    "if digit < 5 { sum += 2 * digit; } else { sum += 2 * digit - 9; })",
    {LIST("if version > #1-2 $(? || is_strict) { sum += key; } $(? else { sum += 1; })",
          "if number < 100 $(? && !is_strict) { return number; }",
          "if number % #2-3 == 0 { sum += #3-7; }"),
     LIST("if digit == $(0 ? key) $(? && !is_strict ? || digit == 9) { $(? sum += 1;) continue; }",
          "if sum > limit $(? && is_strict) { " LEAVE("sum") " }",
          "if digit == 0 { zeros += 1; if zeros == 2 { " LEAVE("sum") " } $(? sum += 10;) }",
          "position += 1; if position % 2 == 0 $(? && digit > 2) { sum += digit; } $(? else { sum += position; })",
          "if digit > previous $(? || digit == 0) { sum += #1-3; } previous := digit;",
          "if digit % 2 == 1 { sum += #2-5; } $(? else if digit > 4 { sum += 1; })",
          "if digit > #5-7 { sum += digit - #=; } $(? else { sum += key; })",
          "switch digit { case 0: sum += #7-9; $(? case 1, 7: sum += #2-3;) case 5: sum *= 2; $(? default: sum += 1;) }",
          "var bits := digit; $(while bits > 0 { sum += bits % 2; bits /= 2; } ? "
          "do { if bits % 2 == 1 { sum += 1; } bits /= 2; } while bits > 0;)",
          "$(for (var factor := 2; factor < digit; factor += 1) ? for factor in range(2, digit)) { "
          "if digit % factor == 0 { sum += factor; $(? break;) } }"),
     LIST("while sum > $(9 ? 19) { sum := sum / 10 + sum % 10; }",
          "if sum % 2 == 0 $(? && version > 1) { sum /= 2; } $(? else { sum := 3 * sum + 1; })",
          "if is_strict { $(sum *= key; ? return sum % 11;) }",
          "if sum >= limit { sum %= limit; }",
          "sum += ite(sum < #10-20, #=, version);")},
};

static const Theme account = {
    "savings", "What a savings account holds in the end.", "balance",
    VARIABLES({"balance", ROLE_INPUT, "#50-900/50"}, {"years", ROLE_LOOP_INPUT, "#1-8"},
              {"deposit", ROLE_INPUT, "#20-90/10"}, {"goal", ROLE_INPUT, "#400-900/100"},
              {"plan", ROLE_INPUT, "#1-4"}, {"age", ROLE_INPUT, "#12-70"},
              {"is_taxed", ROLE_INPUT, FLAG}, {"is_online", ROLE_INPUT, FLAG},
              {"year", ROLE_LOOP_INPUT, NULL}, {"bonus", ROLE_STATE, "5"}),
    LIST("@ for (var year := 1; year <= years; year += 1) { @ }",
         "@ for year in range(1, years + 1) { balance += #2-5 * year; @ }",
         "@ var year := 0; while year < years { year += 1; @ }",
         "@ var year := 0; do { year += 1; @ } while year < years;",
         "@ do { years -= 1; @ } while years > 0;",
         "balance += deposit; @ @"),
    "$(balance += balance / 20; ? balance += balance * #2-6 / 100 + deposit; ? "
    "balance += balance / ite(balance > #300-600/100, 10, 20); ? "
    "if balance > #300-600/100 { balance += balance / 10; } else { balance += balance / 20; })",
    {LIST("if age < #18-25 $(? || age > 65) { balance += #20-50/10; }",
          "if balance >= goal { return balance; }",
          "switch plan { case 1: balance -= #2-5; $(? case 2: balance += #5-9;) case 3: balance += #10-30/10; }"),
     LIST("if balance < #100-200/100 $(? && !is_online) { balance += deposit; continue; }",
          "if year % #3-4 == 0 $(? || age + year > 67) { continue; }",
          "if balance >= goal $(? && year > 2) { " LEAVE("balance") " }",
          "if age + year >= #60-65 { $(? balance += deposit;) " LEAVE("balance") " }",
          "if is_taxed $(? && balance > #300-500/100) { balance -= balance / 50; }",
          "if is_online $(? || plan > 2) { balance += #2-4; } $(? else { balance -= #1-3; })",
          "if year % 2 == 0 { balance += bonus; $(bonus += 5; ? if bonus < 15 { bonus *= 2; }) }",
          "if balance < goal / 2 { balance += 2 * deposit; } $(? else if balance < goal { balance += deposit; })",
          "$(for (var quarter := 1; quarter <= 4; quarter += 1) ? for quarter in range(1, 5)) { "
          "$(balance += quarter * plan; ? if quarter <= plan { balance += deposit / 4; }) }",
          "var top_ups := 0; $(while top_ups < plan $(? && balance < goal) { balance += 10; top_ups += 1; } ? "
          "do { balance += #5-9; top_ups += 1; } while top_ups < plan;)"),
     LIST("if balance > #600-900/100 $(? && is_taxed) { balance -= (balance - #=) / 4; }",
          "if balance >= goal { balance += #10-30/10; } $(? else { balance -= #2-5; })",
          "if plan == #1-4 { $(balance -= #5-9; ? return balance - #5-9;) }",
          "if age >= #50-60 $(? || plan == 4) { balance += balance / 25; }",
          "balance -= ite(is_online, 1, #3-6);")},
};

static const Theme snail = {
    "climb", "How high a snail gets on a wall.", "height",
    VARIABLES({"days", ROLE_LOOP_INPUT, "#1-9"}, {"speed", ROLE_INPUT, "#3-9"},
              {"top", ROLE_INPUT, "#8-40"}, {"ledge", ROLE_INPUT, "#4-15"},
              {"season", ROLE_INPUT, "#1-4"}, {"is_wet", ROLE_INPUT, FLAG},
              {"is_young", ROLE_INPUT, FLAG}, {"day", ROLE_LOOP_INPUT, NULL},
              {"energy", ROLE_STATE, "3"}, {"falls", ROLE_STATE, "0"}),
    LIST("var height := 0; @ for (var day := 1; day <= days; day += 1) { @ }",
         "var height := 0; @ var day := 0; while day < days $(? && height < top) { day += 1; @ }",
         "var height := 0; @ var day := 0; do { day += 1; @ } while day < days $(? && height < top);",
         "var height := 0; @ var day := 1; again: @ day += 1; if day <= days { goto again; }",
         "var height := #2-4 * speed; @ @"),
    "$(height += speed; ? height += speed - #1-2; ? height += ite(day < #3-4, speed, speed / 2); ? "
    "if day < #3-4 { height += speed; } else { height += speed / 2; })",
    {LIST("if is_young $(? && speed > 5) { height += #2-4; } $(? else { height += 1; })",
          "if season == 4 $(? || speed < 4) { return 0; }",
          "if ledge < #6-8 { height += ledge; }"),
     LIST("if day % #3-4 == 0 $(? && !is_young) { $(? height -= 1;) continue; }",
          "if height >= top { $(? height := top;) " LEAVE("height") " }",
          "if height > #15-20 { height /= 2; falls += 1; if falls == 2 { " LEAVE("height") " } }",
          "if is_wet $(? && height > ledge) { height -= #1-2; } $(? else { height += 1; })",
          "if energy > 0 $(? || is_young) { height += #1-2; energy -= 1; } $(? else { energy := 2; })",
          "if height > ledge { height -= 1; } $(? else if height == ledge { height += #2-3; })",
          "if speed > #5-7 { height += speed - #=; }",
          "switch season { case 1: height += #1-2; $(? case 2, 3: height += 3;) case 4: height -= 1; }",
          "var slip := speed / #2-3; while slip > 0 $(? && height > ledge) { height -= slip; slip -= 1; }",
          "var effort := speed; do { height += 1; effort /= 2; } while effort > 2;",
          "$(for (var hour := 1; hour < speed; hour += 2) ? for hour in range(1, speed, 2)) { "
          "$(height += hour; ? if height < ledge { height += hour; }) }"),
     LIST("if height > top { $(height := top; ? return top;) }",
          "if is_wet $(? || season == 3) { height -= height / #3-4; }",
          "if height < ledge $(? && !is_young) { height := 0; } $(? else { height += 1; })",
          "while height % #3-5 != 0 { height -= 1; }",
          "height += ite(season == 2, #2-3, 1);")},
};
// clang-format on
// NOLINTEND(bugprone-suspicious-missing-comma)

const Theme *const exercise_themes[] = {&dice, &parcels, &shifts, &digits, &account, &snail};
const uint32_t exercise_theme_count = COUNT_OF(exercise_themes);
