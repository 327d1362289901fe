"""Each kind of pattern finds what its author meant, and one that cannot is refused."""

import pytest

from akinator.model.config import Config
from akinator.model.documents import Rule
from akinator.model.patterns import Forbidden
from akinator.patterns.additions import added_by_edit
from akinator.patterns.matchers import flaw_of


def added_lines(pattern, path, after, before=""):
    rule = Rule(id="rule/01", file="rules/01.md", title="T", forbid=(pattern,))
    return [each.line for each in added_by_edit(Config(), [rule], path, before, after)]


# Each file has the code in a comment on line 1, and for real on line 2.
CODE = [
    ("time.sleep($$$)", "a.py", "# time.sleep(1)\ntime.sleep(1)\n'time.sleep(1)'"),
    ("time.sleep($$$)", "bin/run", "#!/usr/bin/env python3\ntime.sleep(1)"),
    ("shell=True", "a.py", "# shell=True\nrun(x, shell = True)\nrun(x, shell=False)"),
    ("except: $$$", "a.py", "try: f()\nexcept: pass\ntry: f()\nexcept OSError: pass"),
    ("except:", "a.py", "try: f()\nexcept: pass\ntry: f()\nexcept OSError: pass"),
    ("run($$$, shell=True, $$$)", "a.py", "run(a)\nrun(a, shell=True)\nrun(a, shell=False)"),
    ('import "io/ioutil"', "a.go", 'package a; import ("fmt"\n"io/ioutil"\n)'),
    ("time.sleep($$$)", "a.py", "# sleep\n(time\n  .sleep(1))"),
    ("import pickle", "a.py", "# import pickle\nimport pickle\nimport pickles"),
    ("from os import $A", "a.py", "\nfrom os import path\nfrom osx import path"),
    ("@cache", "a.py", "# @cache\n@cache\ndef f(): cache()"),
    ("atoi($A)", "a.c", "/* atoi(s) */\nint f() { return 1 + atoi(s); }"),
    ("strcpy($$$)", "a.h", "// strcpy(a, b)\nvoid f() { strcpy(a, b); }"),
    ("goto $L", "a.c", "// goto x\nvoid f() { goto x; }"),
    ("#include <gets.h>", "a.c", "// #include <gets.h>\n#include <gets.h>\n#include <a.h>\n"),
    ("std::rand()", "a.cc", "// std::rand()\nint x = std::rand();"),
    ("fmt.Println($A)", "a.go", "package a // fmt.Println(x)\nfunc f() { fmt.Println(x) }"),
    ("fmt.Println($$$)", "a.go", "package a\nfunc f() { fmt.Println(1, 2) }"),
    ("Insecure: true", "a.go", "package a\nvar c = Config{Insecure: true}"),
    ("Readonly: true", "a.ts", "// Readonly: true\nrun({ a: 1, Readonly:true })"),
    ('import $A from "s3"', "a.tsx", "import a from 's4';\nimport b from 's3';"),
    ("import $A from $B", "a.ts", "// import a from 'b'\nimport a from 'b'"),
    ("$A as any", "a.ts", "// a as any\nf(a as any, b as T)"),
    ("$A == $B", "a.js", "a === b\na == b\na != b"),
    ("console.log($$$)", "a.mjs", "// console.log(1)\nconsole.log(1)"),
    ("Thread.sleep($A)", "A.java", "class A { // Thread.sleep(1)\nvoid f() { Thread.sleep(1); } }"),
    ("catch (Exception $E) {}", "A.java", "class A { void f() { try {}\ncatch (Exception e) {} }}"),
    ("Thread.Sleep($A)", "A.cs", "class A { // Thread.Sleep(1)\nvoid F() { Thread.Sleep(1); } }"),
    ("$A.unwrap()", "a.rs", "// a.unwrap()\nfn f() { a.b().unwrap(); }"),
    ("dbg!($$$)", "a.rs", "// dbg!(a)\nfn f() { let b = dbg!(a); }"),
    ("var_dump($$$)", "a.php", "<?php // var_dump($a)\nvar_dump($a);"),
    ("sleep($$$)", "lib/Rakefile", "# sleep 3\nsleep 3"),
    ("binding.pry", "a.rb", "# binding.pry\nbinding.pry"),
    ("sleep($$$)", "a.rb", "sleep = 1\nsleep 3\nsleeps 3"),
    ("$A.update_all($$$)", "a.rb", "update_all a: 1\nUser.update_all a: 1"),
    ("IO.inspect($$$)", "a.ex", "# IO.inspect a\nIO.inspect a\nIO.puts a"),
    ("raw($$$)", "a.html.erb", "<%# raw(a) %>\n<% if a -%><%= b %><%== raw c %>\n<% end %>raw(a)"),
    ("raw($$$)", "a.ERB", "It's <%%= raw(a) %><%= form do |f|\n%><%= f.x raw(a) %><% end %>\n<%"),
    ("eval($$$)", "a.vue", '<p>eval(a)</p><script generic="T<U>"\n>eval(a as T)</script>\neval(a)'),
    ("eval($$$)", "a.svelte", "<!-- <script>eval(a)</script> -->\n<script>eval(a)</script>"),
    ("println($$$)", "a.kt", "// println(1)\nfun f() { println(1) }"),
    ("print($$$)", "a.swift", "// print(1)\nfunc f() { print(1) }"),
    ("print($$$)", "a.dart", "// print(1)\nvoid f() { print(1); }"),
    ("privileged: true", "a.yml", "# privileged: true\nprivileged: true"),
    ('"private": false', "a.json", '{\n"private": false}'),
    ("eval $A", "a.sh", "# eval x\neval x"),
    ('acl = "public-read"', "a.tf", 'b {\nacl = "public-read"\n}'),
    ("color: red", "a.css", "/* color: red */\na { color: red; }"),
]


