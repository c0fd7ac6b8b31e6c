"""`-o` and standard output: a result is whole, or its loss is reported."""

import os
import resource
import signal
import stat
import subprocess

from support import ITE, CommandTest

ENDLESS = "while true { print(1); }"


class Output(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("p.ite", "print(42);")
        self.out = self.folder / self.write("out.txt", "old")

    def assert_untouched(self):
        self.assertEqual(self.out.read_text(), "old")
        self.assertEqual(sorted(os.listdir(self.folder)), ["out.txt", "p.ite"])

    def test_every_spelling_writes_the_file(self):
        for spelling in ["-o out.txt", "-oout.txt", "--output out.txt", "--output=out.txt"]:
            with self.subTest(spelling):
                self.out.unlink()
                self.assertEqual(self.ite("p.ite", *spelling.split()).stdout, "")
                self.assertEqual(self.out.read_text(), "42\n")

    def test_the_extension_chooses_the_format(self):
        for options, start in {
            "-o g.json": b"{",
            "-o G.PNG": b"\x89PNG",
            "-o g.gv": b"digraph",
            "-o g": b"digraph",
            "-o g.2024": b"digraph",
            "-o g.tex": b"% A picture",
            "-o g.json --format dot": b"digraph",
        }.items():
            with self.subTest(options):
                self.assertEqual(self.ite("cfg", "p.ite", *options.split()).stderr, "")
                self.assertTrue((self.folder / options.split()[1]).read_bytes().startswith(start))

    def test_an_extension_of_another_format_is_refused(self):
        for command, name in [
            ("cfg", "g.jpg"),
            ("cfg", "g.EPS"),
            ("cfg", "g.csv"),
            ("bytecode", "g.itb"),
            ("tokens", "g.tex"),
            ("test", "g.pdf"),
            ("build", "g.png"),
        ]:
            with self.subTest(command=command, name=name):
                result = self.ite(command, "p.ite", "-o", name, status=2)
                self.assertIn(f"`ite {command}` writes no {name[1:]} file", result.stderr)
                self.assertFalse((self.folder / name).exists())

    def test_a_program_may_print_any_format(self):
        self.ite("run", "p.ite", "-o", "table.csv")
        self.assertEqual((self.folder / "table.csv").read_text(), "42\n")

    def test_a_failed_command_leaves_the_old_file(self):
        for status, program in {3: "print(", 1: "print(1); print(1 / 0);", 4: ENDLESS}.items():
            with self.subTest(program):
                self.ite("-", "-o", "out.txt", "--max-steps=99", stdin=program, status=status)
                self.assert_untouched()

    def test_without_graphviz_dot_works_and_pictures_say_what_to_install(self):
        bare = {**os.environ, "PATH": str(self.folder)}
        self.assertIn("digraph", self.ite("cfg", "p.ite", env=bare).stdout)
        result = self.ite("cfg", "p.ite", "--format=svg", "-o", "out.txt", env=bare, status=2)
        self.assertIn("install", result.stderr)
        self.assert_untouched()

    def test_a_write_that_fails_midway_leaves_the_old_file(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

        result = self.ite("-", "-o", "out.txt", stdin=ENDLESS, preexec_fn=limit_files, status=2)
        self.assertIn("cannot write `out.txt`: File too large", result.stderr)
        self.assert_untouched()

    def test_a_signal_leaves_the_old_file(self):
        os.mkfifo(self.folder / "input")
        self.write("p.ite", "print(read_line());")
        command = [str(ITE), "p.ite", "-o", "out.txt", "--input", "input"]
        # The FIFO opens once `ite` has opened its end, which is after its output.
        with subprocess.Popen(command, cwd=self.folder) as child, open(self.folder / "input", "w"):
            self.assertEqual(len(os.listdir(self.folder)), 4)
            child.terminate()
            self.assertEqual(child.wait(), -signal.SIGTERM)
        os.unlink(self.folder / "input")
        self.assert_untouched()

    def test_an_input_is_never_overwritten(self):
        for line in ["cfg p.ite --format dot -o ./p.ite", "p.ite --input out.txt -o out.txt"]:
            with self.subTest(line):
                self.assertIn("is an input", self.ite(*line.split(), status=2).stderr)
        self.assertEqual((self.folder / "p.ite").read_text(), "print(42);")
        self.assert_untouched()

    def test_a_path_that_cannot_be_written_is_named(self):
        for path, reason in {".": "Is a directory", "no/where.txt": "No such file"}.items():
            with self.subTest(path):
                result = self.ite("p.ite", "-o", path, status=2)
                self.assertIn(f"cannot write `{path}`: {reason}", result.stderr)

    def test_an_old_file_keeps_its_mode_and_a_new_one_follows_the_umask(self):
        self.out.chmod(0o604)
        for name, mode in {"out.txt": 0o604, "new.txt": 0o640}.items():
            self.ite("p.ite", "-o", name, umask=0o027)
            self.assertEqual(stat.S_IMODE((self.folder / name).stat().st_mode), mode)

    def test_a_link_stays_a_link(self):
        (self.folder / "links").mkdir()
        for target in ["out.txt", "not-yet.txt"]:
            link = self.folder / "links" / target
            link.symlink_to(f"../{target}")
            self.ite("p.ite", "-o", f"links/{target}")
            self.assertTrue(link.is_symlink())
            self.assertEqual((self.folder / target).read_text(), "42\n")

    def test_a_fifo_is_written_directly(self):
        os.mkfifo(self.folder / "fifo")
        reader = os.open(self.folder / "fifo", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        self.ite("p.ite", "-o", "fifo")
        self.assertEqual(os.read(reader, 100), b"42\n")

    def test_standard_output_by_name_appends_as_the_shell_asked(self):
        for name in ["/dev/stdout", "-"]:
            with self.out.open("a") as out:
                subprocess.run([ITE, "p.ite", "-o", name], cwd=self.folder, stdout=out, check=True)
        self.assertEqual(self.out.read_text(), "old42\n42\n")

    def test_a_full_disk_is_reported_once(self):
        def fill_disk():
            os.dup2(os.open("/dev/full", os.O_WRONLY), 1)

        for line in ["p.ite", "-", "trace -", "cfg p.ite --format png", "help", "--version"]:
            with self.subTest(line):
                result = self.ite(*line.split(), stdin=ENDLESS, preexec_fn=fill_disk, status=2)
                self.assertEqual(
                    result.stderr, "ite: error: cannot write the output: No space left on device\n"
                )

    def test_a_closed_pipe_ends_an_endless_program_in_silence(self):
        def close_pipe():
            reader, writer = os.pipe()
            os.close(reader)
            os.dup2(writer, 1)
            signal.signal(signal.SIGPIPE, signal.SIG_IGN)

        result = self.ite("-", stdin=ENDLESS, preexec_fn=close_pipe, status=-signal.SIGPIPE)
        self.assertEqual(result.stderr, "")
