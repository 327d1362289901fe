"""Write rules into a repository, and read what `conflicts` says of them."""

import shlex

ALWAYS = "Always take the row lock."
NEVER = "Never take the row lock."


def rule(repo, number, *mandates, scope="", front=""):
    if scope:
        front = f"scope: {scope}\n{front}"
    if front:
        front = f"---\n{front}---\n"
    items = "".join(f"- {mandate}\n" for mandate in mandates)
    text = f"{front}# Rule {number}\n\n## Mandatory rules\n\n{items}"
    repo.write(f"rules/{number:02}-rule.md", text)


def pairs(repo, *options):
    """Return the two rules of each conflict."""
    return [
        tuple(name.removeprefix("rule/") for name in conflict["rules"])
        for conflict in repo.json("conflicts", *options)
    ]


def suggested(repo, option):
    """Return the arguments of the first command that the report offers for an option."""
    lines = repo.run("conflicts").out.splitlines()
    offer = next(line for line in lines if line.strip().startswith(f"To {option}"))
    return shlex.split(offer[offer.index("akinator ") :])[1:]


def dismiss(repo, one="1", other="2", *options):
    return repo.ok("conflicts", "dismiss", one, other, "--why", "They never run together", *options)
