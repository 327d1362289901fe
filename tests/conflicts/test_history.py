from tests.conflicts.rule_files import ALWAYS, NEVER, dismiss, pairs, rule


def test_since_reports_only_what_is_new(clash):
    rule(clash, 3, "Always sign releases.", scope="a/**")
    rule(clash, 4, "Never sign releases.", scope="b/**")
    clash.commit()
    clash.git("mv", "rules/02-rule.md", "rules/12-moved.md")
    rule(clash, 1, "Sign commits.", ALWAYS, scope="src/quota/**")
    assert clash.ok("conflicts", "--since", "main").startswith("No conflicts new since main")
    rule(clash, 4, "Never sign releases.")
    rule(clash, 5, NEVER)
    assert pairs(clash, "--since", "main") == [("01", "05"), ("03", "04")]
    assert "nowhere" in clash.refused("conflicts", "--since", "nowhere")


def test_a_conflict_whose_dismissal_lapsed_is_new(clash):
    dismiss(clash)
    clash.commit()
    rule(clash, 1, ALWAYS, scope="src/**")
    assert pairs(clash, "--since", "HEAD") == [("01", "02")]
