"""The errors that akinator raises on purpose."""


class LedgerError(Exception):
    """A cause, what to do about it, and the place in a file when there is one.

    The cause and the remedy suit every caller, so they name no command-line flag.

    :param parameters: The parameters of the `Ledger` method that the remedy is about. The command
        line shows the options that stand for them.
    :param terminal_remedy: What the command line prints in place of the remedy. It may quote a
        whole command to paste.
    """

    def __init__(
        self,
        cause: str,
        remedy: str = "",
        *,
        file: str = "",
        line: int = 0,
        parameters: tuple[str, ...] = (),
        terminal_remedy: str = "",
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
        self.file = file
        self.line = line
        self.parameters = parameters
        self.terminal_remedy = terminal_remedy or remedy

    @property
    def headline(self) -> str:
        """The cause, after its file and line where they are known."""
        if self.line:
            return f"{self.file}:{self.line}: {self.cause}"
        if self.file:
            return f"{self.file}: {self.cause}"
        return self.cause

    def __str__(self) -> str:
        if self.remedy:
            return f"{self.headline}. {self.remedy}"
        return self.headline


class Refusal(LedgerError):
    """The request or its input is wrong. Nothing was written."""


class Fault(LedgerError):
    """A disk, a lock or git failed. The request itself may be right."""