@pytest.mark.parametrize(("code", "path", "text"), CODE)
def test_code_is_found_by_its_syntax(code, path, text):
    assert added_lines(Forbidden(code=code), path, text) == [2]


# A pattern, the other ways to write its call, and near misses.
CALLS = [
    ("f($A)", "rb", ["f x", "f x do y end"], ["f x, y", "f(x, y)", "f()", "f"]),
    ("A.f($$$)", "rb", ["A.f", "A&.f 1", "::A.f(1)"], ["A.f = 1", "B.f"]),
    ("Time.now()", "rb", ["Time.now.utc"], ["Time.now(1)", "Time.now 1"]),
    ("IO.inspect($$$)", "ex", ["x |> IO.inspect"], ["IO.puts x"]),
    ("a.f($$$)", "ts", ["await a?.f(1)", "a!.f<T>(1)", "a.f?.()"], ["a.f", "b?.f(1)"]),
    ("a.f($A)", "ts", ["b = await a.f<T>(1)", "!a.f<T>(1)"], ["await a.f<T>(1, 2)", "await a.f"]),
    ("a.f($$$)", "ts", ["void a.f<T>()", "1 + 2 * -a.f<T>(1)"], ["a.f + g<T>()", "1 + b.a.f<T>()"]),
    ("f($$$)", "tsx", ["1 + f<T>()"], ["1 + a.f<T>()", "(1 + f)<T>()", "-f + g<T>()", "g<T>(-f)"]),
    ("$A.f($A)", "ts", ["1 + a.f<T>(a)"], ["1 + a.f<T>(b)"]),
    ("a.f($$$)", "kt", ["b ?: a.f<T>(1)", "1 + a.f<T> { x }"], ["a.f + g<T>()", "1 + b.f<T>()"]),
    ("a == f($$$)", "ts", ["a == f(1)"], ["!a == f<T>(1)"]),
    ("$A!", "ts", ["a!.b"], ["a?.b"]),
    ("new Date()", "ts", ["new Date"], ["new Date(0)", "new Date<T>(0)"]),
    ("f($$$)", "py", ["f(x for x in y if x)"], ["g(f for f in y)"]),
    ("from a import b", "py", ["from a import (c, b)", "from a import b as c"], ["import b"]),
    ("T.Sleep($$$)", "cs", ["System.T.Sleep(1);", "T?.Sleep<U>(1);"], ["Sleep(1);"]),
    ("new H($$$)", "java", ["H h = new H<>(1);", "H h = new a.H();"], ["H h = new G();"]),
    ("a.f($$$)", "kt", ["a!!.f { x }", "a?.f<T>(1)", "!a.f<T>(1)"], ["a.f"]),
    ("a.f($$$)", "swift", ["a?.f { x }", "if !a.f(1) {}"], ["a.f", "!a.f"]),
    ("$A.unwrap()", "rs", ["assert!(a.unwrap());", "vec![a.unwrap()];"], ['p!("a.unwrap()");']),
    ("mem::f($A)", "rs", ["std::mem::f::<T>(a);"], ["mem::f[a];", "mem::f!(a);"]),
    ("$A->f($$$)", "php", ["<?php $a?->f(1); ?>"], ["<?php $a?->f; ?>"]),
    ("require('a')", "lua", ['require "a"'], ['require "b"']),
]


