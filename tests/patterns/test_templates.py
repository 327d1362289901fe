"""Code in a template is found at its line, or else named as code that cannot be parsed."""

import pytest

from tests.review.ledgers import rule


def lines_with(word, text):
    return [number for number, line in enumerate(text.split("\n"), start=1) if word in line]


# `raw(sure)` is a violation, `raw(maybe)` gets a warning, and `raw(no)` gets nothing.
TEMPLATES = [
    ("a.HTML.ERB", "<%- raw(sure) -%>\n<%-# raw(no) -%>\n<%%= raw(no) %>\n<%== raw(sure) %>"),
    ("a.erb", "\ufeff<% # why %><%= raw(sure) %>\r\n<% if a # b %><%= raw(sure) %><% end %>\r\n"),
    ("a.erb", "<%= 'a %%> b' %>\n<%= raw(sure) %>\n<%= 'c' %>"),
    ("a.erb", "<% case a %>\n<% when 1 %>\nraw(no)\n<% else %><%= f(\nraw(sure)) %><% end %>"),
    ("a.html.erb", "raw(no)\n<script>\nraw(maybe)\n<%= raw(sure) %>\n<%# raw(no) %></script>"),
    ("a.rhtml", "raw(no)\n<script>\nraw(maybe)\n</script><%= raw(sure) %>"),
    ("a.js.erb", "raw(maybe)\n<%= raw(sure) %>"),
    ("a.html", "<P>raw(no)</P>\n<SCRIPT>\nraw(maybe)</SCRIPT>"),
    ("a.VUE", "<script setup lang='ts' generic='T extends A<\"b>'>\r\nraw(sure)\r\n</script >"),
    ("a.vue", "<script src='a.js' />\n<p :a='raw(maybe)'/>\n<script setup>\nraw(sure)</script>"),
    ("a.vue", "<script-editor :a='raw(maybe)'/>\n<script>\nraw(sure)</script>"),
    ("a.vue", "<script>a // b</script><script setup>raw(sure)</script>"),
    ("a.vue", "<!-- raw(no) -->\n<p title='<!--'/>\n<script>raw(sure)</script>"),
    ("a.vue", '<p title="<script>"/>\n{{ raw(maybe) }}\n<script>raw(sure)</script>'),
    ("a.vue", '<script lang="tsx">\na = <p>it\'s {raw(sure)}</p>\nb = <p>raw(no)</p>\n</script>'),
    ("a.vue", '<script lang="ts">\nconst a = <T>raw(sure)\n</script>'),
    ("a.svelte", "<script module>raw(sure)</script>\n<Script a={raw(maybe)}></Script>"),
    ("a.svelte", "<script lang=ts>\n$: a = raw(sure)\n</script>\n{@html raw(maybe)}"),
]


@pytest.mark.parametrize(("name", "text"), TEMPLATES)
def test_a_template_is_read_however_it_is_written(repo, name, text):
    repo.write("rules/01-a.md", rule("forbid:\n  - code: raw($$$)\n", "Never skip escaping."))
    repo.commit()
    repo.write(name, text.encode())
    findings = repo.json("check", "--since", "main")
    for code, word in (("violation", "sure"), ("unsearched-file", "maybe")):
        assert [each["line"] for each in findings if each["code"] == code] == lines_with(word, text)
