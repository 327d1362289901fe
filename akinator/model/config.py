"""The settings of `akinator.toml`."""

from typing import Any

from msgspec import Struct

CONFIG_FILE = "akinator.toml"
# Where the log goes by itself if git ignores its usual folder.
SPARE_LOG_FOLDER = "akinator-log"
# The endings of the files that stand beside an imported failure, or in its place.
CAME_BACK_SUFFIX = ".came-back"
DISMISSED_SUFFIX = ".dismissed"
_RECORD_SUFFIXES = (".md", ".jsonl", CAME_BACK_SUFFIX, DISMISSED_SUFFIX)


class Folders(Struct, frozen=True, forbid_unknown_fields=True):
    # The folder of the ledger's own rules.
    rules: str = "rules"
    # The folder of failures.
    failures: str = "failures"
    # The folder of lessons and other knowledge.
    knowledge: str = "knowledge"
    # The folder of the log. A file in it that git ignores is read only if akinator named it.
    log: str = "log"

    def all(self) -> tuple[str, ...]:
        """Return the folders that are the ledger's own."""
        return (self.rules, self.failures, self.knowledge, self.log)

    def holds_record(self, path: str) -> bool:
        """Return whether a file is the ledger's. Code may share a folder such as `log/` with it."""
        is_inside = path.startswith(tuple(f"{folder}/" for folder in self.all()))
        return is_inside and path.lower().endswith(_RECORD_SUFFIXES)


class Environment(Struct, frozen=True, forbid_unknown_fields=True):
    # The files, such as `uv.lock`, whose digests are part of each start's environment.
    files: tuple[str, ...] = ()


class AgentSettings(Struct, frozen=True, forbid_unknown_fields=True):
    # The commands whose runs decide an agent's outcome. `*` stands for any text.
    checks: tuple[str, ...] = ()


class Learning(Struct, frozen=True, forbid_unknown_fields=True):
    # The highest error bound at which a contradicted playbook rule is still earned. With 0, none
    # is. The default is 0.1.
    max_error: float | None = None


class StraySetting(Struct, frozen=True):
    """A key that is unknown, or is in the wrong table.

    `table` is "" at the top level. `meant` is the setting that it resembles, if any, written
    with its table: `guarded` or `folders.rules`.
    """

    table: str
    key: str
    meant: str = ""


class Config(Struct, frozen=True):
    # The classes of decision that need the owner's approval.
    guarded: tuple[str, ...] = ()
    # The folders of decision records. Without this setting, the usual places are read.
    adrs: tuple[str, ...] | None = None
    # The folders of notes that are read in place as lessons.
    lessons: tuple[str, ...] | None = None
    folders: Folders = Folders()
    environment: Environment = Environment()
    agents: AgentSettings = AgentSettings()
    vocabulary: dict[str, Any] = {}
    playbook: dict[str, Any] = {}
    # Apart from `playbook`, where version 0.1 refuses any key that it does not know.
    learning: Learning = Learning()
    strays: tuple[StraySetting, ...] = ()

    @property
    def named_adrs(self) -> tuple[str, ...]:
        """The folders of decision records that the settings name."""
        return self.adrs or ()

    @property
    def note_folders(self) -> tuple[str, ...]:
        """The folders of notes that the settings name."""
        return self.lessons or ()