@pytest.mark.parametrize(("code", "suffix", "matches", "misses"), CALLS)
def test_a_call_is_found_however_it_is_written(code, suffix, matches, misses):
    pattern = Forbidden(code=code, language=suffix)
    found = [each for each in matches + misses if added_lines(pattern, f"a.{suffix}", each)]
    assert found == matches


def test_a_language_limits_a_pattern_to_its_files():
    pattern = Forbidden(code="sleep($A)", language="ts")
    found = {path: added_lines(pattern, path, "sleep(1)") for path in ("a.ts", "a.tsx", "a.py")}
    assert found == {"a.ts": [1], "a.tsx": [1], "a.py": []}


@pytest.mark.parametrize(
    "pattern", [Forbidden(text="é = 1"), Forbidden(regex=r"^é\s*= \d$"), Forbidden(code="é = 1")]
)
def test_a_byte_order_mark_and_crlf_change_nothing(pattern):
    assert added_lines(pattern, "a.py", "\ufeffé = 1\r\né\r\n= 2\r\né = 1\r\n") == [1, 4]


def test_a_regex_that_would_backtrack_for_ever_is_answered():
    assert added_lines(Forbidden(regex="(a+)+$"), "a.txt", "a" * 100_000 + "!\naa") == [2]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        (Forbidden(regex="a("), "missing )"),
        (Forbidden(regex="a(?!b)"), "cannot be read"),
        (Forbidden(regex="a*"), "empty line"),
        (Forbidden(regex=r"a\nb"), "line break"),
        (Forbidden(regex=r"\pL{100}"), "limit"),
        (Forbidden(code="SELECT $A", language="sql"), "cannot be parsed"),
        (Forbidden(code="$A", language="go"), "all code"),
        (Forbidden(code="time.sleep(", language="python"), "not one piece"),
        (Forbidden(code="a = 1; b = 2", language="python"), "not one piece"),
    ],
)
def test_a_pattern_that_cannot_be_searched_for_says_why(pattern, cause):
    assert cause in flaw_of(pattern).cause
    assert added_lines(pattern, "a.py", "aaa") == []


@pytest.mark.parametrize(
    ("before", "after", "lines"),
    [
        ("sleep(1)\na\n", "a\nif a:\n    sleep(1)\n", []),
        ("a\nsleep(1)\n", "sleep(1)\nb\na\nsleep(1)\n", [1]),
        ("sleep(1)\n", "sleep(2)\n", [1]),
        ("sleep(\n  1,\n)\n", "sleep(\n  2,\n)\n", []),
        ("'''\nsleep(1)\n'''\n", "sleep(1)\n", [1]),
    ],
)
def test_only_what_an_edit_adds_is_new(before, after, lines):
    assert added_lines(Forbidden(code="sleep($$$)"), "a.py", after, before) == lines
