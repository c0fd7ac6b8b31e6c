"""What docs/architecture.md says of the folders and of the core is true."""

import re
import runpy
import subprocess
import sys

from support import ITE, ROOT, CommandTest

TOUR = runpy.run_path(str(ROOT / "tests/structure/tour.py"))
PAGE = (ROOT / "docs/architecture.md").read_text()
CORE = ITE.with_name("ite-core")
CORE_FILES = TOUR["core_files"](PAGE)


class Includes(CommandTest):
    def check(self, *includes):
        self.write("docs/architecture.md", PAGE)
        for file, included in includes:
            self.write(file, f'#include "{included}"\n')
        command = [sys.executable, ROOT / "tests/structure/includes.py", self.folder]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 1 if result.stderr else 0)
        return result.stderr

    def test_what_the_table_allows_passes(self):
        allowed = [
            ("vm/a.c", "codegen/bytecode/opcodes.h"),
            ("cfg/lower/a.c", "ast/ast.h"),
            ("tools/a/a.c", "tools/b/b.h"),
        ]
        self.assertEqual(self.check(*allowed), "")

    def test_what_it_does_not_is_named(self):
        wrong = [
            ("vm/a.c", "codegen/generate.h"),
            ("vm/b.inc", "vm/../cfg/cfg.h"),
            ("cfg/analysis/a.c", "ast/ast.h"),
            ("tools/orders/a.c", "vm/machine.h"),
            ("base/a.h", "lang/constant.h"),
        ]
        messages = self.check(*wrong)
        for file, included in wrong:
            self.assertIn(f"{file} includes {included}", messages)

    def test_a_cycle_of_tools_is_found(self):
        cycle = [("tools/a/a.c", "tools/b/b.h"), ("tools/b/b.c", "tools/a/a.h")]
        self.assertIn("in a cycle", self.check(*cycle))


class Tour(CommandTest):
    def test_it_lists_exactly_the_headers_that_the_core_includes(self):
        text = "".join((ROOT / file).read_text() for file in CORE_FILES)
        included = {file for file in re.findall(r'#include "(.*)"', text) if (ROOT / file).exists()}
        self.assertEqual(included, {file for file in CORE_FILES if file.endswith((".h", ".inc"))})

    def test_its_sizes_are_near_the_truth(self):
        for row in TOUR["ROW"].finditer(PAGE):
            size = TOUR["size_of"](TOUR["files_of"](row))
            self.assertAlmostEqual(int(row[3]), size, delta=50 + size / 5, msg="run `make docs`")

    def test_the_core_leaves_out_what_it_promises_to(self):
        apart = r"json|dot\b|recovery|fused|extras|collectors/|^tools/"
        self.assertEqual([file for file in CORE_FILES if re.search(apart, file)], [])


class Core(CommandTest):
    def core(self, *arguments, stdin=""):
        result = subprocess.run(
            [CORE, *arguments],
            input=stdin.encode(),
            capture_output=True,
            cwd=self.folder,
            timeout=300,
            check=False,
        )
        return result.returncode, result.stdout.decode(), result.stderr.decode()

    def test_it_runs_the_test_programs_as_ite_does(self):
        """`ite test` holds `ite` to the expectations, so the core need only agree with `ite`."""
        count = 0
        for folder in ["tests/language", "tests/conformance", "examples"]:
            for path in sorted((ROOT / folder).rglob("*.ite")):
                text = path.read_text(errors="replace")
                if "assignments" in path.parts or re.search(r"// (options|gc):", text):
                    continue  # the core has no options
                with self.subTest(path):
                    lines = re.findall(r"// input: ?(.*)", text)
                    stdin = "".join(f"{line}\n" for line in lines)
                    full = self.ite("run", path, stdin=stdin, status=None)
                    status, output, messages = self.core(path, stdin=stdin)
                    self.assertEqual((status, output), (full.returncode, full.stdout))
                    if status != 3:  # only `ite` explains a syntax error
                        self.assertEqual(messages, full.stderr)
                count += 1
        self.assertGreater(count, 100)

    def test_it_stops_at_the_first_syntax_error(self):
        status, _, messages = self.core(self.write("a.ite", "var x := ;\nvar y := ;\n"))
        self.assertEqual(status, 3)
        self.assertEqual(re.findall(r"a\.ite:(\d+:\d+): error", messages), ["1:10"])

    def test_it_passes_arguments_on(self):
        file = self.write("a.ite", "print(args());")
        self.assertEqual(self.core(file, "x", "2"), (0, '["x", "2"]\n', ""))

    def test_wrong_usage_is_explained(self):
        for arguments, message in [((), "usage:"), (("none.ite",), "cannot read `none.ite`")]:
            status, _, messages = self.core(*arguments)
            self.assertEqual(status, 2)
            self.assertIn(message, messages)
